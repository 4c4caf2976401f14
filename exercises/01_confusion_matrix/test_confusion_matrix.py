"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

import numpy as np

from baserate.checks import blame, check, expect, keeps_up

# The ten digits that the lesson works by hand.
TRUTH = [1, 0, 1, 0, 0, 1, 1, 0, 1, 0]
VERDICTS = [1, 0, 0, 1, 0, 1, 0, 0, 1, 0]


@check("accuracy")
def test_accuracy(answer):
    """Accuracy is the share of rows on which the verdict equals the truth."""
    expect(answer.accuracy([1, 0], [1, 0]), 1.0)
    expect(answer.accuracy([1, 0, 0, 0], [1, 1, 0, 0]), 0.75)
    expect(answer.accuracy([0, 1, 1], [1, 0, 1]), 1 / 3)
    expect(answer.accuracy([True, False, False], [False, False, False]), 2 / 3)
    expect(answer.accuracy([0, 1, 0], [True, False, True]), 0.0)
    expect(answer.accuracy(TRUTH, VERDICTS), 0.7)


@check("accuracy")
def test_accuracy_of_no_rows(answer):
    """With no rows it returns 0.0."""
    with blame(ZeroDivisionError, "no_rows"):
        expect(answer.accuracy(np.array([], dtype=int), np.array([], dtype=int)), 0.0)
        expect(answer.accuracy(np.array([], dtype=bool), np.array([], dtype=bool)), 0.0)


@check("majority_baseline")
def test_majority_baseline(answer):
    """The baseline is the share of rows that have the most common label."""
    expect(answer.majority_baseline([0, 0, 1, 0]), 0.75)
    expect(answer.majority_baseline([0, 1, 1]), 2 / 3)
    expect(answer.majority_baseline([1, 0]), 0.5)
    expect(answer.majority_baseline([0, 0]), 1.0)
    expect(answer.majority_baseline([True, False, True, True, True]), 0.8)
    expect(answer.majority_baseline([0, 1, 0, 0, 1]), 0.6)
    expect(answer.majority_baseline([1, 0, 1, 1, 0, 1, 1]), 5 / 7)


@check("majority_baseline")
def test_majority_baseline_of_any_labels(answer):
    """The labels can be any integers or strings, and there can be more than two."""
    expect(answer.majority_baseline([3, 5, 5]), 2 / 3)
    expect(answer.majority_baseline([0, 1, 2, 2]), 0.5)
    expect(answer.majority_baseline([7, 1, 7, 4, 9]), 0.4)
    with blame(ValueError, "labels_as_positions"), blame(TypeError, "labels_as_positions"):
        expect(answer.majority_baseline([1, -1, -1, -1]), 0.75)
        expect(answer.majority_baseline(["cat", "dog", "dog", "owl"]), 0.5)


@check("confusion_counts")
def test_confusion_counts(answer):
    """The counts come as (tn, fp, fn, tp), for 0/1 and for boolean labels."""
    counts = answer.confusion_counts
    with blame(ValueError, "array_as_condition"):
        expect(counts([0, 0, 0, 1, 1], [0, 1, 1, 0, 1]), (1, 2, 1, 1))
    expect(counts([True, True, True, False, False], [True, True, False, True, False]), (1, 1, 1, 2))
    expect(counts([False, True, False, True], [False, True, True, False]), (1, 1, 1, 1))
    expect(counts([1, 0, 1, 0, 0], [False, False, True, True, False]), (2, 1, 1, 1))
    expect(counts(TRUTH, VERDICTS), (4, 1, 2, 3))


@check("confusion_counts")
def test_confusion_counts_with_zeros(answer):
    """There are four counts even when some of them are zero."""
    expect(answer.confusion_counts([0], [0]), (1, 0, 0, 0))
    expect(answer.confusion_counts([1, 1], [1, 1]), (0, 0, 0, 2))
    expect(answer.confusion_counts([0, 0, 1], [0, 0, 0]), (2, 0, 1, 0))
    expect(answer.confusion_counts([False, False], [True, True]), (0, 2, 0, 0))


@check("precision")
def test_precision(answer):
    """Precision is the share of flagged rows that are positive."""
    expect(answer.precision([1, 0], [1, 1]), 0.5)
    expect(answer.precision([1, 1, 0], [0, 1, 0]), 1.0)
    expect(answer.precision([True, False, False, True], [True, True, True, False]), 1 / 3)
    expect(answer.precision([1, 1, 0, 0, 0], [True, False, True, True, True]), 0.25)
    expect(answer.precision([1, 1, 0], [1, 1, 1]), 2 / 3)
    expect(answer.precision(TRUTH, VERDICTS), 0.75)


@check("precision")
def test_precision_without_hits(answer):
    """It is 0.0 when no row is flagged, and when every alarm is false."""
    with blame(ZeroDivisionError, "zero_denominator"):
        expect(answer.precision([1, 0], [0, 0]), 0.0)
        expect(answer.precision([False], [False]), 0.0)
    expect(answer.precision([0, 0], [1, 0]), 0.0)


@check("recall")
def test_recall(answer):
    """Recall is the share of positive rows that are flagged."""
    expect(answer.recall([1, 1], [1, 0]), 0.5)
    expect(answer.recall([0, 1, 0], [1, 1, 0]), 1.0)
    expect(answer.recall([True, True, True, False], [True, False, False, True]), 1 / 3)
    expect(answer.recall([1, 0, 1, 1, 1], [True, True, False, False, False]), 0.25)
    expect(answer.recall([1, 1, 1], [1, 1, 0]), 2 / 3)
    expect(answer.recall(TRUTH, VERDICTS), 0.6)


@check("recall")
def test_recall_without_hits(answer):
    """It is 0.0 when no row is positive, and when every positive is missed."""
    with blame(ZeroDivisionError, "zero_denominator"):
        expect(answer.recall([0, 0], [1, 0]), 0.0)
        expect(answer.recall([False], [False]), 0.0)
    expect(answer.recall([1, 0], [0, 0]), 0.0)


@check("false_positive_rate")
def test_false_positive_rate(answer):
    """The false positive rate is the share of negative rows that are flagged."""
    rate = answer.false_positive_rate
    expect(rate([0, 0], [1, 0]), 0.5)
    expect(rate([0, 1, 1], [1, 1, 0]), 1.0)
    expect(rate([False, False, False, True], [True, True, False, False]), 2 / 3)
    expect(rate([1, 0, 0, 0, 0], [True, True, False, False, False]), 0.25)
    expect(rate([0, 0, 0], [0, 1, 0]), 1 / 3)
    expect(rate(TRUTH, VERDICTS), 0.2)


@check("false_positive_rate")
def test_false_positive_rate_without_false_alarms(answer):
    """It is 0.0 when no row is negative, and when no negative is flagged."""
    with blame(ZeroDivisionError, "zero_denominator"):
        expect(answer.false_positive_rate([1, 1], [1, 0]), 0.0)
        expect(answer.false_positive_rate([True], [True]), 0.0)
    expect(answer.false_positive_rate([0, 1], [0, 0]), 0.0)


@check(["accuracy", "confusion_counts", "precision", "recall", "false_positive_rate"], large=True)
def test_size(answer, task):
    """It handles 60,000 rows in a few seconds."""
    keeps_up(task, 60_000, lambda rng, rows: rng.integers(2, size=(2, rows)))


@check("majority_baseline", large=True)
def test_baseline_size(answer):
    """It handles 300,000 rows in a few seconds."""
    keeps_up("majority_baseline", 300_000, lambda rng, rows: [rng.integers(3, size=rows)])
