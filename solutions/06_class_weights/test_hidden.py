import numpy as np
import pytest

from baserate.checks import as_array, check, expect, fixed, growing, kept, ordinary, require

BY_CLASS, BY_ROW, ERROR = TASKS = [
    "balanced_class_weights",
    "balanced_sample_weights",
    "weighted_error",
]
PAIRS = [[False, True], [True, False], [-1, 1], [7, 3], ["spam", "ham"], [10**12, 10**12 + 1]]
WORDS = ["ham", "spam", "Spam", "phishing", "newsletter", "10", "9", "out of office"]


def error(y_true, y_pred, weights):
    from sklearn.metrics import zero_one_loss

    by_row = [weights[label] for label in y_true.tolist()]
    return y_true, y_pred, weights, zero_one_loss(y_true, y_pred, sample_weight=by_row)


def case(rng, labels, sizes=None):
    """For each task its arguments, then what scikit-learn gives. Earlier classes are larger."""
    from sklearn.utils.class_weight import compute_class_weight

    if sizes is None:
        sizes = np.sort(rng.choice(np.arange(3, 60), len(labels), replace=False))[::-1]
    y = rng.permutation(np.repeat(labels, sizes))
    classes, position = np.unique(y, return_inverse=True)
    balanced = compute_class_weight("balanced", classes=np.arange(len(classes)), y=position)
    # Each class has a wrong row, and the last row is right.
    wrong = rng.random(len(y)) < 0.3
    wrong[-1], wrong[np.unique(y, return_index=True)[1]] = False, True
    y_pred = classes[
        (position + wrong * rng.integers(1, max(len(classes), 2), len(y))) % len(classes)
    ]
    weights = dict(zip(classes.tolist(), rng.uniform(1.1, 9, len(classes)).tolist(), strict=True))
    return {
        BY_CLASS: (y, dict(zip(classes.tolist(), balanced.tolist(), strict=True))),
        BY_ROW: (y, balanced[position]),
        ERROR: error(y, y_pred, weights),
    }


@ordinary
def two_classes(rng):
    yield case(rng, [0, 1], [4, 3])
    yield case(rng, [0, 1], [700, 1])
    for labels in [[0, 1], [1, 0]] * 2:
        yield case(rng, labels)


@fixed
def any_labels(rng):
    return [case(rng, labels) for labels in PAIRS]


@fixed
def any_classes(rng):
    yield from (case(rng, rng.permutation(count)) for count in (3, 4, 13))
    yield from (case(rng, range(len(sizes)), sizes) for sizes in ([1], [5], [1, 1, 1], [1, 2, 3]))


@fixed
def any_classes_and_labels(rng):
    yield from (case(rng, labels) for labels in (WORDS, [True], ["ham"], [4], [10**12, 5, -3]))
    yield case(rng, rng.choice(np.arange(-500, 500), 13, replace=False))


@growing(400_000)
def long_labels(rng, rows):
    from sklearn.utils.class_weight import compute_class_weight

    y = (rng.random(rows) < 0.1).astype(int)
    return {BY_ROW: (y, compute_class_weight("balanced", classes=np.arange(2), y=y)[y])}


@growing(60_000)
def long_predictions(rng, rows):
    return case(rng, [0, 1], [rows * 9 // 10, rows // 10])


@fixed
def any_weights(rng):
    y, y_pred = np.array([0, 0, 0, 1, 1, 1, 0]), np.array([0, 1, 0, 1, 0, 0, 0])
    for first, second in [(3, 8), (1, 2.5), (0.0, 1.7), (2.2, 0), (1e-13, 3e-13), (0.02, 0.3)]:
        yield {ERROR: error(y, y_pred, {0: first, 1: second})}


@fixed
def any_dicts(rng):
    y, y_pred = np.array([0, 0, 0, 1, 1, 1, 0]), np.array([0, 1, 0, 1, 0, 0, 0])
    for weights in ({1: 1.3, 0: 4.1}, {2: 40.0, 0: 1.3, 1: 4.1}):
        yield {ERROR: error(y, y_pred, weights)}


@fixed
def extreme_predictions(rng):
    y, weights = np.array([0, 0, 0, 1, 1, 0]), {0: 1.3, 1: 4.1}
    for y_true, y_pred in [(y, y), (y, 1 - y), (y[:1], y[3:4])]:
        yield {ERROR: error(y_true, y_pred, weights)}


@pytest.fixture(scope="session")
def rare(mnist):
    return mnist["rare_is_five"], mnist["rare_scores"] > 0, mnist["rare_balanced_scores"] > 0


def expect_all(answer, task, cases):
    for *arguments, right in (case[task] for case in cases):
        expect(getattr(answer, task)(*arguments), right)


@check(TASKS, "core")
def test_two_classes(answer, task, two_classes):
    """It is right for classes 0 and 1 of unequal size, in any order."""
    expect_all(answer, task, two_classes)


@check(TASKS, "unrounded")
def test_unrounded(answer, task, two_classes):
    """The result is not rounded."""
    expect_all(answer, task, two_classes[:4])


@check(TASKS, "labels", weight=2)
def test_any_labels(answer, task, any_labels):
    """Labels may be booleans, any integers or strings."""
    expect_all(answer, task, any_labels)


@check(TASKS, "classes", weight=2)
def test_any_classes(answer, task, any_classes, any_classes_and_labels):
    """There may be one class or more than two, and a class may have a single row."""
    expect_all(answer, task, any_classes + (any_classes_and_labels if kept("labels") else []))


@check(ERROR, "any weights")
def test_any_weights(answer, any_weights):
    """Weights may be integers or floats, and may be tiny or 0."""
    expect_all(answer, ERROR, any_weights)


@check(ERROR, "any dict")
def test_any_dicts(answer, any_dicts):
    """The dict of weights may be in any order, and may have classes that y_true lacks."""
    expect_all(answer, ERROR, any_dicts)


@check(ERROR, "extremes")
def test_extreme_predictions(answer, extreme_predictions):
    """No row or every row may be wrong, and a prediction may be a class that y_true lacks."""
    expect_all(answer, ERROR, extreme_predictions)
    if kept("classes"):
        expect(answer.weighted_error([0, 1, 1, 0], [0, 2, 1, 0], {0: 1.5, 1: 2.5}), 2.5 / 8)


@check(BY_ROW, "scale", weight=2)
def test_sample_weights_at_scale(answer, long_labels):
    """It handles 400,000 rows in a few seconds."""
    expect_all(answer, BY_ROW, long_labels)


@check(ERROR, "scale")
def test_error_at_scale(answer, long_predictions):
    """It handles 60,000 rows."""
    expect_all(answer, ERROR, long_predictions)


@check(BY_CLASS, "figures", large=True)
def test_published_class_weights(answer, rare):
    """It gives the published weights for the MNIST set with 1% fives."""
    expect(answer.balanced_class_weights(rare[0]), {False: 0.505039, True: 50.117273}, digits=6)


@check(BY_ROW, "figures", large=True)
def test_published_sample_weights(answer, rare):
    """It gives each row of the MNIST set with 1% fives its published weight."""
    is_five = rare[0]
    weights = as_array(answer.balanced_sample_weights(is_five), "the weights")
    require(len(weights) == len(is_five), "expected one weight for each row")
    expect(weights, np.where(is_five, 50.117273, 0.505039), digits=6)


@check(ERROR, "figures", large=True)
def test_published_errors(answer, rare):
    """It agrees with the published results of the plain and the weighted detector of fives."""
    is_five, plain, weighted = rare
    expect(answer.weighted_error(is_five, plain, {False: 1, True: 1}), 1 - 0.993288, digits=6)
    weights = {False: 0.505039, True: 50.117273}
    expected = (1362 / 54579 + 115 / 550) / 2
    expect(answer.weighted_error(is_five, weighted, weights), expected, digits=6)
