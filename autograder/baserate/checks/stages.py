"""Which stage of a Naive Bayes classifier first goes wrong: priors, likelihoods or scores.

A log score is a prior plus a term for each piece of evidence. So the scores for the same evidence,
given once, twice and three times, tell the stages apart without a look inside.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from baserate.checks.call_log import Finding, current
from baserate.checks.compare import numbers_in, same
from baserate.display import show


def by_stages(
    scores: Callable[[int], Any], counts: Sequence[int], likelihoods: Sequence[float], example: str
) -> None:
    """Say where the check's log scores go wrong, if they do and no known mistake explains it.

    `scores(n)` fits a model to two classes with `counts` rows, and returns its log scores for a row
    that holds a piece of evidence n times. `example` tells how its `likelihoods` are worked out.
    """
    current.get().fallback = lambda: _first_stage(scores, counts, np.array(likelihoods), example)


def after_the_scores() -> None:
    """The same for a check of predictions, which runs once the log scores have passed."""
    current.get().fallback = _last_stage


def _first_stage(
    scores: Callable[[int], Any], counts: Sequence[int], likelihoods: Any, example: str
) -> Finding | None:
    found = [numbers_in(scores(copies)) for copies in (1, 2, 3)]
    if any(each is None or each.shape != (1, 2) or not np.isfinite(each).all() for each in found):
        return None
    once, twice, thrice = (np.ravel(each) for each in found)  # type: ignore[arg-type]
    prior, term, priors = 2 * once - twice, twice - once, np.divide(counts, sum(counts))
    if not same(thrice - twice, term, 1e-6):
        if same(once, priors * likelihoods) or same(np.exp(once), priors * likelihoods):
            return "scores_stage", (
                "One piece of evidence is worked out rightly, but the pieces are not put together "
                "as a sum of logarithms. The same piece, given 1, 2 and 3 times, should change a "
                "log score in equal steps; yours go "
                f"{show([once[0], twice[0], thrice[0]], digits=4)}."
            )
        return None
    if not same(prior, np.log(priors), 1e-6):
        return "priors_stage", (
            f"The first stage to go wrong is the priors. {_as_what(prior, priors, counts)} For "
            f"classes of {counts[0]} and {counts[1]} rows, the part of a log score that does not "
            f"come from the evidence is log({counts[0]}/{sum(counts)}) = {np.log(priors[0]):.4f} "
            f"for the first; yours is {prior[0] + 0:.4f}."
        ).replace("  ", " ")
    if not same(term, np.log(likelihoods), 1e-6):
        return "likelihoods_stage", (
            f"The priors are right; the likelihoods are not. {_as_what(term, likelihoods)} "
            f"{example} That adds {np.log(likelihoods[0]):.4f} to its log score. Yours adds "
            f"{term[0]:.4f}, the log of {np.exp(term[0]):.4g}."
            if not same(term[0], np.log(likelihoods[0]), 1e-6)
            else f"The priors are right, and so is the first class's likelihood. {example} For the "
            f"second class {likelihoods[1]:.4g} is expected, and yours is {np.exp(term[1]):.4g}."
        ).replace("  ", " ")
    return None, (
        "The priors are right, and so is the likelihood in the simplest case. So look at what is "
        "special about this example: its settings, its labels, or having several columns and rows."
    )


def _as_what(found: Any, right: Any, counts: Sequence[int] | None = None) -> str:
    guesses = [
        (0 * right, "They are left out."),
        (right, "They are added as they are, without their logarithm."),
        (-np.log(right), "Their logarithms have the wrong sign."),
        (np.log(right)[::-1], "Each class gets the other's."),
        (np.log(counts or right), "They are counts of rows, not shares."),
        (np.log([0.5, 0.5]), "Every class gets the same."),
    ]
    return next((words for values, words in guesses if same(found, values, 1e-6)), "")


def _last_stage() -> Finding | None:
    comparison = next(each for each in current.get().comparisons if not each.equal)
    got, method = numbers_in(comparison.got), comparison.call and comparison.call.name
    if method == "predict":
        return "labels_stage", (
            "The scores and probabilities before this were right, so the fault is in predict: for "
            "each row, it gives the entry of classes_ at the position of that row's highest score."
        )
    if got is None or got.shape != np.shape(comparison.expected):
        return None
    sums = ""
    if not same(got.sum(axis=1), np.ones(len(got))):
        sums = f" Your rows add up to {show(got.sum(axis=1), digits=4)}."
    return "probabilities_stage", (
        "The log scores before this were right, so the fault is in turning them into "
        "probabilities. Log scores of -3 and -1 give exp(-3) / (exp(-3) + exp(-1)) = 0.119, and "
        f"0.881.{sums}"
    )
