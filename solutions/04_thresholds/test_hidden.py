import numpy as np

from baserate.checks import check, expect, fixed, growing, kept, raises, same
from baserate.checks.rankings import (
    Case,
    as_understood,
    expect_results,
    long_ranking,
    ranking_rules,
    shaped,
)

LOWEST, CHEAPEST = TASKS = ["threshold_for_precision", "cheapest_threshold"]
PRICES = [(1, 4), (3, 1), (2, 7), (7, 2), (9, 10), (10, 9), (250, 90), (4, 5), (3, 2), (1, 2)]


def counts(y, scores):
    """The distinct scores, lowest first, with the hits and the false alarms at each."""
    thresholds = np.unique(scores)
    groups = np.sort(scores[y == 1]), np.sort(scores[y == 0])
    return thresholds, *(len(group) - np.searchsorted(group, thresholds) for group in groups)


def target_case(y, scores, target):
    thresholds, tp, fp = counts(y, scores)
    return Case(y, scores, {LOWEST: [target, thresholds[tp / (tp + fp) >= target][0]]})


def cheapest(y, scores, fp_cost, fn_cost):
    """Every threshold that is cheapest."""
    thresholds, tp, fp = counts(y, scores)
    cost = np.append(fp_cost * fp + fn_cost * (y.sum() - tp), fn_cost * y.sum())
    return np.append(thresholds, np.inf)[cost <= cost.min() * (1 + 1e-9)]


def cost_case(y, scores, *costs):
    (threshold,) = cheapest(y, scores, *costs)
    return Case(y, scores, {CHEAPEST: [*costs, threshold]})


def case(rng, y, scores):
    """A target and whole costs with one clear answer, which if possible flags only some rows."""
    _, tp, fp = counts(y, scores)
    precisions = tp / (tp + fp)
    levels = np.unique(precisions[precisions >= precisions[0]])
    levels = levels if len(levels) > 1 else np.append(0, levels)
    # Midway between two precisions that are well apart, so that rounding cannot matter.
    step = rng.choice(np.flatnonzero(np.diff(levels) >= np.diff(levels).max() / 4))
    due = target_case(y, scores, float(levels[step : step + 2].mean())).due

    def drawbacks(costs):
        best = cheapest(y, scores, *costs)
        return len(best) > 1, best[0] == np.inf, best[0] == scores.min()

    # Costs as large as these cannot come out equal for two thresholds.
    prices = [*rng.permutation(PRICES).tolist(), (1009, 1013), (1009, 3001)]
    return Case(y, scores, due | cost_case(y, scores, *min(prices, key=drawbacks)).due)


globals().update(ranking_rules(TASKS, case, seed=44_893))


@fixed
def split_ties(rng):
    """A tie that pays to flag only in part, whichever end of it is taken first."""
    y = np.array([1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 0])
    scores = np.repeat([0.83, 0.52, 0.17], [3, 9, 1])
    return [Case(y, scores, target_case(y, scores, 0.65).due | cost_case(y, scores, 2, 3).due)]


@fixed
def exact_targets(rng):
    # Targets that are met exactly are exact in binary too.
    yield target_case(*shaped(rng, "1 1 1 0 0 0 1 0"), 0.75)
    yield target_case(*shaped(rng, "1 1 0 0 0 1 0 0 0"), 0.5)
    yield target_case(*shaped(rng, "1 1 0 1 0 0"), 1.0)
    yield target_case(*shaped(rng, "1 0 0 0"), 1)
    yield target_case(*shaped(rng, "1 1 0 0 0"), 0.6667)


@fixed
def easy_targets(rng):
    yield target_case(*shaped(rng, "1 1 0 1 0 0 0"), 0.01)
    yield target_case(*shaped(rng, "1 1 1 1"), 0.9)
    yield target_case(*shaped(rng, "1"), 0.5)
    yield target_case(*shaped(rng, "1 0 0 0"), 0.9)


@fixed
def unreachable_targets(rng):
    yield *shaped(rng, "0 1 1 0 1 0"), 0.8
    yield *shaped(rng, "0 1 0 1"), 1.0
    yield *shaped(rng, "0 0 0"), 0.2


@fixed
def nothing_flagged(rng):
    yield cost_case(*shaped(rng, "0 1 1 0 1 0 0 1"), 50, 1)
    yield cost_case(*shaped(rng, "0 0 0"), 4, 3)
    yield cost_case(*shaped(rng, "0"), 4, 3)
    # Flagging nothing wins, and then loses, by less than the price of one row.
    yield cost_case(*shaped(rng, "0 1 0"), 11, 10)
    yield cost_case(*shaped(rng, "0 1 0"), 10, 11)


@fixed
def all_flagged(rng):
    for pattern in ("1 1 1", "1", "0 1 1 1", "1 0 1 1"):
        yield cost_case(*shaped(rng, pattern), 4, 3)


@fixed
def any_costs(rng):
    y, scores = shaped(rng, "1 0 1 1 0 0 1 0 0 0")
    for costs in [(0.3, 0.8), (0.9, 0.2), (1.9, 1.2), (1.5, 3.25), (1, 1e9), (2e-12, 3e-12)]:
        yield cost_case(y, scores, *costs)


@growing(400_000)
def long_rankings(rng, rows):
    # The answers lie midway, so stopping early is no help to a quadratic search.
    y, scores = long_ranking(rng, rows)
    due = target_case(y, scores, 0.7071067811).due | cost_case(y, scores, 1009, 1013).due
    return Case(y, scores, due)


@check(TASKS, "ties")
def test_split_ties(answer, task, split_ties):
    """That holds even where flagging part of a tie would pay."""
    expect_results(answer, task, split_ties)


@check(TASKS, "any scores")
def test_threshold_of_zero(answer, task):
    """The answer may be 0."""
    y, scores = np.array([0, 1, 0, 1]), np.array([-1, 0, -2, 3])
    due = target_case(y, scores, 0.9).due | cost_case(y, scores, 1, 1).due
    expect_results(answer, task, [Case(y, scores, due)])


@check(LOWEST, "exact target")
def test_exact_targets(answer, exact_targets):
    """A precision equal to the target reaches it, and a near miss does not."""
    expect_results(answer, LOWEST, exact_targets)


@check(LOWEST, "extremes")
def test_easy_targets(answer, easy_targets):
    """The answer may be the lowest score or the highest, and there may be one row or one class."""
    expect_results(answer, LOWEST, easy_targets)


@check(LOWEST, "unreachable")
def test_unreachable_target(answer, unreachable_targets):
    """It raises ValueError when no score reaches the target."""
    for y, scores, target in unreachable_targets:
        with raises(ValueError):
            answer.threshold_for_precision(as_understood(y), scores, target)


@check(CHEAPEST, "equal costs")
def test_equally_cheap_thresholds(answer):
    """Of several equally cheap thresholds, it returns one."""
    got = answer.cheapest_threshold(as_understood([0, 1, 0, 1]), [0.25, 0.43, 0.71, 0.94], 3, 3)
    expect(got, 0.43 if same(got, 0.43) else 0.94)


@check(CHEAPEST, "flagging nothing", weight=2)
def test_flagging_nothing(answer, nothing_flagged):
    """It returns infinity when flagging nothing is cheapest, and only then."""
    expect_results(answer, CHEAPEST, nothing_flagged)


@check(CHEAPEST, "extremes")
def test_flagging_all(answer, all_flagged):
    """Flagging every row may be cheapest, and there may be one row or one class."""
    expect_results(answer, CHEAPEST, all_flagged)


@check(CHEAPEST, "any costs")
def test_any_costs(answer, any_costs):
    """Costs need not be whole numbers, and may be tiny or huge."""
    expect_results(answer, CHEAPEST, any_costs)


@check(TASKS, "scale", weight=2)
def test_at_scale(answer, task, long_rankings):
    """It handles 400,000 rows in a few seconds."""
    expect_results(answer, task, long_rankings, bool if kept("booleans") else int)


@check(LOWEST, "figures", large=True)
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


@check(CHEAPEST, "figures", large=True)
def test_cheapest_threshold_for_mnist(answer, mnist):
    """It gives the lesson's threshold for the MNIST fives when misses are dear."""
    threshold = answer.cheapest_threshold(mnist["train_is_five"], mnist["train_scores"], 1, 10)
    expect(threshold, -6919.79, digits=2)
