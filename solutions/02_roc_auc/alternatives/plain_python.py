import math
from bisect import bisect_left, bisect_right


def _by_class(y_true, scores):
    negatives, positives = [], []
    for label, score in zip(y_true.tolist(), scores.tolist(), strict=True):
        (positives if label else negatives).append(score)
    return sorted(negatives), sorted(positives)


def roc_curve(y_true, scores):
    negatives, positives = _by_class(y_true, scores)
    thresholds = [math.inf, *sorted(negatives + positives, reverse=True)]
    thresholds = list(dict.fromkeys(thresholds))

    def flagged(group):
        return (1 - bisect_left(group, threshold) / len(group) for threshold in thresholds)

    return flagged(negatives), flagged(positives), thresholds


def roc_auc(y_true, scores):
    negatives, positives = _by_class(y_true, scores)
    wins = sum(bisect_left(negatives, s) + bisect_right(negatives, s) for s in positives) / 2
    return wins / (len(positives) * len(negatives))
