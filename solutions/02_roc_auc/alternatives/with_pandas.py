import pandas as pd


def roc_curve(y_true, scores):
    rows = pd.DataFrame({"negative": y_true == 0, "positive": y_true == 1})
    table = rows.groupby(scores.astype(float)).sum()
    table.loc[float("inf")] = 0
    rates = table.sort_index(ascending=False).cumsum() / table.sum()
    return rates["negative"], rates["positive"], rates.index


def roc_auc(y_true, scores):
    ranks = pd.Series(scores).rank()[y_true == 1]
    positives, negatives = len(ranks), len(scores) - len(ranks)
    return (ranks.mean() - (positives + 1) / 2) / negatives
