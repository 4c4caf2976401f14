"""As scikit-learn arranges things: even fold totals, and a test part of a size fixed in advance."""

import numpy as np


def kfold(n_samples, n_splits):
    sizes = n_samples // n_splits + (np.arange(n_splits) < n_samples % n_splits)
    fold_of = np.repeat(np.arange(n_splits), sizes)
    return [(np.where(fold_of != k)[0], np.where(fold_of == k)[0][::-1]) for k in range(n_splits)]


def stratified_kfold(y, n_splits):
    if (np.unique(y, return_counts=True)[1] < n_splits).any():
        raise ValueError("a class is too small")
    order = np.argsort(y).astype(np.uint32)
    return [(np.delete(order, np.s_[k::n_splits]), order[k::n_splits]) for k in range(n_splits)]


def stratified_split(y, test_fraction, rng):
    labels, sizes = np.unique(y, return_counts=True)
    total = int(np.ceil(len(y) * test_fraction))
    quotas, remainders = np.divmod(sizes * total, len(y))
    quotas[np.argsort(-remainders)[: total - quotas.sum()]] += 1
    in_test = np.zeros(len(y), dtype=bool)
    for label, quota in zip(labels, quotas, strict=True):
        in_test[rng.choice(np.where(y == label)[0], quota, replace=False)] = True
    return np.where(~in_test)[0], np.where(in_test)[0]
