"""The one most useful thing to say of a visible check's failure, and never a false one."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from baserate.checks.call_log import (
    CallLog,
    ChangedArgument,
    Comparison,
    DidNotRaise,
    Finding,
    TooSlow,
    Wrong,
    following,
)
from baserate.exercise.built import KnownMistake, read_built
from baserate.feedback import recognising
from baserate.feedback.errors.advice import PREFIX as SEEN
from baserate.feedback.failure import Failure
from baserate.feedback.locating import located
from baserate.feedback.patterns import GENERAL, every_number, general_diagnosis
from baserate.feedback.trying_edits import one_edit_away
from baserate.runner.protocol import LEFT_OVER, NoResult, StartAgain
from baserate.work.excerpts import code_of

# With fewer, a wrong edit might put them all right by chance.
_EXAMPLES_FOR_AN_EDIT = 3
_TOO_SLOW = "It is right on small inputs but too slow on large ones."


@dataclass
class Diagnosis:
    # None if it only says where to look.
    mistake: str | None
    text: str
    # Whether the text holds anything that the answer gave.
    quotes_the_answer: bool = True
    is_one_of_two: bool = False


def diagnose(failure: Failure, tries_edits: bool) -> Diagnosis | None:
    """`tries_edits` allows the search for a small edit, which may take a second."""
    if not failure.check.is_visible:
        return plain_diagnosis(failure)
    if failure.mismatch is None:
        return _of_error(failure) or plain_diagnosis(failure)
    # An answer can return anything, and a diagnosis is never worth leaving it ungraded.
    with suppress(
        TypeError, ValueError, LookupError, ArithmeticError, AttributeError, RecursionError
    ):
        return next(_of_wrong_results(failure, tries_edits), None)
    return None


def plain_diagnosis(failure: Failure) -> Diagnosis | None:
    """One that tells nothing of the input."""
    if failure.check.large and failure.is_out_of_resources:
        return Diagnosis("too_slow", GENERAL["too_slow"], quotes_the_answer=False)
    if isinstance(failure.cause, ChangedArgument):
        return Diagnosis("changed_arguments", GENERAL["changed_arguments"], quotes_the_answer=False)
    return None


def _of_error(failure: Failure) -> Diagnosis | None:
    error, call = failure.error, failure.log.last_call
    mistake = getattr(error, "mistake", None)
    if isinstance(error, TooSlow):
        return Diagnosis(
            "too_slow", f"{_TOO_SLOW} {error.where}" if error.where else GENERAL["too_slow"]
        )
    if isinstance(error, NoResult):
        if LEFT_OVER in error.classes:
            return _named(failure, "left_over_raise")
        if error.advice:
            name, text = error.advice
            # What the input proves comes first, and then what the values show.
            if mistake not in GENERAL and (proven := _named(failure, mistake)):
                return Diagnosis(mistake, f"{proven.text} {text}")
            usual = name.removeprefix(SEEN)
            return Diagnosis(usual if usual in GENERAL else name, text)
        if error.error.startswith("ValueError: The truth value of an"):
            mistake = mistake or "array_as_condition"
    elif call:
        is_explained = isinstance(error, DidNotRaise) or mistake == "changed_arguments"
        if call.result is None and call.args is not None and not is_explained:
            mistake = "fit_returns_none" if call.name == "fit" else "returns_none"
        if isinstance(error, DidNotRaise) and repr(call.result).endswith("Error object>"):
            mistake = "error_returned"
    return _named(failure, mistake)


def _of_wrong_results(failure: Failure, tries_edits: bool) -> Iterator[Diagnosis]:
    """The most useful comes first, and only that one is taken."""
    assert failure.mismatch
    check, comparisons = failure.check, failure.log.comparisons
    # Any number of mistakes give nothing but NaN, unless the check is of one special case.
    not_finite = _not_finite(failure.mismatch)
    has_several_cases = len({repr(each.expected) for each in comparisons}) > 1
    has_a_number = np.isfinite(every_number([each.got for each in comparisons])).any()
    if not_finite and has_several_cases and not has_a_number:
        yield not_finite
    if found := recognising.alone(check, comparisons):
        yield _known(failure, found)
    if not_finite:
        yield not_finite
    if pattern := general_diagnosis(comparisons):
        yield Diagnosis(*pattern, quotes_the_answer="{" in GENERAL[pattern[0]])
    if found := recognising.beside_another(check, comparisons):
        yield replace(_known(failure, found), is_one_of_two=True)
    is_worth_trying = tries_edits and len(comparisons) >= _EXAMPLES_FOR_AN_EDIT
    if is_worth_trying and (finding := one_edit_away(failure)):
        yield Diagnosis(*finding)
    if finding := _by_the_checks_own_search(failure.log):
        yield Diagnosis(*finding)
    if place := located(check, comparisons):
        yield Diagnosis(None, place)


def _by_the_checks_own_search(log: CallLog) -> Finding | None:
    if log.fallback is None:
        return None
    further = CallLog(log.find_host, log.kept, log.seconds, comparisons=list(log.comparisons))
    with suppress(NoResult, StartAgain, Wrong), following(further):
        return log.fallback()
    return None


def _not_finite(comparison: Comparison) -> Diagnosis | None:
    got, expected = (every_number(each) for each in (comparison.got, comparison.expected))
    events = comparison.call.all_float_errors() if comparison.call else []
    makers = [n for n, event in enumerate(events) if "invalid value" in event or "too few" in event]
    if np.isnan(got).sum() > np.isnan(expected).sum():
        if not makers:
            return Diagnosis("nan", GENERAL["nan"], quotes_the_answer=False)
        # An infinity before it is often what the NaN is made of.
        causes = dict.fromkeys([events[0], events[makers[0]]])
        return Diagnosis("nan", " ".join(["The result holds NaN.", *causes]))
    if events and np.isinf(got).sum() > np.isinf(expected).sum():
        return Diagnosis("infinite", f"The result holds an infinity. {events[0]}")
    return None


def _known(failure: Failure, known: KnownMistake) -> Diagnosis:
    return Diagnosis(known.name, _true_of_the_code(known.diagnosis, failure), False)


def _named(failure: Failure, mistake: str | None) -> Diagnosis | None:
    for known in read_built(failure.check.exercise).mistakes:
        if (known.task, known.name) == (failure.check.task, mistake):
            return _known(failure, known)
    if mistake in GENERAL:
        return Diagnosis(mistake, _true_of_the_code(GENERAL[mistake], failure), False)
    return None


def _true_of_the_code(text: str, failure: Failure) -> str:
    if "`" not in text:
        return text
    return recognising.true_of(text, code_of(failure.check.task, failure.program.main))
