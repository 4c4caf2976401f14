"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from math import inf

from baserate.checks import check, expect, keeps_up, raises, same

# The six rows that the lesson works by hand.
LABELS = [1, 0, 1, 1, 0, 0]
SCORES = [0.9, 0.8, 0.6, 0.5, 0.3, 0.1]


@check("threshold_for_precision")
def test_threshold_for_precision(answer):
    """It returns the lowest score whose precision is at least the target."""
    lowest = answer.threshold_for_precision
    expect(lowest([1, 0, 1], [0.9, 0.7, 0.2], 0.6), 0.2)
    expect(lowest([1, 0, 1], [0.9, 0.7, 0.2], 0.7), 0.9)
    expect(lowest([1, 0, 1], [0.2, 0.7, 0.9], 0.8), 0.9)
    expect(lowest([1, 0, 1, 1], [0.1, 0.3, 0.9, 0.6], 0.8), 0.6)
    expect(lowest([1, 1, 0, 1], [0.6, 0.1, 0.3, 0.8], 0.75), 0.1)
    expect(lowest([1, 0, 0, 1], [0.8, 0.5, 0.3, 0.1], 0.5), 0.1)
    expect(lowest([1, 1, 0, 0, 1], [0.9, 0.8, 0.4, 0.4, 0.4], 0.65), 0.8)
    expect(lowest([1, 0, 1, 1], [0.9, 0.4, 0.2, 0.7], 0.8), 0.7)
    expect(lowest([1, 1, 0, 0, 0], [7, 2, 2, 2, 2], 0.45), 7)
    expect(lowest([1, 1, 0, 0, 0, 1], [9 / 7, 8 / 7, 6 / 7, 5 / 7, 3 / 7, 1 / 7], 0.6), 6 / 7)
    expect(lowest([1, 0, 1, 0], [2 / 3, 1 / 9, 8 / 9, 1 / 3], 0.55), 1 / 3)
    expect(lowest([1, 1, 0], [0.5, 0.7, 0.3], 1.0), 0.5)
    expect(lowest(LABELS, SCORES, 0.7), 0.5)
    expect(lowest([False, True, False, True, True], [-7, 4, -2, -3, 12], 0.7), -3)


@check("threshold_for_precision")
def test_threshold_for_precision_extremes(answer):
    """The top score can be a negative, a single row is enough, and scores can be tiny or 0."""
    lowest = answer.threshold_for_precision
    expect(lowest([1], [0.4], 1.0), 0.4)
    expect(lowest([0, 1], [-1, 0], 1.0), 0)
    expect(lowest([0, 1, 1, 0], [0.9, 0.7, 0.4, 0.2], 0.6), 0.4)
    expect(lowest([0, 1, 1], [1e-12, 3e-12, 2e-12], 0.9), 2e-12)
    expect(lowest([1, 0, 1], [0.9, 0.7, 0.4], 0.6667), 0.9)


@check("threshold_for_precision")
def test_unreachable_target(answer):
    """It raises ValueError when no score reaches the target."""
    with raises(ValueError, mistake="unreachable_target"):
        answer.threshold_for_precision([0, 1], [0.9, 0.6], 0.8)
    with raises(ValueError, mistake="unreachable_target"):
        answer.threshold_for_precision([0, 0], [0.9, 0.6], 0.1)


@check("cheapest_threshold")
def test_cheapest_threshold(answer):
    """It returns the threshold at which the false alarms and the misses cost least in all."""
    cheapest = answer.cheapest_threshold
    expect(cheapest([1, 0], [0.9, 0.6], 1, 1), 0.9)
    expect(cheapest([0, 1], [1 / 3, 2 / 3], 1, 1), 2 / 3)
    expect(cheapest([1, 0, 1], [0.9, 0.6, 0.2], 1, 5), 0.2)
    expect(cheapest([1, 0, 1], [0.9, 0.6, 0.2], 5, 1), 0.9)
    expect(cheapest([1, 0, 1], [0.9, 0.6, 0.2], 0.25, 0.75), 0.2)
    expect(cheapest([1, 0, 1], [0.9, 0.6, 0.2], 0.75, 0.25), 0.9)
    expect(cheapest([0, 1], [0.9, 0.7], 5, 1), inf)
    expect(cheapest([0, 1, 0], [8, 3, -2], 3, 2), inf)
    expect(cheapest([1, 0], [0.4, 0.4], 2, 1), inf)
    expect(cheapest([0, 1], [0.4, 0.4], 2, 1), inf)
    expect(cheapest([1, 0], [-6, -6], 5, 4), inf)
    expect(cheapest([0, 1], [-6, -6], 5, 4), inf)
    expect(cheapest([False, True, False, True, True], [-7, 4, -2, -3, 12], 2, 3), -3)
    expect(cheapest(LABELS, SCORES, 1, 5), 0.5)
    expect(cheapest(LABELS, SCORES, 5, 1), 0.9)
    expect(cheapest([1, 0, 0, 1, 0, 0, 0], [7, 6, 5, 4, 3, 2, 1], 2, 3), 7)


@check("cheapest_threshold")
def test_cheapest_threshold_extremes(answer):
    """There can be one class only, or a long tie, and scores and costs can be tiny or huge."""
    expect(answer.cheapest_threshold([0, 0], [0.9, 0.6], 1, 5), inf)
    expect(answer.cheapest_threshold([1, 1], [0.9, 0.6], 5, 1), 0.6)
    expect(answer.cheapest_threshold([1, 1, 0, 0], [0.8, 0.4, 0.4, 0.4], 2, 3), 0.8)
    expect(answer.cheapest_threshold([0, 1], [-1, 0], 1e9, 1e9), 0)
    expect(answer.cheapest_threshold([0, 1, 1], [1e-12, 3e-12, 2e-12], 1e-12, 1e-12), 2e-12)


@check("cheapest_threshold")
def test_equally_cheap_thresholds(answer):
    """Of several equally cheap thresholds, any one will do."""
    threshold = answer.cheapest_threshold([1, 0, 1, 0], [0.9, 0.7, 0.4, 0.2], 1, 1)
    expect(threshold, 0.4 if same(threshold, 0.4) else 0.9)


def ranking(rng, rows):
    scores = rng.random(rows)
    return (rng.random(rows) < scores).astype(int), scores


@check("threshold_for_precision", large=True)
def test_size(answer):
    """It handles 400,000 rows in a few seconds."""
    keeps_up("threshold_for_precision", 400_000, lambda rng, rows: [*ranking(rng, rows), 0.9])


@check("cheapest_threshold", large=True)
def test_cheapest_size(answer):
    """It handles 400,000 rows in a few seconds."""
    keeps_up("cheapest_threshold", 400_000, lambda rng, rows: [*ranking(rng, rows), 1, 3])
