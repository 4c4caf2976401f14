"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array.

Many arrangements are right, so the checks state rules. The rules are spelled out below the checks.
"""

from math import ceil, floor

import numpy as np
from numpy.random import default_rng

from baserate.checks import as_array, as_indices, blame, check, keeps_up, outputs, raises, require


@check("kfold")
def test_even_blocks(answer):
    """The test folds are consecutive blocks, and each is paired with all the other rows."""
    judge_blocks(answer, 9, [3, 3, 3])
    judge_blocks(answer, 4, [2, 2])
    judge_blocks(answer, 4, [1, 1, 1, 1])


@check("kfold")
def test_uneven_blocks(answer):
    """When the rows do not divide evenly, the first blocks get one more each."""
    judge_blocks(answer, 10, [3, 3, 2, 2])
    judge_blocks(answer, 7, [3, 2, 2])
    judge_blocks(answer, 11, [4, 4, 3])


@check("stratified_kfold")
def test_classes_are_shared_out(answer):
    """Every row is tested once, and each class's count differs by at most 1 between folds."""
    judge_folds(answer, [0] * 6 + [1] * 6, 3)
    judge_folds(answer, [0] * 25 + [1] * 15, 5)
    judge_folds(answer, [0, 0, 0, 1, 1, 1], 2)
    judge_folds(answer, [0] * 10 + [1] * 6, 4)
    judge_folds(answer, [1, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0], 3)
    judge_folds(answer, [False, True, False, False, False, True, False, True], 2)


@check("stratified_kfold")
def test_folds_with_any_labels(answer):
    """There may be any number of classes, labelled with any integers or with strings."""
    judge_folds(answer, [0, 1, 0, 2, 0, 1, 0, 2, 1, 2, 2, 1], 2)
    with blame(ValueError, "labels_assumed"):
        judge_folds(answer, [7, 3, 7, 3, 7, 3, 7], 2)
        judge_folds(answer, [-1, 1, -1, 1, -1, 1, -1], 2)
    judge_folds(answer, ["spam", "ham", "ham", "ham", "spam", "ham", "spam"], 2)
    judge_folds(answer, [0, 0, 0, 0], 3)


@check("stratified_kfold")
def test_smallest_class(answer):
    """A class needs a row for each fold. With fewer, it raises ValueError."""
    with blame(ValueError, "enough_rows_refused"):
        judge_folds(answer, [0, 0, 0, 0, 1, 1, 1], 3)
    with raises(ValueError, mistake="small_class_accepted"):
        answer.stratified_kfold([0, 0, 0, 0, 1, 1], 3)
    with raises(ValueError, mistake="small_class_accepted"):
        answer.stratified_kfold([0, 1, 1, 1, 2, 2], 2)


@check("stratified_split")
def test_split(answer):
    """Each row is on one side, and each class gives the test part its share, rounded either way."""
    # No share here is a whole number unless floats compute it exactly: 100 * 0.07 is just over 7.
    judge_split(answer, [0] * 12 + [1] * 4, 0.25, seed=0)
    judge_split(answer, [0] * 96 + [1] * 32, 0.25, seed=1)
    judge_split(answer, [0, 0, 0, 1] * 64, 0.5, seed=2)
    judge_split(answer, [True, False, False] * 12 + [False] * 8, 0.7, seed=3)


@check("stratified_split")
def test_split_with_any_labels(answer):
    """There may be any number of classes, of any size, labelled with any integers or strings."""
    judge_split(answer, [7, -1, 3, 7] * 8, 0.25, seed=4)
    judge_split(answer, ["spam", "ham", "ham", "ham"] * 4, 0.75, seed=5)
    judge_split(answer, [0] * 6 + [1], 0.4, seed=6)
    judge_split(answer, [0] * 8, 0.25, seed=7)
    judge_split(answer, [0] * 8 + [1] * 3, 0.25, seed=8)
    judge_split(answer, [0] * 12 + [1] * 2, 0.125, seed=9)


@check("stratified_split")
def test_split_is_random(answer):
    """Equal seeds give the same split, and different seeds draw different rows of each class."""
    judge_randomness(answer, [0] * 80 + [1] * 48, 0.25, seeds=range(8))


# The rules. `mistake=` names the advice that you get when a rule is broken.


def judge_blocks(answer, rows, sizes):
    """kfold's test folds must be consecutive blocks of these sizes."""
    n_splits = len(sizes)
    tests = read_folds(answer.kfold(rows, n_splits), np.zeros(rows, dtype=int), n_splits)
    got = [len(test) for test in tests]
    starts = np.cumsum([0, *got])
    for number, test in enumerate(tests):
        inside = (test >= starts[number]) & (test < starts[number + 1])
        complaint = f"expected test fold {number} to be the block from row {starts[number]} on"
        require(inside.all(), complaint, mistake="not_consecutive")
    mistake = None
    if sorted(got) == sorted(sizes):
        mistake = "longer_blocks_later"
    elif got.count(rows // n_splits) == n_splits - 1:
        mistake = "leftovers_in_one_fold"
    elif got[:-1] == [sizes[0]] * (n_splits - 1):
        mistake = "size_rounded_up"
    require(got == sizes, f"the test folds have {got} rows, expected {sizes}", mistake=mistake)


def judge_folds(answer, y, n_splits):
    """stratified_kfold must spread each class evenly. Returns the test folds."""
    y = np.asarray(y)
    labels, classes = classes_of(y)
    tests = read_folds(answer.stratified_kfold(y, n_splits), classes, n_splits, y)
    counts = class_counts(classes, tests)
    spread = np.ptp(counts, axis=0)
    if spread.max() > 1:
        mistake = "class_uneven"
        if all(len(test) and np.ptp(test) == len(test) - 1 for test in tests):
            mistake = "plain_blocks"
        elif ((counts != counts.sum(axis=0) // n_splits).sum(axis=0) <= 1).all():
            mistake = "leftovers_in_one_fold"
        elif np.ptp(class_counts(np.sort(classes), tests), axis=0).max() <= 1:
            mistake = "sorted_labels_assumed"
        worst = spread.argmax()
        complaint = (
            f"class {labels[worst]!r} has {counts[:, worst].tolist()} rows in the test folds"
        )
        require(False, f"{complaint}, expected counts within 1 of each other", mistake=mistake)
    return tests


def judge_split(answer, y, fraction, seed):
    """stratified_split must test each class's share. Returns a mask of the test rows."""
    y = np.asarray(y)
    labels, classes = classes_of(y)
    result = answer.stratified_split(y, fraction, default_rng(seed))
    train, test = read_pair(result, len(y), y)
    both = np.concatenate([train, test])
    require_row_numbers_of_y(both, classes)
    require_every_class(both, classes, labels, "on neither side")
    require_complement(train, test, len(y), "the split")

    sizes, got = np.bincount(classes), class_counts(classes, [test])[0]
    shares = sizes * fraction
    off = np.abs(got - shares) >= 1
    if off.any():
        mistake = None
        if (np.abs(sizes - got - shares) < 1).all():
            mistake = "sides_swapped"
        elif abs(got.sum() - shares.sum()) < len(labels):
            mistake = "proportions_lost"
        if len(labels) > 1 and (got == np.floor(shares) + 1).all():
            mistake = "one_row_too_many"
        if ((shares < 1) & (got == sizes))[off].all():
            mistake = "small_class_all_tested"
        wrong = off.argmax()
        low, high = floor(shares[wrong]), ceil(shares[wrong])
        due = low if low == high else f"{low} or {high}"
        complaint = f"class {labels[wrong]!r} has {got[wrong]} of its {sizes[wrong]} rows"
        require(False, f"{complaint} in the test part, expected {due}", mistake=mistake)
    return np.bincount(test, minlength=len(y)) > 0


def judge_randomness(answer, y, fraction, seeds):
    """The split must depend on `rng`, and on nothing else."""
    y = np.asarray(y)
    first = judge_split(answer, y, fraction, seeds[0])
    again = judge_split(answer, y, fraction, seeds[0])
    complaint = "a call with an equal seed had just given other test rows"
    require((first == again).all(), complaint, mistake="other_randomness")
    unmoved = set(y.tolist())
    for seed in seeds[1:]:
        unmoved -= set(y[judge_split(answer, y, fraction, seed) != first].tolist())
        if not unmoved:
            return
    label = min(unmoved)
    at_one_end = np.count_nonzero(np.diff(first[y == label])) == 1
    complaint = f"{len(seeds)} different seeds all gave the same test rows of class {label!r}"
    require(False, complaint, mistake="never_shuffled" if at_one_end else "rng_ignored")


def read_folds(result, classes, n_splits, y=None):
    """The test folds, which must hold each row once and be paired with all the other rows."""
    rows, form = len(classes), f"expected a list of {n_splits} pairs (train_indices, test_indices)"
    require(is_sequence(result), form)
    if len(result) and all(is_sequence(item) and not is_nested(item) for item in result):
        names = {2: "one_fold_only", n_splits: "not_pairs"}
        require(False, form, mistake=names.get(len(result)) if n_splits > 2 else None)
    if len(result) != n_splits:
        mistake = "too_many_folds" if len(result) > n_splits else None
        if len(result) == 1:
            mistake = "one_fold_only"
        elif len(result) == 2 and all(is_nested(item) and len(item) == n_splits for item in result):
            mistake = "not_pairs"
        require(False, f"{form}, not {len(result)}", mistake=mistake)
    trains, tests = zip(*(read_pair(pair, rows, y) for pair in result), strict=True)

    tested = np.concatenate(tests)
    times = np.bincount(tested, minlength=rows)
    if (times != 1).any():
        swapped = n_splits > 2 and holds_each_row_once(np.concatenate(trains), rows)
        complaint = "each pair is (test, train), expected (train, test)"
        require(not swapped, complaint, mistake="sides_swapped")
        require_row_numbers_of_y(tested, classes)
        complaint = f"row {times.argmax()} is tested {times.max()} times, expected once"
        require(times.max() <= 1, complaint, mistake="tested_twice")
        if y is not None:
            require_every_class(tested, classes, classes_of(y)[0], "never tested")
        leftovers = np.array_equal(
            class_counts(classes, [np.flatnonzero(times == 0)])[0], np.bincount(classes) % n_splits
        )
        complaint = f"only {len(tested)} of the {rows} rows are tested; row {times.argmin()} is not"
        require(False, complaint, mistake="leftovers_dropped" if leftovers else None)
    for number, (train, test) in enumerate(zip(trains, tests, strict=True)):
        require_complement(train, test, rows, f"fold {number}")
    return tests


def read_pair(pair, rows, y):
    """`(train_indices, test_indices)` as two arrays of row numbers."""
    names = ("train_indices", "test_indices")
    parts = outputs(pair, *names)
    for name, part in zip(names, parts, strict=True):
        if not is_sequence(part):
            mistake = "sets" if getattr(part, "type_name", "") == "set" else None
            require(False, f"expected {name} to be a list or an array", mistake=mistake)
        complaint = f"expected {name} to be one flat list or array"
        require(not is_nested(part), complaint, mistake="pieces_not_joined")
    parts = [as_array(part, name) for name, part in zip(names, parts, strict=True)]
    complaint = "expected row numbers (integers)"
    kinds = {part.dtype.kind for part in parts if len(part)}
    masks = kinds == {"b"} and len(parts[0]) == len(parts[1]) == rows
    require(not masks, complaint, mistake="masks")
    if kinds and not holds_each_row_once(both := np.concatenate(parts), rows):
        labels = y is not None and np.array_equal(np.sort(both), np.sort(y))
        require(not labels, "expected row numbers, not the labels", mistake="labels_returned")
        from_one = kinds == {"i"} and holds_each_row_once(both - 1, rows)
        require(not from_one, f"expected rows 0 to {rows - 1}", mistake="counts_from_one")
    require("f" not in kinds, complaint, mistake="floats")
    return [as_indices(part, name, rows) for name, part in zip(names, parts, strict=True)]


def require_complement(train, test, rows, where):
    """Each row must be on exactly one side, once."""
    trained, tested = np.bincount(train, minlength=rows), np.bincount(test, minlength=rows)
    times = trained + tested
    if (times == 1).all():
        return
    for broken, what, mistake in [
        (tested > 1, "is among the test rows more than once", "tested_twice"),
        (trained * tested > 0, "is both a training row and a test row", "trains_on_test_rows"),
        (times == 0, "is neither a training row nor a test row", "rows_unused"),
        (trained > 1, "is among the training rows more than once", None),
    ]:
        require(not broken.any(), f"in {where}, row {broken.argmax()} {what}", mistake=mistake)


def require_row_numbers_of_y(returned, classes):
    """The numbers must not start again from 0 for each class."""
    sizes = np.bincount(classes)
    restarted = np.sort(np.concatenate([np.arange(size) for size in sizes]))
    broken = len(sizes) > 1 and np.array_equal(np.sort(returned), restarted)
    complaint = f"row 0 comes up once for each class, and row {len(classes) - 1} never"
    require(not broken, complaint, mistake="positions_within_class")


def require_every_class(returned, classes, labels, where):
    """No class may go missing while the others are complete."""
    counts = class_counts(classes, [returned])[0]
    missing = counts == 0
    broken = missing.any() and (missing | (counts == np.bincount(classes))).all()
    complaint = f"the rows of class {labels[missing.argmax()]!r} are {where}"
    # With only 0 and 1 for labels, a lost class has some other cause.
    require(not broken, complaint, mistake=None if set(labels) <= {0, 1} else "labels_assumed")


def classes_of(y):
    """The distinct labels, and each row's position among them."""
    labels = np.unique(y)
    return labels.tolist(), np.searchsorted(labels, y)


def class_counts(classes, parts):
    """A table with a row for each part and a column for each class."""
    return np.array([np.bincount(classes[part], minlength=classes.max() + 1) for part in parts])


def holds_each_row_once(numbers, rows):
    if len(numbers) != rows or numbers.dtype.kind != "i":
        return False
    return numbers.min() == 0 and numbers.max() == rows - 1 and np.bincount(numbers).all()


def is_sequence(value):
    return isinstance(value, list | tuple | np.ndarray)


def is_nested(value):
    return is_sequence(value) and len(value) > 0 and not np.isscalar(value[0])


@check("kfold", large=True, seconds=5)
def test_size(answer):
    """It handles 60,000 rows in a few seconds."""
    keeps_up("kfold", 60_000, lambda rng, rows: [rows, 3])


@check("stratified_kfold", large=True, seconds=5)
def test_stratified_size(answer):
    """It handles 60,000 rows in a few seconds."""
    keeps_up("stratified_kfold", 60_000, lambda rng, rows: [rng.integers(2, size=rows), 3])
