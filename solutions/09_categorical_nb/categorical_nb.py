"""Naive Bayes for columns of categories: count, smooth, multiply.

In every task, `y` is a 1-D NumPy array with one class label for each row, and at least one row.
Labels are strings, booleans or any integers. Categories are strings or any integers. Leave the
arguments unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are not.

Examples are shown rounded; return unrounded values.
"""

import numpy as np


def class_priors(y):
    """Return a dict from each label in `y` to its share of the rows.

    >>> class_priors(np.array(["well", "ill", "well", "well"]))
    {'ill': 0.25, 'well': 0.75}
    """
    # BEGIN SOLUTION
    labels, sizes = np.unique(y, return_counts=True)
    shares = sizes / len(y)
    return dict(zip(labels.tolist(), shares.tolist(), strict=True))
    # END SOLUTION


def category_likelihood(column, y, value, label, alpha=0.0):
    """P(value | label), estimated as (count + alpha) / (rows of the class + alpha * K).

    `column` is a 1-D array as long as `y`, `label` occurs in `y`, and `alpha` is 0 or more. The
    count is the number of rows of that class which have `value`. K is the number of distinct values
    in the whole column. A value that is not in the column has count 0, and does not add to K.

    >>> column, y = np.array(["a", "a", "b"]), np.array([0, 0, 1])
    >>> category_likelihood(column, y, "a", 0)
    1.0
    >>> category_likelihood(column, y, "a", 0, alpha=1)
    0.75
    """
    # BEGIN SOLUTION
    in_class = column[y == label]
    count = np.sum(in_class == value)
    k = len(np.unique(column))
    return float((count + alpha) / (len(in_class) + alpha * k))
    # END SOLUTION


def class_score(prior, likelihoods):
    """The joint score of one class: its prior times all the likelihoods. It is not a logarithm.

    `likelihoods` is a 1-D array of one or more numbers. Each is 0 or more, and may be above 1.

    >>> class_score(0.5, np.array([0.2, 0.4]))
    0.04
    """
    # BEGIN SOLUTION
    return float(prior * np.prod(likelihoods))
    # END SOLUTION


class CategoricalNB:
    """A classifier for `X`, a 2-D array of categories with at least one row and one column.

    Likelihoods follow the rule of `category_likelihood`, also for values that `fit` never saw.
    Priors are not smoothed. `alpha` is 0 or more; with 0, a class can be impossible for a row, but
    some class is always possible.

    All three predictions must stay right when a score is too small for a float (under 1e-324), as
    it is with many columns. Two models share nothing.

    >>> model = CategoricalNB().fit(np.array([["a"], ["a"], ["b"]]), np.array(["no", "no", "yes"]))
    >>> model.predict_proba(np.array([["a"], ["b"]]))
    [[0.818, 0.182], [0.429, 0.571]]
    """

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        """Learn from these rows, forgetting any earlier fit, and return `self`.

        Set `self.classes_` to the distinct labels, sorted. There may be one, two or more.
        """
        # BEGIN SOLUTION
        self.classes_, self.sizes_ = np.unique(y, return_counts=True)
        self.priors_ = self.sizes_ / len(y)
        member = y[:, None] == self.classes_
        # For each column, a dict from a value to its count in every class.
        self.tables_ = []
        for column in X.T:
            table = {value: member[column == value].sum(axis=0) for value in set(column.tolist())}
            self.tables_.append(table)
        return self
        # END SOLUTION

    def predict_joint_log_proba(self, X):
        """The natural log of each joint score: a row for each row of `X`, a column for each class.

        The columns follow `classes_`. An impossible class scores -inf, as `np.log(0)` does.
        """
        # BEGIN SOLUTION
        scores = np.log(self.priors_)
        unseen = np.zeros(len(self.classes_))
        for column, table in zip(X.T, self.tables_, strict=True):
            counts = np.array([table.get(value, unseen) for value in column.tolist()])
            likelihoods = (counts + self.alpha) / (self.sizes_ + self.alpha * len(table))
            with np.errstate(divide="ignore"):
                scores = scores + np.log(likelihoods)
        return scores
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
