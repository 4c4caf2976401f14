"""Naive Bayes for columns of measurements: a bell curve for each class and column.

Arrays hold integers or floats, of any size and sign. Leave the arguments unchanged. NumPy and
pandas are allowed; scikit-learn and SciPy are not.

Examples are shown rounded; return unrounded values.
"""

import numpy as np


def sample_variance(values):
    """The sum of squared distances from the mean, divided by n - 1.

    `values` is a 1-D NumPy array of n numbers, and n is at least 2.

    >>> sample_variance(np.array([1, 2, 6]))
    7.0
    """
    # BEGIN SOLUTION
    distances = values - np.mean(values)
    return float(np.sum(distances**2) / (len(values) - 1))
    # END SOLUTION


def sample_std(values):
    """The standard deviation that goes with `sample_variance`, for the same kind of `values`.

    >>> sample_std(np.array([1, 2, 6]))
    2.646
    """
    # BEGIN SOLUTION
    return float(np.sqrt(sample_variance(values)))
    # END SOLUTION


def z_score(x, mean, std):
    """How many standard deviations `x` lies above `mean`; negative if it lies below.

    All three are single numbers, and `std` is above 0.

    >>> z_score(4, 10, 3)
    -2.0
    """
    # BEGIN SOLUTION
    return (x - mean) / std
    # END SOLUTION


def gaussian_pdf(x, mean, std):
    """The normal density at `x`: the height of the bell curve, not an area under it.

    All three are single numbers, and `std`, the standard deviation, is above 0. A density can be
    above 1. Far from the mean it is tiny, and in the end rounds to 0.

    >>> gaussian_pdf(4, 10, 3)
    0.018
    """
    # BEGIN SOLUTION
    z = z_score(x, mean, std)
    return np.exp(-0.5 * z**2) / (std * np.sqrt(2 * np.pi))
    # END SOLUTION


class GaussianNB:
    """A classifier for `X`, a 2-D array of numbers with at least one row and one column.

    A class's prior is its share of the rows. Its likelihood in a column is the normal density with
    the mean and variance of its own rows there. That variance divides by n - `ddof` (0 or 1).

    One small amount is added to every variance: `var_smoothing` times the largest variance of any
    column of the whole training `X`, this time dividing by n whatever `ddof` is. So a column may
    be constant, unless `var_smoothing` is 0 or every column is.

    All three predictions must stay right when a score is too small for a float (under 1e-324), as
    it is with 1,000 columns or with a value far from every mean. Two models share nothing.

    >>> model = GaussianNB().fit(np.array([[0], [2], [4], [6]]), np.array(["a", "a", "b", "b"]))
    >>> model.predict_proba(np.array([[3], [4]]))
    [[0.5, 0.5], [0.119, 0.881]]
    """

    def __init__(self, ddof=1, var_smoothing=1e-9):
        self.ddof = ddof
        self.var_smoothing = var_smoothing

    def fit(self, X, y):
        """Learn from these rows, forgetting any earlier fit, and return `self`.

        `y` is a 1-D array of strings, booleans or any integers. There may be one class, two or
        more, each with at least two rows. Set `self.classes_` to the distinct labels, sorted.
        """
        # BEGIN SOLUTION
        self.classes_, sizes = np.unique(y, return_counts=True)
        self.priors_ = sizes / len(y)
        groups = [X[y == label] for label in self.classes_]
        floor = self.var_smoothing * X.var(axis=0).max()
        self.means_ = [rows.mean(axis=0) for rows in groups]
        self.variances_ = [rows.var(axis=0, ddof=self.ddof) + floor for rows in groups]
        return self
        # END SOLUTION

    def predict_joint_log_proba(self, X):
        """The natural log of each joint score: a row for each row of `X`, a column for each class.

        A joint score is the prior times every column's density. The columns follow `classes_`.
        """
        # BEGIN SOLUTION
        scores = []
        for prior, mean, variance in zip(self.priors_, self.means_, self.variances_, strict=True):
            log_densities = -0.5 * ((X - mean) ** 2 / variance + np.log(2 * np.pi * variance))
            scores.append(np.log(prior) + log_densities.sum(axis=1))
        return np.column_stack(scores)
        # END SOLUTION

    def predict_proba(self, X):
        """The probability of each class, laid out like the log scores. Each row sums to 1."""
        # BEGIN SOLUTION
        logs = self.predict_joint_log_proba(X)
        # Scaling a row so that its best score is 1 keeps the ratios, and leaves something to sum.
        scaled = np.exp(logs - logs.max(axis=1, keepdims=True))
        return scaled / scaled.sum(axis=1, keepdims=True)
        # END SOLUTION

    def predict(self, X):
        """The label of the most probable class for each row. In a tie, either will do."""
        # BEGIN SOLUTION
        best = self.predict_joint_log_proba(X).argmax(axis=1)
        return self.classes_[best]
        # END SOLUTION
