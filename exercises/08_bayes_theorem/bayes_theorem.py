"""Bayes' theorem: from how likely the evidence is under each hypothesis, to the other way round.

`priors` and `likelihoods` are 1-D NumPy arrays of floats from 0 to 1, with one entry for each of
one or more hypotheses. `priors[i]` is P(hypothesis i), and the priors add up to 1. `likelihoods[i]`
is P(evidence | hypothesis i), and the likelihoods need not add up to anything. Leave the arguments
unchanged. NumPy and pandas are allowed; scikit-learn and SciPy are not.

Examples are shown rounded; return unrounded values.
"""

import numpy as np


def total_probability(priors, likelihoods):
    """P(evidence): one number, the chance of seeing the evidence under any hypothesis at all.

    It is 0 if the evidence is impossible.

    >>> total_probability(np.array([0.3, 0.7]), np.array([0.08, 0.02]))
    0.038
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def posterior(priors, likelihoods):
    """Return a sequence with P(hypothesis | evidence) for each hypothesis, in the order given.

    Raise ValueError if the evidence is impossible: its total probability is exactly 0. Evidence
    that is merely very unlikely, even 1e-100, has a posterior like any other.

    >>> posterior(np.array([0.3, 0.7]), np.array([0.08, 0.02]))
    [0.632, 0.368]
    """
    # Write your answer in place of the next line.
    raise NotImplementedError


def precision_from_rates(tpr, fpr, prevalence):
    """A detector's precision, P(positive | flagged), as one number.

    It flags the share `tpr` of the positive rows and the share `fpr` of the negative rows, and the
    share `prevalence` of all rows is positive. Each is a single float from 0 to 1, ends included,
    and may be tiny. You may assume that the detector flags something.

    >>> precision_from_rates(0.9, 0.1, 0.2)
    0.692
    """
    # Write your answer in place of the next line.
    raise NotImplementedError
