from functools import partial

import numpy as np
from numpy.random import default_rng
from sklearn.neighbors import NearestNeighbors

from baserate.checks import check, generated, raises


def table(rng, sizes, style):
    """X and y with classes of these sizes. Successive styles vary the types, scales and order."""
    names = [
        np.arange(len(sizes)),
        rng.choice(np.arange(-40, 40), len(sizes), replace=False),
        rng.permutation(["ham", "spam", "eggs", "b", "10", "9"])[: len(sizes)],
        rng.permutation([False, True]) if len(sizes) == 2 else np.arange(len(sizes)) * 1000 + 1,
    ][style % 4]
    y = np.repeat(names, sizes)
    columns = [2, 3, 5][style % 3]
    X = rng.normal(size=(len(y), columns)) * rng.uniform(0.3, 3, columns)
    X = [X, (X * 10_000).astype(np.int64), X / 1000, X * 50 - 200, X + 3][style % 5]
    return X, rng.permutation(y) if style % 3 else y


def seed(rng):
    return rng.integers(2**32)


def seeds(rng):
    return rng.choice(2**32, 8, replace=False)


@generated
def tables(rng):
    for style, n_classes in enumerate([2, 2, 3, 2, 4, 3, 2, 5]):
        sizes = rng.choice(np.arange(7, 14), n_classes, replace=False)
        sizes[rng.integers(n_classes)] += rng.integers(15, 30)
        yield *table(rng, sizes, style), seed(rng)
    yield *table(rng, [14, 30], 0), seed(rng)


@generated
def awkward_tables(rng):
    yield *table(rng, [4, 4], 1), seed(rng)
    yield *table(rng, [9, 2, 9, 2], 2), seed(rng)
    X, y = table(rng, [12, 5], 3)
    yield X[:, :1], y, seed(rng)
    yield rng.integers(2, size=(17, 2)), rng.permutation(y), seed(rng)


@generated
def lone_row(rng):
    return *table(rng, [1, 5], 4), seed(rng)


@generated
def seeded_table(rng):
    """X, y, the labels from the smallest class to the largest, and some seeds."""
    X, y = table(rng, [40, 59, 78], 5)
    labels, counts = np.unique(y, return_counts=True)
    return X, y, labels[np.argsort(counts)].tolist(), seeds(rng)


@generated
def crowded_table(rng):
    """Five rare rows, for which 500 new points are due and k is 2.

    The first row and the last each start a segment that runs one way only. A right answer leaves a
    segment or a quarter of the gaps unused with a chance of about 4 * 0.95**500, which is 3e-11.
    """
    while True:
        X, y = table(rng, [505, 5], 8)
        search = NearestNeighbors(n_neighbors=2).fit(X[y == 1])
        near = search.kneighbors_graph().toarray()
        if (near > near.T)[[0, -1]].any(axis=1).all():
            return X, y, 2, seed(rng)


@check("undersample", "core")
def test_undersample(answer, visible, tables):
    """Every class is cut down to the smallest, with no row kept twice, for any labels."""
    for case in tables:
        visible.judge_undersample(answer, *case)


@check("undersample", "core")
def test_undersample_is_random(answer, visible, seeded_table):
    """Equal seeds keep the same rows, and different seeds keep different ones."""
    X, y, labels, seeds = seeded_table
    visible.judge_randomness(partial(visible.judge_undersample, answer, X, y), labels[1:], seeds)


@check("undersample", "edges")
def test_undersample_extremes(answer, visible, awkward_tables, lone_row):
    """It is right for classes of equal size, a class of one row, one column and repeated rows."""
    for case in [*awkward_tables, lone_row]:
        visible.judge_undersample(answer, *case)


@check("oversample", "core")
def test_oversample(answer, visible, tables):
    """Every row stays, and copies fill each class up to the largest, for any labels."""
    for case in tables:
        visible.judge_oversample(answer, *case)


@check("oversample", "core")
def test_oversample_is_random(answer, visible, seeded_table):
    """Equal seeds copy the same rows, and different seeds copy different ones."""
    X, y, labels, seeds = seeded_table
    visible.judge_randomness(partial(visible.judge_oversample, answer, X, y), labels[:2], seeds)


@check("oversample", "edges")
def test_oversample_extremes(answer, visible, awkward_tables, lone_row):
    """It is right for classes of equal size, a class of one row, one column and repeated rows."""
    for case in [*awkward_tables, lone_row]:
        visible.judge_oversample(answer, *case)


@check("smote", "core")
def test_smote(answer, visible, tables):
    """Every row stays, and each new point lies between a row and a near neighbour in its class."""
    for (X, y, seed), k in zip(tables, [1, 2, 3, 5, 1, 4, 2, 3, 1], strict=True):
        visible.judge_smote(answer, X, y, k, seed)


@check("smote", "core")
def test_smote_is_random(answer, visible, crowded_table, tables, seeded_table):
    """The row, the neighbour and the gap are all drawn afresh for each point, with `rng`."""
    visible.judge_variety(answer, *crowded_table)
    X, y, _ = tables[-1]
    visible.judge_randomness(partial(visible.judge_smote, answer, X, y, 3), [0], seeded_table[-1])


@check("smote", "edges")
def test_smote_extremes(answer, visible, awkward_tables):
    """It is right for classes of equal size, just k + 1 rows, one column and repeated rows."""
    for (X, y, seed), k in zip(awkward_tables, [5, 1, 4, 2], strict=True):
        visible.judge_smote(answer, X, y, k, seed)


@check("smote", "edges")
def test_smote_with_too_few_rows(answer, awkward_tables, lone_row):
    """If a class that needs new points has k rows or fewer, it raises ValueError."""
    for (X, y, seed), k in [(lone_row, 1), (awkward_tables[1], 2), (awkward_tables[2], 7)]:
        with raises(ValueError):
            answer.smote(X, y, k, default_rng(seed))


@check("resampled_folds", "core")
def test_folds(answer, visible, tables):
    """The test folds are stratified and untouched, and only the training parts are oversampled."""
    for (X, y, seed), n_splits in zip(tables, [3, 5, 2, 4, 3, 2, 6, 2, 3], strict=True):
        visible.judge_folds(answer, X, y, n_splits, seed)


@check("resampled_folds", "core")
def test_folds_are_random(answer, visible, seeded_table):
    """Equal seeds give the same folds, and different seeds copy different rows."""
    X, y, labels, seeds = seeded_table
    visible.judge_randomness(partial(visible.judge_folds, answer, X, y, 2), labels[:2], seeds)


@check("resampled_folds", "edges")
def test_folds_extremes(answer, visible, awkward_tables):
    """The result is right for classes of equal size, one row for each fold, and repeated rows."""
    for (X, y, seed), n_splits in zip(awkward_tables, [4, 2, 5, 3], strict=True):
        visible.judge_folds(answer, X, y, n_splits, seed)
