from collections import Counter


def chance_level(y_true):
    labels = y_true.tolist()
    return sum(labels) / len(labels)


def precision_recall_curve(y_true, scores):
    rows_at = Counter(scores.tolist())
    positives_at = Counter(s for s, y in zip(scores.tolist(), y_true.tolist(), strict=True) if y)
    positives = positives_at.total()
    if not positives:
        raise ValueError("no positives")
    thresholds = sorted(rows_at, reverse=True)
    precision, recall = [], []
    flagged = found = 0
    for threshold in thresholds:
        flagged += rows_at[threshold]
        found += positives_at.get(threshold, 0)
        precision.append(found / flagged)
        recall.append(found / positives)
    return precision, recall, thresholds


def average_precision(y_true, scores):
    precisions, recalls, _ = precision_recall_curve(y_true, scores)
    area = reached = 0
    for precision, recall in zip(precisions, recalls, strict=True):
        area += precision * (recall - reached)
        reached = recall
    return area
