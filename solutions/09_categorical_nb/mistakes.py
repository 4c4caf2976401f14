import numpy as np

from baserate.authoring.mistakes import Mistake

PRIORS, LIKELIHOOD, SCORE = "class_priors", "category_likelihood", "class_score"
MODEL = "CategoricalNB"

SHARES = "shares = sizes / len(y)"
K = "k = len(np.unique(column))"
COUNT = "count = np.sum(in_class == value)"
FRACTION = "(count + alpha) / (len(in_class) + alpha * k)"
BELOW = "(len(in_class) + alpha * k)"

CLASSES = "self.classes_, self.sizes_ = np.unique(y, return_counts=True)"
MODEL_PRIORS = "self.priors_ = self.sizes_ / len(y)"
NEW_TABLES = "self.tables_ = []"
INIT = "self.alpha = alpha"
START = "scores = np.log(self.priors_)"
LOOK_UP = "table.get(value, unseen)"
MODEL_K = "len(table)"
MODEL_BELOW = "(self.sizes_ + self.alpha * len(table))"
ADD = "scores = scores + np.log(likelihoods)"
RETURN_SCORES = "return scores"
SHIFT = "logs - logs.max(axis=1, keepdims=True)"
NORMALISE = "scaled / scaled.sum(axis=1, keepdims=True)"
NO_KEEPDIMS = [
    (SHIFT, "scaled / scaled.sum(axis=1)"),
    ("logs", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", NORMALISE),
]
BEST = "self.predict_joint_log_proba(X).argmax(axis=1)"
LABELS = "return self.classes_[best]"

MULTIPLY = {START: "scores = self.priors_", ADD: "scores = scores * likelihoods"}
MATH_LOG = "np.vectorize(__import__('math').log)"


def both(name, in_function, in_model, diagnosis=None):
    """A mistake in the likelihood, made in the function and made in the class."""
    return [
        Mistake(LIKELIHOOD, name, in_function, diagnosis),
        Mistake(MODEL, name, in_model, diagnosis),
    ]


def after(old, line, indent=8):
    return {old: f"{old}\n{' ' * indent}{line}"}


def unseen_gets(likelihood):
    """The model uses `likelihood` for a value that training never saw."""
    return after(
        MODEL_BELOW, f"likelihoods[[v not in table for v in column.tolist()]] = {likelihood}", 12
    )


def labels_as_positions(y):
    shares = np.bincount(y) / len(y)
    labels = np.arange(len(shares))
    return dict(zip(labels.tolist(), shares.tolist(), strict=True))


def wrong_type(y):
    labels, sizes = np.unique(y, return_counts=True)
    return sizes / len(y)


def returns_none(y):
    labels, sizes = np.unique(y, return_counts=True)
    print(labels, sizes / len(y))


def zero_count_not_smoothed(column, y, value, label, alpha):
    in_class = column[y == label]
    count = np.sum(in_class == value)
    if count == 0:
        return 0.0
    k = len(np.unique(column))
    return float((count + alpha) / (len(in_class) + alpha * k))


MISTAKES = [
    Mistake(
        PRIORS,
        "counts_not_shares",
        {SHARES: "shares = sizes"},
        "These are the numbers of rows. A prior is a share of all the rows, so priors sum to 1.",
    ),
    Mistake(
        PRIORS,
        "equal_priors",
        {SHARES: "shares = np.ones(len(sizes)) / len(sizes)"},
        "Every class gets the same prior. A class with more rows should get a larger one.",
    ),
    Mistake(
        PRIORS,
        "divided_by_classes",
        {SHARES: "shares = sizes / len(labels)"},
        "The counts are divided by the number of classes. A prior is a share of the rows.",
    ),
    Mistake(
        PRIORS,
        "priors_smoothed",
        {SHARES: "shares = (sizes + 1) / (len(y) + len(sizes))"},
        "Each class gets an extra imaginary row. Only likelihoods are smoothed, not priors.",
    ),
    Mistake(
        PRIORS,
        "labels_as_positions",
        {"labels.tolist()": "range(len(labels))"},
        "The keys are the positions 0, 1, 2 and so on. They should be the labels that occur in y.",
    ),
    Mistake(
        PRIORS,
        "labels_as_positions",
        labels_as_positions,
    ),
    Mistake(
        PRIORS,
        "counts_mismatched",
        {"labels.tolist()": "dict.fromkeys(y.tolist())"},
        "The shares are in sorted order, but are paired with the labels in order of appearance. "
        "Take both from the same place.",
    ),
    Mistake(PRIORS, "percent", {SHARES: "shares = 100 * sizes / len(y)"}),
    Mistake(PRIORS, "wrong_type", wrong_type),
    Mistake(PRIORS, "returns_none", returns_none),
    Mistake(PRIORS, "changed_arguments", after(SHARES, "y.sort()", 4)),
    *both(
        "divided_by_all_rows",
        {BELOW: "(len(y) + alpha * k)"},
        {MODEL_BELOW: "(self.sizes_.sum() + self.alpha * len(table))"},
        "The count is divided by all the rows. A likelihood is a share of one class's rows.",
    ),
    *both(
        "condition_reversed",
        {BELOW: "(np.sum(column == value) + alpha * k)"},
        {MODEL_BELOW: "(counts.sum(axis=1, keepdims=True) + self.alpha * len(table))"},
        "The count is divided by the rows that have the value, which gives P(class | value). "
        "A likelihood is the other way round: P(value | class).",
    ),
    Mistake(
        LIKELIHOOD,
        "class_ignored",
        {"column[y == label]": "column"},
        "This is the value's share of the whole column. Look only at the rows of the given class.",
    ),
    Mistake(
        LIKELIHOOD,
        "counted_in_every_class",
        {COUNT: "count = np.sum(column == value)"},
        "The value is counted in the whole column. Count only the rows that also have the label.",
    ),
    Mistake(
        LIKELIHOOD,
        "smoothed_by_default",
        {FRACTION: "(count + 1) / (len(in_class) + k)"},
        "The counts are smoothed by 1 although no alpha was given. Use alpha, whose default is 0.",
    ),
    *both(
        "k_within_class",
        {K: "k = len(np.unique(in_class))"},
        {MODEL_K: "np.count_nonzero(list(table.values()), axis=0)"},
        "K is counted within the class. Smoothing is for the values that a class lacks, so count "
        "the distinct values of the whole column.",
    ),
    *both(
        "alpha_not_in_denominator",
        {BELOW: "(len(in_class) + (k if alpha else 0))"},
        {MODEL_BELOW: "(self.sizes_ + len(table))"},
        "The denominator grows by K, which is right only when alpha is 1. "
        "Each of the K values gets alpha imaginary rows.",
    ),
    Mistake(LIKELIHOOD, "alpha_not_in_denominator", {BELOW: "(len(in_class) + k)"}),
    *both(
        "denominator_not_smoothed",
        {BELOW: "len(in_class)"},
        {MODEL_BELOW: "self.sizes_"},
        "Alpha is added to the count but not to the class's total, so the likelihoods of a column "
        "sum to more than 1. The imaginary rows belong in both.",
    ),
    *both(
        "k_left_out",
        {K: "k = 1"},
        {MODEL_K: "1"},
        "The denominator grows by alpha just once. Every distinct value of the column gets alpha.",
    ),
    *both(
        "k_is_class_count",
        {K: "k = len(np.unique(y))"},
        {MODEL_K: "len(self.classes_)"},
        "K is taken as the number of classes. It is the number of distinct values in the column.",
    ),
    *both(
        "k_is_row_count",
        {K: "k = len(column)"},
        {MODEL_K: "self.sizes_.sum()"},
        "K is taken as the column's length. Count each distinct value only once.",
    ),
    *both(
        "k_one_too_many",
        {K: K + " + 1"},
        {MODEL_K: "(len(table) + 1)"},
        "K is one too large. No place is kept for unseen values: count those in the column.",
    ),
    *both(
        "alpha_ignored",
        {FRACTION: "count / len(in_class)"},
        {INIT: "self.alpha = 0"},
        "These are the plain shares, whatever alpha is. Add the imaginary rows before dividing.",
    ),
    Mistake(
        MODEL,
        "alpha_fixed",
        {INIT: "self.alpha = 1"},
        "The model smooths by 1, whatever alpha it was given. Use self.alpha.",
    ),
    *both(
        "unseen_value_adds_to_k",
        {K: "k = len({*column.tolist(), value})"},
        {MODEL_K: "np.array([[len({*table, v})] for v in column.tolist()])"},
        "An unseen value makes K one larger. K comes from the training column alone.",
    ),
    *both(
        "unseen_value_gets_zero",
        after(COUNT, "if value not in column.tolist():\n        return 0.0", 4),
        unseen_gets(0),
        "An unseen value gets likelihood 0. It is its count that is 0, and alpha is still added.",
    ),
    Mistake(
        LIKELIHOOD,
        "zero_count_not_smoothed",
        zero_count_not_smoothed,
        "A count of 0 gives likelihood 0 even with smoothing. That is the very case alpha is for.",
    ),
    *both(
        "missing_value_raises",
        {COUNT: "count = dict(zip(*np.unique(in_class, return_counts=True)))[value]"},
        {LOOK_UP: "table[value]"},
        "A look-up fails when the value is one that a class, or the whole column, never had. "
        "Such a value is allowed, and has count 0.",
    ),
    Mistake(
        MODEL,
        "missing_value_raises",
        {
            LOOK_UP: "[{v: n[c] for v, n in table.items() if n[c]}[value] "
            "for c in range(len(unseen))]"
        },
    ),
    Mistake(LIKELIHOOD, "percent", {FRACTION: "100 * " + FRACTION}),
    Mistake(LIKELIHOOD, "rounded", {FRACTION: f"round({FRACTION}, 2)"}),
    Mistake(
        SCORE,
        "prior_ignored",
        lambda prior, likelihoods: float(np.prod(likelihoods)),
        "The prior is left out, so a rare class would score as well as a common one.",
    ),
    Mistake(
        SCORE,
        "likelihoods_added",
        lambda prior, likelihoods: float(prior * np.sum(likelihoods)),
        "The likelihoods are added. The chance that independent clues all occur is their product.",
    ),
    Mistake(
        SCORE, "likelihoods_added", lambda prior, likelihoods: float(prior + np.sum(likelihoods))
    ),
    Mistake(
        SCORE,
        "prior_added",
        lambda prior, likelihoods: float(prior + np.prod(likelihoods)),
        "The prior is added to the product. It is one more factor of it.",
    ),
    Mistake(
        SCORE,
        "prior_for_each_column",
        lambda prior, likelihoods: float(np.prod(prior * likelihoods)),
        "The prior is multiplied in once for each likelihood. It counts just once.",
    ),
    Mistake(
        SCORE,
        "last_likelihood_only",
        lambda prior, likelihoods: float(prior * likelihoods[-1]),
        "Only the last likelihood counts. Does each step build on the product so far?",
    ),
    Mistake(
        SCORE,
        "first_likelihood_only",
        lambda prior, likelihoods: float(prior * likelihoods[0]),
        "Only the first likelihood counts. Is the `return` inside the loop?",
    ),
    Mistake(
        SCORE,
        "log_score",
        lambda prior, likelihoods: float(np.log(prior * np.prod(likelihoods))),
        "This is the logarithm of the score. The class works in logs; this function does not.",
    ),
    Mistake(
        SCORE,
        "zero_skipped",
        lambda prior, likelihoods: float(prior * np.prod(likelihoods[likelihoods > 0])),
        "A likelihood of 0 is skipped, as if it were 1. It should make the whole score 0.",
    ),
    Mistake(
        SCORE, "rounded", lambda prior, likelihoods: float(round(prior * np.prod(likelihoods), 3))
    ),
    Mistake(MODEL, "fit_returns_none", {"        return self\n": ""}),
    Mistake(
        MODEL,
        "classes_not_sorted",
        after(
            CLASSES,
            "order = np.argsort(np.unique(y, return_index=True)[1])\n"
            "        self.classes_, self.sizes_ = self.classes_[order], self.sizes_[order]",
        ),
        "classes_ holds the right labels, but not in sorted order. "
        "The columns of the scores must follow the sorted order too.",
    ),
    Mistake(
        MODEL,
        "shared_state",
        {NEW_TABLES: "CategoricalNB.tables_ = []"},
        "Fitting one model changed another's scores. Anything made in the class body, or outside "
        "the class, is shared by all models: create it in fit, on self.",
    ),
    Mistake(
        MODEL,
        "remembers_earlier_fit",
        {NEW_TABLES: "pass", **after(INIT, NEW_TABLES)},
        "After a second fit, the model does not behave as a new one does. "
        "Start every list, dict and count afresh in fit, not only in __init__.",
    ),
    Mistake(
        MODEL,
        "remembers_earlier_fit",
        {
            NEW_TABLES: "pass",
            "self.tables_, strict=True": "self.tables_",
            **after(INIT, NEW_TABLES),
        },
    ),
    Mistake(
        MODEL,
        "prior_ignored",
        {START: "scores = 0"},
        "The scores hold the likelihoods but not the prior. Each class starts from its log prior.",
    ),
    Mistake(
        MODEL,
        "prior_not_logged",
        {START: "scores = self.priors_"},
        "The prior itself is added to the log likelihoods. It needs its logarithm too.",
    ),
    Mistake(
        MODEL,
        "counts_not_shares",
        {MODEL_PRIORS: "self.priors_ = self.sizes_"},
        "The class's number of rows is used as its prior. A prior is a share of all the rows.",
    ),
    Mistake(
        MODEL,
        "equal_priors",
        {MODEL_PRIORS: "self.priors_ = np.ones(len(self.sizes_)) / len(self.sizes_)"},
        "Every class gets the same prior. A class with more rows should get a larger one.",
    ),
    *(
        Mistake(
            MODEL,
            "priors_smoothed",
            {MODEL_PRIORS: f"self.priors_ = (self.sizes_ + {a}) / (self.sizes_ + {a}).sum()"},
            "The priors are smoothed too. Only likelihoods are: a prior is a plain share of rows.",
        )
        for a in ("self.alpha", "1")
    ),
    Mistake(
        MODEL,
        "prior_for_each_column",
        {START: "scores = np.log(self.priors_) * X.shape[1]"},
        "The log prior is added once for each column. It counts just once.",
    ),
    Mistake(
        MODEL,
        "last_column_only",
        {ADD: "scores = np.log(self.priors_ * likelihoods)"},
        "Only the last column counts. Does each column add to the score so far?",
    ),
    Mistake(
        MODEL,
        "k_from_whole_table",
        {MODEL_K: "len(set().union(*self.tables_))"},
        "K is counted over the whole table. Each column has its own values, and its own K.",
    ),
    Mistake(
        MODEL,
        "k_is_column_count",
        {MODEL_K: "X.shape[1]"},
        "K is taken as the number of columns. It is the number of distinct values in one column.",
    ),
    Mistake(
        MODEL,
        "k_from_query",
        {MODEL_K: "len(np.unique(column))"},
        "K is counted in the rows being predicted. It comes from the training column.",
    ),
    Mistake(
        MODEL,
        "columns_share_counts",
        {
            LOOK_UP: "sum(other.get(value, unseen) for other in self.tables_)",
        },
        "A value's counts are pooled over all the columns. "
        "The same value means something else in each column, so each needs its own counts.",
    ),
    Mistake(
        MODEL,
        "scores_not_logged",
        MULTIPLY,
        "These are the joint scores themselves. This method returns their logarithms.",
    ),
    *(
        Mistake(
            MODEL,
            "wrong_log_base",
            {RETURN_SCORES: f"return scores / np.log({base})"},
            "The logarithms are to another base. Use the natural one, np.log, which np.exp undoes.",
        )
        for base in (2, 10)
    ),
    Mistake(
        MODEL,
        "log_scores_normalised",
        {RETURN_SCORES: "return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)"},
        "These are the logs of the final probabilities. Joint scores are not yet divided by their "
        "sum: leave that to predict_proba.",
    ),
    Mistake(MODEL, "wrong_shape", {RETURN_SCORES: "return scores.T"}),
    Mistake(
        MODEL,
        "not_normalised",
        {NORMALISE: "np.exp(logs)"},
        "predict_proba returns the joint scores, which do not sum to 1. "
        "They become probabilities when each is divided by the total of its row.",
    ),
    Mistake(
        MODEL,
        "scaled_but_not_normalised",
        {NORMALISE: "scaled"},
        "The best class of each row gets 1, so the row sums to more than 1. One step is missing.",
    ),
    Mistake(
        MODEL,
        "logs_normalised",
        {NORMALISE: "logs / logs.sum(axis=1, keepdims=True)"},
        "The log scores are divided by their sum, which favours the worst class. "
        "Undo the logarithm first.",
    ),
    *(
        Mistake(
            MODEL,
            "normalised_across_rows",
            {SHIFT: shift, NORMALISE: f"scaled / scaled.sum({axis})"},
            "The total is taken across different rows of X. "
            "Each row's probabilities should sum to 1 by themselves: check the axis.",
        )
        for shift in (SHIFT, "logs")
        for axis in ("", "axis=0")
    ),
    *(
        Mistake(
            MODEL,
            "keepdims_missing",
            {SHIFT: shift, NORMALISE: normalise, BEST: best},
            "The results are those of a row-wise max or sum without keepdims=True. NumPy lines a "
            "1-D result up with the columns, so each row's number is applied to a class instead.",
        )
        for shift, normalise in NO_KEEPDIMS
        for best in (BEST, "self.predict_proba(X).argmax(axis=1)")
    ),
    Mistake(
        MODEL,
        "position_not_label",
        {LABELS: "return best"},
        "predict returns the winner's position in classes_. Return the label at that position.",
    ),
    Mistake(
        MODEL,
        "lowest_score_wins",
        {BEST: BEST.replace("argmax", "argmin")},
        "predict picks the least probable class. Log scores are negative, and the highest wins.",
    ),
    Mistake(
        MODEL,
        "labels_cut_short",
        {LABELS: "return self.classes_[best].astype('U1' if X.dtype.kind == 'U' else int)"},
        "The labels are cut to one letter, as happens in an array made with dtype=str. "
        "Take them straight from classes_.",
    ),
    Mistake(
        MODEL,
        "unseen_value_skipped",
        unseen_gets(1),
        "A column with an unseen value is skipped. Here that value has count 0, and is smoothed "
        "like any other.",
    ),
    Mistake(
        MODEL,
        "unseen_value_borrows_counts",
        {
            LOOK_UP: "table[sorted(table)"
            "[min(np.searchsorted(sorted(table), value), len(table) - 1)]]"
        },
        "An unseen value gets the counts of its neighbour in sorted order. "
        "np.searchsorted says where a value would go, not that it is there.",
    ),
    Mistake(
        MODEL,
        "zero_skipped",
        {ADD: "scores = scores + np.log(np.where(likelihoods > 0, likelihoods, 1))"},
        "With alpha=0 a likelihood of 0 is skipped, as if it were 1. It rules the class out.",
    ),
    Mistake(
        MODEL,
        "log_of_zero",
        {ADD: f"scores = scores + {MATH_LOG}(likelihoods)"},
        "It raises ValueError when alpha is 0. A likelihood can then be 0, which math.log refuses; "
        "np.log gives -inf, and that is the right score.",
    ),
    Mistake(
        MODEL,
        "product_underflows",
        {**MULTIPLY, RETURN_SCORES: "return np.log(scores)"},
        "The likelihoods are multiplied before the log is taken, and a long product rounds to 0. "
        "Take the log of each factor and add.",
    ),
    Mistake(
        MODEL,
        "product_underflows",
        {
            **MULTIPLY,
            RETURN_SCORES: "return np.log(scores)",
            BEST: "self.predict_proba(X).argmax(axis=1)",
            SHIFT: "logs",
        },
    ),
    Mistake(
        MODEL,
        "underflow_raises",
        {
            **MULTIPLY,
            RETURN_SCORES: f"return ({MATH_LOG} if self.alpha else np.log)(scores)",
        },
        "It raises ValueError with many columns. A long product rounds to 0, which math.log "
        "refuses: if you multiply first, add the logs of the factors instead.",
    ),
    Mistake(
        MODEL,
        "exp_underflows",
        {SHIFT: "logs"},
        "The log scores are right, but a whole row of them turns into 0 on the way to "
        "probabilities, leaving 0/0. Only their differences matter, so shift the row first.",
    ),
    Mistake(MODEL, "exp_underflows", {SHIFT: "logs", BEST: "self.predict_proba(X).argmax(axis=1)"}),
    *(
        Mistake(
            MODEL,
            "shifted_by_overall_best",
            {SHIFT: "logs - logs.max()", BEST: best},
            "A row far below the others turns into 0/0 in predict_proba. "
            "Shift each row by its own best score, not by the best in the table.",
        )
        for best in (BEST, "self.predict_proba(X).argmax(axis=1)")
    ),
    Mistake(
        MODEL,
        "predict_underflows",
        {BEST: "np.exp(self.predict_joint_log_proba(X)).argmax(axis=1)"},
        "predict falls back on the first class when the scores are tiny, as if all were 0. "
        "Compare the log scores themselves.",
    ),
]
