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
    # BEGIN SOLUTION
    labels, counts = np.unique(y, return_counts=True)
    kept = []
    for label in labels:
        kept.append(rng.choice(np.flatnonzero(y == label), counts.min(), replace=False))
    rows = np.concatenate(kept)
    return X[rows], y[rows]
    # END SOLUTION


def oversample(X, y, rng):
    """Return `(X_new, y_new)`, with every class filled up to the size of the largest.

    Keep all the original rows. Each extra row is a copy of one drawn at random from its class; the
    same row may be drawn many times.

    >>> X, y = np.array([[1], [2], [3], [8], [9]]), np.array([0, 0, 0, 1, 1])
    >>> oversample(X, y, np.random.default_rng(0))  # one of the right results
    ([[1], [2], [3], [8], [9], [9]], [0, 0, 0, 1, 1, 1])
    """
    # BEGIN SOLUTION
    labels, counts = np.unique(y, return_counts=True)
    pieces = [np.arange(len(y))]
    for label, count in zip(labels, counts, strict=True):
        pieces.append(rng.choice(np.flatnonzero(y == label), counts.max() - count))
    taken = np.concatenate(pieces)
    return X[taken], y[taken]
    # END SOLUTION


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
    # BEGIN SOLUTION
    X_parts, y_parts = [X], [y]
    labels, counts = np.unique(y, return_counts=True)
    for label in labels[counts < counts.max()]:
        members = X[y == label]
        if len(members) <= k:
            raise ValueError(f"class {label} has too few rows for {k} neighbours")
        distances = np.linalg.norm(members[:, None] - members, axis=-1)
        # The nearest row of all is the row itself.
        neighbours = np.argsort(distances)[:, 1 : k + 1]
        needed = counts.max() - len(members)
        starts = rng.integers(len(members), size=needed)
        ends = neighbours[starts, rng.integers(k, size=needed)]
        gaps = rng.random((needed, 1))
        X_parts.append(members[starts] + gaps * (members[ends] - members[starts]))
        y_parts.append(np.full(needed, label))
    return np.concatenate(X_parts), np.concatenate(y_parts)
    # END SOLUTION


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
    # BEGIN SOLUTION
    # Dealing the rows out in order of class spreads every class evenly.
    order = np.argsort(y, kind="stable")
    folds = []
    for fold in range(n_splits):
        test = order[fold::n_splits]
        train = np.setdiff1d(order, test)
        X_train, y_train = oversample(X[train], y[train], rng)
        folds.append((X_train, X[test], y_train, y[test]))
    return folds
    # END SOLUTION
