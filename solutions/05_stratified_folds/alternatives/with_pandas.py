import numpy as np
import pandas as pd


def _pairs(fold_of):
    return tuple((fold_of.index.difference(rows), rows) for rows in _rows_by_value(fold_of))


def _rows_by_value(series):
    return [group.index for _, group in series.groupby(series)]


def kfold(n_samples, n_splits):
    return _pairs(pd.Series(np.sort(np.arange(n_samples) % n_splits)))


def stratified_kfold(y, n_splits):
    labels = pd.Series(y)
    classes = labels.groupby(labels)
    if classes.size().min() < n_splits:
        raise ValueError("a class is too small")
    return _pairs(classes.cumcount() * n_splits // classes.transform("size"))


def stratified_split(y, test_fraction, rng):
    rows = pd.Series(range(len(y)))
    test = rows.groupby(y).sample(frac=test_fraction, random_state=rng)
    return rows.drop(test.index), test
