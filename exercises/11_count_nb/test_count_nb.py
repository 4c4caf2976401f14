"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

import numpy as np

from baserate.checks import as_array, blame, check, expect, require, same
from baserate.checks.classifiers import require_a_proper_fit
from baserate.checks.stages import after_the_scores, by_stages

PAIR = [[2, 0, 0], [0, 1, 0]]
# How often five e-mails say "free", "money", "meeting" and "zebra".
MAILS = [[2, 1, 0, 0], [0, 0, 2, 0], [3, 0, 0, 0], [1, 0, 1, 0], [0, 1, 3, 0]]
KINDS = ["spam", "real", "spam", "real", "real"]
OTHER_KINDS = ["spam", "spam", "real", "real", "spam"]
# A uint8 holds at most 255: 200 + 200 makes 144, and 300 ones add up to 44.
PIXELS = np.array([[200, 0], [200, 100], [0, 100]], dtype=np.uint8)


@check("MultinomialNB")
def test_multinomial_fit(answer):
    """fit returns self, sorts classes_, starts afresh, and leaves other models alone."""
    require_a_proper_fit(answer.MultinomialNB, MAILS, KINDS, OTHER_KINDS, [[1, 1, 0, 0]])


@check("MultinomialNB")
def test_multinomial_log_scores(answer):
    """Each occurrence of a word adds the log of its smoothed share to the log prior."""

    def scores(count):
        return answer.MultinomialNB().fit(MAILS, KINDS).predict_joint_log_proba([[count, 0, 0, 0]])

    example = "A word that is 1 of a class's 8 words, with 4 columns, has (1 + 1) / (8 + 4)."
    by_stages(scores, [3, 2], [2 / 12, 6 / 10], example)
    model = answer.MultinomialNB().fit(PAIR, [0, 1])
    expect(model.predict_joint_log_proba([[2, 0, 0]]), np.log([[0.5 * 0.6**2, 0.5 * 0.25**2]]))
    model = answer.MultinomialNB().fit(MAILS, KINDS)
    real, spam = 3 / 5 * (2 / 12) ** 2 * 7 / 12, 2 / 5 * (6 / 10) ** 2 * 1 / 10
    expect(
        model.predict_joint_log_proba([[2, 0, 1, 0], [0, 0, 0, 0]]),
        np.log([[real, spam], [3 / 5, 2 / 5]]),
    )
    model = answer.MultinomialNB(alpha=0.5).fit([[1.5, 0.5], [0.0, 3.0]], [0, 1])
    expect(
        model.predict_joint_log_proba([[0.5, 1.0]]),
        np.log([[0.5 * (2 / 3) ** 0.5 * 1 / 3, 0.5 * (1 / 8) ** 0.5 * 7 / 8]]),
    )


@check("MultinomialNB")
def test_multinomial_predictions(answer):
    """predict_proba scales each row's scores to sum to 1, and predict gives the best label."""
    after_the_scores()
    model = answer.MultinomialNB().fit(PAIR, [0, 1])
    expect(model.predict_proba([[2, 0, 0]]), [[144 / 169, 25 / 169]])
    expect(model.predict_proba([[1, 0, 0], [0, 1, 0]]), [[12 / 17, 5 / 17], [2 / 7, 5 / 7]])
    model = answer.MultinomialNB().fit(np.eye(3, dtype=bool), [5, 2, -3])
    expect(model.predict_proba([[True, False, False]]), [[0.25, 0.25, 0.5]])
    expect(model.predict([[1, 0, 0], [0, 4, 1]]), [5, 2])
    model = answer.MultinomialNB().fit(MAILS, KINDS)
    expect(model.predict([[2, 0, 1, 0], [0, 0, 1, 0]]), ["spam", "real"])


@check("MultinomialNB")
def test_multinomial_large_counts(answer):
    """The predictions stay right for uint8 pixels, and for scores too small for a float."""
    model = answer.MultinomialNB().fit(PIXELS, [1, 1, 0])
    expect(model.predict_joint_log_proba([[1, 0]]), np.log([[1 / 3 * 1 / 102, 2 / 3 * 401 / 502]]))
    model = answer.MultinomialNB().fit([[3, 1], [1, 3]], [0, 1])
    rows = [[1000, 1001], [0, 1]]
    with blame(ValueError, "underflow_raises"):
        expect(model.predict_joint_log_proba(rows[:1]), [[-1505.8692, -1505.1760]])
    with blame(ZeroDivisionError, "exp_underflows"):
        expect(model.predict_proba(rows[:1]), [[1 / 3, 2 / 3]])
        expect(model.predict_proba(rows), [[1 / 3, 2 / 3], [1 / 3, 2 / 3]])
    expect(model.predict(rows), [1, 1])


@check("BernoulliNB")
def test_bernoulli_fit(answer):
    """fit returns self, sorts classes_, starts afresh, and leaves other models alone."""
    require_a_proper_fit(answer.BernoulliNB, MAILS, KINDS, OTHER_KINDS, [[1, 1, 0, 0]])


@check("BernoulliNB")
def test_bernoulli_log_scores(answer):
    """A present word adds log(p) to the log prior, and an absent word adds log(1 - p)."""

    def scores(columns):
        X = np.repeat([[3], [1], [1], [1], [0], [0], [0]], columns, axis=1)
        return answer.BernoulliNB().fit(X, [0] * 5 + [1] * 2).predict_joint_log_proba(X[-1:])

    example = "A word that 4 of a class's 5 rows have is absent with 1 - (4 + 1) / (5 + 2)."
    by_stages(scores, [5, 2], [2 / 7, 3 / 4], example)
    model = answer.BernoulliNB().fit([[1], [1], [0]], [0, 0, 1])
    expect(model.predict_joint_log_proba([[0]]), np.log([[2 / 3 * 1 / 4, 1 / 3 * 2 / 3]]))
    model = answer.BernoulliNB().fit(MAILS, KINDS)
    real = 3 / 5 * 2 / 5 * 3 / 5 * 4 / 5 * 4 / 5
    spam = 2 / 5 * 3 / 4 * 2 / 4 * 1 / 4 * 3 / 4
    expect(model.predict_joint_log_proba([[2, 0, 1, 0]]), np.log([[real, spam]]))
    model = answer.BernoulliNB(alpha=0.5).fit([[0.1, 0.0], [0.0, 0.0], [0.0, 0.7]], [5, 2, -3])
    expect(model.predict_joint_log_proba([[0.2, 0.0]]), np.log([[1 / 48, 3 / 48, 9 / 48]]))
    model = answer.BernoulliNB().fit([[1], [1], [0], [1], [0]], [0, 0, 0, 1, 1])
    expect(model.predict_joint_log_proba([[1]]), np.log([[3 / 5 * 3 / 5, 2 / 5 * 2 / 4]]))


@check("BernoulliNB")
def test_bernoulli_predictions(answer):
    """predict_proba scales each row's scores to sum to 1, and predict gives the best label."""
    after_the_scores()
    model = answer.BernoulliNB().fit(PAIR, [0, 1])
    expect(model.predict_proba([[2, 0, 0]]), [[0.8, 0.2]])
    expect(model.predict_proba([[1, 0, 0], [0, 0, 1]]), [[0.8, 0.2], [0.5, 0.5]])
    model = answer.BernoulliNB().fit(np.eye(3, dtype=bool), [5, 2, -3])
    expect(model.predict_proba([[True, False, False]]), [[1 / 6, 1 / 6, 2 / 3]])
    expect(model.predict([[1, 0, 0], [0, 4, 0]]), [5, 2])
    model = answer.BernoulliNB().fit(MAILS, KINDS)
    expect(model.predict([[1, 1, 0, 0], [0, 0, 1, 0]]), ["spam", "real"])


@check("BernoulliNB")
def test_bernoulli_large_tables(answer):
    """The predictions stay right for 300 rows of uint8, and for scores too small for a float."""
    model = answer.BernoulliNB().fit(np.ones((301, 1), dtype=np.uint8), [0] + [1] * 300)
    expect(model.predict_joint_log_proba([[0]]), np.log([[1 / 301 / 3, 300 / 301 / 302]]))
    model = answer.BernoulliNB(alpha=0.1).fit([[0] * 1000, [1] * 1000], [0, 1])
    rows = [[1] * 501 + [0] * 499, [1] * 1000]
    with blame(ValueError, "underflow_raises"):
        expect(model.predict_joint_log_proba(rows[:1]), [[-1289.0501, -1284.2543]])
    with blame(ZeroDivisionError, "exp_underflows"):
        expect(model.predict_proba(rows[:1]), [[1 / 122, 121 / 122]])
        expect(model.predict_proba(rows), [[1 / 122, 121 / 122], [0, 1]], atol=1e-6)
    expect(model.predict(rows), [1, 1])
