import numpy as np
import pytest

from baserate.checks import check, expect, generated, require
from baserate.datasets import load_arrays, load_table


def measures(y, scores, threshold):
    """The five measures, straight from their definitions."""
    y, flagged = y == 1, scores >= threshold
    spam, good = scores[y, None], scores[~y]
    precision = y[flagged].mean() if flagged.any() else 0.0
    roc_auc = np.mean((spam > good) + (spam == good) / 2)
    pr_auc = np.mean([y[scores >= score].mean() for score in scores[y]])
    return [np.mean(flagged == y), precision, flagged[y].mean(), roc_auc, pr_auc]


def comparison(y, scores, threshold):
    return y, scores, threshold, {name: measures(y, s, threshold) for name, s in scores.items()}


def labels(rng, good, spam, kind):
    return rng.permutation(np.repeat([0, 1], [good, spam])).astype(kind)


@generated
def comparisons(rng):
    for number, models in enumerate([1, 3, 2, 1, 2, 4]):
        y = labels(rng, rng.integers(30, 90), rng.integers(9, 25), [int, bool][number % 2])
        scores = rng.normal(size=(models, len(y))) + y * rng.uniform(-0.5, 2, (models, 1))
        scores = [1 / (1 + np.exp(-scores)), (scores * 2).round(), scores * 900 - 3000][number % 3]
        # Every model flags something, and one of the rows lies exactly on the threshold.
        threshold = float(np.sort(scores)[:, -rng.integers(5, 25)].min())
        names = [f"model {n}" for n in rng.choice(1000, models, replace=False)]
        yield comparison(y, dict(zip(names, scores, strict=True)), threshold)


@generated
def extreme_comparisons(rng):
    y = labels(rng, rng.integers(8, 20), 3, int)
    noise = rng.random(len(y))
    scores = {"none": noise - 2, "all": noise + 1, "flat": np.zeros(len(y)), "perfect": y - 0.5}
    yield comparison(y, scores, 0.0)


@pytest.fixture(scope="session")
def mnist():
    data = load_arrays("mnist_five_scores")
    return data | {"rare_is_five": data["train_is_five"][data["rare_index"]]}


@generated
def splits(rng):
    for number, fraction in enumerate([0.2, 0.25, 0.5, 0.3, 0.4, 0.75] * 2):
        y = labels(rng, rng.integers(500, 900), rng.integers(150, 250), [int, bool][number % 2])
        yield np.sort(y) if number % 3 == 0 else y, fraction, int(rng.integers(2**31))
    yield labels(rng, 980, 20, int), 0.1, 0


def threshold_case(y, scores, target):
    reached = [score for score in scores if np.mean(scores[y == 1] >= score) >= target]
    return y, scores, target, float(max(reached))


@generated
def thresholds(rng):
    # Targets are multiples of 1/64, so no way of comparing with them suffers from rounding.
    for number, spam in enumerate([3, 5, 8, 11, 16, 21, 32, 37, 50, 64]):
        y = labels(rng, rng.integers(5, 60), spam, [int, bool][number % 2])
        scores = rng.normal(size=len(y)) + y
        scores = [scores * 1000, (scores * 3).round() - 9, 1 / (1 + np.exp(-scores))][number % 3]
        step = 8 if spam % 8 == 0 else 1
        yield threshold_case(y, scores, int(rng.choice(range(step, 64, step))) / 64)
    y, scores = labels(rng, 20, 16, int), rng.normal(size=36)
    for target in (1 / 64, 17 / 64, 0.75, 1.0):
        yield threshold_case(y, scores, target)
    yield threshold_case(labels(rng, 35, 1, bool), scores, 0.5)


@generated
def seeds(rng):
    return rng.integers(2**63, size=3)


@pytest.fixture(scope="session")
def constructed():
    """The constructed data sets, kept once the visible file's recipe has made them."""
    return {}


@pytest.fixture
def mail(constructed, seeds, visible):
    if not constructed:
        obvious, narrow, wide = map(np.random.default_rng, seeds)
        constructed["obvious"] = visible.emails(obvious, 15, 5, (300, 60), (200, 200))
        constructed["narrow"] = visible.emails(narrow, 20, 2.2, (1250, 250), (600, 600))
        sets = visible.emails(wide, 200, 1.7, (170, 70), (100, 300))
        constructed["wide"] = [(X, y == 1) for X, y in sets]
    return constructed


@generated
def spambase(rng):
    # Copies of one e-mail must not land on both sides.
    table = load_table("spambase")
    table = table.drop_duplicates(subset=table.columns.drop("type"))
    y = (table["type"] == "spam").to_numpy().astype(int)
    X = table.drop(columns="type").to_numpy(float)
    good, spam = (rng.permutation(np.flatnonzero(y == label)) for label in (0, 1))
    # Neither bar depends on prevalence, so plenty of new spam only makes the measure steadier.
    sides = np.append(good[:1880], spam[:120]), np.append(good[1880:], spam[120:720])
    return [(X[rows], y[rows]) for rows in map(rng.permutation, sides)]


@check("compare_models", "core", seconds=30)
def test_table(answer, visible, comparisons):
    """The table is right for any number of models, any threshold, and scores of any scale."""
    for y, scores, threshold, rows in comparisons:
        visible.expect_table(answer.compare_models(y, scores, threshold), rows)


@check("compare_models", "edges", seconds=30)
def test_table_extremes(answer, visible, extreme_comparisons):
    """It is right for models that flag nothing or everything, or give every row one score."""
    for y, scores, threshold, rows in extreme_comparisons:
        visible.expect_table(answer.compare_models(y, scores, threshold), rows)


@check("compare_models", "figures", large=True, seconds=30)
def test_published_tables(answer, visible, mnist):
    """It gives the published results of the detectors of fives."""
    table = answer.compare_models(mnist["train_is_five"], {"9%": mnist["train_scores"]}, 0.0)
    visible.expect_table(table, {"9%": [0.957033, 0.837088, 0.651171, 0.960494, 0.810042]}, 6)
    scores = {"1%": mnist["rare_scores"], "balanced": mnist["rare_balanced_scores"]}
    rows = {
        "1%": [0.993288, 0.715311, 0.543636, 0.944941, 0.617991],
        "balanced": [0.973208, 0.242070, 0.790909, 0.962560, 0.541857],
    }
    visible.expect_table(answer.compare_models(mnist["rare_is_five"], scores, 0.0), rows, 6)
    table = answer.compare_models(mnist["test_is_five"], {"test": mnist["test_scores"]}, 3370.02)
    expect([table["precision"][0], table["recall"][0]], [0.930728, 0.587444], digits=6)


@check("hold_out", "core", seconds=30)
def test_split(answer, visible, splits):
    """Each class is split by the fraction, sorted or not, and every row keeps its label."""
    for y, fraction, seed in splits:
        visible.split_rows(answer, y, fraction, seed)


@check("hold_out", "core", seconds=30)
def test_split_follows_the_seed(answer, visible, splits):
    """The same seed gives the same split, and another seed another one."""
    y, fraction, seed = splits[0]
    first, other, again, zero, zero_again = (
        visible.split_rows(answer, y, fraction, each)
        for each in (seed + 1, seed + 2, seed + 1, 0, 0)
    )
    require(first == again and zero == zero_again, "expected the same split for the same seed")
    require(first != other, "expected another split for another seed")


@check("make_model", "core", seconds=30)
def test_model_is_weighted(answer, visible):
    """Each call gives a new model whose class weights, or priors, favour spam."""
    visible.judge_weights(answer)


@check("make_model", "core", seconds=30)
def test_model_learns(answer, visible, mail):
    """Once fitted, it tells obvious spam from good mail."""
    visible.judge_learning(answer, *mail["obvious"])


@check("threshold_for_recall", "core", seconds=30)
def test_threshold(answer, thresholds):
    """It is the highest threshold that reaches any target, with and without tied scores."""
    for y, scores, target, threshold in thresholds:
        expect(answer.threshold_for_recall(y, scores, target), threshold)
    for spam in (3, 4):
        expect(answer.threshold_for_recall([1] * spam + [0], -np.arange(spam + 1.0), 1.0), 1 - spam)


@check("SpamDetector", "core", seconds=120)
def test_detector_follows_the_target(answer, visible, mail):
    """On new rows it catches about the target share of the spam, and judges each row by itself."""
    visible.judge_targets(answer, *mail["narrow"])


@check("SpamDetector", "core", seconds=60)
def test_detector_that_can_memorise(answer, visible, mail):
    """It catches new spam even when there are so many columns that a model can memorise."""
    train, new = mail["wide"]
    visible.require_recall(visible.fitted(answer, 0.9, train), train, new, 0.9, 0.5)


@check("SpamDetector", "figures", seconds=60)
def test_detector_on_spambase(answer, visible, spambase):
    """On real e-mail, whose columns differ widely in scale, it does clearly better than chance."""
    train, new = spambase
    caught, alarms = visible.rates(visible.fitted(answer, 0.8, train), new)
    require(caught >= 0.3 and alarms <= caught - 0.1, visible.described(caught, alarms))
