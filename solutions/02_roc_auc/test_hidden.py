import numpy as np
import pytest

from baserate.checks import as_array, check, expect, fixed, growing, kept, outputs
from baserate.checks.rankings import (
    Case,
    as_understood,
    expect_results,
    long_ranking,
    ranking_rules,
    shaped,
)

TASKS = ["roc_curve", "roc_auc"]
CURVE = ["fpr", "tpr", "thresholds"]


def case(rng, y, scores):
    """A ranking with its curve and its area, as scikit-learn has them."""
    from sklearn import metrics

    curve = metrics.roc_curve(y, scores.astype(float), drop_intermediate=False)
    return Case(y, scores, {"roc_curve": [curve], "roc_auc": [metrics.auc(*curve[:2])]})


class AnyStart:
    """The answer, with its first threshold made infinite: that has its own rule."""

    def __init__(self, answer):
        self.as_written = answer

    def roc_auc(self, y, scores):
        return self.as_written.roc_auc(y, scores)

    def roc_curve(self, y, scores):
        fpr, tpr, thresholds = outputs(self.as_written.roc_curve(y, scores), *CURVE)
        thresholds = as_array(thresholds, "thresholds")
        return fpr, tpr, np.append([np.inf][: len(thresholds)], thresholds[1:])


@pytest.fixture(scope="session")
def answer(answer):
    return AnyStart(answer)


globals().update(ranking_rules(TASKS, case, seed=20_417))


@fixed
def extremes(rng):
    patterns = ["1 0", "0 1", "1 1 1 0 0", "0 0 0 1 1", "0 1 0 0 1 0 1 1", "0 1 0 0 0", "1 1 0 1"]
    return [case(rng, *shaped(rng, pattern)) for pattern in patterns]


@growing(400_000)
def long_rankings(rng, rows):
    return case(rng, *long_ranking(rng, rows))


@check("roc_curve", "infinity")
def test_first_threshold(answer):
    """The first threshold, which flags nothing, is infinity."""
    result = answer.as_written.roc_curve(as_understood([0, 1, 1]), [0.31, 0.87, 0.12])
    expect(outputs(result, *CURVE)[2][0], np.inf, "the first threshold")


@check(TASKS, "extremes")
def test_extremes(answer, task, extremes):
    """It is right for a class of one row, and for perfect or worse-than-chance rankings."""
    expect_results(answer, task, extremes)


@check(TASKS, "scale", weight=2)
def test_at_scale(answer, task, long_rankings):
    """It handles 400,000 rows in a few seconds."""
    expect_results(answer, task, long_rankings, bool if kept("booleans") else int)


@check("roc_curve", "figures", large=True)
def test_published_curve(answer, mnist):
    """The MNIST curve passes through the published false positive rate and recall."""
    fpr, tpr, thresholds = answer.roc_curve(mnist["train_is_five"], mnist["train_scores"])
    at_zero = np.count_nonzero(thresholds > 0) - 1
    expect((fpr[at_zero], tpr[at_zero]), (687 / 54_579, 0.651171), "that point", digits=6)


@check("roc_auc", "figures", large=True)
def test_published_roc_auc(answer, mnist):
    """It gives the published ROC AUC for the MNIST fives, at 9% and at 1%."""
    expect(answer.roc_auc(mnist["train_is_five"], mnist["train_scores"]), 0.960494, digits=6)
    expect(answer.roc_auc(mnist["rare_is_five"], mnist["rare_scores"]), 0.944941, digits=6)
