"""The ROC curve, and the area under it.

In both tasks, `y_true` is a 1-D NumPy array of booleans or of 0 and 1, with at least one positive
and one negative row. `scores` is an array of the same length. Scores are any finite numbers,
integers or floats, in any order, and may repeat; a higher one means "more likely positive". Leave
the arguments unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are not.
"""

import numpy as np


def roc_curve(y_true, scores):
    """Return `(fpr, tpr, thresholds)`: three sequences of equal length.

    The thresholds are infinity (`np.inf`), then every distinct score, highest first. At each, the
    rows with `score >= threshold` are flagged: `fpr` is the share of negative rows that are
    flagged, and `tpr` the share of positive rows. So the curve runs from (0, 0) to (1, 1).

    For full points, handle 400,000 rows in a few seconds.

    >>> roc_curve(np.array([1, 0, 1]), np.array([0.2, 0.6, 0.9]))
    ([0.0, 0.0, 1.0, 1.0], [0.0, 0.5, 0.5, 1.0], [inf, 0.9, 0.6, 0.2])
    """
    # BEGIN SOLUTION
    order = np.argsort(scores)[::-1]
    ranked, labels = scores[order], y_true[order]
    # A threshold takes in every row of a tie, so only the last row of each tie is a point.
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    tp = np.cumsum(labels)[ends]
    fp = np.cumsum(np.logical_not(labels))[ends]
    fpr, tpr = fp / fp[-1], tp / tp[-1]
    return np.append(0, fpr), np.append(0, tpr), np.append(np.inf, ranked[ends])
    # END SOLUTION


def roc_auc(y_true, scores):
    """The area under the ROC curve, with its points joined by straight lines.

    That equals the share of (positive, negative) pairs of rows in which the positive has the
    higher score, a tie counting as half. It can be below 0.5.

    For full points, handle 400,000 rows in a few seconds.

    >>> roc_auc(np.array([0, 1, 0, 1]), np.array([0.1, 0.4, 0.6, 0.9]))
    0.75
    """
    # BEGIN SOLUTION
    fpr, tpr, _ = roc_curve(y_true, scores)
    heights = (tpr[:-1] + tpr[1:]) / 2
    return float(np.sum(np.diff(fpr) * heights))
    # END SOLUTION
