import math
from itertools import groupby
from operator import itemgetter


def _upwards(y_true, scores):
    """Flag everything, then raise the threshold: (threshold, hits, false alarms) at each stop."""
    rows = sorted(zip(scores.tolist(), y_true.tolist(), strict=True), key=itemgetter(0))
    hits = sum(label for _, label in rows)
    false_alarms = len(rows) - hits
    for score, tie in groupby(rows, key=itemgetter(0)):
        yield score, hits, false_alarms
        for _, label in tie:
            hits -= label
            false_alarms -= not label
    yield math.inf, 0, 0


def threshold_for_precision(y_true, scores, target):
    for score, hits, false_alarms in _upwards(y_true, scores):
        if hits and hits >= target * (hits + false_alarms):
            return score
    raise ValueError("out of reach")


def cheapest_threshold(y_true, scores, fp_cost, fn_cost):
    # Each hit saves the cost of a miss. Of equally cheap thresholds, this takes the lowest.
    stops = _upwards(y_true, scores)
    return min(stops, key=lambda stop: fp_cost * stop[2] - fn_cost * stop[1])[0]
