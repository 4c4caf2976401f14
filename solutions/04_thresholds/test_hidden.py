import numpy as np
import pytest

from baserate.checks import check, expect, generated, growing, raises, same
from baserate.datasets import load_arrays


def counts(y, scores):
    """The distinct scores, lowest first, with the hits and the false alarms at each."""
    thresholds = np.unique(scores)
    groups = np.sort(scores[y == 1]), np.sort(scores[y == 0])
    return thresholds, *(len(group) - np.searchsorted(group, thresholds) for group in groups)


def precision_case(y, scores, target):
    thresholds, tp, fp = counts(y, scores)
    return (y, scores, target), thresholds[tp / (tp + fp) >= target][0]


def with_some_target(rng, y, scores):
    """A target midway between two precisions that occur, so that rounding cannot matter."""
    _, tp, fp = counts(y, scores)
    precisions = tp / (tp + fp)
    levels = np.unique(precisions[precisions >= precisions[0]])
    levels = levels if len(levels) > 1 else np.append(0, levels)
    step = rng.integers(len(levels) - 1)
    return precision_case(y, scores, float(levels[step : step + 2].mean()))


def cost_case(y, scores, fp_cost, fn_cost):
    """The arguments, and every threshold that is cheapest."""
    thresholds, tp, fp = counts(y, scores)
    cost = np.append(fp_cost * fp + fn_cost * (y.sum() - tp), fn_cost * y.sum())
    cheapest = np.append(thresholds, np.inf)[cost <= cost.min() * (1 + 1e-9)]
    return (y, scores, fp_cost, fn_cost), cheapest


def rankings(rng):
    for number, rows in enumerate([8, 13, 20, 30, 60, 90, 200, 300]):
        y = rng.random(rows) < rng.uniform(0.15, 0.6)
        y[rng.choice(rows, 2, replace=False)] = [True, False]
        scores = rng.normal(size=rows) + y * rng.uniform(0.5, 2)
        scores = [
            scores * 1000,
            scores.round(1) - 4,
            (scores * 2).round().astype(int),
            1 / (1 + np.exp(-scores)),
        ][number % 4]
        yield y if number % 3 else y.astype(int), scores


def shaped(rng, pattern):
    """Shuffled rows that rank as `pattern` does: labels from the top down, a word for each tie."""
    ties = pattern.split()
    y = np.array([int(label) for label in "".join(ties)])
    levels = rng.uniform(-20, 20) - np.cumsum(rng.uniform(0.5, 3, len(ties)))
    order = rng.permutation(len(y))
    return y[order], np.repeat(levels, [len(tie) for tie in ties])[order]


def split_ties(rng):
    """Rows with a tie that pays to flag only in part, whichever end of it is taken first."""
    y = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0])
    return y, np.repeat(np.sort(rng.normal(size=3))[::-1], [3, 9, 1])


@generated
def targets(rng):
    for y, scores in rankings(rng):
        yield with_some_target(rng, y, scores)
    # Precision dips and recovers. Targets that are met exactly are exact in binary too.
    yield precision_case(*shaped(rng, "1 0 0 1 1 1 1 1 0 0 1 0 0"), 0.75)
    yield precision_case(*shaped(rng, "0 0 1 01 0 11 0 0 1 0 0"), 0.5)
    yield precision_case(*shaped(rng, "1 1 1 0 1 1 0 0 0"), 0.82)
    yield precision_case(*split_ties(rng), rng.uniform(0.6, 0.7))


@generated
def extreme_targets(rng):
    y, scores = shaped(rng, "1 1 0 1 1 0 0 1 0 0 0")
    yield precision_case(y, scores, 1.0)
    yield precision_case(y, scores, 0.01)
    yield precision_case(y, scores * 1e-13, 0.7)
    yield precision_case(y, np.full(11, scores[0]), 0.4)
    yield precision_case(np.ones(11, dtype=bool), scores, 1)
    yield precision_case(np.array([1]), scores[:1], 0.5)
    yield precision_case(*shaped(rng, "1 0 0 0"), 0.9)
    yield precision_case(np.array([0, 1, 0, 1]), np.array([-1, 0, -2, 3]), 0.9)
    # A near miss is not enough.
    yield precision_case(*shaped(rng, "1 0 1 0 0"), 0.6667)


@generated
def unreachable_targets(rng):
    yield *shaped(rng, "0 1 1 0 1 0"), rng.uniform(0.7, 1)
    yield *shaped(rng, "101 0 1"), 1.0
    yield *shaped(rng, "0 0 0"), rng.uniform(0.01, 0.5)


@generated
def prices(rng):
    costs = [(1, 4), (3, 1), (0.3, 0.8), (2, 7), (0.9, 0.2), (1, 10), (250, 90), (1.5, 3.25)]
    for (y, scores), pair in zip(rankings(rng), costs, strict=True):
        yield cost_case(y, scores, *pair)
    yield cost_case(*shaped(rng, "1 0 1 0 0 1 0 0 0 0 0 0 1 0 0 0 0"), 2, 5)
    yield cost_case(*shaped(rng, "1 1 0 1 0 0 1 1 1 0"), 0.7, 0.3)
    yield cost_case(*shaped(rng, "0 0 1 1 1 0 0 0 0 0 1 0"), *rng.uniform([1, 1.5], [1.4, 4]))
    yield cost_case(*split_ties(rng), 2, 3)


@generated
def extreme_prices(rng):
    y, scores = shaped(rng, "0 1 1 0 1 0 0 1")
    yield cost_case(y, scores, 50, 1)
    yield cost_case(y, scores, 1, 1e9)
    yield cost_case(y, scores, 2e-12, 3e-12)
    yield cost_case(y, scores * 1e-13, 2, 3)
    yield cost_case(y, scores, 1, 1)
    for pattern in ("0 0 0", "1 1 1", "0", "1", "00101", "0111", "1 0 0"):
        yield cost_case(*shaped(rng, pattern), 2, 1.5)
    yield cost_case(np.array([0, 1, 0, 1]), np.array([-1, 0, -2, 3]), 1, 1)
    # Flagging nothing wins, and then loses, by less than the price of one row.
    yield cost_case(*shaped(rng, "0 1 0"), 1.1, 1)
    yield cost_case(*shaped(rng, "0 1 0"), 1, 1.1)


@growing(40_000, 400_000)
def long_ranking(rng, rows):
    # Two sorted runs: quick for any library sort. The answers lie midway, so stopping early is
    # no help to a quadratic search.
    scores = np.sort(rng.normal(size=(2, rows // 2))).ravel()
    y = scores + rng.normal(size=rows) > 0.5
    return precision_case(y, scores, 0.6180339887), cost_case(y, scores, 2, 5)


@pytest.fixture(scope="session")
def mnist():
    return load_arrays("mnist_five_scores")


def expect_lowest(answer, cases):
    for arguments, threshold in cases:
        expect(answer.threshold_for_precision(*arguments), threshold)


def expect_cheapest(answer, cases):
    for arguments, cheapest in cases:
        got = answer.cheapest_threshold(*arguments)
        expect(got, next((each for each in cheapest if same(got, each)), cheapest[0]))


@check("threshold_for_precision", "core")
def test_threshold_for_precision(answer, targets):
    """It finds the lowest score that reaches the target, through ties and dips in precision."""
    expect_lowest(answer, targets)


@check("threshold_for_precision", "edges")
def test_threshold_for_precision_extremes(answer, extreme_targets):
    """It is right for extreme targets, for one row or one class, and for equal or tiny scores."""
    expect_lowest(answer, extreme_targets)


@check("threshold_for_precision", "edges")
def test_unreachable_target(answer, unreachable_targets):
    """It raises ValueError when no score reaches the target."""
    for arguments in unreachable_targets:
        with raises(ValueError):
            answer.threshold_for_precision(*arguments)


@check("threshold_for_precision", "scale")
def test_threshold_for_precision_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_lowest(answer, (case for case, _ in long_ranking))


@check("threshold_for_precision", "figures", large=True)
def test_published_threshold(answer, mnist):
    """It gives the published MNIST threshold, and so the published results on both sets."""
    y, scores = mnist["train_is_five"], mnist["train_scores"]
    threshold = answer.threshold_for_precision(y, scores, 0.9)
    expect(threshold, 3370.02, digits=2)
    flagged = scores >= threshold
    expect((y[flagged].mean(), flagged[y].mean()), (0.900, 0.480), "(precision, recall)", digits=3)
    tn, fp, fn, tp = np.bincount(2 * mnist["test_is_five"] + (mnist["test_scores"] >= threshold))
    expect((tn, fp, fn, tp), (9069, 39, 368, 524), "the test set's matrix")
    expect((tp / (tp + fp), tp / (tp + fn)), (0.930728, 0.587444), "its two rates", digits=6)


@check("cheapest_threshold", "core")
def test_cheapest_threshold(answer, prices):
    """It finds the lowest total cost, whichever error is dearer, with and without tied scores."""
    expect_cheapest(answer, prices)


@check("cheapest_threshold", "edges")
def test_cheapest_threshold_extremes(answer, extreme_prices):
    """It is right when flagging all or nothing is best, and for extreme costs and scores."""
    expect_cheapest(answer, extreme_prices)


@check("cheapest_threshold", "scale")
def test_cheapest_threshold_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_cheapest(answer, (case for _, case in long_ranking))


@check("cheapest_threshold", "figures", large=True)
def test_cheapest_threshold_for_mnist(answer, mnist):
    """It gives the lesson's threshold for the MNIST fives when misses are dear."""
    threshold = answer.cheapest_threshold(mnist["train_is_five"], mnist["train_scores"], 1, 10)
    expect(threshold, -6919.79, digits=2)
