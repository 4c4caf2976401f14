"""Weights that give a rare class as much say as a common one, and the error that uses them.

In every task, labels come as a 1-D NumPy array with at least one row, in any order. They are
booleans, any integers or strings, and there may be any number of classes, even just one. Leave the
arguments unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are not.
"""

import numpy as np


def balanced_class_weights(y):
    """Return a dict from each class that occurs in `y` to its weight, in any order.

    A class's weight is rows / (number of classes x rows of that class).

    >>> balanced_class_weights(np.array([0, 0, 1]))
    {0: 0.75, 1: 1.5}
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def balanced_sample_weights(y):
    """Return a sequence with one weight for each row of `y`: the balanced weight of its class.

    For full points, handle 400,000 rows of a few classes in a few seconds.

    >>> balanced_sample_weights(np.array([0, 1, 0]))
    [0.75, 1.5, 0.75]
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def weighted_error(y_true, y_pred, weights):
    """The wrong rows' share of all the rows' weight, a row weighing as its true class.

    `y_true` and `y_pred` have the same length, up to about 60,000 rows. `weights` is a dict from
    class to weight, in any order, and need not be balanced. It has every class in `y_true`, and may
    have others. Weights are integers or floats, none is negative, and some row weighs more than 0.

    >>> weighted_error(np.array([0, 0, 1]), np.array([0, 0, 0]), {0: 1, 1: 3})
    0.6
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
