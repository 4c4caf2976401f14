"""Ways to divide rows into a part to train on and a part to test on.

Every task returns row numbers, counted from 0: a list or an array of integers, in any order. The
training rows are all those that are not test rows, each once.

`y` is a 1-D NumPy array of class labels: booleans, any integers or strings. It holds one class or
more, in any order. Leave it unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are
not.
"""

import numpy as np


def kfold(n_samples, n_splits):
    """Return a list of `n_splits` pairs `(train_indices, test_indices)`, ignoring the classes.

    The test folds are consecutive blocks of rows, in order from row 0, and together hold every row
    once. Their sizes differ by at most 1, and the longer ones come first.

    `n_splits` is between 2 and `n_samples`. For full points, handle 60,000 rows in a few seconds.

    >>> kfold(5, 3)
    [([2, 3, 4], [0, 1]), ([0, 1, 4], [2, 3]), ([0, 1, 2, 3], [4])]
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def stratified_kfold(y, n_splits):
    """Return a list of `n_splits` pairs `(train_indices, test_indices)` that share out each class.

    The test folds together hold every row once, and each class's count differs by at most 1
    between any two of them. Every such arrangement is right, even if the folds' totals are uneven.

    `n_splits` is at least 2. Raise ValueError if a class has fewer rows than there are folds. For
    full points, handle 60,000 rows in a few seconds.

    >>> stratified_kfold(np.array([0, 0, 0, 0, 1, 1]), 2)  # one of the right results
    [([1, 3, 5], [0, 2, 4]), ([0, 2, 4], [1, 3, 5])]
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def stratified_split(y, test_fraction, rng):
    """Return one pair `(train_indices, test_indices)`, with test rows drawn from each class.

    A class of n rows gives `n * test_fraction` of them to the test part, rounded down or up as you
    like. That holds however small the class is. `test_fraction` is above 0 and below 1.

    Draw each class's test rows at random with `rng`, a NumPy Generator, and with nothing else:
    equal seeds must give the same split, and different seeds different ones.

    >>> y = np.array([0, 0, 0, 0, 1, 1, 1, 1])
    >>> stratified_split(y, 0.25, np.random.default_rng(0))  # one of the right results
    ([0, 1, 3, 4, 5, 6], [2, 7])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
