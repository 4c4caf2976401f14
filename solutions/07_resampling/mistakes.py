from baserate.authoring.mistakes import Mistake

UNDER, OVER, SMOTE, FOLDS = "undersample", "oversample", "smote", "resampled_folds"

KEEP = "rng.choice(np.flatnonzero(y == label), counts.min(), replace=False)"
COPY = "rng.choice(np.flatnonzero(y == label), counts.max() - count)"
EACH_KEPT = "for label in labels:"
EACH_SHORT = "labels[counts < counts.max()]"
TOO_FEW = "if len(members) <= k:"
NEAREST = "np.argsort(distances)[:, 1 : k + 1]"
STEP = "(members[ends] - members[starts])"
GAPS = "rng.random((needed, 1))"
JOIN_X = "np.concatenate(X_parts)"
ORDER = 'order = np.argsort(y, kind="stable")'
BALANCE = "oversample(X[train], y[train], rng)"
FOLD = "(X_train, X[test], y_train, y[test])"

# A line that comes before each task's first use of `rng`, and each resampler's result.
FIRST_LINES = {
    UNDER: "kept = []",
    OVER: "pieces = [np.arange(len(y))]",
    SMOTE: "X_parts, y_parts = [X], [y]",
    FOLDS: ORDER,
}
RESULTS = {
    UNDER: ("X[rows]", "y[rows]"),
    OVER: ("X[taken]", "y[taken]"),
    SMOTE: (JOIN_X, "np.concatenate(y_parts)"),
}

# The visible checks' rules name these mistakes, so each says what was observed.
DIAGNOSES = {
    "lengths_differ": "X and y come back with different lengths. Whatever is done to the rows "
    "must be done to their labels too.",
    "flattened": "The rows have run together into one flat array. np.append does that unless it "
    "is given an axis.",
    "labels_mixed_up": "A row comes back with another class's label. Draw or shuffle row numbers "
    "once, and use the same ones for X and for y.",
    "sizes_unchanged": "The classes still have their old sizes. Is the number of rows to draw "
    "right, and is it the new arrays that you return?",
    "class_lost": "Only one class comes back. The class that needs no resampling belongs in the "
    "result too.",
    "wrong_target": "The classes are equal, but at the other class's size. Undersampling cuts "
    "down to the smallest class, and oversampling fills up to the largest.",
    "rare_label_assumed": "The sizes go wrong when the rare class is not a 1 among 0s. Any label "
    "can be the rare one, or none: count the classes to find out.",
    "two_classes_assumed": "The sizes go wrong when there are three classes. Every class must "
    "reach the same size, including those between the smallest and the largest.",
    "kept_twice": "A row is kept twice, so another is lost for nothing. Draw without "
    "replacement; rng.choice draws with it unless told otherwise.",
    "originals_lost": "Some of the original rows are gone. Keep every one of them, and add only "
    "what each class is short of.",
    "too_many_added": "The rare class gets as many extra rows as the largest class has, and so "
    "overtakes it. It already has some rows: add only the difference.",
    "whole_multiples": "The rare class grows to a whole multiple of its size, which misses the "
    "size of the largest. Work out how many single rows it is short of.",
    "copies_run_out": "It raises ValueError when a class needs more copies than it has rows. Draw "
    "with replacement, so that a row can be copied many times.",
    "one_row_repeated": "All the extra rows are copies of the same row. Draw afresh for each one.",
    "other_randomness": "Equal seeds gave different rows, so some randomness does not come from "
    "`rng`. The functions of np.random, the random module and a new generator all bypass it.",
    "rng_ignored": "Different seeds gave the same rows. Draw them with the `rng` that is passed "
    "in, not by their position or with a seed of your own.",
    "copies_only": "Every new point is a copy of a row. Either the neighbour is the row itself, "
    "which is at distance 0, or the gap is never a fraction between 0 and 1.",
    "own_neighbour": "Some new points are exact copies of a row, as happens when a row is its own "
    "neighbour. It is at distance 0 from itself, so leave it out of the k nearest.",
    "wrong_direction": "The new points lead away from the neighbour. Which way round is the "
    "subtraction?",
    "difference_forgotten": "The step is a fraction of the neighbour itself. It should be a "
    "fraction of the way from the row to the neighbour.",
    "manhattan": "The neighbours are the nearest by the sum of absolute differences. Euclidean "
    "distance squares the differences before adding them.",
    "neighbour_too_far": "The new points join rows of the right class, but some of those are not "
    "among each other's k nearest. Look at the distances, their order and how many you keep.",
    "other_class": "Some new points lead towards a row of another class. Look for neighbours "
    "within the class only.",
    "positions_in_the_wrong_array": "The new points come from the first rows of X, whatever their "
    "class. A position within the class is not a row number of X: use it on the class's own rows.",
    "gap_per_column": "The new points fill the box between a row and its neighbour, not the line. "
    "Draw one gap for a point, and use it for all of its columns.",
    "whole_numbers": "With whole numbers in X, the new points are whole numbers too. An integer "
    "array drops the fraction of whatever is put into it: use floats.",
    "segments_unused": "Some pairs of neighbours never get a new point. For each point, any row "
    "of the class can be drawn, and then any of its k neighbours.",
    "gaps_alike": "The new points keep to certain places along their lines. Draw a new gap for "
    "each point, from the whole range between 0 and 1.",
    "too_few_neighbours": "A class of k rows has only k - 1 neighbours for each, since a row is "
    "not its own. Look for that case and raise ValueError.",
    "enough_rows_refused": "It raises ValueError for a class of k + 1 rows. That is enough: each "
    "row has k others.",
    "nothing_to_add": "It raises ValueError when the classes are already equal. A class that needs "
    "no new points needs no neighbours either.",
    "parts_out_of_order": "The parts are in the order X, y, X, y. As in scikit-learn, both parts "
    "of X come first: X_train, X_test, y_train, y_test.",
    "resampled_before_split": "The test folds hold copies, and a test row also turns up in its "
    "own training part. Split first; then resample each training part by itself.",
    "test_resampled": "The test folds have been balanced too. A test must keep the real "
    "proportions, with every row once, or its precision describes a world that does not exist.",
    "not_stratified": "A class is spread unevenly over the test folds. Make them as in exercise "
    "05, sharing out each class separately.",
    "test_rows_in_training": "A test row is in its own training part, so the model would be "
    "tested on something it has seen. Draw the copies from that fold's training rows only.",
    "not_resampled": "The training part is still imbalanced. Oversample it, and keep what "
    "`oversample` returns: it does not change its arguments.",
}


def named(task, name, *ways):
    return [Mistake(task, name, edits, DIAGNOSES.get(name)) for edits in ways]


def first(task, code):
    return {FIRST_LINES[task]: f"{code}\n    {FIRST_LINES[task]}"}


def in_results(name, result):
    """The same slip in the last line of each resampler."""
    return [
        mistake
        for task, (X, y) in RESULTS.items()
        for mistake in named(task, name, {f"return {X}, {y}": result.format(X=X, y=y)})
    ]


def in_every_task(name, code):
    return [mistake for task in FIRST_LINES for mistake in named(task, name, first(task, code))]


MISTAKES = [
    *in_results("returns_none", "print({X}, {y})"),
    *in_results("swapped_outputs", "return {y}, {X}"),
    *in_results("sizes_unchanged", "return X, y"),
    *in_results("lengths_differ", "return {X}, y"),
    *in_results("flattened", "return np.append({X}[:1], {X}[1:]), {y}"),
    *in_results("labels_mixed_up", "return rng.permutation({X}), rng.permutation({y})"),
    *in_every_task("other_randomness", "rng = np.random.default_rng()"),
    *in_every_task("rng_ignored", "rng = np.random.default_rng(42)"),
    *named(UNDER, "other_randomness", {KEEP: KEEP.replace("rng", "np.random")}),
    *named(UNDER, "rng_ignored", {KEEP: "np.flatnonzero(y == label)[: counts.min()]"}),
    *named(UNDER, "kept_twice", {", replace=False": ""}),
    *named(UNDER, "wrong_target", {"counts.min(), replace=False": "counts.max()"}),
    *named(UNDER, "class_lost", {EACH_KEPT: "for label in [labels[counts.argmax()]]:"}),
    *named(
        UNDER,
        "rare_label_assumed",
        {KEEP: "rng.permutation(np.flatnonzero(y == label))[: np.sum(y == 1)]"},
    ),
    *named(
        UNDER,
        "two_classes_assumed",
        {EACH_KEPT: "for label in labels[np.argsort(counts)[[0, -1]]]:"},
    ),
    *named(UNDER, "changed_arguments", first(UNDER, "rng.shuffle(X)")),
    *named(OVER, "other_randomness", {COPY: COPY.replace("rng", "np.random")}),
    *named(OVER, "rng_ignored", {COPY: COPY.replace("rng.choice", "np.resize")}),
    *named(
        OVER,
        "originals_lost",
        {"[np.arange(len(y))]": "[]"},
        {"[np.arange(len(y))]": "[]", "counts.max() - count)": "counts.max())"},
    ),
    *named(
        OVER, "too_many_added", {"counts.max() - count)": "counts.max() * (count < counts.max()))"}
    ),
    *named(
        OVER,
        "whole_multiples",
        {COPY: "np.repeat(np.flatnonzero(y == label), -(-counts.max() // count) - 1)"},
    ),
    *named(
        OVER,
        "sizes_unchanged",
        {COPY: "np.repeat(np.flatnonzero(y == label), counts.max() // count - 1)"},
    ),
    *named(OVER, "copies_run_out", {"max() - count)": "max() - count, replace=False)"}),
    *named(
        OVER,
        "one_row_repeated",
        {COPY: "np.full(counts.max() - count, rng.choice(np.flatnonzero(y == label)))"},
    ),
    *named(
        OVER,
        "rare_label_assumed",
        {"counts.max() - count)": "max(counts[0] - count, 0))"},
    ),
    *named(
        OVER,
        "two_classes_assumed",
        {"counts.max() - count)": "(counts.max() - count) * (count == counts.min()))"},
    ),
    *named(SMOTE, "other_randomness", {"rng.random(": "np.random.random("}),
    *named(SMOTE, "originals_lost", {"= [X], [y]": "= [], []"}),
    *named(SMOTE, "too_many_added", {"counts.max() - len(members)": "counts.max()"}),
    *named(SMOTE, "rare_label_assumed", {EACH_SHORT: "labels[1:][counts[1:] < counts[0]]"}),
    *named(SMOTE, "two_classes_assumed", {EACH_SHORT: f"{EACH_SHORT}[:1]"}),
    *named(
        SMOTE,
        "copies_only",
        {"1 : k + 1": ":k"},
        {GAPS: "rng.integers(0, 1, (needed, 1))"},
    ),
    *named(SMOTE, "own_neighbour", {"1 : k + 1": ": k + 1", "integers(k,": "integers(k + 1,"}),
    *named(SMOTE, "wrong_direction", {STEP: "(members[starts] - members[ends])"}),
    *named(SMOTE, "difference_forgotten", {STEP: "members[ends]"}),
    *named(SMOTE, "manhattan", {"axis=-1": "ord=1, axis=-1"}),
    *named(
        SMOTE,
        "neighbour_too_far",
        {"1 : k + 1": "1 : k + 2", "integers(k,": "integers(neighbours.shape[1],"},
        {"1 : k + 1": "1:", "integers(k,": "integers(neighbours.shape[1],"},
        {"1 : k + 1": "-k:"},
    ),
    *named(
        SMOTE,
        "other_class",
        {"[:, None] - members": "[:, None] - X", "members[ends]": "X[ends]"},
    ),
    *named(
        SMOTE,
        "positions_in_the_wrong_array",
        {"members[ends]": "X[ends]"},
        {"members[starts] + ": "X[starts] + ", "members[ends] - members[": "X[ends] - X["},
    ),
    *named(SMOTE, "gap_per_column", {GAPS: "rng.random((needed, X.shape[1]))"}),
    *named(SMOTE, "whole_numbers", {JOIN_X: f"{JOIN_X}.astype(X.dtype)"}),
    *named(
        SMOTE,
        "segments_unused",
        {"rng.integers(k, size=needed)": "0"},
        {"rng.integers(k, size=needed)": "rng.integers(k)"},
        {"integers(len(members), size=needed)": "integers(len(members) - 1, size=needed)"},
    ),
    *named(SMOTE, "gaps_alike", {GAPS: "0.5"}, {GAPS: "rng.random()"}, {GAPS: f"{GAPS} / 2"}),
    *named(
        SMOTE,
        "too_few_neighbours",
        {TOO_FEW: "k = min(k, len(members) - 1)\n        if False:"},
    ),
    *named(SMOTE, "enough_rows_refused", {TOO_FEW: "if len(members) <= k + 1:"}),
    *named(SMOTE, "nothing_to_add", {EACH_SHORT: "labels"}),
    *named(FOLDS, "returns_none", {"return folds": "print(folds)"}),
    *named(FOLDS, "parts_out_of_order", {FOLD: "(X_train, y_train, X[test], y[test])"}),
    *named(FOLDS, "lengths_differ", {FOLD: "(X_train, X[test], y[train], y[test])"}),
    *named(
        FOLDS,
        "resampled_before_split",
        first(FOLDS, "X, y = oversample(X, y, rng)"),
        first(FOLDS, "X, y = oversample(X, y, rng)") | {BALANCE: "X[train], y[train]"},
    ),
    *named(
        FOLDS,
        "test_resampled",
        first(FOLDS, "X, y = undersample(X, y, rng)"),
        {
            f"folds.append({FOLD})": "X_test, y_test = oversample(X[test], y[test], rng)\n"
            "        folds.append((X_train, X_test, y_train, y_test))"
        },
    ),
    *named(
        FOLDS,
        "not_stratified",
        {"order[fold::n_splits]": "np.array_split(np.arange(len(y)), n_splits)[fold]"},
        {ORDER: "order = rng.permutation(len(y))"},
    ),
    *named(FOLDS, "test_rows_in_training", {BALANCE: "oversample(X, y, rng)"}),
    *named(FOLDS, "not_resampled", {BALANCE: "X[train], y[train]"}),
]
