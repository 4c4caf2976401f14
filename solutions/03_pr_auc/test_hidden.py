import numpy as np
import pytest
from sklearn import metrics

from baserate.checks import check, expect, generated, growing, outputs, raises
from baserate.datasets import load_arrays


def case(y, scores):
    """A ranking with its curve and its average precision, as scikit-learn has them."""
    precision, recall, thresholds = metrics.precision_recall_curve(y, scores)
    curve = (precision[-2::-1], recall[-2::-1], thresholds[::-1])
    return y, scores, curve, metrics.average_precision_score(y, scores)


@generated
def rankings(rng):
    for number, rows in enumerate([3, 5, 8, 13, 20, 30, 45, 60, 90, 140, 200, 300]):
        y = rng.random(rows) < rng.uniform(0.1, 0.8)
        y[rng.choice(rows, 2, replace=False)] = [True, False]
        scores = rng.normal(size=rows) + y * rng.uniform(-1, 2)
        scores = [
            scores * 1000,
            scores.round(1) - 4,
            (scores * 2).round().astype(int),
            1 / (1 + np.exp(-scores)),
        ][number % 4]
        yield case(y if number % 3 else y.astype(int), scores)


@generated
def extremes(rng):
    y = rng.permutation([0] * 7 + [1] * 4)
    scores = rng.normal(size=11)
    yield case(np.array([1]), scores[:1])
    yield case(np.ones(11, dtype=bool), scores)
    yield case(y, np.full(11, scores[0]))
    yield case(y, scores * 1e-13)
    yield case(y, 1 + scores * 1e-11)
    yield case(np.arange(11) == 10, np.sort(scores)[::-1])


@growing(30_000, 400_000)
def long_ranking(rng, rows):
    # Two sorted runs: quick for any library sort, and no help to a quadratic answer.
    scores = np.sort(rng.normal(size=(2, rows // 2))).ravel()
    return case(rng.random(rows) < 0.05, scores)


@pytest.fixture(scope="session")
def mnist():
    data = load_arrays("mnist_five_scores")
    return data | {"rare_is_five": data["train_is_five"][data["rare_index"]]}


def expect_curves(answer, cases):
    for y, scores, curve, _ in cases:
        expect(answer.precision_recall_curve(y, scores), curve)


def expect_areas(answer, cases):
    for y, scores, _, area in cases:
        expect(answer.average_precision(y, scores), area)


@check("chance_level", "core")
def test_chance_level(answer, rankings):
    """The chance level is the share of positives, for 0/1 and for boolean labels."""
    for y, *_ in rankings:
        expect(answer.chance_level(y), y.mean())


@check("chance_level", "edges")
def test_chance_level_of_one_class(answer):
    """The chance level is right when every row, or no row, is positive."""
    expect(answer.chance_level([0, 0, 0]), 0)
    expect(answer.chance_level([True]), 1)


@check("chance_level", "figures")
def test_published_chance_level(answer, mnist):
    """It gives the published chance level for the MNIST fives."""
    expect(answer.chance_level(mnist["train_is_five"]), 0.09035, digits=5)


@check("precision_recall_curve", "core")
def test_curve(answer, rankings):
    """The curve is right for unsorted scores of any size and sign, with and without ties."""
    expect_curves(answer, rankings)


@check("precision_recall_curve", "edges")
def test_curve_extremes(answer, extremes):
    """The curve is right for one row, for only positives, and for equal or very close scores."""
    expect_curves(answer, extremes)


@check("precision_recall_curve", "edges")
def test_curve_without_positives(answer):
    """With no positive row it raises ValueError."""
    for y in ([False], [0, 0, 0]):
        with raises(ValueError):
            answer.precision_recall_curve(y, np.arange(len(y)) / 4)


@check("precision_recall_curve", "scale")
def test_curve_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_curves(answer, long_ranking)


@check("precision_recall_curve", "figures", large=True)
def test_published_curve(answer, mnist):
    """The MNIST curve passes through the published precision and recall."""
    result = answer.precision_recall_curve(mnist["train_is_five"], mnist["train_scores"])
    precision, recall, thresholds = outputs(result, "precision", "recall", "thresholds")
    at_zero = np.count_nonzero(np.asarray(thresholds) > 0) - 1
    expect((precision[at_zero], recall[at_zero]), (0.837088, 0.651171), "that point", digits=6)


@check("average_precision", "core")
def test_average_precision(answer, rankings):
    """The step sum is right for unsorted scores of any size and sign, with and without ties."""
    expect_areas(answer, rankings)


@check("average_precision", "edges")
def test_average_precision_extremes(answer, extremes):
    """The sum is right for one row, for only positives, and for equal or very close scores."""
    expect_areas(answer, extremes)


@check("average_precision", "edges")
def test_average_precision_without_positives(answer):
    """With no positive row it raises ValueError."""
    for y in ([False], [0, 0, 0]):
        with raises(ValueError):
            answer.average_precision(y, np.arange(len(y)) / 4)


@check("average_precision", "scale")
def test_average_precision_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_areas(answer, long_ranking)


@check("average_precision", "figures", large=True)
def test_published_pr_auc(answer, mnist):
    """It gives the published PR AUC for the MNIST fives: at 9%, at 1%, and at 1% with weights."""
    for labels, scores, published in [
        ("train_is_five", "train_scores", 0.810042),
        ("rare_is_five", "rare_scores", 0.617991),
        ("rare_is_five", "rare_balanced_scores", 0.541857),
    ]:
        expect(answer.average_precision(mnist[labels], mnist[scores]), published, digits=6)
