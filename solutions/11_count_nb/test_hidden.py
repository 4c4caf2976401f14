import numpy as np

from baserate.checks import check, fixed, kept, ordinary
from baserate.checks.classifiers import Case, classifier_rules, expect_predictions, plain_labels
from baserate.datasets import load_arrays, load_table

TASKS = ["MultinomialNB", "BernoulliNB"]
LABELS = [[True, False], [12, -3], ["work", "ads"], [2, 1, 3]]


def table(rng, columns, classes=2):
    """Word counts of classes of unequal size, each with and without every word, and queries."""
    y = plain_labels(rng, rng.choice(np.arange(4, 12), classes, replace=False))
    X = rng.poisson(rng.uniform(0.2, 2.5, (classes, columns))[y])
    for label in range(classes):
        first, second = np.flatnonzero(y == label)[:2]
        X[first], X[second] = np.resize([0, 2], columns), np.resize([1, 0], columns)
    queries = rng.poisson(1, (7, columns))
    queries[np.arange(7), rng.integers(columns, size=7)] += 1
    return X, y, queries


def case(X, y, queries, **settings):
    """A table, and what each of scikit-learn's two models gives for it."""
    from sklearn import naive_bayes

    models = {name: getattr(naive_bayes, name)(**settings).fit(1.0 * X, y) for name in TASKS}
    logs = {name: model.predict_joint_log_proba(1.0 * queries) for name, model in models.items()}
    return Case(X, y, queries, settings, logs)


@ordinary
def tables(rng):
    for columns in (3, 3, 8, 12, 5):
        yield case(*table(rng, columns))


@fixed
def any_labels(rng):
    for names in LABELS:
        X, y, queries = table(rng, 4, len(names))
        yield case(X, np.array(names)[y], queries)


@fixed
def more_classes(rng):
    return [case(*table(rng, 4, classes)) for classes in (1, 4)]


@fixed
def any_alpha(rng):
    return [case(*table(rng, 5), alpha=alpha) for alpha in (0.37, 3, 0.01)]


@fixed
def constant_words(rng):
    X, y, queries = table(rng, 6)
    X[:, 0], X[:, 1], X[y == 1, 2], queries[0, :3] = 0, 2, 0, [3, 0, 1]
    return [case(X, y, queries)]


@fixed
def any_counts(rng):
    X, y, queries = table(rng, 6)
    yield case(X * rng.uniform(0.01, 0.6, X.shape), y, queries * 0.3)
    yield case(X > 0, y, queries > 0)


@fixed
def pixels(rng):
    digits = load_arrays("mnist")
    # More than 255 rows of one class have ink in the middle, so a count in uint8 wraps round.
    ones, sevens = (np.flatnonzero(digits["labels"] == digit) for digit in (1, 7))
    rows = np.append(rng.choice(ones, 330, replace=False), rng.choice(sevens, 45, replace=False))
    X = digits["images"][rows, 404:410]
    return [case(X, np.repeat([0, 1], [330, 45]), X[::50] // 32)]


@fixed
def tiny_scores(rng):
    # Two classes that differ in just two columns, so that neither is certain.
    X = np.tile(np.eye(8, dtype=int), (2, 125))
    X[[0, 8], :2] = [[3, 1], [1, 3]]
    X[9, 0] = 1
    queries = np.array([np.full(1000, 2), X[8], np.ones(1000, dtype=int)])
    queries[0, :2] = [0, 3]
    return [case(X, np.repeat([0, 1], 8), queries)]


@fixed
def tiny_tables(rng):
    X, y, queries = table(rng, 3)
    yield case(X[:, :1], y, queries[:1, :1])
    queries = np.vstack([queries, [0, 0, 0]])
    yield case(np.vstack([X, [0, 0, 0]]), np.append(y, 0), queries)
    yield case(X * (y == 0)[:, None], y, queries)


@fixed
def mails(rng):
    table = load_table("spambase")
    rows = rng.choice(len(table), 80, replace=False)
    X, y = table.iloc[rows, :48].to_numpy(), table["type"].to_numpy(str)[rows]
    return [case(X[:70], y[:70], X[70:])]


globals().update(classifier_rules(*TASKS))


@check(TASKS, "alpha", weight=2)
def test_any_alpha(answer, task, any_alpha):
    """It follows the alpha that it is given."""
    expect_predictions(answer, task, any_alpha)


@check(TASKS, "constant words", weight=2)
def test_constant_words(answer, task, constant_words):
    """A word may be in every row or in none, of one class or of all."""
    expect_predictions(answer, task, constant_words)


@check(TASKS, "any counts")
def test_any_counts(answer, task, any_counts):
    """Counts may be fractions or booleans."""
    expect_predictions(answer, task, any_counts)


@check(TASKS, "pixels")
def test_pixels(answer, task, pixels):
    """It is right for MNIST's uint8 pixels."""
    expect_predictions(answer, task, pixels)


@check(TASKS, "tiny scores", weight=3)
def test_tiny_scores(answer, task, tiny_scores):
    """The predictions stay right when the scores are too small for a float."""
    expect_predictions(answer, task, tiny_scores)


@check(TASKS, "extremes")
def test_tiny_tables(answer, task, tiny_tables):
    """It handles one column, one row to predict, and rows with no words."""
    expect_predictions(answer, task, tiny_tables if kept("constant words") else tiny_tables[:-1])


@check(TASKS, "figures")
def test_real_mail(answer, task, mails):
    """It agrees with scikit-learn on Spambase's word frequencies."""
    expect_predictions(answer, task, mails)
