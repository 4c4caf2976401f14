import math
from collections import defaultdict


class _NaiveBayes:
    def __init__(self, alpha=1.0):
        self.alpha = alpha

    def fit(self, X, y):
        groups = defaultdict(list)
        for row, label in zip(X.tolist(), y.tolist(), strict=True):
            groups[label].append(row)
        self.classes_ = sorted(groups)
        self.models = [
            (math.log(len(groups[label]) / len(y)), self._learn(groups[label]))
            for label in self.classes_
        ]
        return self

    def predict_joint_log_proba(self, X):
        return [
            [start + sum(map(self._evidence, row, words)) for start, words in self.models]
            for row in X.tolist()
        ]

    def predict_proba(self, X):
        for logs in self.predict_joint_log_proba(X):
            total = max(logs) + math.log(sum(math.exp(log - max(logs)) for log in logs))
            yield tuple(math.exp(log - total) for log in logs)

    def predict(self, X):
        for logs in self.predict_joint_log_proba(X):
            yield max(zip(logs, self.classes_, strict=True))[1]


class MultinomialNB(_NaiveBayes):
    def _learn(self, rows):
        bag = [sum(column) + self.alpha for column in zip(*rows, strict=True)]
        size = sum(bag)
        return [count / size for count in bag]

    def _evidence(self, count, share):
        return count * math.log(share)


class BernoulliNB(_NaiveBayes):
    def _learn(self, rows):
        having = [sum(map(bool, column)) for column in zip(*rows, strict=True)]
        return [(count + self.alpha) / (len(rows) + 2 * self.alpha) for count in having]

    def _evidence(self, count, chance):
        return math.log(chance) if count else math.log1p(-chance)
