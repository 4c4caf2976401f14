"""Own measures and folds; libraries only for the table and the Naive Bayes model."""

import random
from bisect import bisect_left, bisect_right

import pandas as pd
from sklearn.naive_bayes import BernoulliNB


def compare_models(y_true, scores, threshold):
    def reaching(ranked, score):
        return len(ranked) - bisect_left(ranked, score)

    rows = []
    for values in scores.values():
        spam = sorted(values[y_true == 1].tolist())
        good = sorted(values[y_true == 0].tolist())
        hits, alarms = reaching(spam, threshold), reaching(good, threshold)
        wins = sum(bisect_left(good, s) + bisect_right(good, s) for s in spam) / 2
        steps = sum(reaching(spam, s) / (reaching(spam, s) + reaching(good, s)) for s in spam)
        rows.append(
            {
                "pr_auc": steps / len(spam),
                "roc_auc": wins / len(spam) / len(good),
                "recall": hits / len(spam),
                "precision": hits / (hits + alarms) if hits else 0,
                "accuracy": (hits + len(good) - alarms) / len(values),
            }
        )
    return pd.DataFrame(rows, index=list(scores))


def hold_out(X, y, test_fraction, seed):
    generator, train, test = random.Random(seed), [], []
    for label in (0, 1):
        rows = [row for row in range(len(y)) if y[row] == label]
        generator.shuffle(rows)
        cut = int(test_fraction * len(rows))
        test += rows[:cut]
        train += rows[cut:]
    return tuple([data[row].tolist() for row in side] for data in (X, y) for side in (train, test))


def make_model():
    return BernoulliNB(fit_prior=False)


def threshold_for_recall(y_true, scores, target):
    found, spam = 0, sum(y_true.tolist())
    for score, label in sorted(zip(scores.tolist(), y_true.tolist(), strict=True), reverse=True):
        found += label
        if found / spam >= target:
            return score
    raise ValueError("the target is above 1")


def log_odds(model, X):
    return [spam - good for good, spam in model.predict_joint_log_proba(X)]


class SpamDetector:
    def __init__(self, target_recall):
        self.target_recall = target_recall

    def fit(self, X, y):
        by_class = sorted(range(len(y)), key=y.__getitem__)
        scores = y * 0.0
        for fold in range(10):
            test = by_class[fold::10]
            train = sorted(set(by_class) - set(test))
            scores[test] = log_odds(make_model().fit(X[train], y[train]), X[test])
        self.cut = threshold_for_recall(y, scores, self.target_recall)
        self.model = make_model().fit(X, y)
        return self

    def predict(self, X):
        return (int(score >= self.cut) for score in log_odds(self.model, X))
