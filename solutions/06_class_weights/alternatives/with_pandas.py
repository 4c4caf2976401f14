import pandas as pd


def balanced_class_weights(y):
    shares = pd.Series(y).value_counts(normalize=True)
    return (1 / shares / len(shares)).to_dict()


def balanced_sample_weights(y):
    labels = pd.Series(y)
    sizes = labels.groupby(labels).transform("size")
    return sizes.rdiv(len(labels) / labels.nunique())


def weighted_error(y_true, y_pred, weights):
    classes = pd.Series(y_true != y_pred).groupby(y_true).agg(["sum", "size"])
    totals = classes.mul([weights[label] for label in classes.index], axis=0).sum()
    return totals["sum"] / totals["size"]
