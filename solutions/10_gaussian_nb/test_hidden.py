import statistics
from itertools import compress

import numpy as np

from baserate.checks import as_array, check, expect, fixed, kept, ordinary
from baserate.checks.classifiers import Case, classifier_rules, expect_predictions, plain_labels
from baserate.datasets import load_table

SPREADS, BELLS, MODEL = ["sample_variance", "sample_std"], ["z_score", "gaussian_pdf"], "GaussianNB"
LABELS = [[True, False], [12, -3], ["well", "ill"], [2, 1, 3]]
ELEVEN = [1, 6, 3, 43, 22, 33, 15, 11, 77, 52, 6]
PERSON = [52, 3, 35, 60]
Z_SCORES = {"negative": [0.80, 0.45, 2.01, 1.07], "positive": [0.71, -0.32, 0.16, -0.13]}
# Each class's joint score, and the unit in which it has six decimals.
JOINT_SCORES = {"negative": (9.898182, 1e-8), "positive": (1.386956, 1e-6)}


def table(rng, columns, classes=2, reach=1.0):
    """Overlapping classes of unequal size and spread, and rows near enough to all to predict."""
    y = plain_labels(rng, rng.choice(np.arange(5, 16), classes, replace=False))
    X = rng.normal(size=(len(y), columns))
    for label in range(classes):
        rows = X[y == label]
        standard = (rows - rows.mean(axis=0)) / rows.std(axis=0)
        centre = (label % 2 - 0.5) * rng.uniform(0.6, 1.2, columns)
        X[y == label] = standard * rng.uniform(0.8, 1.5, columns) + centre
    queries = np.linspace(-1, 1, 7)[:, None] + rng.uniform(-0.4, 0.4, (7, columns))
    units = rng.uniform(1.2, 3, columns)
    return X * units, y, queries * units * reach


def case(X, y, queries, **settings):
    """What scikit-learn gives, once its variances are rescaled for `ddof`."""
    from sklearn import naive_bayes

    model = naive_bayes.GaussianNB(var_smoothing=0).fit(X.astype(float), y)
    sizes = model.class_count_[:, None]
    model.var_ *= sizes / (sizes - settings.get("ddof", 1))
    model.var_ += settings.get("var_smoothing", 1e-9) * np.var(X, axis=0).max()
    return Case(X, y, queries, settings, {MODEL: model.predict_joint_log_proba(queries)})


def sample(values):
    variance = statistics.variance(values.tolist())
    return {"sample_variance": (values, variance), "sample_std": (values, variance**0.5)}


def point(x, mean, std):
    from scipy.stats import norm

    z, density = (x - mean) / std, norm.pdf(x, mean, std)
    return {"z_score": (x, mean, std, z), "gaussian_pdf": (x, mean, std, density)}


@ordinary
def plain_inputs(rng):
    for number, size in enumerate([3, 4, 5, 8, 13, 75]):
        mean, std = rng.uniform(-5, 5), rng.uniform(1.2, 4)
        x = mean + rng.uniform(0.2, 2) * std * (-1) ** number
        yield sample(rng.normal(mean, std, size)) | point(x, mean, std)


@fixed
def any_numbers(rng):
    for unit in (1e-5, 0.3, 1e4):
        yield sample(rng.normal(2, 1, 9) * unit) | point(*(rng.uniform(0.5, 2, 3) * unit).tolist())
    yield sample(rng.integers(-90, 90, 11)) | point(7, -2, 13)
    yield sample(np.array([1, 2, 2])) | point(-5, 1, 4)


@fixed
def extremes(rng):
    yield sample(np.array([-4.0, 1.0])) | point(-3.0, -3.0, 2.0)
    yield sample(np.full(4, 2.0)) | point(-25.0, 5.0, 1.5)
    yield sample(np.zeros(2)) | point(900.0, 1.0, 2.0)


@ordinary
def tables(rng):
    # The fixed tables reach further out, so that they decide for an answer that is only just off.
    for columns, reach in [(2, 1.5), (2, 1.5), (1, 1.5), (4, 1), (2, 1)]:
        yield case(*table(rng, columns, reach=reach))


@fixed
def any_labels(rng):
    for names in LABELS:
        X, y, queries = table(rng, 2, len(names))
        yield case(X, np.array(names)[y], queries)


@fixed
def more_classes(rng):
    return [case(*table(rng, 2, classes)) for classes in (1, 4)]


@fixed
def other_ddof(rng):
    return [case(*table(rng, 3), ddof=ddof) for ddof in (0, 1)]


@fixed
def variance_floors(rng):
    for smoothing in (0.07, 0.4, 0):
        yield case(*table(rng, 3), var_smoothing=smoothing)
    X, y, queries = table(rng, 3)
    X[:, 1] = queries[:, 1] = 2
    yield case(X, y, queries)
    X, y, queries = table(rng, 2)
    X[y == 0, 0] = queries[:, 0] = 0
    yield case(X, y, queries)
    yield case(*table(rng, 4), ddof=0, var_smoothing=0.2)


@fixed
def any_measurements(rng):
    X, y, queries = table(rng, 2)
    yield case((X * 20).astype(int), y, (queries * 20).astype(int))
    yield case(X * 1e-6, y, queries * 1e-6)
    yield case(X * 1e4, y, queries * 1e4)


@fixed
def tiny_scores(rng):
    X, y, queries = table(rng, 2)
    yield case(X, y, np.vstack([queries, [[300, 0], [0, -300], [200, 200]]]))
    # Two classes that differ in just two columns, so that neither is certain.
    X = rng.normal(size=(3, 1000))
    X = 10 * np.tile(X / X.std(axis=0), (2, 1))
    X[3:, :2] += 8
    yield case(X, np.repeat([0, 1], 3), np.array([X[3:].mean(axis=0), X[0]]))


@fixed
def tiny_tables(rng):
    X = np.array([[0], [2], [3], [7]]) + rng.uniform(0, 0.5, (4, 1))
    return [case(X, np.array([0, 0, 1, 1]), np.array([[3.1]]))]


@fixed
def people(rng):
    frame = load_table("covid_numeric")
    return frame.drop(columns="test").to_numpy(), frame["test"].to_numpy(str)


def bells(people, label):
    """The person's value in each column, with the class's mean and standard deviation there."""
    rows = people[0][people[1] == label]
    return zip(PERSON, rows.mean(axis=0).tolist(), rows.std(axis=0, ddof=1).tolist(), strict=True)


def expect_all(answer, task, cases):
    for *arguments, right in (case[task] for case in cases):
        expect(getattr(answer, task)(*arguments), right)


@check(SPREADS, "core")
def test_samples(answer, task, plain_inputs):
    """It is right for floats, and divides by n - 1."""
    expect_all(answer, task, plain_inputs)


@check(BELLS, "core")
def test_points(answer, task, plain_inputs):
    """It is right above and below the mean."""
    expect_all(answer, task, plain_inputs)


@check(SPREADS + BELLS, "unrounded")
def test_unrounded(answer, task, plain_inputs):
    """The result is not rounded."""
    expect_all(answer, task, plain_inputs[:3])


@check(SPREADS + BELLS, "any numbers")
def test_any_numbers(answer, task, any_numbers):
    """The numbers may be integers or floats, of any size and sign."""
    expect_all(answer, task, any_numbers)


@check(SPREADS, "extremes")
def test_small_samples(answer, task, extremes):
    """It is right for two values, and for values that are all equal."""
    expect_all(answer, task, extremes)


@check(BELLS, "extremes")
def test_peak_and_tails(answer, task, extremes):
    """It is right at the mean, and very far from it."""
    expect_all(answer, task, extremes)


@check("sample_variance", "figures")
def test_published_variance(answer):
    """It gives the published variance of the lesson's eleven numbers."""
    variance = as_array(answer.sample_variance(ELEVEN), "the variance", 0)
    expect(variance, 590.47, digits=2)
    # The published 5904.7275 comes from a rounded mean.
    expect(variance * 10, 5904.7273, "the sum of squares", digits=4)


@check("sample_std", "figures")
def test_published_std(answer):
    """It gives the published standard deviation of the lesson's eleven numbers."""
    expect(answer.sample_std(ELEVEN), 24.30, digits=2)


@check("z_score", "figures")
def test_published_z_scores(answer, people):
    """It gives the eight z-scores of the lesson's example."""
    for label, published in Z_SCORES.items():
        for arguments, z in zip(bells(people, label), published, strict=True):
            expect(answer.z_score(*arguments), z, digits=2)


@check("gaussian_pdf", "figures")
def test_published_densities(answer, people):
    """Its densities multiply to the joint scores of the lesson's example."""
    for label, (score, unit) in JOINT_SCORES.items():
        densities = [answer.gaussian_pdf(*arguments) for arguments in bells(people, label)]
        product = np.mean(people[1] == label) * as_array(densities, "the densities").prod()
        expect(product / unit, score, f"the joint score in units of {unit}", digits=6)


globals().update(classifier_rules(MODEL))


@check(MODEL, "ddof")
def test_ddof(answer, other_ddof):
    """It follows the ddof that it is given."""
    expect_predictions(answer, MODEL, other_ddof)


@check(MODEL, "smoothing", weight=3)
def test_variance_floor(answer, variance_floors):
    """Every variance gains the amount that var_smoothing sets, so a column may be constant."""
    expect_predictions(answer, MODEL, variance_floors if kept("ddof") else variance_floors[:-1])


@check(MODEL, "tiny scores", weight=3)
def test_tiny_scores(answer, tiny_scores):
    """The predictions stay right for a value far from every mean, and for 1,000 columns."""
    expect_predictions(answer, MODEL, tiny_scores)


@check(MODEL, "any numbers")
def test_any_measurements(answer, any_measurements):
    """X may hold integers or floats, of any size."""
    # A wrong floor shows in tiny numbers, and padding against underflow in huge ones.
    is_judged = [True, kept("smoothing"), kept("tiny scores")]
    expect_predictions(answer, MODEL, compress(any_measurements, is_judged))


@check(MODEL, "extremes")
def test_tiny_tables(answer, tiny_tables):
    """It handles classes of two rows, and one row to predict."""
    expect_predictions(answer, MODEL, tiny_tables)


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
