"""Choosing the threshold at which a detector flags a row.

In both tasks, `y_true` is a 1-D NumPy array of booleans or of 0 and 1. It has at least one row, and
may hold only one class. `scores` is an array of the same length. Scores are any finite numbers,
integers or floats, in any order, and may repeat. A threshold flags the rows with
`score >= threshold`. Leave the arguments unchanged. NumPy and pandas are allowed; scikit-learn and
SciPy are not.
"""

import numpy as np


# BEGIN SOLUTION
def _sweep(y_true, scores):
    """The distinct scores, highest first, with the hits and the false alarms at each."""
    order = np.argsort(scores)[::-1]
    ranked, labels = scores[order], y_true[order]
    # A threshold takes in every row of a tie, so only the last row of each tie counts.
    ends = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], True))
    return ranked[ends], np.cumsum(labels)[ends], np.cumsum(np.logical_not(labels))[ends]


# END SOLUTION
def threshold_for_precision(y_true, scores, target):
    """The lowest of the scores that, as a threshold, gives a precision of at least `target`.

    Return that score itself, unrounded. `target` is above 0 and at most 1. Raise ValueError if no
    score reaches it. For full points, handle 400,000 rows in a few seconds.

    >>> threshold_for_precision(np.array([1, 0, 1, 0]), np.array([0.9, 0.7, 0.4, 0.2]), 0.6)
    0.4
    """
    # BEGIN SOLUTION
    thresholds, tp, fp = _sweep(y_true, scores)
    precision = tp / (tp + fp)
    reaching = thresholds[precision >= target]
    if len(reaching) == 0:
        raise ValueError(f"no threshold gives a precision of {target}")
    return float(reaching.min())
    # END SOLUTION


def cheapest_threshold(y_true, scores, fp_cost, fn_cost):
    """The threshold with the lowest total cost: `fp_cost` per false alarm, `fn_cost` per miss.

    The candidates are the scores themselves, unrounded, and infinity (`np.inf`), which flags
    nothing. If several are equally cheap, return any one of them. Both costs are above 0, and need
    not be whole numbers. For full points, handle 400,000 rows in a few seconds.

    >>> cheapest_threshold(np.array([1, 0, 1, 0]), np.array([0.9, 0.7, 0.4, 0.2]), 1, 5)
    0.4
    >>> cheapest_threshold(np.array([0, 1]), np.array([0.9, 0.7]), 5, 1)
    inf
    """
    # BEGIN SOLUTION
    candidates, tp, fp = _sweep(y_true, scores)
    candidates, tp, fp = np.append(np.inf, candidates), np.append(0, tp), np.append(0, fp)
    fn = np.sum(y_true) - tp
    cost = fp_cost * fp + fn_cost * fn
    return float(candidates[np.argmin(cost)])
    # END SOLUTION
