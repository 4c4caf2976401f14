from collections import Counter


def balanced_class_weights(y):
    counts = Counter(y)
    per_class = len(y) / len(counts)
    return {label: per_class / count for label, count in counts.most_common()}


def balanced_sample_weights(y):
    weight_of = balanced_class_weights(y)
    for label in y:
        yield weight_of[label]


def weighted_error(y_true, y_pred, weights):
    lost = total = 0
    for truth, guess in zip(y_true, y_pred, strict=True):
        total += weights[truth]
        if guess != truth:
            lost += weights[truth]
    return lost / total
