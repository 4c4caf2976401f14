from baserate.authoring.mistakes import Mistake

PLAIN, FOLDS, SPLIT = "kfold", "stratified_kfold", "stratified_split"

BLOCKS = "np.array_split(rows, n_splits)"
PLAIN_PAIR = "(np.delete(rows, block), block)"
PLAIN_PAIRS = f"[{PLAIN_PAIR} for block in blocks]"
SIZE = "(n_samples // n_splits)"

EACH_CLASS = "for label in np.unique(y):\n        members"
TOO_FEW = "if len(members) < n_splits:"
DEAL = "np.arange(len(members)) % n_splits"
EMPTY = "np.empty(len(y), dtype=int)"
MASKS = "[fold_of == fold for fold in range(n_splits)]"
FOLD_PAIR = "(np.flatnonzero(~mask), np.flatnonzero(mask))"
FOLD_PAIRS = f"[{FOLD_PAIR} for mask in in_test]"
RUNS = "np.arange(len(members)) // (len(members) // n_splits)"

EACH_SAMPLE = "for label in np.unique(y):\n        shuffled"
START = "train, test = [], []"
SHUFFLE = "rng.permutation(np.flatnonzero(y == label))"
N_TEST = "round(len(shuffled) * test_fraction)"
JOIN = "np.concatenate(train), np.concatenate(test)"

# The visible checks' rules name these mistakes, so each says what was observed.
DIAGNOSES = {
    "not_pairs": "The folds are not paired up. Each item of the list is one fold: its training "
    "rows and its test rows, together.",
    "one_fold_only": "Only one fold comes back. Is `return` inside the loop, or the line that "
    "collects the folds outside it?",
    "too_many_folds": "There are more folds than were asked for. Leftover rows do not get a fold "
    "of their own, and neither does a class: all are shared among the same n_splits folds.",
    "sides_swapped": "The first part has what the second should have. Training rows come first "
    "and test rows second.",
    "masks": "These are masks of True and False. Return the numbers of the rows at which a mask "
    "is True.",
    "sets": "A set cannot index an array, so `y[train]` would fail. Make it a list or an array.",
    "floats": "The row numbers are floats, which cannot index an array. np.zeros and an empty "
    "list both count as floats, and so does whatever is joined to them.",
    "pieces_not_joined": "A part is a list of pieces, where one flat run of row numbers is due. "
    "`append` adds a piece as one item; the pieces still need joining.",
    "counts_from_one": "The rows are numbered from 1. The first row of an array is row 0.",
    "labels_returned": "These are the rows' labels. Return the rows' numbers, so that the caller "
    "can pick from X as well as from y.",
    "positions_within_class": "The numbers start from 0 again for each class, so they are "
    "positions within a class. Look up which row of y each of those positions is.",
    "tested_twice": "A row is tested more than once, so it would count more than the others. Look "
    "for slices that overlap, a list that is never emptied, or random draws that can repeat. "
    "With `*`, [[]] * n is one list n times over.",
    "leftovers_dropped": "The rows left over from the division are never tested. They need a "
    "fold too. `//` throws the remainder away.",
    "leftovers_in_one_fold": "One fold takes all the rows left over from the division. Hand them "
    "out one to a fold, so that counts differ by at most 1.",
    "trains_on_test_rows": "A test row is also a training row, so the model would be tested on "
    "something it has seen. Train on the other rows only.",
    "rows_unused": "Some rows are on neither side. Every row that is not a test row is a training "
    "row, whether it comes before the test rows or after them.",
    "not_consecutive": "The test folds are not consecutive blocks in order. Plain folds neither "
    "shuffle nor deal: the first starts at row 0, and each next one where the last stopped.",
    "longer_blocks_later": "The block sizes are right, but a shorter block comes before a longer "
    "one. The leftover rows go to the first blocks.",
    "size_rounded_up": "Every block but the last has the rounded-up size, which leaves the last "
    "too short. Only as many blocks get an extra row as there are rows left over.",
    "plain_blocks": "Each test fold is one unbroken block of rows, whatever their classes. Share "
    "out each class's rows separately.",
    "class_uneven": "Every row is tested once, but a class is spread unevenly. Neither luck nor "
    "equal fold totals ensures that: divide each class so that its own counts differ by at most 1.",
    "sorted_labels_assumed": "These folds would be even if y were sorted by class, but it is not. "
    "Find where each class's rows are in y as it was given.",
    "labels_assumed": "It goes wrong when the labels are not just 0 and 1. Ask y which labels it "
    "holds, and do not use a label as a position.",
    "small_class_accepted": "A class has fewer rows than there are folds, so some fold would test "
    "none of it. Look at the size of every class and raise ValueError.",
    "enough_rows_refused": "It raises ValueError for a class with exactly as many rows as folds. "
    "That is enough: one for each fold.",
    "proportions_lost": "The test part has about the right size, but not each class's share. "
    "Apply the fraction to each class's own rows, found in y as it was given.",
    "one_row_too_many": "Each class gives one row too many when its share is a whole number. "
    "Rounding up leaves a whole number as it is; adding 1 does not.",
    "small_class_all_tested": "A class whose share is under one row goes to the test part whole. "
    "If you slice from the end, note that `rows[-0:]` is all the rows, not none.",
    "other_randomness": "Equal seeds gave different splits, so some randomness does not come from "
    "`rng`. np.random.shuffle, the random module and a new generator all bypass it.",
    "never_shuffled": "Whatever the seed, a class's test rows are its first or its last ones. "
    "Shuffle with `rng` before you cut, and note that rng.permutation returns a new array.",
    "rng_ignored": "Different seeds gave the same test rows. Draw them with the `rng` that is "
    "passed in and set no seed of your own: np.random.seed also resets everyone else's numbers.",
}


def named(task, name, *ways):
    return [Mistake(task, name, edits, DIAGNOSES.get(name)) for edits in ways]


def cut_at(ends):
    return {BLOCKS: f"np.split(rows, {ends})"}


def in_both(name, pair):
    """The same slip in a pair of either kind of fold, written with `train` and `test`."""
    return [
        Mistake(task, name, {pairs: f"[{pair} for train, test in {pairs}]"}, DIAGNOSES[name])
        for task, pairs in [(PLAIN, PLAIN_PAIRS), (FOLDS, FOLD_PAIRS)]
    ]


def in_all(name, pair):
    joined = f"return {JOIN}"
    return in_both(name, pair) + named(
        SPLIT, name, {joined: f"train, test = {JOIN}\n    return {pair}"}
    )


MISTAKES = [
    *in_all("sides_swapped", "(test, train)"),
    *in_all("sets", "(set(train.tolist()), test)"),
    *in_all("floats", "(np.append([], train), np.append([], test))"),
    *in_all("counts_from_one", "(train + 1, test + 1)"),
    *in_all("trains_on_test_rows", "(np.arange(len(train) + len(test)), test)"),
    *in_both("not_pairs", "test"),
    *in_both("rows_unused", "(train[train > test.max()], test)"),
    *named(PLAIN, "not_pairs", {PLAIN_PAIRS: "[np.delete(rows, b) for b in blocks], blocks"}),
    *named(PLAIN, "one_fold_only", *({PLAIN_PAIRS: PLAIN_PAIRS + end} for end in ("[0]", "[:1]"))),
    *named(PLAIN, "masks", {PLAIN_PAIR: "(~np.isin(rows, block), np.isin(rows, block))"}),
    *named(
        PLAIN,
        "pieces_not_joined",
        {PLAIN_PAIR: "([other for other in blocks if other is not block], block)"},
    ),
    *named(PLAIN, "too_many_folds", cut_at(f"range({SIZE}, n_samples, {SIZE})")),
    *named(PLAIN, "leftovers_dropped", {BLOCKS: f"np.split(rows[: {SIZE} * n_splits], n_splits)"}),
    *named(
        PLAIN,
        "leftovers_in_one_fold",
        cut_at(f"np.arange(1, n_splits) * {SIZE}"),
        cut_at(f"np.arange(1, n_splits) * {SIZE} + n_samples % n_splits"),
    ),
    *named(
        PLAIN,
        "longer_blocks_later",
        cut_at("np.arange(1, n_splits) * n_samples // n_splits"),
        cut_at(f"np.cumsum([len(block) for block in {BLOCKS}][:0:-1])"),
    ),
    *named(PLAIN, "size_rounded_up", cut_at("np.arange(1, n_splits) * -(-n_samples // n_splits)")),
    *named(
        PLAIN,
        "not_consecutive",
        {BLOCKS: "[rows[fold::n_splits] for fold in range(n_splits)]"},
        {BLOCKS: "np.array_split(np.random.default_rng(0).permutation(rows), n_splits)"},
    ),
    *named(
        PLAIN,
        "tested_twice",
        {BLOCKS: f"[rows[block[0] : block[-1] + 2] for block in {BLOCKS}]"},
        {BLOCKS: f"[rows[: len(block)] for block in {BLOCKS}]"},
    ),
    *named(PLAIN, "returns_none", {f"return {PLAIN_PAIRS}": f"print({PLAIN_PAIRS})"}),
    *named(FOLDS, "one_fold_only", {FOLD_PAIRS: f"{FOLD_PAIRS}[-1:]"}),
    *named(FOLDS, "masks", {FOLD_PAIR: "(~mask, mask)"}),
    *named(FOLDS, "labels_returned", {FOLD_PAIR: "(y[~mask], y[mask])"}),
    *named(
        FOLDS,
        "pieces_not_joined",
        {
            "np.flatnonzero(mask))": "[np.flatnonzero(mask & (y == label)) "
            "for label in np.unique(y)])"
        },
    ),
    *named(
        FOLDS,
        "too_many_folds",
        {MASKS: "[(fold_of == f) & (y == c) for c in np.unique(y) for f in range(n_splits)]"},
    ),
    *named(
        FOLDS,
        "positions_within_class",
        {
            "np.flatnonzero(mask))": "np.concatenate("
            "[np.flatnonzero(mask[y == label]) for label in np.unique(y)]))"
        },
    ),
    *named(FOLDS, "leftovers_dropped", {DEAL: RUNS}),
    *named(FOLDS, "leftovers_in_one_fold", {DEAL: f"np.minimum({RUNS}, n_splits - 1)"}),
    *named(FOLDS, "tested_twice", {"fold_of == fold": "fold_of <= fold"}),
    *named(
        FOLDS,
        "plain_blocks",
        {DEAL: "members * n_splits // len(y)"},
    ),
    *named(
        FOLDS,
        "class_uneven",
        {DEAL: "np.random.default_rng(1).permutation(len(y))[members] % n_splits"},
        {DEAL: "np.arange(len(members)) // -(-len(members) // n_splits)"},
    ),
    *named(
        FOLDS,
        "sorted_labels_assumed",
        {DEAL: "members % n_splits"},
        {EMPTY: f"{EMPTY}\n    y = np.sort(y)"},
    ),
    *named(
        FOLDS,
        "labels_assumed",
        *(
            {EMPTY: "np.full(len(y), -1)", EACH_CLASS: EACH_CLASS.replace("np.unique(y)", labels)}
            for labels in ("(0, 1)", "range(len(np.unique(y)))", "range(y.max() + 1)")
        ),
        {TOO_FEW: "if np.bincount(y).min() < n_splits:"},
    ),
    *named(
        FOLDS,
        "small_class_accepted",
        {TOO_FEW: "if False:"},
        {TOO_FEW: "if len(y) < n_splits:"},
        {TOO_FEW: "if label == y[-1] and len(members) < n_splits:"},
    ),
    *named(FOLDS, "enough_rows_refused", {TOO_FEW: "if len(members) <= n_splits:"}),
    *named(
        FOLDS,
        "changed_arguments",
        {EMPTY: f"{EMPTY}\n    np.random.default_rng(0).shuffle(y)"},
        {EMPTY: f"{EMPTY}\n    y.sort()"},
    ),
    *named(SPLIT, "sides_swapped", {"* test_fraction)": "* (1 - test_fraction))"}),
    *named(SPLIT, "pieces_not_joined", {JOIN: "train, test"}),
    *named(SPLIT, "labels_returned", {JOIN: "y[np.concatenate(train)], y[np.concatenate(test)]"}),
    *named(
        SPLIT,
        "masks",
        {JOIN: "[np.isin(np.arange(len(y)), np.concatenate(part)) for part in (train, test)]"},
    ),
    *named(SPLIT, "positions_within_class", {SHUFFLE: "rng.permutation(np.sum(y == label))"}),
    *named(
        SPLIT,
        "tested_twice",
        {
            "shuffled[:n_test]": "rng.choice(shuffled, n_test)",
            "shuffled[n_test:]": "np.setdiff1d(shuffled, test[-1])",
        },
    ),
    *named(
        SPLIT,
        "trains_on_test_rows",
        {"shuffled[n_test:]": "rng.permutation(shuffled)[n_test:]"},
    ),
    *named(SPLIT, "rows_unused", {"shuffled[n_test:]": "shuffled[n_test + 1 :]"}),
    *named(
        SPLIT,
        "proportions_lost",
        {START: f"{START}\n    y = np.zeros(len(y))"},
        {START: f"{START}\n    y = np.sort(y)"},
        {START: f"{START}\n    y = rng.permutation(y)"},
        {N_TEST: "round(len(y) * test_fraction / len(np.unique(y)))"},
    ),
    *named(SPLIT, "one_row_too_many", {N_TEST: "int(len(shuffled) * test_fraction) + 1"}),
    *named(
        SPLIT,
        "small_class_all_tested",
        *(
            {
                N_TEST: f"{whole}(len(shuffled) * test_fraction)",
                "shuffled[:n_test]": "shuffled[-n_test:]",
                "shuffled[n_test:]": "shuffled[:-n_test]",
            }
            for whole in ("int", "round")
        ),
    ),
    *named(SPLIT, "labels_assumed", {EACH_SAMPLE: EACH_SAMPLE.replace("np.unique(y)", "(0, 1)")}),
    *named(
        SPLIT,
        "other_randomness",
        {"rng.permutation": "np.random.permutation"},
        {START: f"{START}\n    rng = np.random.default_rng()"},
    ),
    *named(
        SPLIT,
        "never_shuffled",
        {SHUFFLE: "np.flatnonzero(y == label)"},
        {
            SHUFFLE: "np.flatnonzero(y == label)[::-1]",
            "np.concatenate(test)": "rng.permutation(np.concatenate(test))",
        },
    ),
    *named(
        SPLIT,
        "rng_ignored",
        {START: f"{START}\n    np.random.seed(42)", "rng.permutation": "np.random.permutation"},
        {START: f"{START}\n    rng = np.random.default_rng(0)"},
    ),
    *named(SPLIT, "changed_arguments", {START: f"{START}\n    rng.shuffle(y)"}),
]
