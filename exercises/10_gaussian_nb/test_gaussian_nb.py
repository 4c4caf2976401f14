"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

import numpy as np

from baserate.checks import as_array, blame, check, expect, require, same
from baserate.checks.classifiers import require_a_proper_fit
from baserate.checks.stages import after_the_scores, by_stages

# Two classes on a line, with means 1 and 5.
LINE, SIDES = [[0], [2], [4], [6]], [0, 0, 1, 1]
# Two measurements of five fruits.
SIZES = [[1, 20], [7, 35], [2, 26], [9, 31], [5, 42]]
FRUIT = ["pear", "melon", "pear", "melon", "melon"]


@check("sample_variance")
def test_sample_variance(answer):
    """It is the sum of squared distances from the mean, divided by n - 1."""
    expect(answer.sample_variance([1, 2, 6]), 7.0)
    expect(answer.sample_variance([0, 1]), 0.5)
    expect(answer.sample_variance([0, 0, 1]), 1 / 3)
    expect(answer.sample_variance([-2.5, 0.5, 1.0, 4.0]), 85 / 12)
    expect(answer.sample_variance([3, 3, 3]), 0.0)


@check("sample_std")
def test_sample_std(answer):
    """It is the square root of the sample variance."""
    expect(answer.sample_std([1, 2, 6]), 7**0.5)
    expect(answer.sample_std([0, 1]), 0.5**0.5)
    expect(answer.sample_std([0, 0, 1]), (1 / 3) ** 0.5)
    expect(answer.sample_std([-2.5, 0.5, 1.0, 4.0]), (85 / 12) ** 0.5)
    expect(answer.sample_std([3, 3, 3]), 0.0)


@check("z_score")
def test_z_score(answer):
    """It is the signed distance from the mean, in standard deviations."""
    expect(answer.z_score(16, 10, 3), 2.0)
    expect(answer.z_score(5, 10, 3), -5 / 3)
    expect(answer.z_score(-1.0, -2.0, 0.7), 10 / 7)
    expect(answer.z_score(4.0, 4.0, 9.0), 0.0)


@check("gaussian_pdf")
def test_gaussian_pdf(answer):
    """It is the height of the bell curve: the same on both sides, and above 1 if it is narrow."""
    expect(answer.gaussian_pdf(0, 0, 1), 0.39894228)
    expect(answer.gaussian_pdf(4, 10, 3), 0.017996989)
    expect(answer.gaussian_pdf(16, 10, 3), 0.017996989)
    expect(answer.gaussian_pdf(1.05, 1.0, 0.1), 3.5206533)
    expect(answer.gaussian_pdf(-1.0, -2.5, 0.5), 0.0088636968)


@check("gaussian_pdf")
def test_gaussian_pdf_far_from_the_mean(answer):
    """Far from the mean the density is tiny, and in the end rounds to 0."""
    expect(answer.gaussian_pdf(10, 0, 1), 7.6945986e-23)
    expect(answer.gaussian_pdf(-20, 4, 2), 1.0731919e-32)
    expect(answer.gaussian_pdf(100, 0, 1), 0.0)


@check("GaussianNB")
def test_fit(answer):
    """fit returns self, sorts classes_, starts afresh, and leaves other models alone."""
    other_fruit, row = ["pear", "pear", "melon", "pear", "melon"], [[3, 28]]
    require_a_proper_fit(answer.GaussianNB, SIZES, FRUIT, other_fruit, row)


@check("GaussianNB")
def test_log_scores(answer):
    """A log score is the log of the prior times each column's normal density."""

    def scores(columns):
        X = np.repeat([[1.0], [3], [5], [6], [10]], columns, axis=1)
        return (
            answer.GaussianNB().fit(X, [0, 0, 0, 1, 1]).predict_joint_log_proba([[4.0] * columns])
        )

    example = (
        "A class with the values 1, 3, 5 has mean 3 and variance 4; its density at 4 is 0.176."
    )
    by_stages(scores, [3, 2], [0.17603266, 0.051888437], example)
    model = answer.GaussianNB().fit(LINE, SIDES)
    expect(model.predict_joint_log_proba([[4]]), [[-4.2086593, -2.2086593]])
    model = answer.GaussianNB(ddof=0).fit(LINE, SIDES)
    expect(model.predict_joint_log_proba([[4]]), [[-6.1120857, -2.1120857]])
    model = answer.GaussianNB().fit(SIZES, FRUIT)
    expect(
        model.predict_joint_log_proba([[3, 28], [2, 21]]),
        [[-7.7911015, -6.7972243], [-11.512876, -4.2138912]],
    )


@check("GaussianNB")
def test_predictions(answer):
    """predict_proba scales each row's scores to sum to 1, and predict gives the best label."""
    after_the_scores()
    model = answer.GaussianNB().fit(LINE, SIDES)
    expect(model.predict_proba([[4]]), [[0.1192029, 0.8807971]])
    expect(model.predict_proba([[4], [3]]), [[0.1192029, 0.8807971], [0.5, 0.5]])
    expect(model.predict([[4], [-1], [9]]), [1, 0, 1])
    model = answer.GaussianNB().fit(
        [[1.5], [2], [-4], [0], [7], [9], [8.5]], [5, 5, 2, 2, -3, -3, -3]
    )
    expect(model.predict_proba([[1.0]]), [[0, 0.4032499, 0.5967501]], atol=1e-6)
    expect(model.predict([[1.0], [-2.0]]), [5, 2])
    model = answer.GaussianNB().fit(SIZES, FRUIT)
    expect(model.predict([[3, 28], [6, 30]]), ["pear", "melon"])


@check("GaussianNB")
def test_variance_floor(answer):
    """var_smoothing times the largest column variance is added to every variance."""
    with (
        blame(ZeroDivisionError, "zero_variance_raises"),
        blame(ValueError, "zero_variance_raises"),
    ):
        model = answer.GaussianNB().fit([[1, 0], [1, 1], [1, 5], [1, 6]], SIDES)
        expect(model.predict_joint_log_proba([[1, 6]]), [[-23.008718, 6.9912812]])
    model = answer.GaussianNB(var_smoothing=0.5).fit(LINE, SIDES)
    expect(model.predict_joint_log_proba([[4]]), [[-3.3641244, -2.4752355]])
    model = answer.GaussianNB(var_smoothing=0.1).fit(SIZES, FRUIT)
    expect(model.predict_joint_log_proba([[3, 28]]), [[-6.9847626, -5.9558455]])


@check("GaussianNB")
def test_tiny_scores(answer):
    """The predictions stay right for a value far from every mean, and for 1,000 columns."""
    far = answer.GaussianNB(ddof=0).fit(LINE, SIDES)
    wide = answer.GaussianNB().fit(np.repeat(LINE, 1000, axis=1), SIDES)
    row = [4] + [3] * 999
    with blame(ValueError, "underflow_raises"):
        expect(far.predict_joint_log_proba([[50]]), [[-1202.1121, -1014.1121]])
        expect(wide.predict_joint_log_proba([row]), [[-2267.4553, -2265.4553]])
    with blame(ZeroDivisionError, "exp_underflows"):
        expect(wide.predict_proba([row]), [[0.1192029, 0.8807971]])
        expect(far.predict_proba([[50], [3]]), [[0, 1], [0.5, 0.5]], atol=1e-6)
    expect(far.predict([[50], [4]]), [1, 1])
    expect(wide.predict([row]), [1])
