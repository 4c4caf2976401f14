"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from baserate.checks import check, expect, keeps_up, raises


@check("chance_level")
def test_chance_level(answer):
    """The chance level is the share of rows that are positive."""
    expect(answer.chance_level([0, 0, 0, 1]), 0.25)
    expect(answer.chance_level([1, 1, 0]), 2 / 3)
    expect(answer.chance_level([False, True, False, False, False]), 0.2)


@check("precision_recall_curve")
def test_curve(answer):
    """At each distinct score, highest first, precision is positives found / rows flagged, and
    recall is positives found / all positives.
    """
    curve = answer.precision_recall_curve
    expect(curve([1, 0], [0.9, 0.6]), ([1, 0.5], [1, 1], [0.9, 0.6]))
    expect(curve([0, 1], [0.6, 0.9]), ([1, 0.5], [1, 1], [0.9, 0.6]))
    expect(curve([0, 1], [0.5, 0.5]), ([0.5], [1], [0.5]))
    expect(curve([1, 0], [0.5, 0.5]), ([0.5], [1], [0.5]))
    expect(curve([1, 0, 1], [0.2, 0.6, 0.9]), ([1, 0.5, 2 / 3], [0.5, 0.5, 1], [0.9, 0.6, 0.2]))
    expect(
        curve([False, True, False, True], [7.0, -2.0, -5.0, 3.0]),
        ([0, 0.5, 2 / 3, 0.5], [0, 0.5, 1, 1], [7, 3, -2, -5]),
    )


@check("precision_recall_curve")
def test_curve_with_close_scores(answer):
    """Equal scores are one threshold; scores that differ, however slightly, are not."""
    precision = answer.precision_recall_curve([0, 1, 0, 1, 0], [7, -2, -2, 3, -5])[0]
    expect(precision, [0, 0.5, 0.5, 0.4], "precision")
    precision = answer.precision_recall_curve([0, 1, 0], [1e-12, 3e-12, 2e-12])[0]
    expect(precision, [1, 0.5, 1 / 3], "precision")


@check("precision_recall_curve")
def test_curve_without_positives(answer):
    """With no positive row it raises ValueError."""
    with raises(ValueError, mistake="no_positives"):
        answer.precision_recall_curve([0, 0], [0.9, 0.6])


@check("average_precision")
def test_average_precision(answer):
    """Each point adds its precision times the recall that it gains."""
    expect(answer.average_precision([1, 0], [0.9, 0.6]), 1.0)
    expect(answer.average_precision([0, 1], [0.9, 0.6]), 0.5)
    expect(answer.average_precision([0, 1], [0.6, 0.9]), 1.0)
    expect(answer.average_precision([0, 1], [0.5, 0.5]), 0.5)
    expect(answer.average_precision([1, 0], [0.5, 0.5]), 0.5)
    expect(answer.average_precision([0, 1, 1], [0.9, 0.6, 0.4]), 7 / 12)
    expect(answer.average_precision([1, 0, 1], [0.2, 0.6, 0.9]), 5 / 6)
    expect(answer.average_precision([True, False, False, True], [-3.0, 8.0, -1.0, 2.0]), 0.5)


@check("average_precision")
def test_average_precision_without_positives(answer):
    """With no positive row it raises ValueError."""
    with raises(ValueError, mistake="no_positives"):
        answer.average_precision([0, 0], [0.9, 0.6])


def ranking(rng, rows):
    scores = rng.random(rows)
    return (rng.random(rows) < scores).astype(int), scores


@check(["precision_recall_curve", "average_precision"], large=True)
def test_size(answer, task):
    """It handles 400,000 rows in a few seconds."""
    keeps_up(task, 400_000, ranking)
