"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from contextlib import contextmanager

from baserate.checks import blame, check, expect, keeps_up


@contextmanager
def unusual_labels():
    """Name the errors that come of treating a label as a position or a number."""
    name = "only_some_labels"
    with (
        blame(TypeError, name),
        blame(ValueError, name),
        blame(IndexError, name),
        blame(KeyError, name),
    ):
        yield


@check("balanced_class_weights")
def test_class_weights(answer):
    """Each class that occurs weighs rows / (number of classes x rows of that class)."""
    weights = answer.balanced_class_weights
    expect(weights([0, 0, 1]), {0: 0.75, 1: 1.5})
    expect(weights([1, 0, 1, 1, 1]), {0: 2.5, 1: 0.625})
    expect(weights([2, 0, 1, 0, 2, 0]), {0: 2 / 3, 1: 2.0, 2: 1.0})
    expect(weights([1, 1, 2]), {1: 0.75, 2: 1.5})
    expect(weights([7, 3, 7, 7, 3, 3, 7]), {3: 7 / 6, 7: 7 / 8})


@check("balanced_class_weights")
def test_class_weights_for_any_labels(answer):
    """Labels may be text, negative or boolean, and there may be just one class."""
    weights = answer.balanced_class_weights
    with unusual_labels():
        expect(weights(["spam", "ham", "ham"]), {"ham": 0.75, "spam": 1.5})
        expect(weights([-1, 1, -1, -1]), {-1: 2 / 3, 1: 2.0})
        expect(weights([True, False, True]), {False: 1.5, True: 0.75})
    expect(weights([4, 4]), {4: 1.0})


@check("balanced_sample_weights")
def test_sample_weights(answer):
    """Each row gets the weight of its class, in the order of the rows."""
    weights = answer.balanced_sample_weights
    expect(weights([0, 1, 0]), [0.75, 1.5, 0.75])
    expect(weights([1, 0, 1, 1, 1]), [0.625, 2.5, 0.625, 0.625, 0.625])
    expect(weights([2, 0, 1, 0, 2, 0]), [1.0, 2 / 3, 2.0, 2 / 3, 1.0, 2 / 3])
    expect(weights([0, 1, 1, 2, 2, 2]), [2.0, 1.0, 1.0, 2 / 3, 2 / 3, 2 / 3])


@check("balanced_sample_weights")
def test_sample_weights_for_any_labels(answer):
    """Labels may be any integers, text or booleans, and there may be just one class."""
    weights = answer.balanced_sample_weights
    with unusual_labels():
        expect(weights([7, 3, 7, 7]), [2 / 3, 2.0, 2 / 3, 2 / 3])
        expect(weights(["spam", "ham", "ham"]), [1.5, 0.75, 0.75])
        expect(weights([-1, 1, -1, -1]), [2 / 3, 2.0, 2 / 3, 2 / 3])
        expect(weights([True, False, True]), [0.75, 1.5, 0.75])
    expect(weights([4, 4]), [1.0, 1.0])


@check("weighted_error")
def test_weighted_error(answer):
    """The wrong rows' weight is divided by all the rows' weight, each by its true class."""
    error = answer.weighted_error
    expect(error([0, 0, 1], [0, 0, 0], {0: 1.0, 1: 3.0}), 3 / 5)
    expect(error([0, 0, 1], [1, 0, 1], {0: 1.0, 1: 3.0}), 1 / 5)
    expect(error([0, 1], [0, 1], {0: 2.0, 1: 5.0}), 0.0)
    expect(error([1, 0, 0, 0, 1], [0, 1, 1, 0, 1], {1: 2.5, 0: 0.5}), 7 / 13)
    expect(error([0, 1, 2, 2], [2, 1, 1, 2], {0: 4.0, 1: 2.0, 2: 0.5}), 9 / 14)
    expect(error([0, 1, 1], [0, 0, 1], {0: 1, 1: 2.5}), 5 / 12)


@check("weighted_error")
def test_weighted_error_for_any_labels(answer):
    """Labels may be any integers, text or booleans."""
    error = answer.weighted_error
    with unusual_labels():
        expect(error([7, 3, 7], [3, 3, 7], {3: 5, 7: 1}), 1 / 7)
        expect(error(["spam", "ham", "ham"], ["ham", "ham", "ham"], {"spam": 4, "ham": 1}), 2 / 3)
        expect(error([-1, 1, 1], [1, 1, 1], {-1: 6, 1: 1}), 3 / 4)
        expect(error([True, False, False], [True, True, False], {False: 1, True: 8}), 1 / 10)


@check("weighted_error")
def test_weighted_error_with_unusual_weights(answer):
    """Weights may be 0 or tiny, and only the classes in y_true count."""
    error = answer.weighted_error
    expect(error([0, 1, 1, 1], [1, 0, 1, 1], {0: 0, 1: 1}), 1 / 3)
    expect(error([0, 1], [1, 1], {0: 1e-12, 1: 3e-12}), 1 / 4)
    expect(error([1, 2, 2], [2, 2, 2], {0: 9, 1: 3, 2: 1}), 3 / 5)
    expect(error([0, 1, 1], [0, 1, 2], {0: 3, 1: 2}), 2 / 7)


@check("balanced_sample_weights", large=True)
def test_size(answer):
    """It handles 400,000 rows in a few seconds."""
    keeps_up("balanced_sample_weights", 400_000, lambda rng, rows: [rng.integers(3, size=rows)])


@check("weighted_error", large=True)
def test_error_size(answer):
    """It handles 60,000 rows in a few seconds."""
    keeps_up(
        "weighted_error", 60_000, lambda rng, rows: [*rng.integers(2, size=(2, rows)), {0: 1, 1: 3}]
    )
