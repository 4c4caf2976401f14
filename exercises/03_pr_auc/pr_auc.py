"""The precision-recall curve, and the one number that sums it up.

In every task, `y_true` is a 1-D NumPy array of booleans or of 0 and 1, and `scores` is an array of
the same length. Scores are any finite numbers, in any order, and may repeat; a higher one means
"more likely positive". Leave the arguments unchanged. NumPy and pandas are allowed; scikit-learn
and SciPy are not. Examples are shown rounded; return unrounded values.
"""

import numpy as np


def chance_level(y_true):
    """The precision of a detector that flags rows at random: the share of rows that are positive.

    `y_true` has at least one row.

    >>> chance_level(np.array([0, 0, 0, 1]))
    0.25
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def precision_recall_curve(y_true, scores):
    """Return `(precision, recall, thresholds)`: three sequences of equal length.

    The thresholds are the distinct scores, highest first, with no extra point at either end. At
    each, the rows with `score >= threshold` are flagged as positive.

    Raise ValueError if no row is positive. For full points, handle 400,000 rows in a few seconds.

    >>> precision_recall_curve(np.array([1, 0, 1]), np.array([0.2, 0.6, 0.9]))
    ([1.0, 0.5, 0.667], [0.5, 0.5, 1.0], [0.9, 0.6, 0.2])
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def average_precision(y_true, scores):
    """PR AUC as a sum of steps: each point's precision times the recall that the point adds.

    Recall starts from 0. Raise ValueError if no row is positive. For full points, handle 400,000
    rows in a few seconds.

    >>> average_precision(np.array([1, 0, 1]), np.array([0.2, 0.6, 0.9]))
    0.833
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
