import numpy as np
import pandas as pd


def _frame(X, y):
    return pd.DataFrame(X, index=pd.Index(y))


def _shuffled(frame, rng):
    frame = frame.sample(frac=1, random_state=rng)
    return frame, frame.index.to_series()


def _filled(frame, make, rng):
    largest = frame.index.value_counts().max()
    short = [group for _, group in frame.groupby(level=0) if len(group) < largest]
    return _shuffled(pd.concat([frame, *(make(g, largest - len(g)) for g in short)]), rng)


def undersample(X, y, rng):
    classes = _frame(X, y).groupby(level=0)
    return _shuffled(classes.sample(classes.size().min(), random_state=rng), rng)


def oversample(X, y, rng):
    return _filled(_frame(X, y), lambda g, n: g.sample(n, replace=True, random_state=rng), rng)


def smote(X, y, k, rng):
    def invent(group, needed):
        if len(group) <= k:
            raise ValueError("too few rows")
        rows = group.to_numpy(dtype=float)
        squares = (rows**2).sum(axis=1)
        distances = squares[:, None] + squares - 2 * rows @ rows.T
        np.fill_diagonal(distances, np.inf)
        ranks = pd.DataFrame(distances).rank(axis=1, method="first")
        starts, ends = rng.choice(np.argwhere(ranks.to_numpy() <= k), needed).T
        points = rows[ends] - rng.uniform(size=(needed, 1)) * (rows[ends] - rows[starts])
        return pd.DataFrame(points, index=group.index[starts])

    return _filled(_frame(X, y), invent, rng)


def resampled_folds(X, y, n_splits, rng):
    frame = _frame(X, y)
    fold_of = frame.groupby(level=0).cumcount().to_numpy() % n_splits
    folds = []
    for fold in reversed(range(n_splits)):
        train, test = frame[fold_of != fold], frame[fold_of == fold]
        X_train, y_train = oversample(train.to_numpy(), train.index, rng)
        folds.append((X_train, test, y_train, test.index))
    return tuple(folds)
