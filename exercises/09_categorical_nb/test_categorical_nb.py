"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

import numpy as np

from baserate.checks import as_array, blame, check, expect, require, same
from baserate.checks.classifiers import require_a_proper_fit
from baserate.checks.stages import after_the_scores, by_stages

# Sky and wind on five days, and how someone got to work.
DAYS = [["sun", "low"], ["rain", "low"], ["sun", "low"], ["rain", "high"], ["fog", "low"]]
TRAVEL = ["walk", "bus", "walk", "bus", "walk"]


@check("class_priors")
def test_class_priors(answer):
    """Each label is mapped to its share of the rows."""
    expect(answer.class_priors([0, 1, 1]), {0: 1 / 3, 1: 2 / 3})
    expect(answer.class_priors([1, 0, 0, 0, 0]), {0: 0.8, 1: 0.2})
    expect(answer.class_priors([1, 2, 2, 0, 2, 1]), {0: 1 / 6, 1: 1 / 3, 2: 1 / 2})


@check("class_priors")
def test_class_priors_with_any_labels(answer):
    """The keys are the labels that occur, whatever they are."""
    expect(answer.class_priors([1, 1, 2]), {1: 2 / 3, 2: 1 / 3})
    expect(answer.class_priors([5, 3, 5, 5]), {3: 0.25, 5: 0.75})
    expect(answer.class_priors([-1, -1]), {-1: 1.0})
    expect(answer.class_priors(TRAVEL), {"bus": 0.4, "walk": 0.6})


@check("category_likelihood")
def test_likelihood(answer):
    """By default it is the share of the class's rows that have the value."""
    likelihood = answer.category_likelihood
    expect(likelihood(["a", "b", "a", "a"], [0, 1, 1, 1], "b", 1), 1 / 3)
    expect(likelihood(["a", "b", "a", "a"], [0, 1, 1, 1], "a", 0), 1.0)
    expect(likelihood([7, -2, 7, 7, 0], TRAVEL, 7, "bus"), 0.5)
    expect(likelihood([7, -2, 7, 7, 0], TRAVEL, 7, "walk"), 2 / 3)


@check("category_likelihood")
def test_smoothed_likelihood(answer):
    """Smoothing adds alpha to the count of each of the column's K values."""
    likelihood = answer.category_likelihood
    expect(likelihood([0, 0, 1], [0, 0, 1], 0, 0, alpha=1), 3 / 4)
    expect(likelihood([0, 0, 1], [0, 0, 1], 0, 0, alpha=0.5), 2.5 / 3)
    expect(likelihood([7, 2, 7, 7, 0], TRAVEL, 7, "walk", alpha=2), 4 / 9)
    expect(likelihood([1, 2, 3, 4, 4], TRAVEL, 2, "bus", alpha=0.1), 1.1 / 2.4)


@check("category_likelihood")
def test_likelihood_of_a_missing_value(answer):
    """A value that the class or the whole column lacks has count 0."""
    likelihood = answer.category_likelihood
    with blame(LookupError, "missing_value_raises"):
        expect(likelihood(["a", "a", "b"], [0, 0, 1], "a", 1), 0.0)
        expect(likelihood(["a", "a", "b"], [0, 0, 1], "a", 1, alpha=1), 1 / 3)
        expect(likelihood(["a", "a", "b"], [0, 0, 1], "new", 0, alpha=1), 1 / 4)
        expect(likelihood([7, 2, 7, 7, 0], TRAVEL, 5, "walk", alpha=0.5), 1 / 9)


@check("class_score")
def test_class_score(answer):
    """The score is the prior times every likelihood."""
    expect(answer.class_score(0.3, [0.5]), 0.15)
    expect(answer.class_score(0.5, [0.2, 0.4]), 0.04)
    expect(answer.class_score(1 / 3, [0.1, 2.5, 0.1]), 1 / 120)
    expect(answer.class_score(4 / 7, [2 / 3, 1 / 3, 1 / 2, 3 / 4]), 1 / 21)


@check("class_score")
def test_small_class_scores(answer):
    """A tiny score keeps its digits, and one likelihood of 0 makes the score 0."""
    expect(answer.class_score(0.5, [1e-20, 3e-15]), 1.5e-35)
    expect(answer.class_score(0.9, [0.8, 0.0, 0.5]), 0.0)
    expect(answer.class_score(0.4, [0.0, 0.7]), 0.0)


@check("CategoricalNB")
def test_fit(answer):
    """fit returns self, sorts classes_, starts afresh, and leaves other models alone."""
    X, row = [["sun"], ["fog"], ["sun"], ["fog"], ["sun"]], [["sun"]]
    y, other_y = ["walk", "bus", "bus", "walk", "walk"], ["walk", "bus", "bus", "walk", "bus"]
    require_a_proper_fit(answer.CategoricalNB, X, y, other_y, row)


@check("CategoricalNB")
def test_log_scores(answer):
    """A log score is the log of the prior times each column's smoothed likelihood."""

    def scores(columns):
        X = np.repeat([[0], [0], [1], [2], [1], [1], [1], [1], [1]], columns, axis=1)
        return answer.CategoricalNB().fit(X, [0] * 5 + [1] * 4).predict_joint_log_proba(X[:1] * 0)

    example = "A value in 2 of a class's 5 rows, in a column of 3 values, has (2 + 1) / (5 + 3)."
    by_stages(scores, [5, 4], [3 / 8, 1 / 7], example)
    model = answer.CategoricalNB().fit([[0], [0], [1]], [0, 0, 1])
    with blame(KeyError, "missing_value_raises"):
        expect(model.predict_joint_log_proba([[0]]), np.log([[2 / 3 * 3 / 4, 1 / 3 * 1 / 3]]))
    model = answer.CategoricalNB(alpha=0.5).fit([[0], [0], [1]], [0, 0, 1])
    expect(model.predict_joint_log_proba([[0]]), np.log([[2 / 3 * 5 / 6, 1 / 3 * 1 / 4]]))
    model = answer.CategoricalNB().fit(DAYS, TRAVEL)
    bus, walk = 2 / 5 * 1 / 5 * 2 / 4, 3 / 5 * 3 / 6 * 4 / 5
    expect(model.predict_joint_log_proba([["sun", "low"]]), np.log([[bus, walk]]))
    model = answer.CategoricalNB().fit([[9, 4], [4, 9], [-1, 9]], [5, 2, -3])
    expect(
        model.predict_joint_log_proba([[9, 4], [4, 4]]),
        np.log([[1 / 36, 1 / 36, 1 / 9], [1 / 36, 1 / 18, 1 / 18]]),
    )


@check("CategoricalNB")
def test_predictions(answer):
    """predict_proba scales each row's scores to sum to 1, and predict gives the best label."""
    after_the_scores()
    model = answer.CategoricalNB().fit([[0], [0], [1]], [0, 0, 1])
    expect(model.predict_proba([[0]]), [[9 / 11, 2 / 11]])
    expect(model.predict_proba([[0], [1]]), [[9 / 11, 2 / 11], [3 / 7, 4 / 7]])
    expect(model.predict([[1], [0], [1]]), [1, 0, 1])
    model = answer.CategoricalNB().fit([[9], [4], [-1]], [5, 2, -3])
    expect(model.predict_proba([[9]]), [[0.25, 0.25, 0.5]])
    expect(model.predict([[9], [4]]), [5, 2])
    model = answer.CategoricalNB().fit(DAYS, TRAVEL)
    expect(model.predict([["sun", "low"], ["rain", "high"]]), ["walk", "bus"])


@check("CategoricalNB")
def test_zero_counts(answer):
    """An unseen value has count 0. With alpha=0, a count of 0 rules the class out."""
    model = answer.CategoricalNB().fit([["a"], ["a"], ["c"]], [0, 0, 1])
    with blame(LookupError, "missing_value_raises"):
        expect(model.predict_joint_log_proba([["b"]]), np.log([[2 / 3 * 1 / 4, 1 / 3 * 1 / 3]]))
        model = answer.CategoricalNB(alpha=2).fit(DAYS, TRAVEL)
        bus, walk = 2 / 5 * 2 / 8 * 3 / 6, 3 / 5 * 2 / 9 * 5 / 7
        expect(model.predict_joint_log_proba([["sunny", "low"]]), np.log([[bus, walk]]))
    with blame(ValueError, "log_of_zero"):
        model = answer.CategoricalNB(alpha=0).fit(DAYS, TRAVEL)
        expect(model.predict_proba([["sun", "low"], ["rain", "low"]]), [[0, 1], [1, 0]], atol=1e-6)


@check("CategoricalNB")
def test_many_columns(answer):
    """The predictions stay right when the scores are too small for a float."""
    model = answer.CategoricalNB(alpha=0.001).fit([["a"] * 120, ["b"] * 120], [0, 1])
    rows = [["b"] + ["c"] * 119, ["b"] * 119 + ["a"]]
    hit, miss = np.log(1.001 / 1.002), np.log(0.001 / 1.002)
    hits = np.array([[0, 1], [1, 119]])
    with blame(ValueError, "underflow_raises"):
        expect(model.predict_joint_log_proba(rows), np.log(0.5) + hits * hit + (120 - hits) * miss)
    with blame(ZeroDivisionError, "exp_underflows"):
        expect(model.predict_proba(rows[:1]), [[1 / 1002, 1001 / 1002]])
        expect(model.predict_proba(rows), [[1 / 1002, 1001 / 1002], [0, 1]], atol=1e-6)
    expect(model.predict(rows), [1, 1])
