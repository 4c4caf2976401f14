import heapq
import math
from collections import defaultdict
from itertools import cycle, islice


def _by_class(X, y):
    groups = defaultdict(list)
    for row, label in zip(X, y, strict=True):
        groups[label].append(list(row))
    return groups


def _unzipped(groups):
    rows = [row for members in groups.values() for row in members]
    return [rows, [label for label, members in groups.items() for _ in members]]


def undersample(X, y, rng):
    groups = _by_class(X.tolist(), y.tolist())
    smallest = min(map(len, groups.values()))
    for members in groups.values():
        rng.shuffle(members)
        del members[smallest:]
    return _unzipped(groups)


def oversample(X, y, rng):
    groups = _by_class(X, y)
    largest = max(map(len, groups.values()))
    for label, members in groups.items():
        rng.shuffle(members)
        groups[label] = list(islice(cycle(members), largest))
    return _unzipped(groups)


def _nearest(members, start, k):
    others = members[:start] + members[start + 1 :]
    return heapq.nsmallest(k, reversed(others), key=lambda row: math.dist(members[start], row))


def smote(X, y, k, rng):
    groups = _by_class(X.tolist(), y.tolist())
    largest = max(map(len, groups.values()))
    for members in groups.values():
        if len(members) == largest:
            continue
        if len(members) <= k:
            raise ValueError("too few rows")
        turns = [(row, _nearest(members, n, k)) for n, row in enumerate(members)]
        rng.shuffle(turns)
        for row, near in islice(cycle(turns), largest - len(members)):
            gap, other = rng.uniform(), near[rng.integers(k)]
            members.append([(1 - gap) * a + gap * b for a, b in zip(row, other, strict=True)])
    return _unzipped(groups)


def resampled_folds(X, y, n_splits, rng):
    groups = _by_class(X.tolist(), y.tolist())
    for members in groups.values():
        rng.shuffle(members)
    for fold in range(n_splits):
        train = {c: [r for n, r in enumerate(m) if n % n_splits != fold] for c, m in groups.items()}
        X_train, y_train = oversample(*_unzipped(train), rng)
        X_test, y_test = _unzipped({c: m[fold::n_splits] for c, m in groups.items()})
        yield [X_train, X_test, y_train, y_test]
