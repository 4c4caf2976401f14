"""Counting what a detector gets right and wrong.

`y_true` holds the truth and `y_pred` the detector's verdicts. They are 1-D NumPy arrays of the same
length, with up to 60,000 rows. Each holds either booleans or the integers 0 and 1; True or 1 means
"positive". Return shares as fractions between 0 and 1, unrounded. Leave the arguments unchanged.
NumPy and pandas are allowed; scikit-learn and SciPy are not.
"""

import numpy as np


def accuracy(y_true, y_pred):
    """The share of rows on which the verdict equals the truth, or 0.0 if there are no rows.

    >>> accuracy(np.array([1, 0, 0, 0]), np.array([1, 1, 0, 0]))
    0.75
    """
    # BEGIN SOLUTION
    if len(y_true) == 0:
        return 0.0
    return float(np.mean(y_true == y_pred))
    # END SOLUTION


def majority_baseline(y):
    """The accuracy of always predicting the most common label in `y`.

    `y` is a 1-D NumPy array with 1 to 300,000 rows. Its labels are booleans, any integers or
    strings, and there may be any number of different ones.

    >>> majority_baseline(np.array([0, 0, 1, 0]))
    0.75
    >>> majority_baseline(np.array(["cat", "dog", "dog", "owl"]))
    0.5
    """
    # BEGIN SOLUTION
    _, counts = np.unique(y, return_counts=True)
    return float(counts.max() / len(y))
    # END SOLUTION


def confusion_counts(y_true, y_pred):
    """Return four counts of rows, `(tn, fp, fn, tp)`, in that order. Any of them may be 0.

    tn: negative and not flagged       fp: negative but flagged (a false alarm)
    fn: positive but not flagged       tp: positive and flagged

    >>> confusion_counts(np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1, 1]))
    (3, 0, 1, 2)
    """
    # BEGIN SOLUTION
    positive, flagged = y_true.astype(bool), y_pred.astype(bool)
    tn = np.count_nonzero(~positive & ~flagged)
    fp = np.count_nonzero(~positive & flagged)
    fn = np.count_nonzero(positive & ~flagged)
    tp = np.count_nonzero(positive & flagged)
    return tn, fp, fn, tp
    # END SOLUTION


def precision(y_true, y_pred):
    """The share of flagged rows that are positive, or 0.0 if no row is flagged.

    >>> precision(np.array([1, 1, 0, 0, 0]), np.array([1, 0, 1, 1, 1]))
    0.25
    """
    # BEGIN SOLUTION
    _, fp, _, tp = confusion_counts(y_true, y_pred)
    return tp / (tp + fp) if tp + fp else 0.0
    # END SOLUTION


def recall(y_true, y_pred):
    """The share of positive rows that are flagged, or 0.0 if no row is positive.

    >>> recall(np.array([1, 1, 0, 0, 0]), np.array([1, 0, 1, 1, 1]))
    0.5
    """
    # BEGIN SOLUTION
    _, _, fn, tp = confusion_counts(y_true, y_pred)
    return tp / (tp + fn) if tp + fn else 0.0
    # END SOLUTION


def false_positive_rate(y_true, y_pred):
    """The share of negative rows that are flagged, or 0.0 if no row is negative.

    >>> false_positive_rate(np.array([1, 0, 0, 0, 0]), np.array([1, 1, 0, 0, 0]))
    0.25
    """
    # BEGIN SOLUTION
    tn, fp, _, _ = confusion_counts(y_true, y_pred)
    return fp / (fp + tn) if fp + tn else 0.0
    # END SOLUTION
