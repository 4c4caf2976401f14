from baserate.authoring.mistakes import Mistake

MULTINOMIAL, BERNOULLI = "MultinomialNB", "BernoulliNB"

CLASSES = "classes, sizes = np.unique(y, return_counts=True)"
TOTAL = "X[y == label].sum(axis=0)"
SHIFT = "logs - logs.max(axis=1, keepdims=True)"
NORMALISE = "scaled / scaled.sum(axis=1, keepdims=True)"
NO_KEEPDIMS = [
    (SHIFT, "scaled / scaled.sum(axis=1)"),
    ("logs", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", "scaled / scaled.sum(axis=1)"),
    ("logs - logs.max(axis=1)", NORMALISE),
]
BEST = "logs.argmax(axis=1)"
BEST_BY_PROBABILITY = "_probabilities(logs).argmax(axis=1)"

WORDS = "counts.sum(axis=1, keepdims=True)"
V = "X.shape[1]"
BAG = "(words + self.alpha * X.shape[1])"
DRAWS = "X @ np.log(self.shares_).T"
LOG_OF_SUM = {DRAWS: "np.log(X @ self.shares_.T)"}

ROWS = "(rows[:, None] + 2 * self.alpha)"
TRAINING = "_totals_by_class(X > 0, y)"
PRESENT = "present = X > 0"
ABSENT = "~present @ np.log(1 - self.chances_).T"

# What differs between the two classes, for the mistakes that either can hold.
PARTS = {
    MULTINOMIAL: {
        "priors": "self.priors_ = sizes / len(y)",
        "sizes": "sizes",
        "table": "self.shares_ =",
        "smoothed": f"(counts + self.alpha) / {BAG}",
        "score": f"np.log(self.priors_) + {DRAWS}",
        "evidence": DRAWS,
    },
    BERNOULLI: {
        "priors": "self.priors_ = rows / len(y)",
        "sizes": "rows",
        "table": "self.chances_ =",
        "smoothed": f"(having + self.alpha) / {ROWS}",
        "score": "np.log(self.priors_) + from_present + from_absent",
        "evidence": "from_present + from_absent",
    },
}
WRONG_V = {
    "v_is_words_seen": ("np.count_nonzero(X.sum(axis=0))", "the words that occur in training"),
    "v_within_class": ("(counts > 0).sum(axis=1, keepdims=True)", "the words of one class"),
    "v_is_class_count": ("len(sizes)", "the classes"),
    "v_is_row_count": ("len(X)", "the rows"),
}


def common(task, priors, sizes, table, smoothed, score, evidence):
    yield Mistake(task, "fit_returns_none", {f"{smoothed}\n        return self": smoothed})
    yield Mistake(task, "wrong_shape", {score: f"({score}).T"})
    yield Mistake(
        task,
        "classes_not_sorted",
        {
            CLASSES: f"{CLASSES}\n    order = np.argsort(np.unique(y, return_index=True)[1])\n"
            "    classes, sizes = classes[order], sizes[order]"
        },
        "classes_ holds the right labels, but not in sorted order. "
        "The columns of the scores must follow the sorted order too.",
    )
    yield Mistake(
        task,
        "shared_state",
        {table: table.replace("self", task)},
        "Fitting one model changed another's scores. Anything made in the class body, or outside "
        "the class, is shared by all models: create it in fit, on self.",
    )
    yield Mistake(
        task,
        "remembers_earlier_fit",
        {
            priors: f"self.seen = getattr(self, 'seen', []) + list({sizes})\n"
            f"        self.priors_ = np.array(self.seen[: len({sizes})]) / len(y)"
        },
        "After a second fit, the model does not behave as a new one does. "
        "Start every list, dict and count afresh in fit, not only in __init__.",
    )
    yield Mistake(
        task,
        "alpha_fixed",
        {smoothed: smoothed.replace("self.alpha", "1")},
        "The model smooths by 1, whatever alpha it was given. Use self.alpha.",
    )
    yield Mistake(
        task,
        "not_smoothed",
        {smoothed: smoothed.replace("self.alpha", "0")},
        "Nothing is smoothed, so a count of 0 leads to log(0), and from there to -inf or NaN. "
        "Add alpha before dividing.",
    )
    yield Mistake(
        task,
        "prior_ignored",
        {score: evidence},
        "The scores hold the words but not the prior. Each class starts from its log prior.",
    )
    yield Mistake(
        task,
        "prior_not_logged",
        {score: f"self.priors_ + {evidence}"},
        "The prior itself is added to the log likelihoods. It needs its logarithm too.",
    )
    yield Mistake(
        task,
        "counts_not_shares",
        {priors: f"self.priors_ = {sizes}"},
        "The class's number of rows is used as its prior. A prior is a share of all the rows.",
    )
    yield Mistake(
        task,
        "priors_smoothed",
        {priors: f"self.priors_ = ({sizes} + self.alpha) / ({sizes} + self.alpha).sum()"},
        "The priors are smoothed too. Only likelihoods are: a prior is a plain share of rows.",
    )
    yield Mistake(
        task,
        "scores_not_logged",
        {score: f"np.exp({score})"},
        "These are the joint scores themselves. This method returns their logarithms.",
    )
    yield Mistake(
        task,
        "not_normalised",
        {NORMALISE: "np.exp(logs)"},
        "predict_proba returns the joint scores, which do not sum to 1. "
        "They become probabilities when each is divided by the total of its row.",
    )
    yield Mistake(
        task,
        "logs_normalised",
        {NORMALISE: "logs / logs.sum(axis=1, keepdims=True)"},
        "The log scores are divided by their sum, which favours the worst class. "
        "Undo the logarithm first.",
    )
    for shift in (SHIFT, "logs"):
        for axis in ("", "axis=0"):
            yield Mistake(
                task,
                "normalised_across_rows",
                {SHIFT: shift, NORMALISE: f"scaled / scaled.sum({axis})"},
                "The total is taken across different rows of X. "
                "Each row's probabilities should sum to 1 by themselves: check the axis.",
            )
    for shift, normalise in NO_KEEPDIMS:
        for best in (BEST, BEST_BY_PROBABILITY):
            yield Mistake(
                task,
                "keepdims_missing",
                {SHIFT: shift, NORMALISE: normalise, BEST: best},
                "The results are those of a row-wise max or sum without keepdims=True. NumPy "
                "lines a 1-D result up with the columns, so each row's number is applied to a "
                "class instead.",
            )
    yield Mistake(
        task,
        "position_not_label",
        {f"classes[{BEST}]": BEST},
        "predict returns the winner's position in classes_. Return the label at that position.",
    )
    yield Mistake(
        task,
        "lowest_score_wins",
        {BEST: "logs.argmin(axis=1)"},
        "predict picks the least probable class. Log scores are negative, and the highest wins.",
    )
    for best in (BEST, BEST_BY_PROBABILITY):
        yield Mistake(
            task,
            "product_underflows",
            {score: f"np.log(np.exp({score}))", BEST: best},
            "The likelihoods are multiplied before the log is taken, and a long product rounds to "
            "0. Take the log of each factor and add.",
        )
        yield Mistake(
            task,
            "exp_underflows",
            {SHIFT: "logs", BEST: best},
            "The log scores are right, but a whole row of them turns into 0 on the way to "
            "probabilities, leaving 0/0. Only their differences matter, so shift the row first.",
        )
    yield Mistake(
        task,
        "shifted_by_overall_best",
        {SHIFT: "logs - logs.max()"},
        "A row far below the others turns into 0/0 in predict_proba. "
        "Shift each row by its own best score, not by the best in the table.",
    )
    yield Mistake(
        task,
        "predict_underflows",
        {BEST: "np.exp(logs).argmax(axis=1)"},
        "predict falls back on the first class when the scores are tiny, as if all were 0. "
        "Compare the log scores themselves.",
    )
    yield Mistake(
        task,
        "underflow_raises",
        {score: f"np.vectorize(__import__('math').log)(np.exp({score}))"},
        "It raises ValueError when the scores are tiny. A long product rounds to 0, which math.log "
        "refuses: if you multiply first, add the logs of the factors instead.",
    )


UINT8 = (
    "The totals wrap round after 255, because they are kept as uint8 like X. "
    "Make the type wider before you add them up. `@` keeps it as it is."
)

MISTAKES = [
    *(mistake for task, parts in PARTS.items() for mistake in common(task, **parts)),
    *(
        Mistake(
            MULTINOMIAL,
            name,
            {V: size},
            f"The vocabulary size V counts {what}. "
            "Every column gets alpha, used or not, so V is the number of columns.",
        )
        for name, (size, what) in WRONG_V.items()
    ),
    Mistake(
        MULTINOMIAL,
        "log_of_a_sum",
        LOG_OF_SUM,
        "Counts times shares are added up, and the log is taken of that sum. Each occurrence "
        "multiplies the score, so it is the logs of the shares that are added.",
    ),
    *(
        Mistake(
            MULTINOMIAL,
            "wrong_v_and_log_of_a_sum",
            {V: size, **LOG_OF_SUM},
            "Two things are off. V should be the number of columns, and the log belongs on each "
            "share, before the words are added up.",
        )
        for size, _ in WRONG_V.values()
    ),
    Mistake(
        MULTINOMIAL,
        "v_left_out",
        {V: "1"},
        "The class's total grows by alpha just once. Each of the V columns gets alpha.",
    ),
    Mistake(
        MULTINOMIAL,
        "alpha_not_in_denominator",
        {BAG: f"(words + {V})"},
        "The class's total grows by V, which is right only when alpha is 1. "
        "Each column gets alpha.",
    ),
    Mistake(
        MULTINOMIAL,
        "denominator_not_smoothed",
        {BAG: "words"},
        "Alpha is added to each word but not to the class's total, so the shares sum to more "
        "than 1. The imaginary words belong in both.",
    ),
    Mistake(
        MULTINOMIAL,
        "divided_by_rows",
        {WORDS: "sizes[:, None]"},
        "A word's total is divided by the class's number of rows. "
        "Its share is out of all the words in the class.",
    ),
    Mistake(
        MULTINOMIAL,
        "divided_by_all_words",
        {WORDS: "counts.sum()"},
        "A word's total is divided by the words of all classes. Each class has its own bag.",
    ),
    Mistake(
        MULTINOMIAL,
        "summed_over_classes",
        {WORDS: "counts.sum(axis=0)"},
        "A word's total is divided by that word's total over the classes. "
        "Divide by the class's total over the words: check the axis.",
    ),
    Mistake(
        MULTINOMIAL,
        "priors_from_words",
        {PARTS[MULTINOMIAL]["priors"]: "self.priors_ = counts.sum(axis=1) / counts.sum()"},
        "A class's prior is its share of the words. It should be its share of the rows.",
    ),
    *(
        Mistake(
            MULTINOMIAL,
            "repeats_ignored",
            edits,
            "A word counts once in a row, however often it occurs. Here every occurrence counts.",
        )
        for edits in (
            {DRAWS: DRAWS.replace("X", "(X > 0)")},
            {"counts = _totals_by_class(X, y)": "counts = _totals_by_class(X > 0, y)"},
        )
    ),
    Mistake(
        MULTINOMIAL,
        "shares_not_logged",
        {DRAWS: "X @ self.shares_.T"},
        "The counts multiply the shares themselves. They should multiply the logs of the shares.",
    ),
    *(
        Mistake(
            MULTINOMIAL,
            "fractions_dropped",
            edits,
            "Counts are cut to whole numbers. Keep them as floats: they may be frequencies.",
        )
        for edits in (
            {DRAWS: DRAWS.replace("X", "X.astype(int)")},
            {TOTAL: "X[y == label].astype(int).sum(axis=0)"},
        )
    ),
    Mistake(MULTINOMIAL, "uint8_overflows", {TOTAL: "sum(X[y == label])"}, UINT8),
    Mistake(
        BERNOULLI,
        "uint8_overflows",
        {TRAINING: "_totals_by_class((X > 0).astype(X.dtype), y)", TOTAL: "sum(X[y == label])"},
        UINT8,
    ),
    Mistake(
        BERNOULLI,
        "absent_words_ignored",
        {ABSENT: "0"},
        "Only the present words count. A missing word is evidence too, with likelihood 1 - p.",
    ),
    Mistake(
        BERNOULLI,
        "complement_outside_log",
        {"np.log(1 - self.chances_)": "(1 - np.log(self.chances_))"},
        "An absent word adds 1 - log(p). Take the complement first, and then its log.",
    ),
    Mistake(
        BERNOULLI,
        "present_and_absent_swapped",
        {PRESENT: "present = X == 0"},
        "Present words get 1 - p and absent words get p. It is the other way round.",
    ),
    Mistake(
        BERNOULLI,
        "tilde_on_integers",
        {PRESENT: "present = (X > 0).astype(int)"},
        "The 0s and 1s are turned into -1 and -2. That is what `~` does to integers: it means "
        "'not' only for booleans.",
    ),
    *(
        Mistake(
            BERNOULLI,
            "counts_not_reduced",
            edits,
            "Counts are used where only present or absent should matter. "
            "Compare X with 0, both when fitting and when predicting.",
        )
        for edits in (
            {TRAINING: "_totals_by_class(X, y)"},
            {PRESENT: "present = X", "~present": "(1 - X)"},
            {TRAINING: "_totals_by_class(X, y)", PRESENT: "present = X", "~present": "(1 - X)"},
        )
    ),
    *(
        Mistake(
            BERNOULLI,
            "wrong_cut_off",
            {TRAINING: f"_totals_by_class({test}, y)", PRESENT: f"present = {test}"},
            "Some values above 0 are taken for absent. Any value above 0 means present.",
        )
        for test in ("X >= 1", "X > 0.5", "X == 1")
    ),
    Mistake(
        BERNOULLI,
        "smoothed_by_columns",
        {ROWS: "(rows[:, None] + X.shape[1] * self.alpha)"},
        "The denominator grows by alpha for every column, as in the multinomial model. "
        "Here each column has just two outcomes to smooth.",
    ),
    Mistake(
        BERNOULLI,
        "smoothed_by_classes",
        {ROWS: "(rows[:, None] + len(rows) * self.alpha)"},
        "The denominator grows by alpha for every class. The 2 stands for present and absent.",
    ),
    Mistake(
        BERNOULLI,
        "one_outcome_smoothed",
        {ROWS: "(rows[:, None] + self.alpha)"},
        "The denominator grows by alpha just once. Present and absent each get alpha.",
    ),
    Mistake(
        BERNOULLI,
        "alpha_not_in_denominator",
        {ROWS: "(rows[:, None] + 2)"},
        "The denominator grows by 2, which is right only when alpha is 1. "
        "Present and absent each get alpha.",
    ),
    Mistake(
        BERNOULLI,
        "divided_by_all_rows",
        {"rows[:, None]": "len(y)"},
        "The count is divided by all the rows. p is a share of one class's rows.",
    ),
    Mistake(
        BERNOULLI,
        "divided_by_words",
        {"rows[:, None]": "having.sum(axis=1, keepdims=True)"},
        "The count is divided by the class's words, as in the multinomial model. "
        "p is a share of the class's rows.",
    ),
    Mistake(BERNOULLI, "changed_arguments", {PRESENT: f"X[X > 0] = 1\n        {PRESENT}"}),
]
