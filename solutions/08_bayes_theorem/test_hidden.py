from fractions import Fraction

import numpy as np

from baserate.checks import as_array, check, expect, fixed, kept, ordinary, raises

TOTAL, POSTERIOR = TASKS = ["total_probability", "posterior"]
WORKERS = [0.3, 0.7], [0.08, 0.02]


def case(priors, likelihoods):
    """Hypotheses with their total probability and posteriors, worked out in exact fractions."""
    priors, likelihoods = np.array(priors, dtype=float), np.array(likelihoods, dtype=float)
    joint = [Fraction(p) * Fraction(q) for p, q in zip(priors, likelihoods, strict=True)]
    total = sum(joint)
    posteriors = np.array([float(part / total) for part in joint])
    return priors, likelihoods, {TOTAL: float(total), POSTERIOR: posteriors}


def random_priors(rng, count):
    """Multiples of a power of two, so that they add up to exactly 1 in any order."""
    shares = rng.uniform(0.05, 1, count)
    return rng.multinomial(2**20, shares / shares.sum()) / 2**20


def detector(tpr, fpr, prevalence):
    return tpr, fpr, prevalence, case([prevalence, 1 - prevalence], [tpr, fpr])[2][POSTERIOR][0]


@ordinary
def two_hypotheses(rng):
    for scale in (0.01, 0.1, 0.1, 1, 1, 1, 1):
        yield case(random_priors(rng, 2), rng.uniform(0.1, 0.95, 2) * scale)


@fixed
def any_hypotheses(rng):
    for count in (1, 3, 3, 4, 8, 40):
        yield case(random_priors(rng, count), rng.uniform(0.02, 1, count))


@fixed
def ruled_out(rng):
    priors, likelihoods = random_priors(rng, 2), rng.uniform(0.1, 0.9, 2)
    yield case(priors, [1, 1])
    yield from (case(priors, likelihoods * mask) for mask in ([0, 1], [1, 0]))
    yield from (case(mask, likelihoods) for mask in ([0, 1], [1, 0]))


@fixed
def unlikely(rng):
    for scale in (1e-13, 1e-99):
        yield case(random_priors(rng, 2), rng.uniform(0.1, 0.9, 2) * scale)


@ordinary
def detectors(rng):
    for _ in range(4):
        yield detector(rng.uniform(0.4, 1), *(10 ** rng.uniform(-3, -1, 2)).tolist())
    for _ in range(5):
        yield detector(*rng.uniform(0.1, 0.9, 3).tolist())


@fixed
def extreme_detectors(rng):
    rates = rng.uniform(0.1, 0.9, 3).tolist()
    for position in range(3):
        for end in (0.0, 1.0):
            yield detector(*rates[:position], end, *rates[position + 1 :])


def expect_all(answer, task, cases):
    for priors, likelihoods, results in cases:
        expect(getattr(answer, task)(priors, likelihoods), results[task])


def expect_precisions(answer, cases):
    for *rates, precision in cases:
        expect(answer.precision_from_rates(*rates), precision)


def impossible():
    yield [0.25, 0.75], [0.0, 0.0]
    yield [1.0, 0.0], [0.0, 0.7]
    if kept("hypotheses"):
        yield [1.0], [0.0]
        yield [0.375, 0.625, 0.0], [0.0, 0.0, 0.2]


@check(TASKS, "core")
def test_two_hypotheses(answer, task, two_hypotheses):
    """It is right for two hypotheses with unequal priors."""
    expect_all(answer, task, two_hypotheses)


@check(TASKS, "unrounded")
def test_unrounded(answer, task, two_hypotheses):
    """The result is not rounded."""
    expect_all(answer, task, two_hypotheses[:3])


@check(TASKS, "hypotheses", weight=3)
def test_any_hypotheses(answer, task, any_hypotheses):
    """There may be one hypothesis, or more than two."""
    expect_all(answer, task, any_hypotheses)


@check(TASKS, "extremes")
def test_ruled_out(answer, task, ruled_out):
    """A prior or a likelihood may be 0 or 1."""
    expect_all(answer, task, ruled_out)


@check(TASKS, "unlikely")
def test_unlikely_evidence(answer, task, unlikely):
    """Very unlikely evidence is treated like any other."""
    expect_all(answer, task, unlikely)


@check(TOTAL, "impossible")
def test_impossible_total(answer):
    """It is 0 if the evidence is impossible."""
    for priors, likelihoods in impossible():
        expect(answer.total_probability(priors, likelihoods), 0.0)


@check(POSTERIOR, "impossible")
def test_impossible_evidence(answer):
    """When the evidence has probability 0 it raises ValueError."""
    for priors, likelihoods in impossible():
        with raises(ValueError):
            answer.posterior(priors, likelihoods)


@check("total_probability", "figures")
def test_published_total(answer):
    """It gives the published chance of a positive test."""
    expect(answer.total_probability(*WORKERS), 0.038, digits=3)


@check("posterior", "figures")
def test_published_posteriors(answer):
    """It gives the published posteriors: of a medical worker, and of the Naive Bayes example."""
    expect(answer.posterior(*WORKERS), [0.6316, 0.3684], digits=4)
    likelihoods = [5 * 2 * 3 * 4 / 7**4, 1 * 1 * 2 * 3 / 5**4]
    result = as_array(answer.posterior([7 / 12, 5 / 12], likelihoods), "the posteriors")
    expect(result[0], 0.879353, "the first posterior", digits=6)


@check("precision_from_rates", "core")
def test_precision(answer, detectors):
    """The precision is right for good and bad detectors, and for common and rare positives."""
    expect_precisions(answer, detectors)


@check("precision_from_rates", "unrounded")
def test_unrounded_precision(answer, detectors):
    """The result is not rounded."""
    expect_precisions(answer, detectors[:3])


@check("precision_from_rates", "extremes")
def test_precision_extremes(answer, extreme_detectors):
    """A rate or the prevalence may be 0 or 1."""
    expect_precisions(answer, extreme_detectors)


@check("precision_from_rates", "tiny")
def test_tiny_rates(answer):
    """A rate or the prevalence may be tiny."""
    expect_precisions(answer, [detector(0.62, 4.1e-13, 2.7e-13)])


@check("precision_from_rates", "figures")
def test_published_precisions(answer):
    """It gives the published precision of the detector of fives at three prevalences."""
    for prevalence, published in [(0.09035, 0.837088), (0.01, 0.343208), (492 / 284807, 0.082166)]:
        precision = answer.precision_from_rates(3530 / 5421, 687 / 54579, prevalence)
        expect(precision, published, digits=6)
