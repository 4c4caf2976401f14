import numpy as np
import pytest
from sklearn.model_selection import KFold

from baserate.checks import check, expect, generated, growing, raises
from baserate.datasets import load_arrays


def labelled(rng, sizes, style):
    """Classes of these sizes. Successive styles change the type of label and the order of rows."""
    names = [
        np.arange(len(sizes)),
        rng.choice(np.arange(-40, 40), len(sizes), replace=False),
        rng.permutation(["ham", "spam", "eggs", "b", "10", "9", "Ham"])[: len(sizes)],
        rng.permutation([False, True]) if len(sizes) == 2 else np.arange(len(sizes)) * 1000 + 1,
    ][style % 4]
    y = np.repeat(names, sizes)
    return rng.permutation(y) if style % 3 else y


def blocks(rows, n_splits):
    return rows, [len(test) for _, test in KFold(n_splits).split(np.empty(rows))]


@generated
def block_sizes(rng):
    for n_splits, left in [(2, 1), (3, 0), (3, 2), (4, 1), (4, 2), (5, 3), (6, 5), (10, 4)]:
        yield blocks(n_splits * int(rng.integers(3, 40)) + left, n_splits)


@generated
def labellings(rng):
    shapes = [(2, 2), (2, 3), (3, 4), (2, 5), (4, 3), (5, 2), (2, 7), (3, 3), (7, 4)]
    for style, (n_classes, n_splits) in enumerate(shapes):
        # Between them the classes leave nothing, one row and all but one row over.
        left = np.resize([n_splits - 1, 1, 0], n_classes)
        sizes = rng.integers(2, 6, n_classes) * n_splits + left
        sizes[rng.integers(n_classes)] += n_splits * rng.integers(4, 60)
        yield labelled(rng, rng.permutation(sizes), style), n_splits


@generated
def tight_labellings(rng):
    return [
        (labelled(rng, [5, 23], 1), 5),
        (labelled(rng, [3, 3, 3], 2), 3),
        (labelled(rng, [2, 2], 3), 2),
        (labelled(rng, [7], 1), 3),
    ]


@generated
def short_labellings(rng):
    return [
        (labelled(rng, [20, 4], 0), 5),
        (labelled(rng, [1, 9], 3), 2),
        (labelled(rng, [12, 2, 9], 4), 6),
        (labelled(rng, [8, 9, 3], 2), 4),
    ]


def is_clear_cut(sizes, fraction):
    """Whether every reading of "its share" allows the same two counts, in any float arithmetic.

    100 * 0.07 is just over 7, so no share may be near a whole number. And scikit-learn rounds the
    size of the whole test part before it shares that out, which must lead to the same counts.
    """
    total = sizes.sum() * fraction
    shares = np.outer([np.floor(total), total, np.ceil(total)], sizes / sizes.sum())
    return (np.abs(shares - np.floor(shares[1]) - 0.5) < 0.499).all()


@generated
def splits(rng):
    for style, n_classes in enumerate([2, 2, 3, 2, 4, 6, 2, 3]):
        while True:
            sizes = rng.integers(6, 40, n_classes)
            sizes[rng.integers(n_classes)] += rng.integers(40, 300)
            fraction = round(0.1 + 0.1 * style + rng.uniform(-0.04, 0.04), 3)
            if is_clear_cut(sizes, fraction):
                break
        yield labelled(rng, sizes, style), fraction, rng.integers(2**32)
    # Whole shares, made of powers of two so that they are exact.
    yield labelled(rng, [200, 40, 16], 1), 0.125, rng.integers(2**32)
    yield labelled(rng, [24, 104], 7), 0.75, rng.integers(2**32)


@generated
def small_splits(rng):
    for style, (sizes, fraction) in enumerate(
        [([22, 1], 0.3), ([2, 24, 3], 0.1), ([2, 15], 0.9), ([9], 1 / 2)]
    ):
        yield labelled(rng, sizes, style), fraction, rng.integers(2**32)


@generated
def seeded_split(rng):
    return labelled(rng, [48, 128, 80], 1), 0.25, rng.choice(2**32, 8, replace=False)


@growing(8_000, 60_000)
def long_labelling(rng, rows):
    return (rng.random(rows) < 0.1).astype(int)


@pytest.fixture(scope="session")
def rare_is_five():
    data = load_arrays("mnist_five_scores")
    return data["train_is_five"][data["rare_index"]]


@check("kfold", "core")
def test_blocks(answer, visible, block_sizes):
    """The test folds are consecutive blocks, longer ones first, paired with the other rows."""
    for rows, sizes in block_sizes:
        visible.judge_blocks(answer, rows, sizes)


@check("kfold", "edges")
def test_tiny_blocks(answer, visible):
    """Each block is right with as many folds as rows, or nearly."""
    for rows, sizes in [(2, [1, 1]), (6, [1] * 6), (7, [2, 2, 1, 1, 1])]:
        visible.judge_blocks(answer, rows, sizes)


@check("kfold", "scale")
def test_blocks_at_scale(answer, visible, long_labelling):
    """It handles 60,000 rows in a few seconds."""
    for y in long_labelling:
        visible.judge_blocks(answer, len(y), [len(y) // 2] * 2)


@check("kfold", "figures", large=True)
def test_published_plain_folds(answer, rare_is_five):
    """On the sorted MNIST set, the test folds hold the published numbers of fives."""
    fives = [rare_is_five[np.asarray(test)].sum() for _, test in answer.kfold(len(rare_is_five), 3)]
    expect(fives, [0, 0, 550], "the number of fives in each test fold", digits=0)


@check("stratified_kfold", "core")
def test_folds(answer, visible, labellings):
    """Each row is tested once and each class is spread evenly, for any labels in any order."""
    for y, n_splits in labellings:
        visible.judge_folds(answer, y, n_splits)


@check("stratified_kfold", "edges")
def test_tight_folds(answer, visible, tight_labellings):
    """Each fold is right for a single class, and for classes with just one row for each fold."""
    for y, n_splits in tight_labellings:
        visible.judge_folds(answer, y, n_splits)


@check("stratified_kfold", "edges")
def test_class_too_small(answer, short_labellings):
    """If any class has fewer rows than there are folds, it raises ValueError."""
    for y, n_splits in short_labellings:
        with raises(ValueError):
            answer.stratified_kfold(y, n_splits)


@check("stratified_kfold", "scale")
def test_folds_at_scale(answer, visible, long_labelling):
    """It handles 60,000 rows in a few seconds."""
    for y in long_labelling:
        visible.judge_folds(answer, y, 2)


@check("stratified_kfold", "figures", large=True)
def test_published_stratified_folds(answer, rare_is_five):
    """On the sorted MNIST set, the test folds hold the published numbers of fives."""
    folds = answer.stratified_kfold(rare_is_five, 3)
    fives = sorted(rare_is_five[np.asarray(test)].sum() for _, test in folds)
    expect(fives, [183, 183, 184], "the number of fives in each test fold, sorted,", digits=0)


@check("stratified_split", "core")
def test_split(answer, visible, splits):
    """Each row is on one side and each class gives its share, for any labels in any order."""
    for y, fraction, seed in splits:
        visible.judge_split(answer, y, fraction, seed)


@check("stratified_split", "core")
def test_split_is_random(answer, visible, seeded_split):
    """Equal seeds give the same split, and different seeds draw different rows of each class."""
    visible.judge_randomness(answer, *seeded_split)


@check("stratified_split", "edges")
def test_split_of_small_classes(answer, visible, small_splits):
    """The split is right for a single class, and for classes too small to be on both sides."""
    for y, fraction, seed in small_splits:
        visible.judge_split(answer, y, fraction, seed)
