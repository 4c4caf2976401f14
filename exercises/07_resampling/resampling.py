"""Balancing the classes by dropping rows, repeating rows or inventing rows.

In every task, `X` is a 2-D NumPy array of floats or 64-bit integers, with one row for each label in
`y`. Rows may repeat. The labels are booleans, any integers or strings; there are two classes or
more, in any order. Results may have their rows in any order, as long as each keeps its label.

`rng` is a NumPy Generator. Make every random choice with it and with nothing else: equal seeds must
give the same rows, and different seeds different ones. Leave `X` and `y` unchanged. NumPy and
pandas are allowed; scikit-learn, SciPy and imbalanced-learn are not.
"""

import numpy as np


def undersample(X, y, rng):
    """Return `(X_new, y_new)`, with every class cut down to the size of the smallest.

    Choose the rows to keep at random, and none of them twice.

    >>> X, y = np.array([[1], [2], [3], [9]]), np.array([0, 0, 0, 1])
    >>> undersample(X, y, np.random.default_rng(0))  # one of the right results
    ([[3], [9]], [0, 1])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def oversample(X, y, rng):
    """Return `(X_new, y_new)`, with every class filled up to the size of the largest.

    Keep all the original rows. Each extra row is a copy of one drawn at random from its class; the
    same row may be drawn many times.

    >>> X, y = np.array([[1], [2], [3], [8], [9]]), np.array([0, 0, 0, 1, 1])
    >>> oversample(X, y, np.random.default_rng(0))  # one of the right results
    ([[1], [2], [3], [8], [9], [9]], [0, 0, 0, 1, 1, 1])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def smote(X, y, k, rng):
    """Return `(X_new, y_new)`, with every class filled up to the size of the largest by new points.

    Keep all the original rows. For each new point, draw a row of the class, one of that row's `k`
    nearest neighbours, and one `gap` uniformly between 0 and 1. The point is
    `row + gap * (neighbour - row)`, in floats even if `X` holds integers.

    Neighbours are the other original rows of the same class, by Euclidean distance. Break ties as
    you like. `k` is at least 1. Raise ValueError if a class that needs new points has `k` rows or
    fewer.

    >>> X, y = np.array([[1, 1], [2, 1], [3, 1], [0, 4], [4, 8]]), np.array([0, 0, 0, 1, 1])
    >>> smote(X, y, 1, np.random.default_rng(0))  # one of the right results
    ([[1, 1], [2, 1], [3, 1], [0, 4], [4, 8], [2.92, 6.92]], [0, 0, 0, 1, 1, 1])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def resampled_folds(X, y, n_splits, rng):
    """Return a list of `n_splits` tuples `(X_train, X_test, y_train, y_test)`.

    The test parts are stratified folds of the data as given: together they hold every row once, and
    each class's count differs by at most 1 between any two of them. Each training part is all the
    other rows, balanced as by `oversample`.

    `n_splits` is at least 2, and no class has fewer rows than that.

    >>> X, y = np.array([[1], [2], [3], [4], [8], [9]]), np.array([0, 0, 0, 0, 1, 1])
    >>> resampled_folds(X, y, 2, np.random.default_rng(0))[0]  # one of the right first folds
    ([[2], [4], [9], [9]], [[1], [3], [8]], [0, 0, 1, 1], [0, 0, 1])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
