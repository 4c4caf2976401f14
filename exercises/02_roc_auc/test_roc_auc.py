"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from math import inf

from baserate.checks import check, expect, keeps_up, outputs


@check("roc_curve")
def test_curve(answer):
    """After (0, 0), each distinct score, highest first, gives the shares of negatives and of
    positives that score at least that much.
    """
    curve = answer.roc_curve
    expect(curve([1, 0], [0.9, 0.6]), ([0, 0, 1], [0, 1, 1], [inf, 0.9, 0.6]))
    expect(curve([0, 1], [0.6, 0.9]), ([0, 0, 1], [0, 1, 1], [inf, 0.9, 0.6]))
    expect(curve([1, 0], [0.2, 0.4]), ([0, 1, 1], [0, 0, 1], [inf, 0.4, 0.2]))
    expect(curve([0, 1], [0.5, 0.5]), ([0, 1], [0, 1], [inf, 0.5]))
    expect(curve([1, 0], [0.5, 0.5]), ([0, 1], [0, 1], [inf, 0.5]))
    expect(
        curve([1, 0, 1], [0.2, 0.6, 0.9]), ([0, 0, 1, 1], [0, 0.5, 0.5, 1], [inf, 0.9, 0.6, 0.2])
    )
    expect(
        curve([False, True, False, True, False], [7, -2, -2, 3, -5]),
        ([0, 1 / 3, 1 / 3, 2 / 3, 1], [0, 0, 0.5, 1, 1], [inf, 7, 3, -2, -5]),
    )


@check("roc_curve")
def test_curve_keeps_every_point(answer):
    """Scores that differ, however slightly, are different points, even along a straight line."""
    fpr, *_ = outputs(answer.roc_curve([0, 1], [1e-12, 2e-12]), "fpr", "tpr", "thresholds")
    expect(fpr, [0, 0, 1], "fpr")
    scores = [1 + 1e-11, 1 + 4e-11, 1 + 2e-11, 1 + 3e-11]
    fpr, *_ = outputs(answer.roc_curve([0, 1, 0, 0], scores), "fpr", "tpr", "thresholds")
    expect(fpr, [0, 0, 1 / 3, 2 / 3, 1], "fpr")


@check("roc_auc")
def test_area(answer):
    """Each step of the curve adds a trapezoid: its width in fpr times its mean height in tpr."""
    expect(answer.roc_auc([1, 0], [0.9, 0.2]), 1.0)
    expect(answer.roc_auc([0, 1], [0.9, 0.2]), 0.0)
    expect(answer.roc_auc([1, 0], [0.5, 0.5]), 0.5)
    expect(answer.roc_auc([0, 1], [0.5, 0.5]), 0.5)
    expect(answer.roc_auc([0, 1], [2, 3]), 1.0)
    expect(answer.roc_auc([1, 0], [-8, -5]), 0.0)
    expect(answer.roc_auc([0, 1, 0, 1], [0.1, 0.4, 0.6, 0.9]), 0.75)
    expect(answer.roc_auc([True, False, False, False], [-3.0, 8.0, -1.0, -4.0]), 1 / 3)
    expect(answer.roc_auc([1, 1, 0, 0, 0], [0.9, 0.7, 0.7, 0.4, 0.1]), 11 / 12)


@check("roc_auc")
def test_area_depends_on_order_alone(answer):
    """Only the order of the scores matters, however tiny or huge they are."""
    expect(answer.roc_auc([0, 1], [1e-12, 2e-12]), 1.0)
    expect(answer.roc_auc([1, 0], [1e-12, 2e-12]), 0.0)
    expect(answer.roc_auc([0, 1, 0, 1], [1e30, 2e30, 3e30, 4e30]), 0.75)


def ranking(rng, rows):
    scores = rng.random(rows)
    return (rng.random(rows) < scores).astype(int), scores


@check(["roc_curve", "roc_auc"], large=True)
def test_size(answer, task):
    """It handles 400,000 rows in a few seconds."""
    keeps_up(task, 400_000, ranking)
