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
    # Write your answer in place of the next line.
    raise NotImplementedError


def roc_auc(y_true, scores):
    """The area under the ROC curve, with its points joined by straight lines.

    That equals the share of (positive, negative) pairs of rows in which the positive has the
    higher score, a tie counting as half. It can be below 0.5.

    For full points, handle 400,000 rows in a few seconds.

    >>> roc_auc(np.array([0, 1, 0, 1]), np.array([0.1, 0.4, 0.6, 0.9]))
    0.75
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
