"""From a comparison of models to a detector for rare spam, with scikit-learn and pandas.

Labels are 1-D NumPy arrays of booleans or of 0 and 1, where 1 means spam, and both classes occur.
`X` is a 2-D array of floats with one row for each label. It may have any number of columns; its
values are never negative or missing, and the columns' scales may differ a thousandfold. Scores are
finite numbers and may repeat. A row is flagged when `score >= threshold`. Leave the arguments
unchanged. NumPy, pandas, scikit-learn and SciPy are allowed: add the imports that you need.

Examples are shown rounded; return unrounded values.
"""

import numpy as np


def compare_models(y_true, scores, threshold):
    """Return a DataFrame with one row for each model, and the models' names as its index.

    `scores` is a dict from a model's name to an array of its scores for the rows of `y_true`. The
    columns are "accuracy", "precision" and "recall", all at `threshold`, and "roc_auc" and "pr_auc"
    (average precision). Rows and columns may be in any order. Precision is 0 if nothing is flagged.

    >>> compare_models(np.array([0, 1, 0, 1]), {"a": np.array([0.1, 0.4, 0.45, 0.8])}, 0.5)
       accuracy  precision  recall  roc_auc  pr_auc
    a      0.75        1.0     0.5     0.75   0.833
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def hold_out(X, y, test_fraction, seed):
    """Split the rows at random, and return `(X_train, X_test, y_train, y_test)`.

    Each row goes to exactly one side, with its label. The test side gets `test_fraction` of each
    class, give or take 2 rows. The integer `seed` decides the split: the same seed gives the same
    split, and another seed another one. Each class has at least 20 rows.
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def make_model():
    """Return a new, unfitted scikit-learn classifier or pipeline that gives spam more weight.

    Any kind will do if it can learn from such an `X`. Set its `class_weight` to "balanced", or to a
    dict in which 1 weighs more than 0. A model that has priors instead gets equal priors.
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def threshold_for_recall(y_true, scores, target):
    """The highest threshold at which recall is at least `target`. It is one of the scores.

    `target` is above 0 and at most 1.

    >>> threshold_for_recall(np.array([1, 0, 1, 1]), np.array([0.9, 0.7, 0.6, 0.2]), 0.5)
    0.6
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


class SpamDetector:
    """Catches about the share `target_recall` of new spam, with as few false alarms as it can.

    It is judged on rows that `fit` never saw, and the bars leave wide room for luck:

        Data                            Target   Spam caught       Good mail flagged
        Constructed, 20 columns         0.45     some, up to 0.7   at most 0.2
        The same                        0.9      at least 0.72     at most 0.8
        200 noisy columns, few rows     0.9      at least 0.5      not judged
        Spambase, with 6% spam          0.8      at least 0.3      at most the recall - 0.1

    Training sets have up to 2,000 rows, of which at least 50 are spam. Keep one `fit` under about
    10 seconds on one core.
    """

    def __init__(self, target_recall):
        self.target_recall = target_recall

    def fit(self, X, y):
        """Choose a threshold from cross-validated scores, train on all the rows, return `self`."""
        # Write your answer in place of the next line.
        raise NotImplementedError

    def predict(self, X):
        """Return one boolean, or 0 or 1, for each row: is it flagged as spam?

        A row's verdict does not depend on which other rows come with it.
        """
        # Write your answer in place of the next line.
        raise NotImplementedError
