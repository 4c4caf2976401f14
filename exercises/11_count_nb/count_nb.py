"""Naive Bayes for counts: how often each word occurs, or only whether it does.

For both classes:

- `X` is a 2-D NumPy array with a column for each word, and at least one row and one column. It
  holds numbers that are 0 or more: integers (also `uint8`, as pixels are), floats or booleans. A
  whole row or column may be 0.
- `y` is a 1-D array of strings, booleans or any integers. There may be one class, two or more.
- `alpha` is above 0. A class's prior is its share of the rows, and is not smoothed.
- `fit` forgets any earlier fit, sets `self.classes_` to the distinct labels, sorted, and returns
  `self`. Two models share nothing.
- Log scores and probabilities have a row for each row of `X`, and columns that follow `classes_`.
  In a tie, `predict` may give either label.
- All three predictions must stay right when a score is too small for a float (under 1e-324), as it
  is with large counts or 1,000 columns.

Leave the arguments unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are not. The two
classes have much in common, so feel free to add helper functions or a base class.

Examples are shown rounded; return unrounded values.
"""

import numpy as np


class MultinomialNB:
    """Each class is a bag of words, and a row is so many draws from the bag.

    A word's share of a class is (its total in the class + alpha) / (the total of all words in the
    class + alpha * V). V is the number of columns. Counts need not be whole numbers.

    >>> model = MultinomialNB().fit(np.array([[2, 0, 0], [0, 1, 0]]), np.array([0, 1]))
    >>> model.predict_proba(np.array([[2, 0, 0]]))
    [[0.852, 0.148]]
    """

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        """Learn the priors and each word's share of each class, and return `self`."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict_joint_log_proba(self, X):
        """The natural log of: the prior, times each word's share to the power of its count.

        Leave out the number of orders in which the words could come: it is the same in every class.
        """
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict_proba(self, X):
        """The probability of each class. Each row sums to 1."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict(self, X):
        """The label of the most probable class for each row."""
        # Write your answer in place of the next line.
        raise NotImplementedError


class BernoulliNB:
    """Each word is present (any value above 0) or absent, and both are evidence.

    A word's chance p of being present in a class is (the class's rows that have it + alpha) / (the
    class's rows + 2 * alpha). The 2 holds even for a word that is in every row, or in none.

    >>> model = BernoulliNB().fit(np.array([[2, 0, 0], [0, 1, 0]]), np.array([0, 1]))
    >>> model.predict_proba(np.array([[2, 0, 0]]))
    [[0.8, 0.2]]
    """

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        """Learn the priors and each word's chance in each class, and return `self`."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict_joint_log_proba(self, X):
        """The natural log of: the prior, times p for each present word and 1 - p for each other."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict_proba(self, X):
        """The probability of each class. Each row sums to 1."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict(self, X):
        """The label of the most probable class for each row."""
        # Write your answer in place of the next line.
        raise NotImplementedError
