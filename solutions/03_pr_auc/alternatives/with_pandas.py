import pandas as pd


def chance_level(y_true):
    return pd.Series(y_true).mean()


def _points(y_true, scores):
    if not y_true.any():
        raise ValueError("no positives")
    table = pd.Series(y_true.astype(int)).groupby(scores).agg(["sum", "size"])
    return table.sort_index(ascending=False)


def precision_recall_curve(y_true, scores):
    totals = _points(y_true, scores).cumsum()
    return totals["sum"] / totals["size"], totals["sum"] / y_true.sum(), totals.index


def average_precision(y_true, scores):
    points = _points(y_true, scores)
    precision = points["sum"].cumsum() / points["size"].cumsum()
    return (precision * points["sum"]).sum() / y_true.sum()
