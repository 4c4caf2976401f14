"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array.

Many results are right, so the checks state rules. The rules are spelled out below the checks.
"""

from collections import Counter
from functools import partial

import numpy as np
from numpy.random import default_rng

from baserate.checks import as_array, blame, check, outputs, raises, require

# No three of these lie on a line, and no two of a row's distances are equal.
RARE = [[3.0, 3.0], [0.0, 0.0], [0.5, -4.5], [2.5, -6.5], [-7.0, 6.0]]


@check("undersample")
def test_undersample(answer):
    """Every class is cut down to the size of the smallest, and no row is kept twice."""
    judge_undersample(answer, *numbered([0, 0, 0, 0, 0, 1, 1]))
    judge_undersample(answer, *numbered([False, True] * 20 + [False] * 10))


@check("undersample")
def test_undersample_with_any_classes(answer):
    """It holds for any labels, any number of classes, and rows that repeat."""
    for y in OTHER_LABELS:
        judge_undersample(answer, *numbered(y))
    judge_undersample(answer, [[5], [5], [5], [5], [5]], [0, 0, 0, 1, 1])


@check("undersample")
def test_undersample_is_random(answer):
    """Equal seeds keep the same rows, and different seeds keep different ones."""
    judge_randomness(partial(judge_undersample, answer, *numbered([0] * 50 + [1] * 20)), {0})


@check("oversample")
def test_oversample(answer):
    """Every row stays, and copies fill each class up to the size of the largest."""
    judge_oversample(answer, *numbered([0, 0, 0, 0, 0, 1, 1, 1]))
    judge_oversample(answer, *numbered([False, True] * 20 + [False] * 15))
    with blame(ValueError, "copies_run_out"):
        judge_oversample(answer, *numbered([0, 0, 0, 0, 0, 0, 0, 1, 1]))


@check("oversample")
def test_oversample_with_any_classes(answer):
    """It holds for any labels, any number of classes, and rows that repeat."""
    for y in OTHER_LABELS:
        judge_oversample(answer, *numbered(y))
    judge_oversample(answer, [[5], [5], [5], [5], [5]], [0, 0, 0, 1, 1])


@check("oversample")
def test_oversample_is_random(answer):
    """Equal seeds copy the same rows, and different seeds copy different ones."""
    judge_randomness(partial(judge_oversample, answer, *numbered([0] * 60 + [1] * 40)), {1})


@check("smote")
def test_smote(answer):
    """Each new point lies between a row and one of its k nearest neighbours in its class."""
    # It takes many new points to tell one mistake from another, so the small example comes last.
    judge_smote(answer, *with_common_rows(RARE, 108), k=1)
    judge_smote(answer, *with_common_rows(RARE, 108), k=2)
    with blame(ValueError, "enough_rows_refused"):
        judge_smote(answer, *with_common_rows(RARE[:3], 5), k=2)


@check("smote")
def test_smote_with_any_classes(answer):
    """It holds for any labels, any number of classes, whole numbers and rows that repeat."""
    for y in OTHER_LABELS:
        X, y = numbered(y)
        judge_smote(answer, X**2 / 4, y, k=1)
    X, y = with_common_rows([[0, 0], [3, 7], [11, 2]], 12)
    judge_smote(answer, X.astype(int), y, k=1)
    judge_smote(answer, *with_common_rows([[1, 1], [1, 1], [2, 5]], 12), k=1)


@check("smote")
def test_smote_is_random(answer):
    """The row, the neighbour and the gap are all drawn afresh for each point, with `rng`."""
    judge_variety(answer, *with_common_rows(RARE, 505), k=2)
    judge_randomness(partial(judge_smote, answer, *with_common_rows(RARE, 12), 2), {1})


@check("smote")
def test_smote_with_too_few_rows(answer):
    """If a class that needs new points has k rows or fewer, it raises ValueError."""
    with raises(ValueError, mistake="too_few_neighbours"):
        answer.smote(*with_common_rows(RARE[:2], 3), 2, default_rng(0))
    with blame(ValueError, "nothing_to_add"):
        judge_smote(answer, *with_common_rows(RARE[:2], 2), k=3)


@check("resampled_folds")
def test_folds(answer):
    """The test folds are stratified and untouched, and only the training parts are oversampled."""
    judge_folds(answer, *numbered([0] * 6 + [1] * 3), n_splits=3)
    judge_folds(answer, *numbered([0] * 31 + [1] * 10), n_splits=4)
    judge_folds(answer, *numbered([True, False, False, False] * 5), n_splits=2)


@check("resampled_folds")
def test_folds_with_any_classes(answer):
    """It holds for any labels, any number of classes, and rows that repeat."""
    for y in OTHER_LABELS:
        judge_folds(answer, *numbered(y), n_splits=2)
    judge_folds(answer, [[5]] * 6, [0, 0, 0, 0, 1, 1], n_splits=2)


@check("resampled_folds")
def test_folds_are_random(answer):
    """Equal seeds give the same folds, and different seeds copy different rows."""
    judge_randomness(partial(judge_folds, answer, *numbered([0] * 60 + [1] * 40), 2), {1})


# The inputs.

OTHER_LABELS = [
    [1, 1, 0, 1, 0, 1, 1],
    [0, 1, 2, 0, 1, 2, 0, 1, 0, 0],
    [7, -3, 7, 7, -3, 7],
    ["spam", "ham", "ham", "spam", "ham"],
    [0, 1, 1, 0],
]


def numbered(y):
    """X and y, where row number n of X is [n, 100 + n]."""
    return np.arange(len(y))[:, None] + [0, 100], np.array(y)


def with_common_rows(rare, count):
    """X and y: `count` rows of class 0, then these rows of class 1, which lie among them."""
    common = default_rng(0).uniform(-9, 9, (count, 2)).round(2)
    return np.concatenate([common, rare]), np.repeat([0, 1], [count, len(rare)])


# The rules. `mistake=` names the advice that you get when a rule is broken. Rows are compared as
# bags: a Counter of (label, row) knows how often each row occurs, but not in which order.


def judge_undersample(answer, X, y, seed=0):
    given = bag(X, y)
    got = read_rows(answer.undersample(X, y, default_rng(seed)), X)
    require_real_rows(got, given)
    require_sizes(got, given, min)
    repeated = got - given
    require(not repeated, f"{one_of(repeated)} is kept too often", mistake="kept_twice")
    return got


def judge_oversample(answer, X, y, seed=0):
    given = bag(X, y)
    got = read_rows(answer.oversample(X, y, default_rng(seed)), X)
    require_real_rows(got, given)
    require_sizes(got, given, max)
    require_originals(got, given)
    for (label, row), copies in (got - given).items():
        # By chance, 12 draws from 12 different rows are all alike less than once in 10**11 times.
        if copies >= 12 and copies == sizes(got)[label] - sizes(given)[label]:
            choices = sum(other == label for other, _ in given)
            complaint = f"all {copies} extra rows of class {label!r} are {shown(row)}"
            require(choices < 12, complaint, mistake="one_row_repeated")
    return got


def judge_smote(answer, X, y, k, seed=0):
    given = bag(X, y)
    got = read_rows(answer.smote(X, y, k, default_rng(seed)), X)
    require_sizes(got, given, max)
    require_originals(got, given)
    added = got - given
    for label in sizes(added):
        points, members = rows_of(added, label), X[y == label]
        starts, ends = neighbour_pairs(members, k)
        fits = on_segments(points, starts, ends).any(axis=1)
        copies = (points[:, None] == members).all(axis=2).any(axis=1)
        twins = (starts == ends).all(axis=1).any()
        wrong = ~fits if twins else ~fits | copies
        if wrong.any():
            fault = "is a copy of a row, not" if fits[wrong.argmax()] else "is not"
            complaint = (
                f"the new point {shown(points[wrong.argmax()])} {fault} between a row of class "
                f"{label!r} and one of its nearest neighbours (k = {k})"
            )
            mistake = explain_points(points, copies, members, X, k)
            require(False, complaint, mistake=mistake)
    return got


def explain_points(points, copies, members, X, k):
    """The mistake that accounts for every new point, if there are enough points to tell."""
    if X.dtype.kind == "i" and len(points) >= 8 and (points == points.round()).all():
        return "whole_numbers"
    if len(points) < 30 or (not copies.all() and len(np.unique(points, axis=0)) < 15):
        return None

    def all_between(starts, ends):
        return on_segments(points, starts, ends).any(axis=1).all()

    starts, ends = neighbour_pairs(members, k)
    if copies.all():
        return "copies_only"
    if all_between(starts, ends):
        return "own_neighbour"
    if all_between(starts, 2 * starts - ends):
        return "wrong_direction"
    if all_between(starts, starts + ends):
        return "difference_forgotten"
    if all_between(*neighbour_pairs(members, len(members) - 1)):
        if all_between(*neighbour_pairs(members, k, order=1)):
            return "manhattan"
        return "neighbour_too_far"
    # The rows of X at the positions that the members have within their class.
    others, both = X[: len(members)], np.concatenate([X[: len(members)], members])
    in_all_of_x = np.repeat(both, len(others), axis=0), np.tile(others, (len(both), 1))
    if all_between(*in_all_of_x):
        return "positions_in_the_wrong_array"
    if all_between(np.repeat(members, len(X), axis=0), np.tile(X, (len(members), 1))):
        return "other_class"
    low, high = np.minimum(starts, ends), np.maximum(starts, ends)
    in_box = ((low <= points[:, None]) & (points[:, None] <= high)).all(axis=2).any(axis=1)
    on_line = on_segments(points, starts, ends).any(axis=1)
    return "gap_per_column" if in_box.all() and not on_line.any() else None


def judge_variety(answer, X, y, k, seed=0):
    """With 500 new points from 5 rows, every segment is used, and from end to end."""
    added = judge_smote(answer, X, y, k, seed) - bag(X, y)
    [label] = sizes(added)
    points, members = rows_of(added, label), X[y == label]
    starts, ends = neighbour_pairs(members, k)
    on = on_segments(points, starts, ends)
    unused = ~on.any(axis=0)
    if unused.any():
        start, end = shown(starts[unused.argmax()]), shown(ends[unused.argmax()])
        complaint = f"none of {len(points)} new points lies between {start} and its neighbour {end}"
        require(False, complaint, mistake="segments_unused")
    # Where two rows are each other's neighbours, there is no telling from which end a gap runs.
    one_way = on & (on.sum(axis=1) == 1)[:, None]
    gaps = gaps_along(points, starts, ends)[one_way]
    varied = len(np.unique(gaps.round(6))) > len(gaps) / 2
    spread = np.histogram(gaps, bins=4, range=(0, 1))[0].all()
    complaint = "expected gaps that differ from point to point and spread from 0 to 1"
    require(varied and spread, complaint, mistake="gaps_alike")


def judge_folds(answer, X, y, n_splits, seed=0):
    """Returns the training rows, marked with the number of their fold."""
    given = bag(X, y)
    result = answer.resampled_folds(X, y, n_splits, default_rng(seed))
    trains, tests = read_folds(result, X, n_splits)
    tested = sum(tests, Counter())
    if tested != given:
        mistake = None
        balanced = (
            sizes(tested).keys() == sizes(given).keys() and len(set(sizes(tested).values())) == 1
        )
        if balanced and len(set(sizes(given).values())) > 1:
            leaks = any(train & test for train, test in zip(trains, tests, strict=True))
            mistake = "resampled_before_split" if leaks else "test_resampled"
        label, row = next(iter((tested - given) or (given - tested)))
        complaint = f"the row {shown(row)} of class {label!r} is tested {tested[label, row]} times"
        require(False, f"{complaint}, expected {given[label, row]}", mistake=mistake)
    for label in sizes(given):
        counts = [sizes(test)[label] for test in tests]
        complaint = f"class {label!r} has {counts} rows in the test folds, expected within 1"
        require(max(counts) - min(counts) <= 1, complaint, mistake="not_stratified")

    marked = Counter()
    for number, (train, test) in enumerate(zip(trains, tests, strict=True)):
        rest, where = given - test, f"in fold {number}'s training part, "
        strangers = train.keys() - rest.keys()
        leaked = strangers and strangers <= test.keys()
        require(
            not leaked, f"{where}{one_of(strangers)} is a test row", mistake="test_rows_in_training"
        )
        require(not strangers, f"{where}{one_of(strangers)} is not one of the given rows")
        if sizes(train) != (due := dict.fromkeys(sizes(rest), max(sizes(rest).values()))):
            complaint = f"{where}the classes have {dict(sizes(train))} rows, expected {due}"
            require(False, complaint, mistake="not_resampled" if train == rest else None)
        require(not rest - train, f"{where}{one_of(rest - train)} is missing")
        marked.update({(label, (number, *row)): n for (label, row), n in train.items()})
    return marked


def judge_randomness(judge, labels, seeds=range(8)):
    """The rows of these classes must depend on `rng`, and on nothing else."""
    first = judge(seed=seeds[0])
    complaint = "a call with an equal seed had just given other rows"
    require(judge(seed=seeds[0]) == first, complaint, mistake="other_randomness")
    unmoved = set(labels)
    for seed in seeds[1:]:
        unmoved -= {label for label, _ in judge(seed=seed) - first}
        if not unmoved:
            return
    complaint = f"{len(seeds)} different seeds all gave the same rows of class {min(unmoved)!r}"
    require(False, complaint, mistake="rng_ignored")


def require_real_rows(got, given):
    """Every row must be one of the given rows, with its own label."""
    if strangers := got.keys() - given.keys():
        relabelled = rows_in(strangers) <= rows_in(given)
        complaint = f"{one_of(strangers)} is not one of the given rows"
        require(False, complaint, mistake="labels_mixed_up" if relabelled else None)


def require_originals(got, given):
    """Every given row must still be there, with its own label."""
    if lost := given - got:
        relabelled = rows_in(lost) <= rows_in(got.keys() - given.keys())
        mistake = "labels_mixed_up" if relabelled else "originals_lost"
        require(False, f"{one_of(lost)} is missing", mistake=mistake)


def require_sizes(got, given, pick):
    """Every class must have the size that `pick`, min or max, chooses among the given sizes."""
    before, after = sizes(given), sizes(got)
    target = pick(before.values())
    due = dict.fromkeys(before, target)
    if after == due:
        return
    mistake = None
    if after.keys() <= before.keys():
        if len(before) > 2:
            mistake = "two_classes_assumed"
        elif set(before) != {0, 1} or before[1] >= before[0]:
            mistake = "rare_label_assumed"
        elif pick is max and +after == +Counter({c: target - n for c, n in before.items()}):
            mistake = "originals_lost"
        elif pick is max and after[1] == before[1] + target:
            mistake = "too_many_added"
        elif after == before:
            mistake = "sizes_unchanged"
        elif len(after) == 1:
            mistake = "class_lost"
        elif after == dict.fromkeys(before, sum(before.values()) - target):
            mistake = "wrong_target"
        elif pick is max and after[0] == target and after[1] % before[1] == 0:
            mistake = "whole_multiples"
    complaint = f"the classes have {dict(after)} rows, expected {due}"
    require(False, complaint, mistake=mistake)


def read_rows(result, X):
    """`(X_new, y_new)` as a bag."""
    X_new, y_new = outputs(result, "X_new", "y_new")
    swapped = (dimensions(X_new), dimensions(y_new)) == (1, 2)
    require(not swapped, "expected X_new first and y_new second", mistake="swapped_outputs")
    return read_part(X_new, y_new, "X_new", "y_new", np.shape(X)[1])


def read_folds(result, X, n_splits):
    """A bag for each training part, and one for each test part."""
    form = f"expected a list of {n_splits} tuples (X_train, X_test, y_train, y_test)"
    require(isinstance(result, list | tuple) and len(result) == n_splits, form)
    trains, tests = [], []
    for fold in result:
        parts = outputs(fold, "X_train", "X_test", "y_train", "y_test")
        paired = [dimensions(part) for part in parts] == [2, 1, 2, 1]
        require(not paired, form, mistake="parts_out_of_order")
        trains.append(read_part(parts[0], parts[2], "X_train", "y_train", np.shape(X)[1]))
        tests.append(read_part(parts[1], parts[3], "X_test", "y_test", np.shape(X)[1]))
    return trains, tests


def read_part(X, y, X_name, y_name, columns):
    flat = dimensions(X) == dimensions(y) == 1 and len(X) == len(y) * columns > len(y)
    require(not flat, f"expected {X_name} to be a 2-D array", mistake="flattened")
    X, y = as_array(X, X_name, ndim=2), as_array(y, y_name)
    require(X.shape[1] == columns, f"{X_name} has {X.shape[1]} columns, expected {columns}")
    complaint = f"{X_name} has {len(X)} rows, but {y_name} has {len(y)} labels"
    require(len(X) == len(y), complaint, mistake="lengths_differ")
    return bag(X, y)


def neighbour_pairs(members, k, order=2):
    """The two ends of each segment from a row to a near neighbour. All of a tie count as near."""
    distances = np.linalg.norm(members[:, None] - members, ord=order, axis=2)
    np.fill_diagonal(distances, np.inf)
    reach = np.partition(distances, k - 1)[:, k - 1 : k]
    starts, ends = np.nonzero(distances <= reach * (1 + 1e-6))
    return members[starts], members[ends]


def gaps_along(points, starts, ends):
    """How far along each segment (columns) each point (rows) is: 0 at its start, 1 at its end."""
    steps = ends - starts
    along = np.einsum("psc,sc->ps", points[:, None] - starts, steps)
    return along / np.maximum((steps**2).sum(axis=1), 1e-300)


def on_segments(points, starts, ends):
    """Whether each point (rows) lies on each segment (columns)."""
    nearest = starts + gaps_along(points, starts, ends).clip(0, 1)[..., None] * (ends - starts)
    return (np.abs(points[:, None] - nearest) <= 1e-9 * np.abs([starts, ends]).max()).all(axis=2)


def bag(X, y):
    return Counter(zip(np.asarray(y).tolist(), map(tuple, np.asarray(X).tolist()), strict=True))


def sizes(rows):
    return Counter([label for label, _ in rows.elements()])


def rows_in(rows):
    return {row for _, row in rows}


def rows_of(rows, label):
    return np.array([row for its_label, row in rows.elements() if its_label == label], dtype=float)


def one_of(rows):
    if not rows:
        return ""
    label, row = min(rows, key=str)
    return f"the row {shown(row)} with label {label!r}"


def shown(row):
    return f"[{', '.join(f'{value:g}' for value in row)}]"


def dimensions(value):
    try:
        return np.ndim(value)
    except ValueError:
        return None
