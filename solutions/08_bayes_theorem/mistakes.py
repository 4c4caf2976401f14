import numpy as np

from baserate.authoring.mistakes import Mistake

TOTAL, POSTERIOR, PRECISION = "total_probability", "posterior", "precision_from_rates"
SUM = "np.sum(priors * likelihoods)"
GUARD = "if evidence == 0:"
RAISE = 'raise ValueError("the evidence is impossible under every hypothesis")'
BAYES = "priors * likelihoods / evidence"
ALARMS = "fpr * (1 - prevalence)"
SHARE = "hits / (hits + false_alarms)"


def total_in_place(priors, likelihoods):
    priors *= likelihoods
    return priors.sum()


def posterior_in_place(priors, likelihoods):
    evidence = total_probability(priors, likelihoods)
    if evidence == 0:
        raise ValueError("the evidence is impossible under every hypothesis")
    priors *= likelihoods / evidence
    return priors


MISTAKES = [
    Mistake(
        TOTAL,
        "likelihoods_added",
        lambda priors, likelihoods: float(np.sum(likelihoods)),
        "The likelihoods are added as they are. Each is a rate within its own group, "
        "so it counts only as far as that group is common.",
    ),
    Mistake(
        TOTAL,
        "likelihoods_added",
        lambda priors, likelihoods: float(np.sum(np.outer(priors, likelihoods))),
    ),
    Mistake(
        TOTAL,
        "likelihoods_averaged",
        lambda priors, likelihoods: float(np.mean(likelihoods)),
        "This is the plain mean of the likelihoods, as if every hypothesis were equally probable. "
        "The priors say how much each should count.",
    ),
    Mistake(
        TOTAL,
        "mean_of_products",
        lambda priors, likelihoods: float(np.mean(priors * likelihoods)),
        "The products are averaged. The priors already add up to 1, so there is nothing left to "
        "divide by.",
    ),
    Mistake(
        TOTAL,
        "terms_multiplied",
        lambda priors, likelihoods: float(np.prod(priors * likelihoods)),
        "The hypotheses' terms are multiplied together. They are separate ways for the evidence "
        "to come about, and the chances of separate ways add.",
    ),
    Mistake(
        TOTAL,
        "terms_not_added",
        lambda priors, likelihoods: priors * likelihoods,
        "These are the right terms, one for each hypothesis. The total probability is one number.",
    ),
    Mistake(
        TOTAL,
        "one_term_only",
        lambda priors, likelihoods: float(priors[0] * likelihoods[0]),
        "Only one hypothesis's term is in the result. The evidence can come from any of them: "
        "look for a return inside the loop, or = in place of +=.",
    ),
    Mistake(
        TOTAL, "one_term_only", lambda priors, likelihoods: float(priors[-1] * likelihoods[-1])
    ),
    Mistake(
        TOTAL,
        "two_hypotheses_assumed",
        {SUM: "priors[0] * likelihoods[0] + priors[1] * likelihoods[1]"},
        "It is right for two hypotheses, but leaves out any others. There may be any number.",
    ),
    Mistake(
        TOTAL,
        "two_hypotheses_assumed",
        {SUM: "priors[0] * likelihoods[0] + (1 - priors[0]) * likelihoods[1]"},
    ),
    Mistake(
        TOTAL,
        "likelihoods_rescaled",
        lambda priors, likelihoods: float(np.sum(priors * likelihoods) / np.sum(likelihoods)),
        "The likelihoods are rescaled to add up to 1. They need not: each is a probability "
        "within a different group.",
    ),
    Mistake(
        TOTAL, "percent", lambda priors, likelihoods: float(100 * np.sum(priors * likelihoods))
    ),
    Mistake(TOTAL, "returns_none", {"return float(": "print("}),
    Mistake(
        TOTAL,
        "changed_arguments",
        total_in_place,
    ),
    Mistake(
        POSTERIOR,
        "likelihood_returned",
        {BAYES: "likelihoods"},
        "These are the likelihoods, P(evidence | hypothesis). The posterior asks the opposite "
        "question, P(hypothesis | evidence), and the two can be far apart.",
    ),
    Mistake(
        POSTERIOR,
        "prior_ignored",
        {BAYES: "likelihoods / likelihoods.sum()"},
        "The priors play no part, as if every hypothesis were equally common. This is the base "
        "rate fallacy: a large group with a low rate can still supply most of the cases.",
    ),
    Mistake(
        POSTERIOR,
        "not_normalised",
        {BAYES: "priors * likelihoods"},
        "These are joint probabilities, P(hypothesis and evidence): shares of everyone. "
        "A posterior is a share of only those who show the evidence, so they add up to 1.",
    ),
    Mistake(
        POSTERIOR,
        "prior_missing_above",
        {BAYES: "likelihoods / evidence"},
        "The denominator is right, but the prior is missing above the line. "
        "This is the factor by which the evidence changes each prior.",
    ),
    Mistake(
        POSTERIOR,
        "prior_missing_below",
        {BAYES: "priors * likelihoods / likelihoods.sum()"},
        "The denominator is the sum of the bare likelihoods. It should be the total probability "
        "of the evidence, in which the priors count too.",
    ),
    Mistake(
        POSTERIOR,
        "evidence_ignored",
        {BAYES: "priors"},
        "The priors come back as they went in. The evidence should shift belief towards the "
        "hypotheses that make it likely.",
    ),
    Mistake(
        POSTERIOR,
        "upside_down",
        {BAYES: "evidence / (priors * likelihoods)"},
        "The fraction is upside down. A posterior is a part divided by the whole, so at most 1.",
    ),
    Mistake(
        POSTERIOR,
        "running_total",
        {BAYES: "priors * likelihoods / np.cumsum(priors * likelihoods)"},
        "Each term is divided by the total so far. Finish the total before dividing by it.",
    ),
    Mistake(
        POSTERIOR,
        "one_value_only",
        {BAYES: f"({BAYES})[0]"},
        "This is the posterior of just one hypothesis. Return one for each, in the order given.",
    ),
    Mistake(POSTERIOR, "one_value_only", {BAYES: f"({BAYES}).max()"}),
    Mistake(
        POSTERIOR,
        "winner_returned",
        {BAYES: f"np.argmax({BAYES})"},
        "This is the position of the most probable hypothesis. Return the probability of each.",
    ),
    Mistake(
        POSTERIOR,
        "impossible_evidence",
        {GUARD: "if False:"},
        "Evidence that cannot happen has no posterior, since every share is 0/0. NumPy only warns "
        "of that, so look for the case yourself and raise ValueError.",
    ),
    Mistake(POSTERIOR, "impossible_evidence", {RAISE: "return np.zeros(len(priors))"}),
    Mistake(POSTERIOR, "impossible_evidence", {RAISE: "return priors"}),
    Mistake(POSTERIOR, "error_returned", {"raise ValueError": "return ValueError"}),
    Mistake(
        POSTERIOR,
        "only_likelihoods_tested",
        {GUARD: "if not likelihoods.any():"},
        "It raises when every likelihood is 0, but not here. Evidence is also impossible when "
        "the only hypotheses that allow it have a prior of 0.",
    ),
    Mistake(
        POSTERIOR,
        "any_zero_refused",
        {GUARD: "if np.any(priors * likelihoods == 0):"},
        "It raises ValueError although the evidence is possible. A zero rules out its own "
        "hypothesis, but another can still explain the evidence.",
    ),
    Mistake(
        POSTERIOR,
        "unlikely_refused",
        {GUARD: "if np.isclose(evidence, 0):"},
        "It raises ValueError for evidence that is only very unlikely. Naive Bayes meets such "
        "numbers all the time, so compare with exactly 0, not with a tolerance.",
    ),
    Mistake(POSTERIOR, "unlikely_refused", {GUARD: "if evidence < 1e-15:"}),
    Mistake(
        POSTERIOR,
        "tiny_total_swamped",
        {BAYES: "priors * likelihoods / (evidence + 1e-12)"},
        "With very small likelihoods, the posteriors add up to less than 1. Look for rounding, "
        "or for a small constant in the denominator, which swamps a smaller total.",
    ),
    Mistake(POSTERIOR, "percent", {BAYES: f"100 * {BAYES}"}),
    Mistake(POSTERIOR, "rounded", {BAYES: f"np.round({BAYES}, 2)"}),
    Mistake(POSTERIOR, "returns_none", {f"return {BAYES}": f"print({BAYES})"}),
    Mistake(
        POSTERIOR,
        "changed_arguments",
        posterior_in_place,
    ),
    Mistake(
        PRECISION,
        "recall_returned",
        {SHARE: "tpr"},
        "This is the true positive rate, P(flagged | positive). "
        "Precision asks the opposite question, P(positive | flagged).",
    ),
    Mistake(
        PRECISION,
        "prevalence_ignored",
        {SHARE: "tpr / (tpr + fpr)"},
        "The prevalence plays no part, as if half of all rows were positive. "
        "The two rates are shares of two groups, and those differ in size.",
    ),
    Mistake(
        PRECISION,
        "not_normalised",
        {SHARE: "hits"},
        "This is the true positives' share of all rows. Precision is their share of flagged rows.",
    ),
    Mistake(
        PRECISION,
        "fpr_of_all_rows",
        {ALARMS: "fpr"},
        "The false positive rate is applied to all the rows. "
        "Only the negative ones can raise a false alarm.",
    ),
    Mistake(
        PRECISION,
        "one_prior_for_both",
        {SHARE: "hits / (tpr + fpr)"},
        "The denominator adds the bare rates. Each must first be scaled by the size of its group.",
    ),
    Mistake(
        PRECISION,
        "specificity_for_fpr",
        {ALARMS: "(1 - fpr) * (1 - prevalence)"},
        "1 - fpr is the share of negatives that are left alone. Precision needs those flagged.",
    ),
    Mistake(
        PRECISION,
        "miss_rate_for_fpr",
        {ALARMS: "(1 - tpr) * (1 - prevalence)"},
        "1 - tpr stands where fpr belongs. That is the share of positives missed, "
        "which says nothing about how often negatives are flagged.",
    ),
    Mistake(
        PRECISION,
        "priors_swapped",
        {"tpr * prevalence": "tpr * (1 - prevalence)", ALARMS: "fpr * prevalence"},
        "Each rate is paired with the other one's group. "
        "The prevalence is the share of positives, and tpr is a rate among those.",
    ),
    Mistake(
        PRECISION,
        "rates_swapped",
        {"tpr * prevalence": "fpr * prevalence", ALARMS: "tpr * (1 - prevalence)"},
        "tpr and fpr have changed places. tpr is the rate among positives, and comes first.",
    ),
    Mistake(
        PRECISION,
        "odds",
        {SHARE: "hits / false_alarms"},
        "This is hits per false alarm, which is the odds. Precision is out of all flagged rows.",
    ),
    Mistake(
        PRECISION,
        "missing_brackets",
        {SHARE: "hits / hits + false_alarms"},
        "Only the start of the denominator divides. Put brackets round the whole of it.",
    ),
    Mistake(PRECISION, "missing_brackets", {SHARE: "hits / tpr * prevalence + false_alarms"}),
    Mistake(
        PRECISION,
        "both_posteriors",
        {SHARE: "np.array([hits, false_alarms]) / (hits + false_alarms)"},
        "These are the posteriors of both hypotheses. Precision is just that of 'positive'.",
    ),
    Mistake(PRECISION, "complement", {SHARE: "false_alarms / (hits + false_alarms)"}),
    Mistake(PRECISION, "percent", {SHARE: f"100 * {SHARE}"}),
    Mistake(PRECISION, "returns_none", {f"return {SHARE}": f"print({SHARE})"}),
]
