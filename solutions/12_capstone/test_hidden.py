import numpy as np
import pytest

from baserate.checks import check, expect, fixed, generated, ordinary, require
from baserate.checks.rankings import Case, as_understood, expect_results, ranking_rules, shaped
from baserate.datasets import load_table

THRESHOLD = "threshold_for_recall"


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


def labels(rng, good, spam):
    return rng.permutation(np.repeat([0, 1], [good, spam]))


def models(rng, count, unit=1):
    """Labels, each model's distinct scores, and a threshold at which each flags something."""
    y = labels(rng, rng.integers(30, 90), rng.integers(9, 25))
    scores = (rng.normal(size=(count, len(y))) + y * rng.uniform(0.3, 2, (count, 1))) * unit
    names = [f"model {n}" for n in rng.choice(1000, count, replace=False)]
    threshold = float(np.sort(scores)[:, -rng.integers(8, 25)].min()) - 1e-3 * unit
    return y, dict(zip(names, scores, strict=True)), threshold


@ordinary
def comparisons(rng):
    for count, unit in [(1, 1), (3, 900), (4, 0.1), (2, 1), (1, 900), (2, 1)]:
        yield comparison(*models(rng, count, unit))


@fixed
def tied_comparisons(rng):
    for count in (1, 2):
        y, scores, threshold = models(rng, count, 2)
        yield comparison(y, {name: s.round() for name, s in scores.items()}, round(threshold))


@fixed
def extreme_comparisons(rng):
    y = labels(rng, 14, 3)
    noise = rng.random(len(y))
    scores = {"none": noise - 2, "all": noise + 1, "perfect": y - noise}
    yield comparison(y, scores, 0.0)


@ordinary
def splits(rng):
    yield labels(rng, 980, 20), 0.1, 0
    for number, fraction in enumerate([0.2, 0.25, 0.5, 0.3, 0.4, 0.75] * 2):
        y = labels(rng, rng.integers(500, 900), rng.integers(150, 250))
        yield np.sort(y) if number % 3 == 0 else y, fraction, int(rng.integers(2**31))


def recall_case(y, scores, target):
    reached = [score for score in scores if np.mean(scores[y == 1] >= score) >= target]
    return Case(y, scores, {THRESHOLD: [target, max(reached)]})


def with_some_target(rng, y, scores):
    """A target that no recall meets exactly, and that is nearer to too few spam or to enough."""
    spam = int(y.sum())
    return recall_case(y, scores, float(rng.integers(spam) + rng.choice([0.25, 0.7])) / spam)


@fixed
def exact_targets(rng):
    # Targets are multiples of 1/64, so no way of comparing with them suffers from rounding.
    y, scores = shaped(rng, " ".join("11011001110100110101100110010"))  # 16 are spam.
    yield from (recall_case(y, scores, target) for target in (1 / 64, 1 / 16, 0.5, 0.75, 1.0))
    yield from (recall_case(*shaped(rng, pattern), 1.0) for pattern in ("1 1 1 0", "1 1 1 1 0"))
    yield recall_case(*shaped(rng, "0 0 1 0"), 0.5)


@generated
def order(rng):
    return rng.permutation(1200)


@pytest.fixture(scope="session")
def constructed():
    """The constructed data, kept once the visible file's recipe has made it."""
    return []


@pytest.fixture
def obvious(constructed, order, visible):
    """Mail that no learner has seen, in which spam stands out.

    A model that is near a bar would pass on one sample and fail on the next, so every course has
    the same sample. The secret only shuffles the rows to predict.
    """
    if not constructed:
        train, (X, y) = visible.emails(np.random.default_rng(58_113), 15, 3, (500, 120), (600, 600))
        constructed += [train, (X[order], y[order])]
    return constructed


@fixed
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


def expect_tables(answer, visible, cases, kind=None):
    for y, scores, threshold, rows in cases:
        visible.expect_table(answer.compare_models(as_understood(y, kind), scores, threshold), rows)


@check("compare_models", "integers", core=True, seconds=30)
def test_table(answer, visible, comparisons):
    """The table is right for labels 0 and 1, any number of models and any threshold."""
    expect_tables(answer, visible, comparisons, int)


@check("compare_models", "booleans", core=True, seconds=30)
def test_table_of_booleans(answer, visible, comparisons):
    """The table is right for boolean labels."""
    expect_tables(answer, visible, comparisons[1::3], bool)


@check("compare_models", "unrounded", seconds=30)
def test_unrounded_table(answer, visible, comparisons):
    """The table is not rounded."""
    expect_tables(answer, visible, comparisons[:1])


@check("compare_models", "ties", seconds=30)
def test_tied_table(answer, visible, tied_comparisons):
    """Scores may repeat, and a row whose score equals the threshold is flagged."""
    expect_tables(answer, visible, tied_comparisons)


@check("compare_models", "extremes", seconds=30)
def test_table_extremes(answer, visible, extreme_comparisons):
    """It is right for models that flag nothing or everything."""
    expect_tables(answer, visible, extreme_comparisons)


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


@check("hold_out", "seed", weight=3, seconds=30)
def test_split_follows_the_seed(answer, visible, splits):
    """The same seed gives the same split, and another seed another one."""
    y, fraction, seed = splits[2]
    first, other, again, zero, zero_again = (
        visible.split_rows(answer, y, fraction, each)
        for each in (seed + 1, seed + 2, seed + 1, 0, 0)
    )
    require(first == again and zero == zero_again, "expected the same split for the same seed")
    require(first != other, "expected another split for another seed")


@check("hold_out", "booleans", seconds=30)
def test_split_of_booleans(answer, visible, splits):
    """The labels may be booleans."""
    for y, fraction, seed in splits[1:4]:
        visible.split_rows(answer, y == 1, fraction, seed)


@check("make_model", "core", seconds=30)
def test_model_learns(answer, visible, obvious):
    """Once fitted, it tells obvious spam from good mail."""
    visible.judge_learning(answer, *obvious)


@check("make_model", "weights", weight=4, seconds=30)
def test_model_is_weighted(answer, visible):
    """Its class weights, or priors, favour spam."""
    visible.judge_weights(answer)


@check("make_model", "new", seconds=30)
def test_model_is_new(answer, visible):
    """Each call gives a new model."""
    visible.test_model_is_new(answer)


globals().update(ranking_rules([THRESHOLD], with_some_target, seed=12_780, seconds=30))


@check(THRESHOLD, "exact target", weight=2, seconds=30)
def test_exact_targets(answer, exact_targets):
    """A recall equal to the target reaches it, and the target may be tiny or 1."""
    expect_results(answer, THRESHOLD, exact_targets)


@check("SpamDetector", "core", seconds=120)
def test_detector_follows_the_target(answer, visible, obvious):
    """It flags obvious new spam more readily than good mail, and more for a higher target."""
    train, new = obvious
    strict, keen = (visible.rates(visible.fitted(answer, t, train), new) for t in (0.45, 0.9))
    seen = f"with target 0.45, {visible.described(*strict)}; with 0.9, {visible.described(*keen)}"
    require(max(strict[0] - strict[1], keen[0] - keen[1]) >= 0.25, seen)
    require(keen[0] >= strict[0] + 0.15, seen)


# These three are the learner's own checks, so a model that meets the bars at home meets them here.


@check("SpamDetector", "estimator", seconds=60)
def test_detector_is_an_estimator(answer, visible):
    """fit returns self, and a row's verdict does not depend on which other rows come with it."""
    visible.test_detector_is_an_estimator(answer)


@check("SpamDetector", "bars", weight=3, seconds=120)
def test_detector_meets_the_bars(answer, visible):
    """On the constructed data it meets the bars of its docstring, for both targets."""
    visible.test_detector_follows_the_target(answer)


@check("SpamDetector", "many columns", weight=5, seconds=60)
def test_detector_that_can_memorise(answer, visible):
    """It catches new spam even when there are so many columns that a model can memorise."""
    visible.test_detector_that_can_memorise(answer)


@check("SpamDetector", "real mail", weight=2, seconds=60)
def test_detector_on_spambase(answer, visible, spambase):
    """On 2,000 real e-mails, whose columns differ widely in scale, it does better than chance."""
    (X, y), new = spambase
    caught, alarms = visible.rates(visible.fitted(answer, 0.8, (X, y == 1)), new)
    require(caught >= 0.3 and alarms <= caught - 0.1, visible.described(caught, alarms))
