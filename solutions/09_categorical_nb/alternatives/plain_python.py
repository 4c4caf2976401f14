import math
from collections import Counter


def class_priors(y):
    return {label: count / len(y) for label, count in Counter(y).items()}


def category_likelihood(column, y, value, label, alpha=0.0):
    rows = [entry for entry, its_label in zip(column, y, strict=True) if its_label == label]
    return (rows.count(value) + alpha) / (len(rows) + alpha * len(set(column)))


def class_score(prior, likelihoods):
    return math.prod(likelihoods, start=prior)


class CategoricalNB:
    """Keeps the training rows, and counts when it is asked."""

    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        self.columns, self.labels = X.T.tolist(), y.tolist()
        self.priors = class_priors(self.labels)
        self.classes_ = sorted(self.priors)
        return self

    def _log_score(self, row, label):
        factors = [self.priors[label]]
        for column, value in zip(self.columns, row, strict=True):
            factors.append(category_likelihood(column, self.labels, value, label, self.alpha))
        return sum(map(math.log, factors)) if all(factors) else -math.inf

    def predict_joint_log_proba(self, X):
        return [[self._log_score(row, label) for label in self.classes_] for row in X.tolist()]

    def predict_proba(self, X):
        for logs in self.predict_joint_log_proba(X):
            total = max(logs) + math.log(sum(math.exp(log - max(logs)) for log in logs))
            yield tuple(math.exp(log - total) for log in logs)

    def predict(self, X):
        for logs in self.predict_joint_log_proba(X):
            yield max(zip(logs, self.classes_, strict=True))[1]
