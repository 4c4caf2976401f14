import numpy as np

from baserate.authoring.mistakes import Mistake

CLASS, SAMPLE, ERROR = "balanced_class_weights", "balanced_sample_weights", "weighted_error"
COUNT = "classes, counts = np.unique(y, return_counts=True)"
FORMULA = "len(y) / (len(classes) * counts)"
DICT = "dict(zip(classes.tolist(), weights.tolist(), strict=True))"
LOOK_UP = "np.array([weight_of[label] for label in y.tolist()])"
BY_ROW = "np.array([weights[label] for label in y_true.tolist()])"
WRONG = "y_true != y_pred"
TOTAL = "row_weights.sum()"
SHARE = f"row_weights[wrong].sum() / {TOTAL}"

ONLY_SOME_LABELS = (
    "It raises an error for labels that are not simply 0, 1, 2... A label is only a name: it may "
    "be text, negative or boolean, so it cannot serve as a position or in arithmetic."
)
# Name, the formula's wrong versions, diagnosis. Each can be made in either of the first two tasks.
FORMULAS = [
    (
        "class_count_left_out",
        ["len(y) / counts"],
        "The number of classes is missing from the formula, so every class gets the weight of the "
        "whole data set. The classes should share it.",
    ),
    (
        "rescaled_to_one",
        ["(1 / counts) / np.sum(1 / counts)"],
        "The class weights are rescaled to add up to 1. The ratios are right, but it is the "
        "average row that should weigh 1, and the formula already sees to that.",
    ),
    (
        "rescaled_over_classes",
        ["(1 / counts) / np.mean(1 / counts)"],
        "The weights are rescaled so that the average class weighs 1. It is the average row that "
        "should, and the formula already sees to that.",
    ),
    (
        "inverted",
        ["len(classes) * counts / len(y)", "counts / (len(classes) * len(y))"],
        "The fraction is upside down, so the common class weighs most. "
        "The fewer rows a class has, the more each of them should weigh.",
    ),
    (
        "class_share",
        ["counts / len(y)"],
        "These are the classes' shares of the rows, which favour the common class. "
        "A weight has to make up for a small share.",
    ),
    (
        "one_minus_share",
        ["1 - counts / len(y)"],
        "Each weight is 1 minus the class's share. To give every class the same total, "
        "a weight must be inversely proportional to the class's size.",
    ),
    (
        "row_count_left_out",
        ["1 / counts"],
        "The ratios are right, but the number of rows is missing from the formula. "
        "All the rows together should weigh as much as they did unweighted.",
    ),
    (
        "rows_add_to_one",
        ["1 / (len(classes) * counts)"],
        "With these weights all the rows together weigh 1. They should weigh as much as the "
        "number of rows, so that the average row weighs 1.",
    ),
    (
        "relative_to_largest",
        ["counts.max() / counts"],
        "The largest class is given weight 1 and the others are measured against it. The ratios "
        "are right, but the rows' total weight should stay equal to the number of rows.",
    ),
    (
        "two_classes_assumed",
        ["len(y) / (2 * counts)"],
        "The formula has a fixed 2 where the number of classes belongs. There may be more.",
    ),
    (
        "missing_brackets",
        ["len(y) / len(classes) * counts"],
        "The class's row count multiplies where it should divide. "
        "Python reads a / b * c as (a / b) * c.",
    ),
    (
        "floor_division",
        ["len(y) // (len(classes) * counts)"],
        "The weights have lost their fractions. "
        "`//` does that. `int` cuts a fraction off. An array of integers cuts the fraction off "
        "whatever is stored in it.",
    ),
]


def own_formula(formula):
    """A balanced_sample_weights that does not call the learner's balanced_class_weights."""
    return {
        "weight_of = balanced_class_weights(y)": f"{COUNT}\n"
        f"    weight_of = dict(zip(classes.tolist(), {formula}))"
    }


def labels_as_positions(y):
    counts = np.bincount(y)
    classes = np.arange(len(counts))
    weights = len(y) / (len(classes) * counts)
    return dict(zip(classes.tolist(), weights.tolist(), strict=True))


def positions_as_keys(y):
    classes = np.unique(y)
    counts = np.bincount(y)
    weights = len(y) / (len(classes) * counts)
    return dict(enumerate(weights))


def only_some_labels(y):
    classes = np.unique(y)
    counts = np.bincount(y)[classes]
    weights = len(y) / (len(classes) * counts)
    return dict(zip(classes.tolist(), weights.tolist(), strict=True))


def replaced_twice(y):
    weight_of = balanced_class_weights(y)
    result = y.astype(float)
    for label, weight in weight_of.items():
        result[result == label] = weight
    return result


MISTAKES = [
    *(
        Mistake(task, name, edits, diagnosis)
        for name, formulas, diagnosis in FORMULAS
        for formula in formulas
        for task, edits in [(CLASS, {FORMULA: formula}), (SAMPLE, own_formula(formula))]
    ),
    Mistake(
        CLASS,
        "labels_as_positions",
        labels_as_positions,
        "Every number from 0 to the largest label is counted as a class. `np.bincount` counts "
        "that way. Only the labels that occur are classes.",
    ),
    Mistake(
        CLASS,
        "labels_as_positions",
        positions_as_keys,
    ),
    Mistake(CLASS, "labels_as_positions", {"len(classes) * counts": "(y.max() + 1) * counts"}),
    Mistake(
        CLASS,
        "positions_as_keys",
        {DICT: "dict(enumerate(weights))"},
        "The weights are right, but the keys are 0, 1, 2... whatever the labels. "
        "Each key should be the label itself.",
    ),
    Mistake(
        CLASS,
        "pairs_mixed_up",
        {"zip(classes.tolist(),": "zip(dict.fromkeys(y.tolist()),"},
        "The right weights go to the wrong classes. "
        "The labels and the counts were listed in two different orders.",
    ),
    Mistake(
        CLASS,
        "pairs_mixed_up",
        {"weights.tolist(), strict": "sorted(weights.tolist()), strict"},
    ),
    Mistake(
        CLASS,
        "keys_made_text",
        {"zip(classes.tolist(),": "zip(map(str, classes.tolist()),"},
        "The keys are turned into text, so looking up the label 0 would not find '0'. "
        "Keep each label as it is.",
    ),
    Mistake(
        CLASS,
        "weights_without_labels",
        {DICT: "weights"},
        "The weights are right, but nothing says which class each belongs to. "
        "Return a dict from label to weight.",
    ),
    Mistake(
        CLASS,
        "only_some_labels",
        only_some_labels,
        ONLY_SOME_LABELS,
    ),
    Mistake(CLASS, "rounded", {FORMULA: f"np.round({FORMULA}, 3)"}),
    Mistake(CLASS, "returns_none", {f"return {DICT}": f"print({DICT})"}),
    Mistake(CLASS, "changed_arguments", {COUNT: f"y.sort()\n    {COUNT}"}),
    Mistake(SAMPLE, "floor_division", {LOOK_UP: f"{LOOK_UP}.astype(y.dtype)"}),
    Mistake(
        SAMPLE,
        "one_per_class",
        {LOOK_UP: "list(weight_of.values())"},
        "This is one weight for each class. The result needs one for each row.",
    ),
    Mistake(SAMPLE, "one_per_class", {LOOK_UP: "weight_of"}),
    Mistake(
        SAMPLE, "one_per_class", {LOOK_UP: "[weight_of[c] for c in dict.fromkeys(y.tolist())]"}
    ),
    Mistake(
        SAMPLE,
        "grouped_by_class",
        {"in y.tolist()": "in sorted(y.tolist())"},
        "The weights come out grouped by class. Weight number i must belong to row number i.",
    ),
    Mistake(
        SAMPLE,
        "replaced_twice",
        replaced_twice,
        "Labels are replaced by weights in one array, so a weight that equals a later label is "
        "replaced again. Read the labels from y, and write to a separate array.",
    ),
    Mistake(
        SAMPLE,
        "only_some_labels",
        {LOOK_UP: "np.array(list(weight_of.values()))[y]"},
        ONLY_SOME_LABELS,
    ),
    Mistake(SAMPLE, "returns_none", {f"return {LOOK_UP}": f"print({LOOK_UP})"}),
    Mistake(
        ERROR,
        "weights_ignored",
        {SHARE: "wrong.mean()"},
        "This is the plain error rate: every row counts as 1, whatever its class weighs.",
    ),
    Mistake(
        ERROR,
        "weighed_by_prediction",
        {"in y_true.tolist()": "in y_pred.tolist()"},
        "Rows are weighed by the class that was predicted. "
        "A missed spam is still a spam: a row weighs as its true class.",
    ),
    Mistake(
        ERROR,
        "weighed_by_prediction",
        {"row_weights[wrong].sum()": "sum(weights[label] for label in y_pred[wrong].tolist())"},
    ),
    Mistake(
        ERROR,
        "divided_by_rows",
        {TOTAL: "len(y_true)"},
        "The wrong rows' weight is divided by the number of rows. That equals the total weight "
        "for balanced weights, but not for others.",
    ),
    Mistake(
        ERROR,
        "divided_by_class_weights",
        {TOTAL: "sum(weights.values())"},
        "The total counts each class's weight once. It should count it once for each of its rows.",
    ),
    Mistake(
        ERROR,
        "not_divided",
        {SHARE: "row_weights[wrong].sum()"},
        "This is the wrong rows' total weight. The error is their share of all the weight.",
    ),
    Mistake(
        ERROR,
        "own_weights",
        {BY_ROW: "1 / np.array([np.sum(y_true == label) for label in y_true])"},
        "This is the error under balanced weights, whatever `weights` holds. Use the ones given.",
    ),
    Mistake(
        ERROR,
        "class_rates_averaged",
        {BY_ROW: "np.array([weights[c] / np.sum(y_true == c) for c in y_true.tolist()])"},
        "This averages the classes' error rates, so a class's size no longer matters. "
        "The weight belongs to each row, not to the class as a whole.",
    ),
    Mistake(
        ERROR,
        "weighted_accuracy",
        {WRONG: "y_true == y_pred"},
        "This is the right rows' share, the weighted accuracy. The error is the wrong rows' share.",
    ),
    Mistake(
        ERROR,
        "only_misses",
        {WRONG: "(y_true == 1) & (y_pred == 0)"},
        "Only missed positives count as wrong. A row is wrong whenever its two labels differ.",
    ),
    Mistake(ERROR, "only_misses", {WRONG: "y_true > y_pred"}),
    *(
        Mistake(
            ERROR,
            "labels_subtracted",
            {"row_weights[wrong].sum()": f"np.sum(row_weights * {distance})"},
            "The labels are subtracted, so mistaking 0 for 2 costs more than mistaking 0 for 1. "
            "Labels are names: a row is either right or wrong.",
        )
        for distance in ("np.abs(y_true - y_pred)", "(y_true - y_pred) ** 2")
    ),
    Mistake(
        ERROR,
        "dict_order_trusted",
        {BY_ROW: "np.array(list(weights.values()))[np.unique(y_true, return_inverse=True)[1]]"},
        "The weights are taken by their position in the dict, which may be in any order. "
        "Look each one up by its label.",
    ),
    Mistake(
        ERROR,
        "weights_cut_to_integers",
        {BY_ROW: "np.vectorize(weights.get)(y_true)"},
        "The weights lose their fractions. An integer array does that to what is stored in it; "
        "np.zeros_like(y_true) makes one, and so does np.vectorize if its first result is an int.",
    ),
    Mistake(ERROR, "weights_cut_to_integers", {BY_ROW: f"{BY_ROW}.astype(y_true.dtype)"}),
    Mistake(
        ERROR,
        "only_some_labels",
        {BY_ROW: "np.array([weights[k] for k in range(len(weights))])[y_true]"},
        ONLY_SOME_LABELS,
    ),
    Mistake(ERROR, "percent", {SHARE: f"100 * {SHARE}"}),
    Mistake(ERROR, "returns_none", {"return float(": "print("}),
]
