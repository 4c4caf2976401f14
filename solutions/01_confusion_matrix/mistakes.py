from baserate.authoring.mistakes import Mistake

BASELINE, COUNTS, FPR = "majority_baseline", "confusion_counts", "false_positive_rate"
AGREE = "np.mean(y_true == y_pred)"
UNIQUE = "_, counts = np.unique(y, return_counts=True)"
SHARE = "counts.max() / len(y)"
AS_BOOL = "y_true.astype(bool), y_pred.astype(bool)"
TN = "np.count_nonzero(~positive & ~flagged)"
TP = "np.count_nonzero(positive & flagged)"
RETURN_COUNTS = "return tn, fp, fn, tp"
RATIOS = {
    "precision": ("_, fp, _, tp =", "tp", "tp + fp"),
    "recall": ("_, _, fn, tp =", "tp", "tp + fn"),
    FPR: ("tn, fp, _, _ =", "fp", "fp + tn"),
}
ALL_ROWS = "tn + fp + fn + tp"

TILDE = (
    "The results are those of turning the labels 0 and 1 into -1 and -2. That is what `~` does to "
    "integers: it means 'not' only for booleans."
)
POSITIONS = (
    "The results are those of indexing with 0s and 1s, which picks row 0 and row 1 over and over. "
    "Only an array of booleans works as a mask."
)
# A ratio can be wrong because the counts are, so these say what the values are and not why.
OR_COUNTS = " If your formula says so already, check which count is which."


def formula(task, text):
    """`task` returns `text`, with all four counts at hand."""
    unpack, top, bottom = RATIOS[task]
    return {unpack: "tn, fp, fn, tp =", f"{top} / ({bottom}) if {bottom} else 0.0": text}


def ratio(task, top, bottom):
    return formula(task, f"({top}) / ({bottom}) if {bottom} else 0.0")


def counts_misread(task, bottom):
    return Mistake(
        task,
        "counts_misread",
        ratio(task, "tn", bottom),
        f"This is tn / ({bottom}), with the true negatives where the hits belong. "
        "Check which count is which: confusion_counts gives (tn, fp, fn, tp), in that order.",
    )


def only_counts(edits):
    """The edits, for a learner whose ratios do not rely on confusion_counts."""
    call = " confusion_counts(y_true, y_pred)"
    own = " np.bincount(2 * y_true + y_pred, minlength=4)"
    return edits | {unpack + call: unpack + own for unpack, *_ in RATIOS.values()}


def in_every_ratio(task, nothing):
    _, top, bottom = RATIOS[task]
    share = f"{top} / ({bottom})"
    return [
        Mistake(
            task,
            "zero_denominator",
            formula(task, f"int({top}) / int({bottom})"),
            f"Here {nothing}, so the share is 0/0. Look for that case before you divide, "
            "and return 0.0.",
        ),
        Mistake(task, "zero_denominator", formula(task, f"np.float64({top}) / ({bottom})")),
        Mistake(
            task,
            "one_for_nothing",
            formula(task, f"{share} if {bottom} else 1.0"),
            f"It returns 1 when {nothing}. The convention here is 0.0.",
        ),
        Mistake(
            task,
            "brackets_missing",
            formula(task, f"{top} / {bottom} if {top} else 0.0"),
            "The results are those of `a / a + b`. Python divides before it adds, "
            "so a sum under the line needs brackets.",
        ),
        Mistake(
            task,
            "padded_denominator",
            ratio(task, top, f"{bottom} + 1"),
            "The denominator is 1 too large. That avoids 0/0 but changes every other result: "
            "treat the zero case on its own.",
        ),
        Mistake(
            task,
            "whole_number_division",
            formula(task, f"{top} // ({bottom}) if {bottom} else 0.0"),
            "Each share is cut down to a whole number. That is what `//` does. `int` cuts the "
            "fraction off. Keep the fraction.",
        ),
        Mistake(task, "percent", ratio(task, f"100 * {top}", bottom)),
        Mistake(task, "rounded", formula(task, f"round({share}, 3) if {bottom} else 0.0")),
        Mistake(task, "returns_none", formula(task, f"print({top}, {bottom})")),
    ]


MISTAKES = [
    Mistake(
        "accuracy",
        "count_not_share",
        {AGREE: "np.sum(y_true == y_pred)"},
        "This is the number of right verdicts. Accuracy is their share of all the rows.",
    ),
    Mistake(
        "accuracy",
        "only_positives_count",
        {AGREE: "np.mean(y_true & y_pred)"},
        "Only the positives that were flagged count as right. "
        "Leaving a negative unflagged is right too.",
    ),
    Mistake(
        "accuracy",
        "all_or_nothing",
        {AGREE: "list(y_true) == list(y_pred)"},
        "This says whether the two arrays are equal as a whole. Compare them row by row.",
    ),
    Mistake(
        "accuracy",
        "row_by_row",
        {f"float({AGREE})": "y_true == y_pred"},
        "This says for each row whether it is right, which is a good start. "
        "Now turn it into one number: the share that are True.",
    ),
    Mistake(
        "accuracy",
        "first_row_only",
        {AGREE: "(y_true[0] == y_pred[0]) / len(y_true)"},
        "Only the first row is counted. Is `return` inside your loop?",
    ),
    Mistake(
        "accuracy",
        "no_rows",
        {"if len(y_true) == 0:": "if False:"},
        "With no rows the share is 0/0. Look for that case first, and return 0.0.",
    ),
    Mistake(
        "accuracy",
        "no_rows",
        {"if len(y_true) == 0:": "if False:", AGREE: "int(sum(y_true == y_pred)) / len(y_true)"},
    ),
    Mistake(
        "accuracy",
        "error_rate",
        {AGREE: "np.mean(y_true != y_pred)"},
        "This is the share of wrong verdicts, the error rate. Accuracy counts the right ones.",
    ),
    Mistake("accuracy", "percent", {AGREE: f"100 * {AGREE}"}),
    Mistake("accuracy", "rounded", {AGREE: f"round({AGREE}, 2)"}),
    Mistake("accuracy", "returns_none", {f"return float({AGREE})": f"print({AGREE})"}),
    Mistake(
        BASELINE,
        "negatives_assumed",
        {SHARE: "np.mean(y == 0)"},
        "This is the share of the lowest label, 0. That is often the most common one, but not "
        "always.",
    ),
    Mistake(
        BASELINE,
        "share_of_positives",
        {SHARE: "np.mean(y == 1)"},
        "This is the share of 1s. The baseline predicts whichever label is the most common.",
    ),
    Mistake(
        BASELINE,
        "rarest_label",
        {SHARE: "counts.min() / len(y)"},
        "This is the share of the rarest label. The baseline predicts the most common one.",
    ),
    Mistake(
        BASELINE,
        "label_not_accuracy",
        {SHARE: "np.unique(y)[counts.argmax()]"},
        "This is the most common label itself. Return how often predicting it would be right.",
    ),
    *(
        Mistake(
            BASELINE,
            "label_over_rows",
            {SHARE: f"{label} / len(y)"},
            "This is a label divided by the number of rows. "
            "Divide how often the most common label occurs, not the label itself.",
        )
        for label in (
            "np.unique(y).max()",
            "np.unique(y)[counts.argmax()]",
            "__import__('collections').Counter(y).most_common(1)[0][0]",
        )
    ),
    Mistake(
        BASELINE,
        "count_not_share",
        {SHARE: "counts.max()"},
        "This is how many rows have the most common label. An accuracy is a share of all the rows.",
    ),
    Mistake(
        BASELINE,
        "uniform_guess",
        {SHARE: "1 / len(counts)"},
        "This is the accuracy of picking a label at random. "
        "Always giving the most common one does better.",
    ),
    Mistake(
        BASELINE,
        "two_labels_assumed",
        {SHARE: "max(np.mean(y), 1 - np.mean(y))"},
        "This works only while the labels are 0 and 1. "
        "They can be anything, so count how often each different one occurs.",
    ),
    *(
        Mistake(BASELINE, "two_labels_assumed", {SHARE: share})
        for share in (
            "max(np.mean(y == 0), np.mean(y == 1))",
            "max(np.mean(y == 0), np.mean(y != 0))",
            "max(np.mean(y == 1), np.mean(y != 1))",
        )
    ),
    Mistake(
        BASELINE,
        "labels_as_positions",
        {UNIQUE: "counts = np.bincount(y)"},
        "It handles labels such as 0, 1 and 2, but raises an error on negative numbers or strings. "
        "`np.bincount` has that limit; np.unique does not.",
    ),
    Mistake(BASELINE, "percent", {SHARE: f"100 * {SHARE}"}),
    Mistake(
        COUNTS,
        "fp_and_fn_swapped",
        {AS_BOOL: "y_pred.astype(bool), y_true.astype(bool)"},
        "fp and fn have changed places. The second word is what the detector said: "
        "a false positive was flagged, wrongly.",
    ),
    Mistake(
        COUNTS,
        "tn_and_tp_swapped",
        only_counts({RETURN_COUNTS: "return tp, fp, fn, tn"}),
        "tn and tp have changed places. The order is (tn, fp, fn, tp): negatives come first.",
    ),
    *(
        Mistake(COUNTS, "swapped_outputs", only_counts({RETURN_COUNTS: f"return {order}"}))
        for order in ("tp, tn, fp, fn", "tp, fp, tn, fn", "tp, fn, fp, tn")
    ),
    Mistake(
        COUNTS,
        "matrix_not_counts",
        only_counts({RETURN_COUNTS: "return np.array([[tn, fp], [fn, tp]])"}),
        "The counts are right, but they come as a 2 x 2 table. Return them as four values.",
    ),
    Mistake(
        COUNTS,
        "shares_not_counts",
        {RETURN_COUNTS: "return np.array([tn, fp, fn, tp]) / len(y_true)"},
        "These are shares of the rows. Return how many rows are of each kind.",
    ),
    Mistake(
        COUNTS,
        "tilde_on_integers",
        {AS_BOOL: "y_true, y_pred", TN: "np.sum(~positive & ~flagged)"},
        TILDE,
    ),
    Mistake(COUNTS, "tilde_on_integers", {AS_BOOL: "y_true, y_pred"}),
    Mistake(
        COUNTS,
        "is_true",
        {AS_BOOL: "(np.array([v is True for v in y]) for y in (y_true, y_pred))"},
        "Every row is counted as a true negative. With a NumPy value, `is` never finds True: "
        "compare for equality.",
    ),
    Mistake(
        COUNTS,
        "booleans_added",
        {TP: "np.count_nonzero(y_true + y_pred == 2)"},
        "tp is right for 0/1 labels, but 0 for booleans. "
        "In NumPy arrays True + True is True, not 2.",
    ),
    Mistake(
        COUNTS,
        "every_match_is_tp",
        {TP: "np.count_nonzero(positive == flagged)"},
        "tp counts every row on which the verdict is right. "
        "It should count only those that are also positive.",
    ),
    Mistake(
        COUNTS,
        "array_as_condition",
        {TP: "np.count_nonzero(positive and flagged)"},
    ),
    Mistake(COUNTS, "array_as_condition", {TP: "np.count_nonzero(y_true == 1 & y_pred == 1)"}),
    Mistake(
        COUNTS,
        "empty_cells_dropped",
        only_counts(
            {RETURN_COUNTS: "return np.unique(2 * y_true + y_pred, return_counts=True)[1]"}
        ),
        "A count that is zero is left out. There are always four, even if a kind never occurs.",
    ),
    Mistake(
        COUNTS,
        "empty_cells_dropped",
        only_counts({RETURN_COUNTS: "return np.bincount(2 * y_true + y_pred)"}),
    ),
    Mistake(
        COUNTS,
        "changed_arguments",
        {RETURN_COUNTS: f"y_pred &= y_true.astype(bool)\n    {RETURN_COUNTS}"},
    ),
    Mistake(
        "precision",
        "fp_and_fn_swapped",
        ratio("precision", "tp", "tp + fn"),
        "These are the values of recall. Precision is out of the rows that were flagged."
        + OR_COUNTS,
    ),
    Mistake(
        "precision",
        "out_of_all_rows",
        ratio("precision", "tp", ALL_ROWS),
        "This is the hits' share of all the rows. Precision looks only at the flagged rows.",
    ),
    Mistake(
        "precision",
        "accuracy_instead",
        ratio("precision", "tp + tn", ALL_ROWS),
        "These are the values of accuracy. Precision looks only at the flagged rows.",
    ),
    Mistake(
        "precision",
        "odds",
        ratio("precision", "tp", "fp"),
        "This is hits per false alarm. A share is out of all the flagged rows, hits included.",
    ),
    Mistake(
        "precision",
        "labels_as_positions",
        formula("precision", "y_true[y_pred].mean() if tp + fp else 0.0"),
        POSITIONS,
    ),
    counts_misread("precision", "tn + fp"),
    counts_misread("precision", "tn + fn"),
    Mistake("precision", "complement", ratio("precision", "fp", "tp + fp")),
    *in_every_ratio("precision", "no row is flagged"),
    Mistake(
        "recall",
        "fp_and_fn_swapped",
        ratio("recall", "tp", "tp + fp"),
        "These are the values of precision. Recall is out of the rows that are really positive."
        + OR_COUNTS,
    ),
    Mistake(
        "recall",
        "out_of_all_rows",
        ratio("recall", "tp", ALL_ROWS),
        "This is the hits' share of all the rows. Recall looks only at the positive rows.",
    ),
    Mistake(
        "recall",
        "out_of_right_verdicts",
        ratio("recall", "tp", "tp + tn"),
        "This is tp / (tp + tn). A true negative is no positive: "
        "which count holds the positives that were missed?",
    ),
    Mistake(
        "recall",
        "specificity",
        ratio("recall", "tn", "tn + fp"),
        "This is the share of negatives left unflagged, called specificity. "
        "Recall is about the positives." + OR_COUNTS,
    ),
    Mistake(
        "recall",
        "labels_as_positions",
        formula("recall", "y_pred[y_true].mean() if tp + fn else 0.0"),
        POSITIONS,
    ),
    counts_misread("recall", "tn + fn"),
    Mistake("recall", "complement", ratio("recall", "fn", "tp + fn")),
    *in_every_ratio("recall", "no row is positive"),
    Mistake(
        FPR,
        "out_of_flagged_rows",
        ratio(FPR, "fp", "fp + tp"),
        "This is the share of alarms that are false, or 1 - precision. "
        "The false positive rate is out of the rows that are really negative." + OR_COUNTS,
    ),
    Mistake(
        FPR,
        "out_of_all_rows",
        ratio(FPR, "fp", ALL_ROWS),
        "This is the false alarms' share of all the rows. Only a negative row can raise one.",
    ),
    Mistake(
        FPR,
        "miss_rate",
        ratio(FPR, "fn", "fn + tp"),
        "This is the share of positives that were missed, the false negative rate. "
        "A false positive is a negative row that was flagged." + OR_COUNTS,
    ),
    Mistake(
        FPR,
        "fp_and_fn_swapped",
        ratio(FPR, "fn", "fn + tn"),
        "This is fn / (fn + tn). A false positive is a negative row that was flagged." + OR_COUNTS,
    ),
    Mistake(
        FPR,
        "odds",
        ratio(FPR, "fp", "tn"),
        "This is fp / tn. The false alarms are negative rows too, so they belong under the line.",
    ),
    Mistake(FPR, "tilde_on_integers", ratio(FPR, "fp", "np.sum(~y_true)"), TILDE),
    Mistake(FPR, "complement", ratio(FPR, "tn", "fp + tn")),
    *in_every_ratio(FPR, "no row is negative"),
]
