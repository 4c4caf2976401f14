import pandas as pd


def _mean_by(values, groups):
    return pd.Series(values, dtype=float).groupby(groups.astype(int)).mean()


def accuracy(y_true, y_pred):
    tn, _, _, tp = confusion_counts(y_true, y_pred)
    return (tn + tp) / max(len(y_true), 1)


def majority_baseline(y):
    return pd.Series(y).value_counts(normalize=True).iloc[0]


def confusion_counts(y_true, y_pred):
    cell = pd.Series(2 * y_true + y_pred)
    return cell.value_counts().reindex(range(4), fill_value=0)


def precision(y_true, y_pred):
    return _mean_by(y_true, y_pred).get(1, 0.0)


def recall(y_true, y_pred):
    return _mean_by(y_pred, y_true).get(1, 0.0)


def false_positive_rate(y_true, y_pred):
    return _mean_by(y_pred, y_true).get(0, 0.0)
