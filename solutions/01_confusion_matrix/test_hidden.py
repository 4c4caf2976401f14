from collections import Counter

import numpy as np
import pytest
from sklearn import metrics

from baserate.checks import check, expect, generated
from baserate.datasets import load_arrays


def case(y_true, y_pred):
    """Two columns of labels, and what scikit-learn makes of them, by task."""
    truth, verdicts = y_true.astype(int), y_pred.astype(int)
    results = {
        "accuracy": metrics.accuracy_score(truth, verdicts),
        "confusion_counts": metrics.confusion_matrix(truth, verdicts, labels=[0, 1]).ravel(),
        "precision": metrics.precision_score(truth, verdicts, zero_division=0),
        "recall": metrics.recall_score(truth, verdicts, zero_division=0),
        "false_positive_rate": metrics.recall_score(1 - truth, verdicts, zero_division=0),
    }
    return y_true, y_pred, results


def with_counts(rng, counts, true_type, pred_type):
    cells = rng.permutation(np.repeat(np.arange(4), counts))
    return case((cells // 2).astype(true_type), (cells % 2).astype(pred_type))


@generated
def detectors(rng):
    types = [(int, int), (bool, bool), (int, bool), (bool, int)] * 2
    for most, pair in zip([4, 6, 9, 15, 30, 70, 200, 900], types, strict=True):
        # Four different counts, so that none can stand in for another.
        yield with_counts(rng, 1 + rng.choice(most, 4, replace=False), *pair)
    yield with_counts(rng, rng.integers([300, 1, 5, 9], [600, 5, 9, 13]), bool, bool)
    yield with_counts(rng, np.full(4, rng.integers(2, 9)), int, int)


@generated
def empty_cells(rng):
    """Every way for some of the four counts to be zero, and every single row."""
    for pattern in range(1, 15):
        counts = rng.integers(2, 9, 4) * [pattern >> bit & 1 for bit in range(4)]
        yield with_counts(rng, counts, *[bool if pattern % 3 else int] * 2)
    for counts in np.eye(4, dtype=int):
        yield with_counts(rng, counts, int, int)


def baseline_case(rng, labels, counts):
    y = rng.permutation(np.repeat(labels, counts))
    return y, max(Counter(y.tolist()).values()) / len(y)


@generated
def two_labels(rng):
    for most in (5, 30, 400):
        few, many = np.sort(1 + rng.choice(most, 2, replace=False))
        for labels in ([0, 1], [1, 0], [False, True], [True, False]):
            yield baseline_case(rng, labels, [few, many])


@generated
def any_labels(rng):
    for labels in ([2, 1], [-1, 1], [7, -3, 10**12], ["spam", "ham"], list("qwerty"), range(12)):
        counts = 1 + rng.choice(30, len(labels), replace=False)
        yield baseline_case(rng, labels, counts)
    yield baseline_case(rng, [0, 1, 2], [4, 5, 3])
    yield baseline_case(rng, [0, 1, 2], [2, 5, 5])
    yield baseline_case(rng, [False], [6])
    yield baseline_case(rng, [1], [1])


@pytest.fixture(scope="session")
def mnist():
    """Truth and verdicts for 9% fives, 1%, 1% with balanced weights, and the test set."""
    data = load_arrays("mnist_five_scores")
    rare_is_five = data["train_is_five"][data["rare_index"]]
    return [
        (data["train_is_five"], data["train_scores"] > 0),
        (rare_is_five, data["rare_scores"] > 0),
        (rare_is_five, data["rare_balanced_scores"] > 0),
        (data["test_is_five"], data["test_scores"] >= 3370.02),
    ]


def expect_all(answer, task, cases):
    for y_true, y_pred, results in cases:
        expect(getattr(answer, task)(y_true, y_pred), results[task])


def expect_published(function, inputs, figures):
    for (y_true, y_pred), figure in zip(inputs, figures, strict=True):
        expect(function(y_true, y_pred), figure, digits=6)


@check("accuracy", "core")
def test_accuracy(answer, detectors):
    """Accuracy is the share of rows that are right, for 0/1 and for boolean labels."""
    expect_all(answer, "accuracy", detectors)


@check("accuracy", "edges")
def test_accuracy_extremes(answer, empty_cells):
    """The accuracy is right for one class, one row or no rows, and when all or none are right."""
    expect_all(answer, "accuracy", empty_cells)
    for kind in (bool, int):
        expect(answer.accuracy(np.array([], kind), np.array([], kind)), 0)


@check("accuracy", "figures", large=True)
def test_published_accuracy(answer, mnist):
    """It gives the published accuracy for the MNIST fives, at 9% and at 1%."""
    expect_published(answer.accuracy, mnist[:2], [0.957033, 0.993288])


@check("majority_baseline", "core")
def test_majority_baseline(answer, two_labels):
    """The baseline is the larger class's share, whichever class that is."""
    for y, share in two_labels:
        expect(answer.majority_baseline(y), share)


@check("majority_baseline", "edges")
def test_majority_baseline_of_any_labels(answer, any_labels):
    """The baseline is right for any integers, for strings, for one class or many, and for a tie."""
    for y, share in any_labels:
        expect(answer.majority_baseline(y), share)


@check("majority_baseline", "figures", large=True)
def test_published_baselines(answer, mnist):
    """It gives the published baselines for the MNIST fives and for card fraud."""
    expect(answer.majority_baseline(mnist[0][0]), 0.91, digits=2)
    expect(answer.majority_baseline(mnist[1][0]), 0.990023, digits=6)
    expect(answer.majority_baseline(np.arange(284_807) < 492), 1 - 0.0017, digits=4)


@check("confusion_counts", "core")
def test_confusion_counts(answer, detectors):
    """The four counts are right and in order, for 0/1 and for boolean labels."""
    expect_all(answer, "confusion_counts", detectors)


@check("confusion_counts", "edges")
def test_confusion_counts_with_zeros(answer, empty_cells):
    """There are four counts even when some of them are zero."""
    expect_all(answer, "confusion_counts", empty_cells)


@check("confusion_counts", "figures", large=True)
def test_published_matrices(answer, mnist):
    """It gives the four published confusion matrices for the MNIST fives."""
    published = [
        [53892, 687, 1891, 3530],
        [54460, 119, 251, 299],
        [53217, 1362, 115, 435],
        [9069, 39, 368, 524],
    ]
    expect_published(answer.confusion_counts, mnist, published)


@check("precision", "core")
def test_precision(answer, detectors):
    """Precision is the share of flagged rows that are positive."""
    expect_all(answer, "precision", detectors)


@check("precision", "edges")
def test_precision_with_zeros(answer, empty_cells):
    """Precision is right when some of the four counts are zero, and when no row is flagged."""
    expect_all(answer, "precision", empty_cells)


@check("precision", "figures", large=True)
def test_published_precision(answer, mnist):
    """It gives the four published precisions for the MNIST fives."""
    expect_published(answer.precision, mnist, [0.837088, 0.715311, 0.242070, 0.930728])


@check("recall", "core")
def test_recall(answer, detectors):
    """Recall is the share of positive rows that are flagged."""
    expect_all(answer, "recall", detectors)


@check("recall", "edges")
def test_recall_with_zeros(answer, empty_cells):
    """Recall is right when some of the four counts are zero, and when no row is positive."""
    expect_all(answer, "recall", empty_cells)


@check("recall", "figures", large=True)
def test_published_recall(answer, mnist):
    """It gives the four published recalls for the MNIST fives."""
    expect_published(answer.recall, mnist, [0.651171, 0.543636, 0.790909, 0.587444])


@check("false_positive_rate", "core")
def test_false_positive_rate(answer, detectors):
    """The false positive rate is the share of negative rows that are flagged."""
    expect_all(answer, "false_positive_rate", detectors)


@check("false_positive_rate", "edges")
def test_false_positive_rate_with_zeros(answer, empty_cells):
    """It is right when some of the four counts are zero, and when no row is negative."""
    expect_all(answer, "false_positive_rate", empty_cells)


@check("false_positive_rate", "figures", large=True)
def test_published_false_positive_rate(answer, mnist):
    """It gives the published false positive rate for the MNIST fives."""
    rate = answer.false_positive_rate(*mnist[0])
    expect(rate, 0.013, digits=3)
    expect(rate, 687 / 54_579)
