import numpy as np
import pytest
from sklearn.metrics import zero_one_loss
from sklearn.utils.class_weight import compute_class_weight

from baserate.checks import as_array, check, expect, generated, growing, require
from baserate.datasets import load_arrays

WORDS = ["ham", "spam", "Spam", "phishing", "newsletter", "10", "9", "out of office"]


def labellings(rng):
    """Shuffled labels of every kind, in classes of unequal sizes."""
    for classes in [
        [0, 1],
        [False, True],
        rng.permutation(3),
        [-1, 1],
        rng.choice(WORDS, 2, replace=False),
        rng.choice(np.arange(1, 40), 4, replace=False),
        [True, False],
        rng.choice(WORDS, 6, replace=False),
        rng.choice(np.arange(-500, 500), 13, replace=False),
        [10**12, 10**12 + 1, -3],
    ]:
        sizes = np.sort(rng.choice(np.arange(2, 40), len(classes), replace=False))[::-1]
        yield rng.permutation(np.repeat(classes, sizes))


def balanced(y):
    """Labels with their class weights and row weights, as scikit-learn has them."""
    classes, position = np.unique(y, return_inverse=True)
    weights = compute_class_weight("balanced", classes=np.arange(len(classes)), y=position)
    return y, dict(zip(classes.tolist(), weights.tolist(), strict=True)), weights[position]


def error(y_true, y_pred, weights):
    by_row = [weights[label] for label in y_true.tolist()]
    return y_true, y_pred, weights, zero_one_loss(y_true, y_pred, sample_weight=by_row)


@generated
def labels(rng):
    return [balanced(y) for y in labellings(rng)]


@generated
def extreme_labels(rng):
    yield balanced(rng.integers(1, 9, 1))
    yield balanced(np.full(rng.integers(2, 9), True))
    yield balanced(np.full(3, rng.choice(WORDS)))
    yield balanced(rng.permutation(WORDS))
    yield balanced(rng.permutation(np.arange(rng.integers(600, 900)) == 0))


@growing(30_000, 400_000)
def long_labels(rng, rows):
    return balanced(rng.choice(3, rows, p=[0.9, 0.02, 0.08]))


@generated
def predictions(rng):
    for number, y in enumerate(labellings(rng)):
        classes = rng.permutation(np.unique(y))
        y_pred = np.where(rng.random(len(y)) < 0.4, y, rng.choice(classes, len(y)))
        y_pred[0], y_pred[-1] = classes[classes != y[0]][0], y[-1]
        weights = rng.uniform(0.1, 9, len(classes)) * 10.0 ** rng.integers(-2, 3)
        if number % 4 == 2:
            weights = rng.choice(np.arange(1, 50), len(classes), replace=False)
        yield error(y, y_pred, dict(zip(classes.tolist(), weights.tolist(), strict=True)))


@generated
def extreme_predictions(rng):
    y = np.array([1, 1, 1, 2, 2, 3, 1])
    y_pred = np.array([1, 2, 1, 2, 3, 1, 1])
    a, b, c = rng.uniform(1.1, 1.9, 3).tolist()
    weights = {1: a, 2: 2 + b, 3: 5 + c}
    yield error(y, y, weights)
    yield error(y, y % 3 + 1, weights)
    yield error(y[:1], y[3:4], weights)
    yield error(y, y_pred, weights | {0: 40.0})
    yield error(y, y_pred, weights | {2: 0.0})
    yield error(y, y_pred, weights | {1: 1})
    yield error(y, y_pred, {label: weight * 1e-13 for label, weight in weights.items()})
    yield error(y, np.where(y == 2, 8, y), weights)


@pytest.fixture(scope="session")
def rare():
    data = load_arrays("mnist_five_scores")
    is_five = data["train_is_five"][data["rare_index"]]
    return is_five, data["rare_scores"] > 0, data["rare_balanced_scores"] > 0


@check("balanced_class_weights", "core")
def test_class_weights(answer, labels):
    """The dict is right for two or more classes, named by booleans, any integers or strings."""
    for y, weights, _ in labels:
        expect(answer.balanced_class_weights(y), weights)


@check("balanced_class_weights", "edges")
def test_class_weights_extremes(answer, extreme_labels):
    """The dict is right for one row, for one class, and for classes with a single row."""
    for y, weights, _ in extreme_labels:
        expect(answer.balanced_class_weights(y), weights)


@check("balanced_class_weights", "figures", large=True)
def test_published_class_weights(answer, rare):
    """It gives the published weights for the MNIST set with 1% fives."""
    expect(answer.balanced_class_weights(rare[0]), {False: 0.505039, True: 50.117273}, digits=6)


@check("balanced_sample_weights", "core")
def test_sample_weights(answer, labels):
    """Each row gets its class's weight, for shuffled booleans, any integers or strings."""
    for y, _, weights in labels:
        expect(answer.balanced_sample_weights(y), weights)


@check("balanced_sample_weights", "edges")
def test_sample_weights_extremes(answer, extreme_labels):
    """Each weight is right for one row, for one class, and for classes with a single row."""
    for y, _, weights in extreme_labels:
        expect(answer.balanced_sample_weights(y), weights)


@check("balanced_sample_weights", "scale")
def test_sample_weights_at_scale(answer, long_labels):
    """It handles 400,000 rows in a few seconds."""
    for y, _, weights in long_labels:
        expect(answer.balanced_sample_weights(y), weights)


@check("balanced_sample_weights", "figures", large=True)
def test_published_sample_weights(answer, rare):
    """It gives each row of the MNIST set with 1% fives its published weight."""
    is_five = rare[0]
    weights = as_array(answer.balanced_sample_weights(is_five), "the weights")
    require(len(weights) == len(is_five), "expected one weight for each row")
    expect(weights, np.where(is_five, 50.117273, 0.505039), digits=6)


@check("weighted_error", "core")
def test_weighted_error(answer, predictions):
    """The error is right for any weights, any number of classes and every kind of label."""
    for y_true, y_pred, weights, expected in predictions:
        expect(answer.weighted_error(y_true, y_pred, weights), expected)


@check("weighted_error", "edges")
def test_weighted_error_extremes(answer, extreme_predictions):
    """It copes with no or only wrong rows, classes not in y_true, and zero, tiny or int weights."""
    for y_true, y_pred, weights, expected in extreme_predictions:
        expect(answer.weighted_error(y_true, y_pred, weights), expected)


@check("weighted_error", "figures", large=True)
def test_published_errors(answer, rare):
    """It agrees with the published results of the plain and the weighted detector of fives."""
    is_five, plain, weighted = rare
    expect(answer.weighted_error(is_five, plain, {False: 1, True: 1}), 1 - 0.993288, digits=6)
    weights = {False: 0.505039, True: 50.117273}
    expected = (1362 / 54579 + 115 / 550) / 2
    expect(answer.weighted_error(is_five, weighted, weights), expected, digits=6)
