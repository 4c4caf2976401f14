"""A forest that asks for every core, with probabilities as its scores."""

import pandas as pd
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_predict


def compare_models(y_true, scores, threshold):
    def measure(column):
        flagged = column.ge(threshold)
        hits = flagged[y_true == 1].sum()
        return pd.Series(
            {
                "accuracy": flagged.eq(y_true == 1).mean(),
                "precision": hits / max(flagged.sum(), 1),
                "recall": hits / y_true.sum(),
                "roc_auc": metrics.roc_auc_score(y_true, column),
                "pr_auc": metrics.average_precision_score(y_true, column),
            }
        )

    return pd.DataFrame(scores).apply(measure).T.sort_values("pr_auc", ascending=False)


def hold_out(X, y, test_fraction, seed):
    X, y = pd.DataFrame(X), pd.Series(y)
    test = y.groupby(y).sample(frac=test_fraction, random_state=seed).index
    return X.drop(test), X.loc[test], y.drop(test), y.loc[test]


def make_model():
    return RandomForestClassifier(
        40, min_samples_leaf=3, class_weight="balanced_subsample", n_jobs=-1, random_state=0
    )


def threshold_for_recall(y_true, scores, target):
    recall = pd.Series(y_true).groupby(scores).sum().iloc[::-1].cumsum() / y_true.sum()
    return recall.ge(target).idxmax()


class SpamDetector:
    def __init__(self, target_recall):
        self.target_recall = target_recall

    def fit(self, X, y):
        folds = StratifiedKFold(3, shuffle=True, random_state=0)
        chances = cross_val_predict(make_model(), X, y, cv=folds, method="predict_proba", n_jobs=-1)
        self.threshold = threshold_for_recall(y, chances[:, 1], self.target_recall)
        self.forest = make_model().fit(X, y)
        return self

    def predict(self, X):
        return pd.Series(self.forest.predict_proba(X)[:, 1]).ge(self.threshold)
