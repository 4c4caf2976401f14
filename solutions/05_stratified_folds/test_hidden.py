import numpy as np

from baserate.checks import check, expect, fixed, growing, kept, ordinary, raises

NAMES = [[True, False], [7, -3], [-1, 1], ["spam", "ham"], [2, 1]]


class AnyForm:
    """The answer, with its sets, masks and floats made row numbers: they have their own rule."""

    def __init__(self, answer):
        self._answer = answer

    def __getattr__(self, task):
        return lambda *arguments: row_numbers(getattr(self._answer, task)(*arguments))


def row_numbers(value):
    if isinstance(value, frozenset):
        return list(value)
    if isinstance(value, list | tuple) and not all(isinstance(v, int | float) for v in value):
        return [row_numbers(item) for item in value]
    if not isinstance(value, list | tuple | np.ndarray) or not len(value):
        return value
    array = np.asarray(value)
    if array.ndim > 1:
        return [row_numbers(row) for row in array]
    if array.dtype.kind == "b":
        return np.flatnonzero(array)
    return array.astype(int) if array.dtype.kind == "f" and (array % 1 == 0).all() else value


def labelled(rng, sizes, names=None, shuffled=True):
    y = np.repeat(np.arange(len(sizes)) if names is None else names, sizes)
    return rng.permutation(y) if shuffled else y


def blocks(rows, n_splits):
    from sklearn.model_selection import KFold

    return int(rows), [len(test) for _, test in KFold(n_splits).split(np.empty(rows))]


@ordinary
def even_blocks(rng):
    for n_splits, most in [(2, 4), (3, 6), (5, 9), (10, 9), (2, 60), (3, 60), (4, 60)]:
        yield blocks(n_splits * rng.integers(2, most), n_splits)


@fixed
def uneven_blocks(rng):
    for n_splits, left in [(2, 1), (3, 2), (4, 1), (4, 2), (5, 3), (6, 5), (10, 4)]:
        yield blocks(n_splits * rng.integers(3, 40) + left, n_splits)
    yield 7, [2, 2, 1, 1, 1]


@ordinary
def even_labellings(rng):
    for number, n_splits in enumerate([2, 3, 5, 2, 7, 4, 3, 5]):
        sizes = np.array([rng.integers(6, 30), rng.integers(2, 6)]) * n_splits
        yield labelled(rng, sizes[:: -1 if number % 2 else 1], shuffled=number != 1), n_splits


@fixed
def uneven_labellings(rng):
    for n_splits, *left in [(2, 1, 1), (3, 2, 1), (4, 3, 2), (5, 0, 4), (7, 6, 1), (3, 2, 2)]:
        sizes = np.array([rng.integers(6, 30), rng.integers(2, 6)]) * n_splits + left
        yield labelled(rng, sizes, shuffled=n_splits != 4), n_splits


@fixed
def named_labellings(rng):
    return [(labelled(rng, [18, 6], names), 3) for names in NAMES]


@fixed
def crowded_labellings(rng):
    for sizes, n_splits in [([12, 6, 9], 3), ([8, 20, 12, 8, 16], 4), ([9], 3)]:
        yield labelled(rng, sizes), n_splits


@fixed
def short_labellings(rng):
    return [(labelled(rng, sizes), k) for sizes, k in [([20, 4], 5), ([1, 10], 2), ([12, 2], 6)]]


def is_clear_cut(sizes, fraction):
    """Whether every reading of "its share" allows the same two counts, in any float arithmetic.

    100 * 0.07 is just over 7, so no share may be near a whole number. And scikit-learn rounds the
    size of the whole test part before it shares that out, which must lead to the same counts.
    """
    total = sizes.sum() * fraction
    shares = np.outer([np.floor(total), total, np.ceil(total)], sizes / sizes.sum())
    return (np.abs(shares - np.floor(shares[1]) - 0.5) < 0.499).all()


def split(rng, near, classes=2, **options):
    while True:
        sizes = rng.integers(12, 40, classes)
        sizes[rng.integers(classes)] += rng.integers(40, 200)
        fraction = round(near + rng.uniform(-0.04, 0.04), 3)
        if is_clear_cut(sizes, fraction):
            return labelled(rng, sizes, **options), fraction, rng.integers(2**32)


@ordinary
def splits(rng):
    for near in (0.15, 0.5, 0.8, 0.6, 0.2, 0.3, 0.7, 0.4, 0.25, 0.35):
        yield split(rng, near, shuffled=near != 0.6)


@fixed
def whole_splits(rng):
    """Made of powers of two, so that the shares are exact."""
    return [(labelled(rng, [200, 40]), 0.125, 1), (labelled(rng, [24, 104]), 0.75, 2)]


@fixed
def named_splits(rng):
    return [split(rng, 0.3, names=names) for names in NAMES]


@fixed
def crowded_splits(rng):
    return [split(rng, 0.3, 3), split(rng, 0.6, 6), (labelled(rng, [9]), 0.5, 3)]


@fixed
def small_splits(rng):
    for seed, (sizes, fraction) in enumerate([([22, 1], 0.3), ([2, 24], 0.1), ([2, 15], 0.9)]):
        yield labelled(rng, sizes), fraction, seed


@fixed
def seeded_split(rng):
    return labelled(rng, [49, 130]), 0.25, rng.choice(2**32, 8, replace=False)


@growing(60_000)
def long_labelling(rng, rows):
    return labelled(rng, [rows * 9 // 10, rows // 10])


def each(judge, answer, cases):
    for case in cases:
        judge(AnyForm(answer), *case)


@check("kfold", "core")
def test_blocks(answer, visible, even_blocks):
    """The test folds are equal, consecutive blocks, each paired with all the other rows."""
    each(visible.judge_blocks, answer, even_blocks)


@check("kfold", "uneven", weight=3)
def test_uneven_blocks(answer, visible, uneven_blocks):
    """When the rows do not divide evenly, the first blocks get one more each."""
    each(visible.judge_blocks, answer, uneven_blocks)


@check("kfold", "extremes")
def test_tiny_blocks(answer, visible):
    """There may be as many folds as rows."""
    each(visible.judge_blocks, answer, [(2, [1, 1]), (6, [1] * 6)])


@check("kfold", "row numbers")
def test_form_of_blocks(answer, visible):
    """Each side is a list or an array of integers."""
    visible.judge_blocks(answer, 12, [4, 4, 4])


@check("kfold", "scale", weight=2, seconds=5)
def test_blocks_at_scale(answer, visible):
    """It handles 60,000 rows in a few seconds."""
    each(visible.judge_blocks, answer, [(60_000, [20_000] * 3)])


@check("kfold", "figures", large=True)
def test_published_plain_folds(answer, mnist):
    """On the sorted MNIST set, the test folds hold the published numbers of fives."""
    rare_is_five = mnist["rare_is_five"]
    fives = [rare_is_five[np.asarray(test)].sum() for _, test in answer.kfold(len(rare_is_five), 3)]
    expect(fives, [0, 0, 550], "the number of fives in each test fold", digits=0)


@check("stratified_kfold", "core")
def test_folds(answer, visible, even_labellings):
    """Each row is tested once, and classes 0 and 1 are spread evenly, whatever their order."""
    each(visible.judge_folds, answer, even_labellings)


@check("stratified_kfold", "uneven", weight=3)
def test_uneven_folds(answer, visible, uneven_labellings):
    """A class that does not divide evenly differs by at most 1 between folds."""
    each(visible.judge_folds, answer, uneven_labellings)


@check("stratified_kfold", "labels", weight=2)
def test_folds_of_any_labels(answer, visible, named_labellings):
    """Labels may be booleans, any integers or strings."""
    each(visible.judge_folds, answer, named_labellings)


@check("stratified_kfold", "classes")
def test_folds_of_any_classes(answer, visible, crowded_labellings):
    """There may be one class, or more than two."""
    each(visible.judge_folds, answer, crowded_labellings)
    if kept("uneven") and kept("labels"):
        each(visible.judge_folds, answer, [(list("abcabcabbcabcaacbcd" * 3), 2)])


@check("stratified_kfold", "small classes")
def test_small_classes(answer, visible, short_labellings):
    """A class needs a row for each fold. With fewer, it raises ValueError."""
    each(visible.judge_folds, answer, [([0, 1, 0, 0, 1, 0, 0, 1, 0], 3), ([1, 0, 0, 1], 2)])
    more = [([0, 1, 2, 0, 1, 2, 0, 2, 0, 2], 4)] if kept("classes") else []
    for y, n_splits in short_labellings + more:
        with raises(ValueError):
            answer.stratified_kfold(y, n_splits)


@check("stratified_kfold", "row numbers")
def test_form_of_folds(answer, visible, even_labellings):
    """Each side is a list or an array of integers."""
    visible.judge_folds(answer, *even_labellings[0])


@check("stratified_kfold", "scale", weight=2, seconds=5)
def test_folds_at_scale(answer, visible, long_labelling):
    """It handles 60,000 rows in a few seconds."""
    each(visible.judge_folds, answer, [(y, 3) for y in long_labelling])


@check("stratified_kfold", "figures", large=True)
def test_published_stratified_folds(answer, mnist):
    """On the sorted MNIST set, the test folds hold the published numbers of fives."""
    rare_is_five = mnist["rare_is_five"]
    folds = answer.stratified_kfold(rare_is_five, 3)
    fives = sorted(rare_is_five[np.asarray(test)].sum() for _, test in folds)
    expect(fives, [183, 183, 184], "the number of fives in each test fold, sorted,", digits=0)


@check("stratified_split", "core")
def test_split(answer, visible, splits):
    """Each row is on one side, and classes 0 and 1 each give their share to the test part."""
    each(visible.judge_split, answer, splits)


@check("stratified_split", "random", weight=4)
def test_split_is_random(answer, visible, seeded_split):
    """Equal seeds give the same split, and different seeds draw different rows of each class."""
    each(visible.judge_randomness, answer, [seeded_split])


@check("stratified_split", "whole shares")
def test_whole_shares(answer, visible, whole_splits):
    """A share that is a whole number of rows is given exactly."""
    each(visible.judge_split, answer, whole_splits)


@check("stratified_split", "labels", weight=2)
def test_split_of_any_labels(answer, visible, named_splits):
    """Labels may be booleans, any integers or strings."""
    each(visible.judge_split, answer, named_splits)


@check("stratified_split", "classes")
def test_split_of_any_classes(answer, visible, crowded_splits):
    """There may be one class, or more than two."""
    each(visible.judge_split, answer, crowded_splits)


@check("stratified_split", "small classes")
def test_split_of_small_classes(answer, visible, small_splits):
    """A class may be too small to be on both sides."""
    each(visible.judge_split, answer, small_splits)


@check("stratified_split", "row numbers")
def test_form_of_split(answer, visible, splits):
    """Each side is a list or an array of integers."""
    visible.judge_split(answer, *splits[0])
