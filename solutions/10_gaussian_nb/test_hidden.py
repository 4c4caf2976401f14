import statistics
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import norm
from sklearn import naive_bayes

from baserate.checks import as_array, check, expect, generated, require
from baserate.datasets import load_table

LABELS = [
    [0, 1],
    ["well", "ill", "recovering"],
    [True, False],
    [12, -3, 5, 100],
    ["spam", "ham"],
    [2, 1, 3, 9, 10],
]
ELEVEN = [1, 6, 3, 43, 22, 33, 15, 11, 77, 52, 6]
PERSON = [52, 3, 35, 60]
Z_SCORES = {"negative": [0.80, 0.45, 2.01, 1.07], "positive": [0.71, -0.32, 0.16, -0.13]}
# Each class's joint score, and the unit in which it has six decimals.
JOINT_SCORES = {"negative": (9.898182, 1e-8), "positive": (1.386956, 1e-6)}


def table(rng, number, columns):
    """Overlapping classes of unequal size and spread in no order, and rows to predict."""
    labels = np.array(LABELS[number % len(LABELS)])
    sizes = rng.permutation(len(labels)) + rng.integers(3, 9)
    codes = rng.permutation(np.repeat(np.arange(len(labels)), sizes))
    centres = rng.normal(size=(len(labels), columns))
    spreads = rng.uniform(0.5, 2, (len(labels), columns))
    units = rng.uniform(0.5, 5, columns)
    X = rng.normal(centres[codes], spreads[codes]) * units
    return X, labels[codes], rng.normal(size=(2 + number, columns)) * units


def case(X, y, queries, **settings):
    """What scikit-learn gives, once its variances are rescaled for `ddof`."""
    model = naive_bayes.GaussianNB(var_smoothing=0).fit(X.astype(float), y)
    sizes = model.class_count_[:, None]
    model.var_ *= sizes / (sizes - settings.get("ddof", 1))
    model.var_ += settings.get("var_smoothing", 1e-9) * np.var(X, axis=0).max()
    logs = model.predict_joint_log_proba(queries)
    clear = (logs > logs.max(axis=1, keepdims=True) - 1e-3).sum(axis=1) == 1
    return SimpleNamespace(
        X=X,
        y=y,
        settings=settings,
        classes=model.classes_,
        queries=queries,
        logs=logs,
        probabilities=softmax(logs, axis=1),
        clear_queries=queries[clear],
        labels=model.classes_[logs[clear].argmax(axis=1)],
    )


@generated
def samples(rng):
    for number, size in enumerate([3, 4, 5, 8, 13, 30, 75, 200]):
        values = rng.normal(rng.uniform(-3, 3), 1, size)
        values = [values, (values * 40).astype(int), values * 1e-5, values * 1e4][number % 4]
        yield values, statistics.variance(values.tolist())


@generated
def points(rng):
    for unit in (1, 1, 0.02, 0.3, 7, 500, 1e-4):
        mean, std = rng.uniform(-5, 5) * unit, rng.uniform(0.5, 2) * unit
        x = mean + rng.uniform(0.2, 3) * std * (1 if unit < 1 else -1)
        yield (x, mean, std), (x - mean) / std, norm.pdf(x, mean, std)
    x, mean, std = int(rng.integers(1, 9)), -int(rng.integers(1, 4)), 13
    yield (x, mean, std), (x - mean) / std, norm.pdf(x, mean, std)


@generated
def tables(rng):
    yield case(*table(rng, 0, 1))
    yield case(*table(rng, 1, 3), ddof=0)
    yield case(*table(rng, 2, 2), var_smoothing=rng.uniform(0.05, 0.5))
    yield case(*table(rng, 3, 4), ddof=0, var_smoothing=rng.uniform(0.05, 0.5))
    for number, unit in [(4, 1e-6), (5, 1e4)]:
        X, y, queries = table(rng, number, 3)
        yield case(X * unit, y, queries * unit)
    X, y, queries = table(rng, 6, 2)
    yield case((X * 20).astype(int), y, (queries * 20).astype(int))


@generated
def constant_columns(rng):
    X, y, queries = table(rng, 0, 3)
    X[:, 1] = queries[:, 1] = 2
    yield case(X, y, queries)
    X, y, queries = table(rng, 1, 2)
    X[y == "well", 0] = queries[0, 0] = 0
    yield case(X, y, queries, ddof=0)


@generated
def tiny_scores(rng):
    X, y, queries = table(rng, 1, 2)
    yield case(X, y, np.vstack([queries, [[3000, 0], [0, -3000]]]))
    # Two classes that differ in just two columns, so that neither is certain.
    X = rng.normal(size=(3, 1000))
    X = 10 * np.tile(X / X.std(axis=0), (2, 1))
    X[3:, :2] += 8
    yield case(X, np.repeat([3, 8], 3), np.array([X[3:].mean(axis=0), X[0]]))


@generated
def tiny_tables(rng):
    X, y, queries = table(rng, 0, 2)
    yield case(X, np.full(len(y), "only"), queries)
    X = np.array([[0], [2], [3], [7]]) + rng.uniform(0, 0.5, (4, 1))
    yield case(X, np.array([1, 1, 4, 4]), np.array([[4]]), var_smoothing=0)


@pytest.fixture(scope="session")
def people():
    frame = load_table("covid_numeric")
    return frame.drop(columns="test").to_numpy(), frame["test"].to_numpy(str)


def bells(people, label):
    """The person's value in each column, with the class's mean and standard deviation there."""
    rows = people[0][people[1] == label]
    return zip(PERSON, rows.mean(axis=0).tolist(), rows.std(axis=0, ddof=1).tolist(), strict=True)


def fitted(answer, case):
    model = answer.GaussianNB(**case.settings)
    model.fit(case.X, case.y)
    return model


def expect_predictions(answer, cases):
    for case in cases:
        model = fitted(answer, case)
        expect(model.classes_, case.classes)
        expect(model.predict_joint_log_proba(case.queries), case.logs)
        expect(model.predict_proba(case.queries), case.probabilities, atol=1e-6)
        if len(case.labels):
            expect(model.predict(case.clear_queries), case.labels)


@check("sample_variance", "core")
def test_sample_variance(answer, samples):
    """It divides by n - 1, for integers and floats of any size and sign."""
    for values, variance in samples:
        expect(answer.sample_variance(values), variance)


@check("sample_variance", "edges")
def test_variance_of_small_samples(answer):
    """The variance is right for two values, and for values that are all equal."""
    expect(answer.sample_variance([-4, 1]), 12.5)
    expect(answer.sample_variance([2.0] * 4), 0)


@check("sample_variance", "figures")
def test_published_variance(answer):
    """It gives the published variance of the lesson's eleven numbers."""
    variance = as_array(answer.sample_variance(ELEVEN), "the variance", 0)
    expect(variance, 590.47, digits=2)
    # The published 5904.7275 comes from a rounded mean.
    expect(variance * 10, 5904.7273, "the sum of squares", digits=4)


@check("sample_std", "core")
def test_sample_std(answer, samples):
    """It is the root of the sample variance, for integers and floats of any size and sign."""
    for values, variance in samples:
        expect(answer.sample_std(values), variance**0.5)


@check("sample_std", "edges")
def test_std_of_small_samples(answer):
    """The standard deviation is right for two values, and for values that are all equal."""
    expect(answer.sample_std([-4, 1]), 12.5**0.5)
    expect(answer.sample_std([2.0] * 4), 0)


@check("sample_std", "figures")
def test_published_std(answer):
    """It gives the published standard deviation of the lesson's eleven numbers."""
    expect(answer.sample_std(ELEVEN), 24.30, digits=2)


@check("z_score", "core")
def test_z_score(answer, points):
    """The z-score is right above and below the mean, for wide and narrow spreads."""
    for arguments, z, _ in points:
        expect(answer.z_score(*arguments), z)


@check("z_score", "figures")
def test_published_z_scores(answer, people):
    """It gives the eight z-scores of the lesson's example."""
    for label, published in Z_SCORES.items():
        for arguments, z in zip(bells(people, label), published, strict=True):
            expect(answer.z_score(*arguments), z, digits=2)


@check("gaussian_pdf", "core")
def test_gaussian_pdf(answer, points):
    """The density is right above and below the mean, for wide and narrow bells."""
    for arguments, _, density in points:
        expect(answer.gaussian_pdf(*arguments), density)


@check("gaussian_pdf", "edges")
def test_peak_and_tails(answer):
    """The density is right at the mean, and very far from it."""
    expect(answer.gaussian_pdf(-3, -3, 2), 0.19947114)
    expect(answer.gaussian_pdf(-25.0, 5.0, 1.5), 3.6806322e-88)
    expect(answer.gaussian_pdf(900.0, 1.0, 2.0), 0)


@check("gaussian_pdf", "figures")
def test_published_densities(answer, people):
    """Its densities multiply to the joint scores of the lesson's example."""
    for label, (score, unit) in JOINT_SCORES.items():
        densities = [answer.gaussian_pdf(*arguments) for arguments in bells(people, label)]
        product = np.mean(people[1] == label) * as_array(densities, "the densities").prod()
        expect(product / unit, score, f"the joint score in units of {unit}", digits=6)


@check("GaussianNB", "core")
def test_predictions(answer, tables):
    """Classes, log scores, probabilities and labels are right for any ddof and var_smoothing."""
    expect_predictions(answer, tables)


@check("GaussianNB", "core")
def test_constant_columns(answer, constant_columns):
    """The variance floor copes with a column that is constant, in one class or in all."""
    expect_predictions(answer, constant_columns)


@check("GaussianNB", "core")
def test_tiny_scores(answer, tiny_scores):
    """The predictions stay right for a value far from every mean, and for 1,000 columns."""
    expect_predictions(answer, tiny_scores)


@check("GaussianNB", "edges")
def test_tiny_tables(answer, tiny_tables):
    """It handles one class, classes of two rows, no smoothing and one row to predict."""
    expect_predictions(answer, tiny_tables)


@check("GaussianNB", "edges")
def test_fit(answer, tables):
    """fit returns self, forgets the earlier fit, and leaves other models alone."""
    first, second = tables[5], tables[0]
    model = fitted(answer, first)
    fitted(answer, tables[3])
    expect(model.predict_joint_log_proba(first.queries), first.logs)
    require(model.fit(second.X, second.y) == model, "expected fit to return self")
    expect(model.classes_, second.classes)
    expect(model.predict_joint_log_proba(second.queries), second.logs)
    model.fit(tables[6].X, tables[6].y)
    expect(model.predict_joint_log_proba(tables[6].queries), tables[6].logs)


@check("GaussianNB", "figures")
def test_published_verdict(answer, people):
    """It gives the joint scores, probabilities and verdict of the lesson's example."""
    plain, smoothed = answer.GaussianNB(var_smoothing=0), answer.GaussianNB()
    plain.fit(*people)
    logs = as_array(plain.predict_joint_log_proba([PERSON]), "the log scores", 2)
    scores, units = zip(*JOINT_SCORES.values(), strict=True)
    expect(np.exp(logs) / units, [scores], f"the joint scores in units of {units}", digits=6)
    smoothed.fit(*people)
    expect(smoothed.predict_proba([PERSON]), [[0.067, 0.933]], digits=3)
    expect(smoothed.predict([PERSON]), ["positive"])


@check("GaussianNB", "figures")
def test_published_mean(answer):
    """A class's bell is centred on its mean, as published for the lesson's eleven numbers."""
    model = answer.GaussianNB()
    model.fit([[float(value)] for value in [*ELEVEN, 90, 99]], [0] * 11 + [1] * 2)
    logs = as_array(model.predict_joint_log_proba([[0.0], [20.0], [40.0]]), "the log scores", 2)
    # The log of a bell is a parabola, and three points give its top.
    left, middle, right = logs[:, 0]
    expect(20 + 10 * (left - right) / (left - 2 * middle + right), 24.45, "its centre", digits=2)
