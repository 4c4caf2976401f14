import numpy as np

from baserate.checks import check, expect, fixed, growing, kept, ordinary, outputs, raises
from baserate.checks.rankings import (
    Case,
    as_understood,
    expect_results,
    long_ranking,
    ranking_rules,
    shaped,
)

CURVE, AREA = TASKS = ["precision_recall_curve", "average_precision"]


def case(rng, y, scores):
    """A ranking with its curve and its average precision, as scikit-learn has them."""
    from sklearn import metrics

    precision, recall, thresholds = metrics.precision_recall_curve(y, scores)
    curve = (precision[-2::-1], recall[-2::-1], thresholds[::-1])
    return Case(y, scores, {CURVE: [curve], AREA: [metrics.average_precision_score(y, scores)]})


globals().update(ranking_rules(TASKS, case, seed=31_502))


@ordinary
def labellings(rng):
    for rows in (3, 7, 13, 29, 61, 103, 211):
        y = rng.random(rows) < rng.uniform(0.1, 0.8)
        y[rng.choice(rows, 2, replace=False)] = [True, False]
        yield y


@fixed
def extremes(rng):
    patterns = ["1", "1 1 1 1", "0 0 0 0 0 1", "1 0 0", "0 0 1 0 1 1"]
    return [case(rng, *shaped(rng, pattern)) for pattern in patterns]


@growing(400_000)
def long_rankings(rng, rows):
    return case(rng, *long_ranking(rng, rows))


def expect_chance_levels(answer, labellings, kind=None):
    for y in labellings:
        expect(answer.chance_level(as_understood(y, kind)), y.mean())


@check("chance_level", "integers", core=True)
def test_chance_level(answer, labellings):
    """The chance level is the share of positives, for labels 0 and 1."""
    expect_chance_levels(answer, labellings, int)


@check("chance_level", "booleans", core=True)
def test_chance_level_of_booleans(answer, labellings):
    """The chance level is the share of positives, for boolean labels."""
    expect_chance_levels(answer, labellings, bool)


@check("chance_level", "unrounded")
def test_unrounded_chance_level(answer, labellings):
    """The result is not rounded."""
    expect_chance_levels(answer, labellings[:3])


@check("chance_level", "one class")
def test_chance_level_of_one_class(answer):
    """It is right when every row, or no row, is positive."""
    expect_chance_levels(answer, [np.zeros(3), np.ones(1)])


@check("chance_level", "figures")
def test_published_chance_level(answer, mnist):
    """It gives the published chance level for the MNIST fives."""
    expect(answer.chance_level(mnist["train_is_five"]), 0.09035, digits=5)


@check(TASKS, "extremes")
def test_extremes(answer, task, extremes):
    """It is right for one row, for only positives, for one positive, and for bad rankings."""
    expect_results(answer, task, extremes)


@check(TASKS, "no positives")
def test_without_positives(answer, task):
    """With no positive row it raises ValueError."""
    for rows in (1, 3):
        with raises(ValueError):
            getattr(answer, task)(as_understood([0] * rows), np.arange(1, rows + 1) / 4)


@check(TASKS, "scale", weight=2)
def test_at_scale(answer, task, long_rankings):
    """It handles 400,000 rows in a few seconds."""
    expect_results(answer, task, long_rankings, bool if kept("booleans") else int)


@check(CURVE, "figures", large=True)
def test_published_curve(answer, mnist):
    """The MNIST curve passes through the published precision and recall."""
    result = answer.precision_recall_curve(mnist["train_is_five"], mnist["train_scores"])
    precision, recall, thresholds = outputs(result, "precision", "recall", "thresholds")
    at_zero = np.count_nonzero(np.asarray(thresholds) > 0) - 1
    expect((precision[at_zero], recall[at_zero]), (0.837088, 0.651171), "that point", digits=6)


@check(AREA, "figures", large=True)
def test_published_pr_auc(answer, mnist):
    """It gives the published PR AUC for the MNIST fives: at 9%, at 1%, and at 1% with weights."""
    for labels, scores, published in [
        ("train_is_five", "train_scores", 0.810042),
        ("rare_is_five", "rare_scores", 0.617991),
        ("rare_is_five", "rare_balanced_scores", 0.541857),
    ]:
        expect(answer.average_precision(mnist[labels], mnist[scores]), published, digits=6)
