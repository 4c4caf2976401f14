from fractions import Fraction

import numpy as np

from baserate.checks import as_array, check, expect, generated, raises

WORKERS = [0.3, 0.7], [0.08, 0.02]


def case(priors, likelihoods):
    """Hypotheses with their total probability and posteriors, worked out in exact fractions."""
    priors, likelihoods = np.array(priors, dtype=float), np.array(likelihoods, dtype=float)
    joint = [Fraction(p) * Fraction(q) for p, q in zip(priors, likelihoods, strict=True)]
    total = sum(joint)
    return priors, likelihoods, float(total), np.array([float(part / total) for part in joint])


def random_priors(rng, count):
    """Multiples of a power of two, so that they add up to exactly 1 in any order."""
    shares = rng.uniform(0.05, 1, count)
    return rng.multinomial(2**20, shares / shares.sum()) / 2**20


def detector(tpr, fpr, prevalence):
    return tpr, fpr, prevalence, case([prevalence, 1 - prevalence], [tpr, fpr])[3][0]


@generated
def hypotheses(rng):
    for number, count in enumerate([2, 2, 2, 3, 3, 4, 5, 8, 13, 40]):
        scale = [1, 0.1, 1, 0.01][number % 4]
        yield case(random_priors(rng, count), rng.uniform(0.02, 1, count) * scale)


@generated
def extremes(rng):
    priors, likelihoods = random_priors(rng, 4), rng.uniform(0.1, 0.9, 4)
    yield case([1], likelihoods[:1])
    yield case(priors, np.ones(4))
    yield case(priors, likelihoods * [0, 1, 0, 1])
    yield case(np.insert(random_priors(rng, 3), 1, 0), likelihoods)
    yield case([0, 0, 1, 0], likelihoods)
    yield case(priors, likelihoods * 1e-13)
    yield case(priors, likelihoods * 1e-99)


@generated
def impossible(rng):
    yield np.ones(1), np.zeros(1)
    yield random_priors(rng, 3), np.zeros(3)
    yield np.append(random_priors(rng, 2), 0), np.array([0, 0, rng.uniform(0.1, 1)])


@generated
def detectors(rng):
    for _ in range(5):
        yield detector(*rng.uniform(0.02, 0.98, 3).tolist())
        yield detector(rng.uniform(0.4, 1), *(10 ** rng.uniform(-3, -1, 2)).tolist())


@generated
def extreme_detectors(rng):
    rates = rng.uniform(0.1, 0.9, 3).tolist()
    for position in range(3):
        for end in (0.0, 1.0):
            yield detector(*rates[:position], end, *rates[position + 1 :])
    yield detector(rates[0], rates[1] * 1e-12, rates[2] * 1e-12)


@check("total_probability", "core")
def test_total_probability(answer, hypotheses):
    """The total is right for two or more hypotheses with unequal priors."""
    for priors, likelihoods, total, _ in hypotheses:
        expect(answer.total_probability(priors, likelihoods), total)


@check("total_probability", "edges")
def test_total_probability_extremes(answer, extremes, impossible):
    """It is right for one hypothesis, and for certain, very unlikely or impossible evidence."""
    for priors, likelihoods, total, _ in extremes:
        expect(answer.total_probability(priors, likelihoods), total)
    for priors, likelihoods in impossible:
        expect(answer.total_probability(priors, likelihoods), 0.0)


@check("total_probability", "figures")
def test_published_total(answer):
    """It gives the published chance of a positive test."""
    expect(answer.total_probability(*WORKERS), 0.038, digits=3)


@check("posterior", "core")
def test_posterior(answer, hypotheses):
    """There is one right posterior for each of two or more hypotheses, in the order given."""
    for priors, likelihoods, _, posteriors in hypotheses:
        expect(answer.posterior(priors, likelihoods), posteriors)


@check("posterior", "edges")
def test_posterior_extremes(answer, extremes):
    """It is right for one hypothesis, for ones that are ruled out, and for unlikely evidence."""
    for priors, likelihoods, _, posteriors in extremes:
        expect(answer.posterior(priors, likelihoods), posteriors)


@check("posterior", "edges")
def test_impossible_evidence(answer, impossible):
    """When the evidence has probability 0 it raises ValueError."""
    for priors, likelihoods in impossible:
        with raises(ValueError):
            answer.posterior(priors, likelihoods)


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
    for *rates, precision in detectors:
        expect(answer.precision_from_rates(*rates), precision)


@check("precision_from_rates", "edges")
def test_precision_extremes(answer, extreme_detectors):
    """The result is right when a rate or the prevalence is 0, 1 or tiny."""
    for *rates, precision in extreme_detectors:
        expect(answer.precision_from_rates(*rates), precision)


@check("precision_from_rates", "figures")
def test_published_precisions(answer):
    """It gives the published precision of the detector of fives at three prevalences."""
    for prevalence, published in [(0.09035, 0.837088), (0.01, 0.343208), (492 / 284807, 0.082166)]:
        precision = answer.precision_from_rates(3530 / 5421, 687 / 54579, prevalence)
        expect(precision, published, digits=6)
