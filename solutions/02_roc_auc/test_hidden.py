import numpy as np
import pytest
from sklearn import metrics

from baserate.checks import as_array, check, expect, generated, growing, outputs
from baserate.datasets import load_arrays


def case(y, scores):
    """A ranking with its curve and its area, as scikit-learn has them."""
    curve = metrics.roc_curve(y, scores.astype(float), drop_intermediate=False)
    return y, scores, curve, metrics.roc_auc_score(y, scores)


@generated
def rankings(rng):
    for number, rows in enumerate([4, 6, 9, 13, 20, 30, 45, 60, 90, 140, 300]):
        y = rng.random(rows) < rng.uniform(0.1, 0.8)
        y[rng.choice(rows, 2, replace=False)] = [True, False]
        scores = rng.normal(size=rows) + y * rng.uniform(0, 2)
        scores = [
            scores * 1000,
            scores.round(1) - 4,
            (scores * 2).round().astype(int),
            1 / (1 + np.exp(-scores)),
        ][number % 4]
        yield case(y if number % 3 else y.astype(int), scores)
    # Worse than guessing, with both classes in the top tie and in the bottom one.
    y = np.append([1, 0, 1, 0], rng.permutation([0] * 17 + [1] * 8))
    yield case(y, np.append([9, 9, -9, -9], rng.uniform(size=25) - 0.8 * y[4:]))


@generated
def extremes(rng):
    y = rng.permutation([0] * 7 + [1] * 4)
    scores = rng.normal(size=11)
    yield case(np.array([False, True]), np.sort(scores[:2]))
    yield case(y, y + rng.uniform(size=11))
    yield case(y, rng.uniform(size=11) - y)
    yield case(y, np.full(11, scores[0]))
    yield case(y, scores * 1e-13)
    yield case(y, 1 + scores * 1e-11)
    yield case(y, scores * 1e30)
    yield case(np.arange(11) == 4, scores)
    yield case(np.arange(11) != 4, scores)


@growing(40_000, 400_000)
def long_ranking(rng, rows):
    # Two sorted runs are quick for any library sort, and even classes make the most pairs.
    scores = np.sort(rng.normal(size=(2, rows // 2))).ravel()
    return case(rng.random(rows) < 0.5, scores)


@pytest.fixture(scope="session")
def mnist():
    data = load_arrays("mnist_five_scores")
    return data | {"rare_is_five": data["train_is_five"][data["rare_index"]]}


def expect_curves(answer, cases):
    for y, scores, curve, _ in cases:
        expect(answer.roc_curve(y, scores), curve)


def expect_areas(answer, cases):
    for y, scores, _, area in cases:
        expect(answer.roc_auc(y, scores), area)


@check("roc_curve", "core")
def test_curve(answer, rankings):
    """The curve is right for unsorted scores of any size and sign, with and without ties."""
    expect_curves(answer, rankings)


@check("roc_curve", "edges")
def test_curve_extremes(answer, extremes):
    """The curve is right for a class of one row, and for equal, very close or huge scores."""
    expect_curves(answer, extremes)


@check("roc_curve", "scale")
def test_curve_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_curves(answer, long_ranking)


@check("roc_curve", "figures", large=True)
def test_published_curve(answer, mnist):
    """The MNIST curve passes through the published false positive rate and recall."""
    result = answer.roc_curve(mnist["train_is_five"], mnist["train_scores"])
    fpr, tpr, thresholds = outputs(result, "fpr", "tpr", "thresholds")
    at_zero = np.count_nonzero(as_array(thresholds, "thresholds") > 0) - 1
    expect((fpr[at_zero], tpr[at_zero]), (687 / 54_579, 0.651171), "that point", digits=6)


@check("roc_auc", "core")
def test_area(answer, rankings):
    """The area is right for good and bad rankings, with and without ties."""
    expect_areas(answer, rankings)


@check("roc_auc", "edges")
def test_area_extremes(answer, extremes):
    """The area is right for a class of one row, and for equal, very close or huge scores."""
    expect_areas(answer, extremes)


@check("roc_auc", "scale")
def test_area_at_scale(answer, long_ranking):
    """It handles 400,000 rows in a few seconds."""
    expect_areas(answer, long_ranking)


@check("roc_auc", "figures", large=True)
def test_published_roc_auc(answer, mnist):
    """It gives the published ROC AUC for the MNIST fives, at 9% and at 1%."""
    expect(answer.roc_auc(mnist["train_is_five"], mnist["train_scores"]), 0.960494, digits=6)
    expect(answer.roc_auc(mnist["rare_is_five"], mnist["rare_scores"]), 0.944941, digits=6)
