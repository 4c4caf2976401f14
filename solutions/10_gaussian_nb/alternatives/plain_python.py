import math
import statistics
from collections import defaultdict


def _variance(values, ddof):
    """The textbook shortcut, which needs no second pass."""
    n, total = len(values), math.fsum(values)
    return max(0, math.fsum(v * v for v in values) - total * total / n) / (n - ddof)


def sample_variance(values):
    return _variance(values.tolist(), 1)


def sample_std(values):
    return statistics.stdev(values.tolist())


def z_score(x, mean, std):
    return statistics.NormalDist(mean, std).zscore(x)


def gaussian_pdf(x, mean, std):
    return math.exp(-((x - mean) ** 2) / (2 * std * std)) / math.sqrt(math.tau * std * std)


class GaussianNB:
    def __init__(self, ddof=1, var_smoothing=1e-9):
        self.ddof = ddof
        self.var_smoothing = var_smoothing

    def fit(self, X, y):
        floor = self.var_smoothing * max(_variance(column, 0) for column in X.T.tolist())
        groups = defaultdict(list)
        for row, label in zip(X.tolist(), y.tolist(), strict=True):
            groups[label].append(row)
        self.classes_ = sorted(groups)
        self.priors = {label: len(rows) / len(y) for label, rows in groups.items()}
        self.bells = {
            label: [
                (statistics.fmean(column), math.sqrt(_variance(column, self.ddof) + floor))
                for column in zip(*rows, strict=True)
            ]
            for label, rows in groups.items()
        }
        return self

    def _log_score(self, row, label):
        score = math.log(self.priors[label])
        for x, (mean, std) in zip(row, self.bells[label], strict=True):
            score -= z_score(x, mean, std) ** 2 / 2 + math.log(std * math.sqrt(math.tau))
        return score

    def predict_joint_log_proba(self, X):
        return [[self._log_score(row, label) for label in self.classes_] for row in X.tolist()]

    def predict_proba(self, X):
        for logs in self.predict_joint_log_proba(X):
            total = max(logs) + math.log(sum(math.exp(log - max(logs)) for log in logs))
            yield tuple(math.exp(log - total) for log in logs)

    def predict(self, X):
        for logs in self.predict_joint_log_proba(X):
            yield max(zip(logs, self.classes_, strict=True))[1]
