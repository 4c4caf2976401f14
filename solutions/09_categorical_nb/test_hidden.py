from collections import Counter
from dataclasses import replace

import numpy as np

from baserate.checks import as_array, check, expect, fixed, kept, ordinary
from baserate.checks.classifiers import Case, classifier_rules, expect_predictions, plain_labels
from baserate.datasets import load_table

PRIORS, LIKELIHOOD, MODEL = "class_priors", "category_likelihood", "CategoricalNB"
LABELS = [[True, False], [12, -3], ["well", "ill"], [2, 1, 3]]
CATEGORIES = [
    ["red", "r", "Red", "dark red", "10", "1"],
    [-7, 1000, 3, -1, 42, 0],
]
PERSON = ["yes", "high", "yes", "many"]
LIKELIHOODS = {"positive": [5 / 7, 2 / 7, 3 / 7, 4 / 7], "negative": [1 / 5, 1 / 5, 2 / 5, 3 / 5]}


def table(rng, columns, classes=2):
    """Classes of unequal size, each with all of a column's three to five values, and queries."""
    y = plain_labels(rng, rng.choice(np.arange(6, 20), classes, replace=False))
    X = np.empty((len(y), columns), dtype=int)
    for column, values in zip(X.T, np.resize([3, 5, 4], columns), strict=True):
        for label in range(classes):
            rest = rng.choice(values, np.sum(y == label) - values, p=rng.dirichlet([1] * values))
            column[y == label] = rng.permutation(np.append(np.arange(values), rest))
    return X, y, X[rng.choice(len(y), 9, replace=False)]


def case(X, y, queries, **settings):
    """What scikit-learn's counts give, for those `queries` for which some class is possible."""
    from sklearn import naive_bayes

    alpha = settings.get("alpha", 1)
    coded = [np.unique(column, return_inverse=True) for column in X.T]
    model = naive_bayes.CategoricalNB().fit(np.column_stack([codes for _, codes in coded]), y)
    logs = model.class_log_prior_
    for (values, _), counts, column in zip(coded, model.category_count_, queries.T, strict=True):
        found = (column[:, None] == values) @ counts.T
        with np.errstate(divide="ignore"):
            logs = logs + np.log((found + alpha) / (model.class_count_ + alpha * len(values)))
    possible = np.isfinite(logs).any(axis=1)
    return Case(X, y, queries[possible], settings, {MODEL: logs[possible]})


def renamed(names, *arrays):
    return [np.array(names)[array] for array in arrays]


@ordinary
def tables(rng):
    for columns in (2, 2, 1, 4, 2):
        yield case(*table(rng, columns))


@fixed
def any_labels(rng):
    for names in LABELS:
        X, y, queries = table(rng, 2, len(names))
        yield case(X, *renamed(names, y), queries)


@fixed
def more_classes(rng):
    return [case(*table(rng, 2, classes)) for classes in (1, 4)]


@fixed
def any_categories(rng):
    for names in CATEGORIES:
        X, y, queries = table(rng, 3)
        X, queries = renamed(names, X, queries)
        yield case(X, y, queries)


@fixed
def any_alpha(rng):
    return [case(*table(rng, 3), alpha=alpha) for alpha in (0.37, 3, 0)]


@fixed
def lacking_values(rng):
    """No value occurs twice, so every class lacks most of the K."""
    X = np.column_stack([rng.permutation(7), rng.permutation(7)])
    return [case(X, np.array([0, 1, 0, 0, 1, 0, 0]), X[:3])]


@fixed
def unseen_values(rng):
    X, y, _ = table(rng, 2)
    queries = np.array([[5, 1], [2, 7], [9, 5], [0, 0]])
    words = ["red", "r", "Red", "dark red", "10", "reddish brown", "1", "zebra", "0", "blue"]
    numbers = [-7, 1000, 3, -1, 42, 2, 0, 5000, 1, -90]
    yield case(X, y, queries)
    for names in (words, numbers):
        named_X, named_queries = renamed(names, X, queries)
        yield case(named_X, y, named_queries)


@fixed
def impossible_classes(rng):
    X, y, _ = table(rng, 2)
    X[0, 0], X[1, 1] = 3, 5
    return [case(X, y, X, alpha=0)]


@fixed
def wide_table(rng):
    # Rare values make small factors, so 400 columns underflow as surely as thousands would.
    values = [[0] * 15 + [1, 2, 2, 3, 4], [0] * 15 + [1, 1, 2, 3, 4]]
    X, y = np.tile(np.concatenate(values)[:, None], 400), np.repeat([0, 1], 20)
    # Each class wins a query, one leaves neither certain, and one scores far above the others.
    queries = np.repeat([[1], [2], [3], [0]], 400, axis=1)
    queries[2:, :2] = [[1, 1], [2, 2]]
    return [case(X, y, queries)]


@fixed
def tiny_tables(rng):
    X = np.array([[0, 0], [0, 1], [0, 1], [0, 0], [0, 0]])
    return [case(X, np.array([0, 1, 0, 1, 0]), X[1:2])]


@ordinary
def factors(rng):
    for size in (1, 14, 9, 6, 2, 3, 4):
        prior, likelihoods = rng.uniform(0.3, 0.95), rng.uniform(0.4, 0.98, size)
        yield prior, likelihoods, prior * np.exp(np.log(likelihoods).sum())


@fixed
def people(rng):
    frame = load_table("covid_categorical")
    return frame.drop(columns="test").to_numpy(str), frame["test"].to_numpy(str)


def expect_priors(answer, cases):
    for y in (case.y for case in cases):
        priors = {label: count / len(y) for label, count in Counter(y.tolist()).items()}
        expect(answer.class_priors(y), priors)


def expect_likelihoods(answer, cases, alphas=(0.6, 2)):
    """For each alpha, a query's first value in a class. None leaves alpha to its default."""
    for case in cases:
        column, labels = case.X[:, 0], case.y.tolist()
        pairs = Counter(zip(column.tolist(), labels, strict=True))
        for row, alpha in enumerate(alphas):
            value, label = case.queries[row % len(case.queries), 0].item(), labels[row % 2]
            smoothed = {v: pairs[v, label] + (alpha or 0) for v in column.tolist()}
            share = smoothed.get(value, alpha or 0) / sum(smoothed.values())
            settings = {} if alpha is None else {"alpha": alpha}
            expect(answer.category_likelihood(column, case.y, value, label, **settings), share)


def expect_all(answer, task, cases):
    if task == MODEL:
        expect_predictions(answer, task, cases)
    else:
        (expect_priors if task == PRIORS else expect_likelihoods)(answer, cases)


def expect_scores(answer, cases):
    for prior, likelihoods, score in cases:
        expect(answer.class_score(prior, likelihoods), score)


globals().update(classifier_rules(MODEL))


@check(PRIORS, "core")
def test_class_priors(answer, tables):
    """Labels 0 and 1 are each mapped to their share of the rows."""
    expect_priors(answer, tables)


@check(LIKELIHOOD, "core")
def test_likelihood(answer, tables):
    """The likelihood is right, with and without smoothing, for a value that each class has."""
    expect_likelihoods(answer, tables, [0.6, 2])
    expect_likelihoods(answer, tables[:2], [0, 1])


@check([PRIORS, LIKELIHOOD], "unrounded")
def test_unrounded(answer, task, tables):
    """The result is not rounded."""
    expect_all(answer, task, tables[:3])


@check([PRIORS, LIKELIHOOD], "labels", weight=2)
def test_other_labels(answer, task, any_labels):
    """Labels may be strings, booleans or any integers."""
    expect_all(answer, task, [case for case in any_labels if len(set(case.y)) == 2])


@check([PRIORS, LIKELIHOOD], "classes")
def test_other_classes(answer, task, more_classes):
    """There may be one class, or more than two."""
    expect_all(answer, task, more_classes)


@check(PRIORS, "any order")
def test_rows_in_any_order(answer, tables):
    """The rows may come in any order."""
    expect_priors(answer, [replace(case, y=np.sort(case.y)[::-1]) for case in tables[:3]])


@check(LIKELIHOOD, "default")
def test_default_alpha(answer, tables):
    """By default there is no smoothing."""
    expect_likelihoods(answer, tables[:2], [None])


@check([LIKELIHOOD, MODEL], "categories")
def test_any_categories(answer, task, any_categories):
    """Categories may be strings or any integers."""
    expect_all(answer, task, any_categories)


@check([LIKELIHOOD, MODEL], "lacking values", weight=2)
def test_lacking_values(answer, task, lacking_values):
    """A value that the class lacks has count 0, and K counts the whole column's values."""
    expect_all(answer, task, lacking_values)
    if task == LIKELIHOOD:
        expect_likelihoods(answer, lacking_values, [1.5, 1.5, 1.5, 0, 0, 0])


@check([LIKELIHOOD, MODEL], "unseen values", weight=2)
def test_unseen_values(answer, task, unseen_values):
    """A value that the whole column lacks has count 0, and does not add to K."""
    cases = unseen_values if kept("categories") else unseen_values[:1]
    expect_all(answer, task, cases)
    if task == LIKELIHOOD:
        expect_likelihoods(answer, cases, [0])


@check(MODEL, "alpha", weight=2)
def test_any_alpha(answer, any_alpha):
    """It follows the alpha that it is given."""
    expect_predictions(answer, MODEL, any_alpha)


@check(MODEL, "impossible", needs=["alpha", "lacking values"])
def test_impossible_classes(answer, impossible_classes):
    """Without smoothing, a count of 0 rules a class out."""
    expect_predictions(answer, MODEL, impossible_classes)


@check(MODEL, "tiny scores", weight=3, seconds=30)
def test_many_columns(answer, wide_table):
    """The predictions stay right when the scores are too small for a float."""
    expect_predictions(answer, MODEL, wide_table)


@check(MODEL, "extremes")
def test_tiny_tables(answer, tiny_tables):
    """It handles a constant column, and one row to predict."""
    expect_predictions(answer, MODEL, tiny_tables)


@check("class_priors", "figures")
def test_published_priors(answer, people):
    """It gives the published priors of the lesson's table."""
    expect(answer.class_priors(people[1]), {"positive": 7 / 12, "negative": 5 / 12})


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
    expect_scores(answer, factors)


@check("class_score", "unrounded")
def test_unrounded_score(answer, factors):
    """The result is not rounded, and a tiny score keeps its digits."""
    expect_scores(answer, [*factors[:2], (0.25, [2e-40, 0.5, 1e-30], 2.5e-71)])


@check("class_score", "extremes")
def test_extreme_likelihoods(answer):
    """A likelihood may be 0, or above 1."""
    expect_scores(answer, [(0.7, [0.9, 0.6, 0.0], 0), (0.4, [2.5, 0.5, 1.5], 0.75)])


@check("class_score", "figures")
def test_published_products(answer):
    """It gives the published products of the categorical and the Gaussian example."""
    expect(answer.class_score(7 / 12, LIKELIHOODS["positive"]), 0.029, digits=3)
    expect(answer.class_score(5 / 12, LIKELIHOODS["negative"]), 0.004, digits=3)
    expect(answer.class_score(8 / 13, [0.76, 0.3745, 0.5636, 0.4483]), 0.04425, digits=5)
    # Published as 0.17123, which is cut short rather than rounded.
    expect(answer.class_score(5 / 13, [0.7881, 0.6736, 0.9778, 0.8577]), 0.171236, digits=6)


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
