from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import softmax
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
CATEGORIES = [
    [0, 1, 2, 3, 4],
    ["red", "r", "Red", "dark red", "10", "1"],
    [-7, 1000, 3, -1, 42, 0],
    ["yes", "no", "maybe", "?", "often"],
]
PERSON = ["yes", "high", "yes", "many"]
LIKELIHOODS = {"positive": [5 / 7, 2 / 7, 3 / 7, 4 / 7], "negative": [1 / 5, 1 / 5, 2 / 5, 3 / 5]}


def table(rng, number, rows, columns):
    """Classes of unequal size in no order, and columns that share some of their values."""
    labels, values = LABELS[number % len(LABELS)], CATEGORIES[number % len(CATEGORIES)]
    y = rng.choice(labels, rows, p=rng.dirichlet([2] * len(labels)))
    y[: len(labels)] = labels
    pools = [rng.choice(values, rng.integers(2, 6), replace=False) for _ in range(columns)]
    return np.column_stack([rng.choice(pool, rows) for pool in pools]), y


def case(X, y, queries, **settings):
    """What scikit-learn's counts give for those `queries` that have a clear winner."""
    alpha = settings.get("alpha", 1)
    coded = [np.unique(column, return_inverse=True) for column in X.T]
    model = naive_bayes.CategoricalNB().fit(np.column_stack([codes for _, codes in coded]), y)
    logs = model.class_log_prior_
    for (values, _), counts, column in zip(coded, model.category_count_, queries.T, strict=True):
        found = (column[:, None] == values) @ counts.T
        with np.errstate(divide="ignore"):
            logs = logs + np.log((found + alpha) / (model.class_count_ + alpha * len(values)))
    possible = np.isfinite(logs).any(axis=1)
    queries, logs = queries[possible], logs[possible]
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


def likelihood_case(column, y, value, label, **settings):
    pairs = Counter(zip(column.tolist(), y.tolist(), strict=True))
    smoothed = {v: pairs[v, label] + settings.get("alpha", 0) for v in column.tolist()}
    share = smoothed.get(value, settings.get("alpha", 0)) / sum(smoothed.values())
    return (column, y, value, label), settings, share


@generated
def labellings(rng):
    for number, rows in enumerate([3, 7, 11, 19, 41, 97, 150, 301]):
        _, y = table(rng, number, rows, 1)
        yield y, {label: count / rows for label, count in Counter(y.tolist()).items()}


@generated
def columns(rng):
    for number, rows in enumerate([5, 7, 9, 12, 16, 20, 30, 45, 80, 200]):
        X, y = table(rng, number, rows, 1)
        column, row = X[:, 0], rng.integers(rows)
        settings = [{}, {"alpha": rng.uniform(0.1, 0.9)}, {"alpha": 1}, {"alpha": 3.5}][number // 3]
        yield likelihood_case(column, y, column[row].item(), y[row].item(), **settings)
    # No value occurs twice, so each class lacks some of the K.
    column, y = rng.permutation(9) * 3, np.arange(9) % 2
    yield likelihood_case(column, y, column[1].item(), 1, alpha=rng.uniform(1.5, 3))


@generated
def missing_values(rng):
    column, y = np.array(["b", "b", "d", "f", "d"]), np.array([4, 4, -1, -1, 4])
    alpha = rng.uniform(0.2, 0.8)
    for value in ("f", "bb", "z"):
        yield likelihood_case(column, y, value, 4)
        yield likelihood_case(column, y, value, 4, alpha=alpha)
    yield likelihood_case(np.array([3]), np.array(["only"]), 8, "only", alpha=alpha)


@generated
def factors(rng):
    for size in (1, 2, 3, 4, 6, 9, 14, 30):
        prior, likelihoods = rng.uniform(0.05, 0.95), rng.uniform(0.02, 2 - size % 2, size)
        yield prior, likelihoods, prior * np.exp(np.log(likelihoods).sum())


@generated
def tables(rng):
    shapes = [(5, 1), (8, 3), (13, 2), (20, 4), (31, 3), (60, 5), (9, 2)]
    for number, (rows, width) in enumerate(shapes):
        X, y = table(rng, number, rows, width)
        queries = np.column_stack([rng.choice(column, 2 + number) for column in X.T])
        settings = [{}, {"alpha": rng.uniform(0.1, 0.9)}, {"alpha": 3}][number % 3]
        yield case(X, y, queries, **settings)
    # No value occurs twice, so every class lacks most of the K.
    X = rng.permutation(14).reshape(7, 2)
    yield case(X, np.array([1, 0, 1, 1, 0, 1, 1]), X[:3], alpha=rng.uniform(1.5, 2.5))


@generated
def wide_table(rng):
    # A small alpha gives small factors, so 140 columns underflow as surely as thousands would.
    y = np.repeat([7, 2, 4, 11, -1], 3)
    X = np.arange(15)[:, None] // 3 + rng.integers(-9, 9, 140)
    # One query takes its values from the classes in turn. The other is typical of one class.
    rows = np.array([np.arange(140) % 5 * 3, np.full(140, 6)])
    rows[0, -1] = 0
    return case(X, y, X[rows, np.arange(140)], alpha=rng.uniform(0.001, 0.002))


@generated
def zero_counts(rng):
    X, y = table(rng, 1, 14, 2)
    queries = np.array([["reddish brown", X[0, 1]], [X[1, 0], "zebra"], ["0", "blue"], X[2]])
    yield case(X, y, queries, alpha=rng.uniform(0.3, 3))
    X, y = table(rng, 2, 11, 2)
    yield case(X, y, np.array([[2, X[0, 1]], [X[1, 0], 5000], [-90, 2]]))
    X, y = table(rng, 0, 12, 2)
    X[0, 0], X[1, 1] = 8, 9
    yield case(X, y, X, alpha=0)


@generated
def tiny_tables(rng):
    X = rng.integers(0, 3, (4, 2))
    yield case(X, np.array(["only"] * 4), X[:2])
    yield case(np.array([["a", "k"], ["a", "m"]]), np.array([0, 1]), np.array([["a", "m"]]))


@pytest.fixture(scope="session")
def people():
    frame = load_table("covid_categorical")
    return frame.drop(columns="test").to_numpy(str), frame["test"].to_numpy(str)


def fitted(answer, case):
    model = answer.CategoricalNB(**case.settings)
    model.fit(case.X, case.y)
    return model


def expect_predictions(model, case):
    expect(model.classes_, case.classes)
    logs = model.predict_joint_log_proba(case.queries)
    if np.isfinite(case.logs).all():
        expect(logs, case.logs)
    else:
        # A very low number for an impossible class is as good as -inf.
        expect(np.exp(as_array(logs, "the log scores", 2)), np.exp(case.logs), atol=1e-6)
    expect(model.predict_proba(case.queries), case.probabilities, atol=1e-6)
    if len(case.labels):
        expect(model.predict(case.clear_queries), case.labels)


@check("class_priors", "core")
def test_class_priors(answer, labellings):
    """Each label is mapped to its share, for two or more classes with labels of any kind."""
    for y, priors in labellings:
        expect(answer.class_priors(y), priors)


@check("class_priors", "edges")
def test_prior_of_one_class(answer):
    """With a single class, the dict has a single entry."""
    expect(answer.class_priors([1]), {1: 1})
    expect(answer.class_priors(["ill", "ill"]), {"ill": 1})


@check("class_priors", "figures")
def test_published_priors(answer, people):
    """It gives the published priors of the lesson's table."""
    expect(answer.class_priors(people[1]), {"positive": 7 / 12, "negative": 5 / 12})


@check("category_likelihood", "core")
def test_likelihood(answer, columns):
    """The likelihood is right with and without smoothing, for values and labels of any kind."""
    for arguments, settings, share in columns:
        expect(answer.category_likelihood(*arguments, **settings), share)


@check("category_likelihood", "edges")
def test_likelihood_of_missing_values(answer, missing_values):
    """A value that the class or the whole column lacks has count 0, and does not change K."""
    for arguments, settings, share in missing_values:
        expect(answer.category_likelihood(*arguments, **settings), share)


@check("category_likelihood", "figures")
def test_published_likelihoods(answer, people):
    """It gives the eight published likelihoods of the lesson's table."""
    X, y = people
    for label, shares in LIKELIHOODS.items():
        for column, value, share in zip(X.T, PERSON, shares, strict=True):
            expect(answer.category_likelihood(column, y, value, label), share)


@check("class_score", "core")
def test_class_score(answer, factors):
    """The score is the prior times the likelihoods, however many there are."""
    for prior, likelihoods, score in factors:
        expect(answer.class_score(prior, likelihoods), score)


@check("class_score", "edges")
def test_small_class_scores(answer):
    """A tiny score keeps its digits, and one likelihood of 0 makes the score 0."""
    expect(answer.class_score(0.25, [2e-40, 0.5, 1e-30]), 2.5e-71)
    expect(answer.class_score(0.7, [0.9, 0.6, 0.0]), 0)


@check("class_score", "figures")
def test_published_products(answer):
    """It gives the published products of the categorical and the Gaussian example."""
    expect(answer.class_score(7 / 12, LIKELIHOODS["positive"]), 0.029, digits=3)
    expect(answer.class_score(5 / 12, LIKELIHOODS["negative"]), 0.004, digits=3)
    expect(answer.class_score(8 / 13, [0.76, 0.3745, 0.5636, 0.4483]), 0.04425, digits=5)
    # Published as 0.17123, which is cut short rather than rounded.
    expect(answer.class_score(5 / 13, [0.7881, 0.6736, 0.9778, 0.8577]), 0.171236, digits=6)


@check("CategoricalNB", "core")
def test_predictions(answer, tables):
    """Classes, log scores, probabilities and labels are right for any categories and alpha."""
    for case in tables:
        expect_predictions(fitted(answer, case), case)


@check("CategoricalNB", "core")
def test_many_columns(answer, wide_table):
    """The predictions stay right when the scores are too small for a float."""
    expect_predictions(fitted(answer, wide_table), wide_table)


@check("CategoricalNB", "edges")
def test_zero_counts(answer, zero_counts):
    """An unseen value has count 0, and without smoothing a count of 0 rules a class out."""
    for case in zero_counts:
        expect_predictions(fitted(answer, case), case)


@check("CategoricalNB", "edges")
def test_tiny_tables(answer, tiny_tables):
    """It handles one class, classes of one row, a constant column and one row to predict."""
    for case in tiny_tables:
        expect_predictions(fitted(answer, case), case)


@check("CategoricalNB", "edges")
def test_fit(answer, tables):
    """fit returns self, forgets the earlier fit, and leaves other models alone."""
    first, second = tables[3], tables[0]
    model = fitted(answer, first)
    fitted(answer, tables[1])
    expect(model.predict_joint_log_proba(first.queries), first.logs)
    require(model.fit(second.X, second.y) == model, "expected fit to return self")
    expect_predictions(model, second)
    model.fit(tables[6].X, tables[6].y)
    expect(model.predict_joint_log_proba(tables[6].queries), tables[6].logs)


@check("CategoricalNB", "figures")
def test_published_verdict(answer, people):
    """It gives the published scores, probabilities and verdict for the lesson's table."""
    plain, smoothed = answer.CategoricalNB(alpha=0), answer.CategoricalNB()
    plain.fit(*people)
    logs = as_array(plain.predict_joint_log_proba([PERSON]), "the log scores", 2)
    expect(np.exp(logs), [[0.004, 0.029]], "the joint scores", digits=3)
    expect(plain.predict_proba([PERSON]), [[0.120647, 0.879353]], digits=6)
    expect(plain.predict([PERSON]), ["positive"])
    smoothed.fit(*people)
    expect(smoothed.predict_proba([PERSON]), [[0.198331, 0.801669]], digits=6)
