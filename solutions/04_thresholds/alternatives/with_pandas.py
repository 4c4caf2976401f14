import pandas as pd


def threshold_for_precision(y_true, scores, target):
    totals = pd.Series(y_true.astype(int)).groupby(scores).agg(["sum", "size"]).iloc[::-1].cumsum()
    reached = totals["sum"] / totals["size"] >= target
    if not reached.any():
        raise ValueError("out of reach")
    return reached[reached].index[-1]


def cheapest_threshold(y_true, scores, fp_cost, fn_cost):
    saving_per_row = pd.Series(y_true == 1).map({True: fn_cost, False: -fp_cost})
    saving = saving_per_row.groupby(scores).sum().iloc[::-1].cumsum()
    return saving.idxmax() if saving.max() >= 0 else float("inf")
