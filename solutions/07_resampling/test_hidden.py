from functools import partial

import numpy as np
from numpy.random import default_rng

from baserate.checks import check, fixed, kept, ordinary, raises

UNDER, OVER, SMOTE, FOLDS = TASKS = ["undersample", "oversample", "smote", "resampled_folds"]
NAMES = [[1, 0], [False, True], [True, False], [7, -3], ["spam", "ham"], ["10", "9"], [1, 1001]]


def table(rng, sizes, k, names=None, columns=2, shuffled=True):
    """X and y with classes of these sizes, then k or the number of folds, then a seed."""
    y = np.repeat(np.arange(len(sizes)) if names is None else names, sizes)
    X = rng.normal(size=(len(y), columns)) * rng.uniform(0.3, 3, columns) + rng.uniform(-5, 5)
    return X, rng.permutation(y) if shuffled else y, k, rng.integers(2**32)


@ordinary
def tables(rng):
    """Class 1 is the rare one, and both classes divide evenly into k folds."""
    for number, k in enumerate([2, 3, 5, 2, 4, 3, 2, 3]):
        rare = k * rng.integers(-(-9 // k), 16 // k + 1)
        sizes = [2 * rare + k * rng.integers(1, 4), rare]
        yield table(rng, sizes, k, columns=[2, 3, 5][number % 3], shuffled=number != 1)


@fixed
def named_tables(rng):
    return [table(rng, [12, 4], 2, names) for names in NAMES]


@fixed
def crowded_tables(rng):
    for sizes, k in [([18, 6, 9], 3), ([16, 4, 16, 4], 2), ([6, 20, 4, 10, 8], 2)]:
        yield table(rng, sizes, k)


@fixed
def any_numbers(rng):
    for factor in (10_000, 1 / 1000, 50.0):
        X, *rest = table(rng, [21, 6], 3, columns=3)
        yield (X * factor).astype(type(factor)), *rest
    yield table(rng, [12, 4], 2, columns=1)


@fixed
def repeated_rows(rng):
    _, *rest = table(rng, [14, 6], 2)
    return [(rng.integers(2, size=(20, 2)).astype(float), *rest)]


@fixed
def extreme_tables(rng):
    equal = table(rng, [4, 4], 4)
    lone = table(rng, [5, 1], None)
    return {
        UNDER: [equal, lone],
        OVER: [equal, lone],
        SMOTE: [equal, table(rng, [12, 5], 4), table(rng, [9, 2], 1), table(rng, [30, 14], 1)],
        FOLDS: [equal, table(rng, [15, 5], 5)],
    }


@fixed
def uneven_tables(rng):
    return [table(rng, sizes, k) for sizes, k in [([31, 10], 4), ([20, 8], 3), ([29, 11], 6)]]


@fixed
def short_tables(rng):
    return [table(rng, sizes, k) for sizes, k in [([5, 1], 1), ([9, 2], 2), ([12, 5], 7)]]


@fixed
def seeded_table(rng):
    return table(rng, [78, 40], 2)[:3], rng.choice(2**32, 8, replace=False)


@fixed
def lopsided_table(rng):
    """Five rare rows, for which 500 new points are due and k is 2.

    The first row and the last each start a segment that runs one way only. A right answer leaves a
    segment or a quarter of the gaps unused with a chance of about 4 * 0.95**500, which is 3e-11.
    """
    from sklearn.neighbors import NearestNeighbors

    while True:
        X, y, k, seed = table(rng, [505, 5], 2, columns=5)
        near = NearestNeighbors(n_neighbors=k).fit(X[y == 1]).kneighbors_graph().toarray()
        if (near > near.T)[[0, -1]].any(axis=1).all():
            return X, y, k, seed


def judge(answer, visible, task, X, y, k, seed):
    rules = getattr(visible, "judge_folds" if task == FOLDS else f"judge_{task}")
    return rules(answer, X, y, *([k] if task in (SMOTE, FOLDS) else []), seed)


def judge_all(answer, visible, task, cases):
    for case in cases:
        judge(answer, visible, task, *case)


@check(UNDER, "core")
def test_undersample(answer, visible, tables):
    """Class 0 is cut down to the size of a rarer class 1, with no row kept twice."""
    judge_all(answer, visible, UNDER, tables)


@check(OVER, "core")
def test_oversample(answer, visible, tables):
    """Every row stays, and copies fill a rare class 1 up to the size of class 0."""
    judge_all(answer, visible, OVER, tables)


@check(SMOTE, "core")
def test_smote(answer, visible, tables):
    """Every row stays, and each new point lies between a rare row and a near neighbour of it."""
    judge_all(answer, visible, SMOTE, tables)


@check(FOLDS, "core")
def test_folds(answer, visible, tables):
    """The test folds are stratified and untouched, and only the training parts are oversampled."""
    judge_all(answer, visible, FOLDS, tables)


@check(TASKS, "random", weight=3)
def test_randomness(answer, visible, task, seeded_table):
    """Equal seeds give the same rows, and different seeds different ones."""
    case, seeds = seeded_table
    visible.judge_randomness(partial(judge, answer, visible, task, *case), [task != UNDER], seeds)


@check(SMOTE, "variety", weight=3)
def test_variety(answer, visible, lopsided_table):
    """The row, the neighbour and the gap are all drawn afresh for each point."""
    visible.judge_variety(answer, *lopsided_table)


@check(FOLDS, "uneven", weight=2)
def test_uneven_folds(answer, visible, uneven_tables):
    """A class that does not divide evenly differs by at most 1 between the test folds."""
    judge_all(answer, visible, FOLDS, uneven_tables)


@check(TASKS, "labels", weight=2)
def test_any_labels(answer, visible, task, named_tables):
    """Labels may be booleans, any integers or strings, and either class may be the rare one."""
    judge_all(answer, visible, task, named_tables)


@check(TASKS, "classes", weight=2)
def test_any_classes(answer, visible, task, crowded_tables):
    """There may be more than two classes."""
    # In the last of these, class 0 is not the largest.
    judge_all(answer, visible, task, crowded_tables if kept("labels") else crowded_tables[:-1])


@check(TASKS, "any numbers")
def test_any_numbers(answer, visible, task, any_numbers):
    """X may hold integers or floats of any size, in one column or more."""
    judge_all(answer, visible, task, any_numbers)


@check(TASKS, "repeats")
def test_repeated_rows(answer, visible, task, repeated_rows):
    """Rows may repeat."""
    judge_all(answer, visible, task, repeated_rows)


@check(TASKS, "extremes")
def test_extremes(answer, visible, task, extreme_tables):
    """The classes may be equal in size already, or as small as the docstring allows."""
    judge_all(answer, visible, task, extreme_tables[task])


@check(SMOTE, "too few rows")
def test_smote_with_too_few_rows(answer, short_tables):
    """If a class that needs new points has k rows or fewer, it raises ValueError."""
    for X, y, k, seed in short_tables:
        with raises(ValueError):
            answer.smote(X, y, k, default_rng(seed))
