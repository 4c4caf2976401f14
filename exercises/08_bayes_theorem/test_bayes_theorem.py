"""Visible checks. `answer` is your module, and each list reaches it as a NumPy array."""

from baserate.checks import as_array, blame, check, expect, raises, require


@check("total_probability")
def test_total_probability(answer):
    """Each hypothesis contributes its likelihood in proportion to its prior."""
    total = answer.total_probability
    expect(total([0.3, 0.7], [0.08, 0.02]), 0.038)
    expect(total([0.75, 0.25], [0.4, 0.9]), 0.525)
    expect(total([0.2, 0.5, 0.3], [0.1, 0.25, 0.9]), 0.415)
    expect(total([1 / 3, 2 / 3], [0.5, 1 / 7]), 11 / 42)


@check("total_probability")
def test_total_probability_extremes(answer):
    """There may be one hypothesis, and the evidence may be impossible or very unlikely."""
    total = answer.total_probability
    expect(total([1.0], [0.4]), 0.4)
    expect(total([1.0, 0.0], [0.0, 0.6]), 0.0)
    expect(total([0.5, 0.5], [1e-100, 3e-100]), 2e-100)


@check("posterior")
def test_posterior(answer):
    """Each hypothesis gets its share of the total probability of the evidence."""
    posterior = answer.posterior
    expect(posterior([0.3, 0.7], [0.08, 0.02]), [12 / 19, 7 / 19])
    expect(posterior([0.75, 0.25], [0.2, 0.9]), [0.4, 0.6])
    expect(posterior([0.2, 0.5, 0.3], [0.1, 0.25, 0.9]), [4 / 83, 25 / 83, 54 / 83])


@check("posterior")
def test_impossible_evidence(answer):
    """When the evidence has probability 0 it raises ValueError."""
    with raises(ValueError, mistake="impossible_evidence"):
        answer.posterior([0.3, 0.7], [0.0, 0.0])
    with raises(ValueError, mistake="only_likelihoods_tested"):
        answer.posterior([1.0, 0.0], [0.0, 0.6])


@check("posterior")
def test_ruled_out_hypotheses(answer):
    """A hypothesis that is ruled out gets 0, and the others share the rest."""
    with blame(ValueError, "any_zero_refused"):
        expect(answer.posterior([0.5, 0.5], [0.0, 0.3]), [0.0, 1.0])
        expect(answer.posterior([0.25, 0.0, 0.75], [0.5, 0.9, 0.5]), [0.25, 0.0, 0.75])
    expect(answer.posterior([1.0], [0.4]), [1.0])


@check("posterior")
def test_unlikely_evidence(answer):
    """Very unlikely evidence is still possible, and its posteriors add up to 1."""
    with blame(ValueError, "unlikely_refused"):
        result = answer.posterior([0.5, 0.5], [1e-100, 3e-100])
    total = as_array(result, "the posteriors").sum()
    require(not total < 0.999, "expected [0.25, 0.75]", mistake="tiny_total_swamped")
    expect(result, [0.25, 0.75])


@check("precision_from_rates")
def test_precision_from_rates(answer):
    """Precision is the flagged positives' share of all that is flagged."""
    precision = answer.precision_from_rates
    expect(precision(0.9, 0.1, 0.2), 9 / 13)
    expect(precision(0.8, 0.3, 0.5), 8 / 11)
    expect(precision(0.6, 0.02, 0.01), 10 / 43)
    expect(precision(0.25, 0.5, 0.9), 9 / 11)


@check("precision_from_rates")
def test_precision_extremes(answer):
    """A rate or the prevalence may be 0, 1 or tiny."""
    precision = answer.precision_from_rates
    expect(precision(0.5, 0.0, 0.1), 1.0)
    expect(precision(0.0, 0.2, 0.1), 0.0)
    expect(precision(0.9, 0.2, 0.0), 0.0)
    expect(precision(0.9, 0.2, 1.0), 1.0)
    expect(precision(1.0, 3e-12, 1e-12), 0.25)
