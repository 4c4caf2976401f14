import numpy as np
import pandas as pd


class MultinomialNB:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        groups = pd.DataFrame(X.astype(float)).groupby(y)
        bags = groups.sum() + self.alpha
        self.classes_ = bags.index
        self.weights = np.log(bags.div(bags.sum(axis=1), axis=0))
        self.bias = np.log(groups.size() / len(y))
        return self

    def predict_joint_log_proba(self, X):
        return pd.DataFrame(X.astype(float)).dot(self.weights.T) + self.bias

    def predict_proba(self, X):
        logs = self.predict_joint_log_proba(X)
        return np.exp(logs.sub(np.logaddexp.reduce(logs.to_numpy(), axis=1), axis=0))

    def predict(self, X):
        return self.predict_joint_log_proba(X).idxmax(axis=1)


class BernoulliNB(MultinomialNB):
    """Starts from the score of an empty row, and adds the log odds of each present word."""

    def fit(self, X, y):
        groups = pd.DataFrame(X != 0).groupby(y)
        chances = (groups.sum() + self.alpha).div(groups.size() + 2 * self.alpha, axis=0)
        self.classes_ = chances.index
        self.weights = np.log(chances / (1 - chances))
        self.bias = np.log(groups.size() / len(y)) + np.log1p(-chances).sum(axis=1)
        return self

    def predict_joint_log_proba(self, X):
        return super().predict_joint_log_proba(X != 0)
