import math
import random
from collections import defaultdict


def _rows_by_class(y):
    groups = defaultdict(list)
    for row, label in enumerate(y.tolist()):
        groups[label].append(row)
    return list(groups.values())


def kfold(n_samples, n_splits):
    size, left = divmod(n_samples, n_splits)
    stop = 0
    for fold in range(n_splits):
        start, stop = stop, stop + size + (fold < left)
        yield [*range(stop, n_samples), *range(start)], range(start, stop)


def stratified_kfold(y, n_splits):
    groups = _rows_by_class(y)
    if min(map(len, groups)) < n_splits:
        raise ValueError("a class is too small")
    for group in groups:
        random.shuffle(group)
    for fold in reversed(range(n_splits)):
        test = {row for group in groups for row in group[fold::n_splits]}
        yield [[row for row in range(len(y)) if row not in test], list(test)]


def stratified_split(y, test_fraction, rng):
    train, test = [], []
    for group in _rows_by_class(y):
        rng.shuffle(group)
        n_train = math.floor(len(group) * (1 - test_fraction))
        train += group[:n_train]
        test += group[n_train:]
    return sorted(train), sorted(test)
