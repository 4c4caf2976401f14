from collections import Counter


def _mean(values):
    values = list(values)
    try:
        return sum(values) / len(values)
    except ZeroDivisionError:
        return 0


def _pairs(y_true, y_pred):
    return zip(y_true.tolist(), y_pred.tolist(), strict=True)


def accuracy(y_true, y_pred):
    return _mean(truth == verdict for truth, verdict in _pairs(y_true, y_pred))


def majority_baseline(y):
    [(_, count)] = Counter(y.tolist()).most_common(1)
    return count / len(y)


def confusion_counts(y_true, y_pred):
    cells = Counter(_pairs(y_true, y_pred))
    return (cells[truth, verdict] for truth in (0, 1) for verdict in (0, 1))


def precision(y_true, y_pred):
    return _mean(truth for truth, verdict in _pairs(y_true, y_pred) if verdict)


def recall(y_true, y_pred):
    return _mean(verdict for truth, verdict in _pairs(y_true, y_pred) if truth)


def false_positive_rate(y_true, y_pred):
    return _mean(verdict for truth, verdict in _pairs(y_true, y_pred) if not truth)
