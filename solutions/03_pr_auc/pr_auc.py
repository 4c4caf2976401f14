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
    # BEGIN SOLUTION
    return float(np.mean(y_true))
    # END SOLUTION


def precision_recall_curve(y_true, scores):
    """Return `(precision, recall, thresholds)`: three sequences of equal length.

    The thresholds are the distinct scores, highest first, with no extra point at either end. At
    each, the rows with `score >= threshold` are flagged as positive.

    Raise ValueError if no row is positive. For full points, handle 400,000 rows in a few seconds.

    >>> precision_recall_curve(np.array([1, 0, 1]), np.array([0.2, 0.6, 0.9]))
    ([1.0, 0.5, 0.667], [0.5, 0.5, 1.0], [0.9, 0.6, 0.2])
    """
    # BEGIN SOLUTION
    positives = np.sum(y_true)
    if positives == 0:
        raise ValueError("recall is undefined when no row is positive")
    order = np.argsort(scores)[::-1]
    ranked = scores[order]
    found = np.cumsum(y_true[order])
    # A threshold takes in every row of a tie, so only the last row of each tie is a point.
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    precision = found[ends] / (ends + 1)
    recall = found[ends] / positives
    return precision, recall, ranked[ends]
    # END SOLUTION


def average_precision(y_true, scores):
    """PR AUC as a sum of steps: each point's precision times the recall that the point adds.

    Recall starts from 0. Raise ValueError if no row is positive. For full points, handle 400,000
    rows in a few seconds.

    >>> average_precision(np.array([1, 0, 1]), np.array([0.2, 0.6, 0.9]))
    0.833
    """
    # BEGIN SOLUTION
    precision, recall, _ = precision_recall_curve(y_true, scores)
    gained = np.diff(recall, prepend=0)
    return float(np.sum(precision * gained))
    # END SOLUTION
