from collections import Counter

import numpy as np
import pytest

from baserate.checks import check, expect, fixed, growing, kept, ordinary

SHARES = ["accuracy", "precision", "recall", "false_positive_rate"]
TASKS = [*SHARES, "confusion_counts"]
# For 9% fives, 1%, 1% with balanced weights, and the test set.
PUBLISHED = {
    "accuracy": [0.957033, 0.993288],
    "precision": [0.837088, 0.715311, 0.242070, 0.930728],
    "recall": [0.651171, 0.543636, 0.790909, 0.587444],
    "false_positive_rate": [687 / 54_579],
    "confusion_counts": [
        [53892, 687, 1891, 3530],
        [54460, 119, 251, 299],
        [53217, 1362, 115, 435],
        [9069, 39, 368, 524],
    ],
}


def with_counts(rng, counts):
    """Two columns of labels, and what scikit-learn makes of them, by task."""
    from sklearn import metrics

    truth, verdicts = np.divmod(rng.permutation(np.repeat(np.arange(4), counts)), 2)
    results = {
        "accuracy": metrics.accuracy_score(truth, verdicts),
        "confusion_counts": metrics.confusion_matrix(truth, verdicts, labels=[0, 1]).ravel(),
        "precision": metrics.precision_score(truth, verdicts, zero_division=0),
        "recall": metrics.recall_score(truth, verdicts, zero_division=0),
        "false_positive_rate": metrics.recall_score(1 - truth, verdicts, zero_division=0),
    }
    return truth, verdicts, results


@ordinary
def detectors(rng):
    yield with_counts(rng, [3, 3, 3, 3])
    yield with_counts(rng, [97, 1, 5, 9])
    for fewest, most in [(1, 5), (1, 7), (2, 12), (5, 30), (10, 40), (20, 60), (20, 120)]:
        # Four different counts, so that none can stand in for another.
        yield with_counts(rng, rng.choice(np.arange(fewest, most), 4, replace=False))


@fixed
def empty_cells(rng):
    """Every way for some of the four counts to be zero, and every single row."""
    for pattern in range(1, 15):
        yield with_counts(rng, rng.integers(2, 9, 4) * [pattern >> bit & 1 for bit in range(4)])
    for counts in np.eye(4, dtype=int):
        yield with_counts(rng, counts)


@growing(60_000)
def long_detector(rng, rows):
    return with_counts(rng, rng.multinomial(rows, [0.6, 0.1, 0.05, 0.25]))


def baseline_case(rng, labels, counts):
    y = rng.permutation(np.repeat(labels, counts))
    return y, max(Counter(y.tolist()).values()) / len(y)


@ordinary
def two_labels(rng):
    for most in (5, 30, 60, 120):
        few, many = np.sort(1 + rng.choice(most, 2, replace=False))
        yield baseline_case(rng, [0, 1], [few, many])
        yield baseline_case(rng, [1, 0], [few, many])


@fixed
def any_labels(rng):
    for labels in ([False, True], [True, False], [2, 1], [-1, 1], [10**12, -3], ["spam", "ham"]):
        yield baseline_case(rng, labels, np.sort(1 + rng.choice(30, 2, replace=False)))


@fixed
def any_classes(rng):
    for counts in ([4, 5, 3], [2, 5, 5], [3, 3], [6], [1], 1 + rng.choice(30, 12, replace=False)):
        yield baseline_case(rng, range(len(counts)), counts)


@growing(300_000)
def long_labels(rng, rows):
    return baseline_case(rng, [0, 1], rng.multinomial(rows, [0.7, 0.3]))


@pytest.fixture(scope="session")
def mnist_verdicts(mnist):
    return [
        (mnist["train_is_five"], mnist["train_scores"] > 0),
        (mnist["rare_is_five"], mnist["rare_scores"] > 0),
        (mnist["rare_is_five"], mnist["rare_balanced_scores"] > 0),
        (mnist["test_is_five"], mnist["test_scores"] >= 3370.02),
    ]


def expect_all(answer, task, cases, kinds=None):
    """By default, with labels in a form that the answer is known to handle."""
    true_kind, pred_kind = kinds or [int if kept("integers") else bool] * 2
    for y_true, y_pred, results in cases:
        got = getattr(answer, task)(y_true.astype(true_kind), y_pred.astype(pred_kind))
        expect(got, results[task])


def expect_baselines(answer, cases):
    for y, share in cases:
        expect(answer.majority_baseline(y), share)


@check(TASKS, "integers", core=True)
def test_integer_labels(answer, task, detectors):
    """It is right for labels 0 and 1."""
    expect_all(answer, task, detectors, [int, int])


@check(TASKS, "booleans", core=True)
def test_boolean_labels(answer, task, detectors):
    """It is right for boolean labels."""
    expect_all(answer, task, detectors, [bool, bool])


@check(SHARES, "unrounded")
def test_unrounded(answer, task, detectors):
    """The result is not rounded."""
    expect_all(answer, task, detectors[:6])


@check(TASKS, "mixed labels", needs=["integers", "booleans"])
def test_mixed_labels(answer, task, detectors):
    """One argument may hold booleans while the other holds 0 and 1."""
    expect_all(answer, task, detectors[2:4], [int, bool])
    expect_all(answer, task, detectors[4:6], [bool, int])


@check(TASKS, "zeros", weight=3)
def test_zeros(answer, task, empty_cells):
    """It is right when some of the four counts are zero, even all that it divides by."""
    expect_all(answer, task, empty_cells)
    if kept("integers") and kept("booleans"):
        expect_all(answer, task, empty_cells[::3], [bool, bool])
    if task == "accuracy":
        expect_all(answer, task, [(np.empty(0), np.empty(0), {task: 0})])


@check(TASKS, "scale")
def test_at_scale(answer, task, long_detector):
    """It handles 60,000 rows."""
    expect_all(answer, task, long_detector)


@check(TASKS, "figures", large=True)
def test_published_results(answer, task, mnist_verdicts):
    """It gives the published results for the MNIST fives."""
    for (y_true, y_pred), figure in zip(mnist_verdicts, PUBLISHED[task], strict=False):
        expect(getattr(answer, task)(y_true, y_pred), figure, digits=6)


@check("majority_baseline", "core")
def test_majority_baseline(answer, two_labels):
    """The baseline is the larger class's share, whether that is 0 or 1."""
    expect_baselines(answer, two_labels)


@check("majority_baseline", "unrounded")
def test_unrounded_baseline(answer, two_labels):
    """The result is not rounded."""
    expect_baselines(answer, two_labels[:8:2])


@check("majority_baseline", "labels", weight=2)
def test_baseline_of_any_labels(answer, any_labels):
    """Labels may be booleans, any integers or strings."""
    expect_baselines(answer, any_labels)


@check("majority_baseline", "classes", weight=2)
def test_baseline_of_any_classes(answer, any_classes):
    """There may be one class or many, and the largest may be tied."""
    expect_baselines(answer, any_classes)
    if kept("labels"):
        expect(answer.majority_baseline(list("qwertyqwq")), 1 / 3)


@check("majority_baseline", "scale")
def test_baseline_at_scale(answer, long_labels):
    """It handles 300,000 rows."""
    expect_baselines(answer, long_labels)


@check("majority_baseline", "figures", large=True)
def test_published_baselines(answer, mnist_verdicts):
    """It gives the published baselines for the MNIST fives and for card fraud."""
    expect(answer.majority_baseline(mnist_verdicts[0][0]), 0.91, digits=2)
    expect(answer.majority_baseline(mnist_verdicts[1][0]), 0.990023, digits=6)
    expect(answer.majority_baseline(np.arange(284_807) < 492), 1 - 0.0017, digits=4)
