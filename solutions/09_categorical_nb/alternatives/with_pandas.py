import numpy as np
import pandas as pd


def class_priors(y):
    return pd.Series(y).value_counts(normalize=True).to_dict()


def category_likelihood(column, y, value, label, alpha=0.0):
    column = pd.Series(column)
    counts = column[y == label].value_counts().to_dict()
    return (counts.get(value, 0) + alpha) / (sum(counts.values()) + alpha * column.nunique())


def class_score(prior, likelihoods):
    return pd.Series([prior, *likelihoods]).prod()


class CategoricalNB:
    """Counts (column, value) pairs in one long table, and floors the log of 0."""

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        codes, self.classes_ = pd.factorize(pd.Series(y), sort=True)
        self.sizes = np.bincount(codes)
        long = pd.DataFrame(X).stack().rename_axis(["row", "column"]).reset_index(name="value")
        long["class"] = codes[long["row"]]
        self.counts = long.groupby(["column", "value", "class"]).size().unstack(fill_value=0)
        self.distinct = long.groupby("column")["value"].nunique().to_numpy()
        return self

    def predict_joint_log_proba(self, X):
        rows, columns = np.indices(X.shape).reshape(2, -1)
        counts = self.counts.reindex(pd.MultiIndex.from_arrays([columns, X.ravel()]), fill_value=0)
        shares = (counts + self.alpha) / (self.sizes + self.alpha * self.distinct[columns, None])
        logs = np.log(shares.clip(lower=1e-300)).groupby(rows).sum()
        return (logs + np.log(self.sizes / self.sizes.sum())).set_axis(self.classes_, axis=1)

    def predict_proba(self, X):
        logs = self.predict_joint_log_proba(X)
        return np.exp(logs.sub(np.logaddexp.reduce(logs.to_numpy(), axis=1), axis=0))

    def predict(self, X):
        return self.predict_joint_log_proba(X).idxmax(axis=1)
