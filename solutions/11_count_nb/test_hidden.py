from types import SimpleNamespace

import numpy as np
from scipy.special import softmax
from sklearn import naive_bayes

from baserate.checks import check, expect, generated, require
from baserate.datasets import load_arrays, load_table

MULTINOMIAL, BERNOULLI = "MultinomialNB", "BernoulliNB"
LABELS = [
    [0, 1],
    ["work", "ads", "friends"],
    [True, False],
    [12, -3, 5, 100],
    ["spam", "ham"],
    [2, 1, 3, 9, 10],
]


def table(rng, number, columns):
    """Word counts of classes of unequal size in no order, and rows to predict."""
    labels = np.array(LABELS[number % len(LABELS)])
    sizes = rng.permutation(len(labels)) + rng.integers(2, 7)
    codes = rng.permutation(np.repeat(np.arange(len(labels)), sizes))
    rates = rng.uniform(0.1, 2.5, (len(labels), columns))
    return rng.poisson(rates[codes]), labels[codes], rng.poisson(1, (2 + number, columns))


def case(X, y, queries, **settings):
    """A table, and what each of scikit-learn's two models gives for it."""
    results = {}
    for name in (MULTINOMIAL, BERNOULLI):
        model = getattr(naive_bayes, name)(**settings).fit(X.astype(float), y)
        logs = model.predict_joint_log_proba(queries.astype(float))
        clear = (logs > logs.max(axis=1, keepdims=True) - 1e-3).sum(axis=1) == 1
        results[name] = SimpleNamespace(
            logs=logs,
            probabilities=softmax(logs, axis=1),
            clear_queries=queries[clear],
            labels=model.classes_[logs[clear].argmax(axis=1)],
        )
    return SimpleNamespace(
        X=X, y=y, settings=settings, classes=np.unique(y), queries=queries, results=results
    )


@generated
def tables(rng):
    yield case(*table(rng, 0, 3))
    yield case(*table(rng, 1, 8), alpha=rng.uniform(0.05, 0.9))
    yield case(*table(rng, 2, 2), alpha=3)
    X, y, queries = table(rng, 3, 12)
    X[:, 0], X[:, 1], queries[0, :2] = 0, 2, [3, 0]
    yield case(X, y, queries, alpha=rng.uniform(1.5, 4))
    X, y, queries = table(rng, 4, 6)
    yield case(X * rng.uniform(0.01, 0.6, X.shape), y, queries * 0.3, alpha=0.01)
    X, y, queries = table(rng, 5, 7)
    yield case(X > 1, y, queries > 0)
    yield case(*table(rng, 6, 3))


@generated
def tiny_scores(rng):
    # Two classes that differ in just two columns, so that neither is certain.
    X = np.tile(rng.poisson(1, 1000), (2, 1))
    X[:, :2] = [[2, 0], [0, 2]]
    queries = np.array([5 * (X[1] == 0), X[1]])
    queries[0, :2] = [0, 1]
    return [case(X, np.array([3, 8]), queries, alpha=rng.uniform(0.3, 0.6))]


@generated
def real_slices(rng):
    mails = load_table("spambase")
    rows = rng.choice(len(mails), 80, replace=False)
    X, y = mails.iloc[rows, :48].to_numpy(), mails["type"].to_numpy(str)[rows]
    yield case(X[:70], y[:70], X[70:])
    digits = load_arrays("mnist")
    # More than 255 rows of one class have ink in the middle, so a count in uint8 wraps round.
    rows = np.concatenate(
        [
            rng.choice(np.flatnonzero(digits["labels"] == digit), size, replace=False)
            for digit, size in [(7, 25), (1, 330), (4, 20)]
        ]
    )
    X, y = digits["images"][rows, 400:412], digits["labels"][rows]
    yield case(X, y, X[::50])


@generated
def tiny_tables(rng):
    X, y, queries = table(rng, 0, 3)
    yield case(X, np.full(len(y), "only"), queries)
    yield case(X[:, :1], y, queries[:1, :1])
    X, y, queries = table(rng, 0, 4)
    X[y == 1], queries[0] = 0, 0
    yield case(X, y, queries, alpha=rng.uniform(0.2, 2))


def fitted(answer, name, case):
    model = getattr(answer, name)(**case.settings)
    model.fit(case.X, case.y)
    return model


def expect_predictions(answer, name, cases):
    for case in cases:
        model, right = fitted(answer, name, case), case.results[name]
        expect(model.classes_, case.classes)
        expect(model.predict_joint_log_proba(case.queries), right.logs)
        expect(model.predict_proba(case.queries), right.probabilities, atol=1e-6)
        if len(right.labels):
            expect(model.predict(right.clear_queries), right.labels)


def expect_fresh_fits(answer, name, tables):
    first = tables[5]
    model = fitted(answer, name, first)
    fitted(answer, name, tables[3])
    expect(model.predict_joint_log_proba(first.queries), first.results[name].logs)
    for case in (tables[0], tables[6]):
        require(model.fit(case.X, case.y) == model, "expected fit to return self")
        expect(model.classes_, case.classes)
        expect(model.predict_joint_log_proba(case.queries), case.results[name].logs)


@check(MULTINOMIAL, "core")
def test_multinomial(answer, tables):
    """Classes, log scores, probabilities and labels are right for any counts and alpha."""
    expect_predictions(answer, MULTINOMIAL, tables)


@check(MULTINOMIAL, "core")
def test_multinomial_tiny_scores(answer, tiny_scores):
    """The predictions stay right when the scores are too small for a float."""
    expect_predictions(answer, MULTINOMIAL, tiny_scores)


@check(MULTINOMIAL, "edges")
def test_multinomial_real_data(answer, real_slices):
    """The result is right on Spambase's frequencies and on MNIST's uint8 pixels."""
    expect_predictions(answer, MULTINOMIAL, real_slices)


@check(MULTINOMIAL, "edges")
def test_multinomial_tiny_tables(answer, tiny_tables):
    """It handles one class, one column, one row to predict, and rows with no words."""
    expect_predictions(answer, MULTINOMIAL, tiny_tables)


@check(MULTINOMIAL, "edges")
def test_multinomial_fit(answer, tables):
    """fit returns self, forgets the earlier fit, and leaves other models alone."""
    expect_fresh_fits(answer, MULTINOMIAL, tables)


@check(BERNOULLI, "core")
def test_bernoulli(answer, tables):
    """Classes, log scores, probabilities and labels are right for any counts and alpha."""
    expect_predictions(answer, BERNOULLI, tables)


@check(BERNOULLI, "core")
def test_bernoulli_tiny_scores(answer, tiny_scores):
    """The predictions stay right when the scores are too small for a float."""
    expect_predictions(answer, BERNOULLI, tiny_scores)


@check(BERNOULLI, "edges")
def test_bernoulli_real_data(answer, real_slices):
    """The result is right on Spambase's frequencies and on MNIST's uint8 pixels."""
    expect_predictions(answer, BERNOULLI, real_slices)


@check(BERNOULLI, "edges")
def test_bernoulli_tiny_tables(answer, tiny_tables):
    """It handles one class, one column, one row to predict, and rows with no words."""
    expect_predictions(answer, BERNOULLI, tiny_tables)


@check(BERNOULLI, "edges")
def test_bernoulli_fit(answer, tables):
    """fit returns self, forgets the earlier fit, and leaves other models alone."""
    expect_fresh_fits(answer, BERNOULLI, tables)
