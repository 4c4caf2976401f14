"""The one most useful thing to say of a visible check's failure, and never a false one."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, replace

import numpy as np

from baserate.checks.call_log import CallLog, Comparison, DidNotRaise, Finding, TooSlow, following
from baserate.checks.rules import Check
from baserate.exercise.built import KnownMistake, read_built
from baserate.feedback import recognising
from baserate.feedback.errors.advice import PREFIX as SEEN
from baserate.feedback.locating import located
from baserate.feedback.patterns import GENERAL, every_number, general_diagnosis
from baserate.feedback.small_edits import one_edit_away
from baserate.runner.host import LEFT_OVER, NoResult
from baserate.work.excerpts import code_by_task
from baserate.work.program import Program

Body = Callable[[], object]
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


def of_wrong_results(check: Check, log: CallLog, body: Body) -> Diagnosis | None:
    # An answer can return anything, and a diagnosis is never worth leaving it ungraded.
    with suppress(
        TypeError, ValueError, LookupError, ArithmeticError, AttributeError, RecursionError
    ):
        return next(_of_wrong_results(check, log, body), None)
    return None


def of_error(check: Check, log: CallLog, error: Exception) -> Diagnosis | None:
    mistake, call = getattr(error, "mistake", None), log.last_call
    if isinstance(error, TooSlow):
        return Diagnosis(
            "too_slow", f"{_TOO_SLOW} {error.where}" if error.where else GENERAL["too_slow"]
        )
    if isinstance(error, NoResult):
        if LEFT_OVER in error.errors:
            return _named(check, log, "left_over_raise")
        if error.advice:
            name, text = error.advice
            # What the input proves comes first, and then what the values show.
            if proven := mistake not in GENERAL and _named(check, log, mistake):
                return Diagnosis(mistake, f"{proven.text} {text}")
            usual = name.removeprefix(SEEN)
            return Diagnosis(usual if usual in GENERAL else name, text)
        if error.detail.startswith("ValueError: The truth value of an"):
            mistake = mistake or "array_as_condition"
    elif call:
        explained = isinstance(error, DidNotRaise) or mistake == "changed_arguments"
        if call.result is None and call.args is not None and not explained:
            mistake = "fit_returns_none" if call.name == "fit" else "returns_none"
        if isinstance(error, DidNotRaise) and repr(call.result).endswith("Error object>"):
            mistake = "error_returned"
    return _named(check, log, mistake)


def _of_wrong_results(check: Check, log: CallLog, body: Body) -> Iterator[Diagnosis]:
    comparisons = list(log.comparisons)
    # Any number of mistakes give nothing but NaN, unless the check is of one special case.
    results = every_number([each.got for each in comparisons])
    not_finite = _not_finite(next(each for each in comparisons if not each.equal))
    if (
        not_finite
        and len({repr(each.expected) for each in comparisons}) > 1
        and not np.isfinite(results).any()
    ):
        yield not_finite
    if found := recognising.alone(check, comparisons):
        yield _known(check, log, found)
    if not_finite:
        yield not_finite
    if pattern := general_diagnosis(comparisons):
        yield Diagnosis(*pattern, quotes_the_answer="{" in GENERAL[pattern[0]])
    if found := recognising.beside_another(check, comparisons):
        yield replace(_known(check, log, found), is_one_of_two=True)
    is_worth_trying = log.is_shown and len(comparisons) >= _EXAMPLES_FOR_AN_EDIT
    if is_worth_trying and (finding := _by_an_edit(check, log, body)):
        yield Diagnosis(*finding)
    with suppress(NoResult):
        if log.fallback and (finding := log.fallback()):
            yield Diagnosis(*finding)
    if place := located(check, comparisons):
        yield Diagnosis(None, place)


def _by_an_edit(check: Check, log: CallLog, body: Body) -> Finding | None:
    host, program = log.host, log.host.program

    def passes(edited: Program) -> bool:
        # An edit's own results are not shown, so the check may stop at the first that is wrong.
        attempt = CallLog(lambda: host, log.kept, log.seconds)
        try:
            with following(attempt):
                host.load(edited)
                body()
        except Exception as error:
            if isinstance(error, NoResult) and error.kind in ("timeout", "died", "memory"):
                raise
            return False
        return attempt.change is None

    try:
        with suppress(NoResult), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            return one_edit_away(check, program, passes)
        return None
    finally:
        with suppress(NoResult), redirect_stdout(io.StringIO()):
            host.load(program)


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


def _known(check: Check, log: CallLog, known: KnownMistake) -> Diagnosis:
    return Diagnosis(known.name, _true_of_the_code(known.diagnosis, check, log), False)


def _named(check: Check, log: CallLog, mistake: str | None) -> Diagnosis | None:
    own = (each for each in read_built(check.exercise).mistakes if each.task == check.task)
    text = next(
        (each.diagnosis for each in own if each.name == mistake), GENERAL.get(mistake or "")
    )
    return Diagnosis(mistake, _true_of_the_code(text, check, log), False) if text else None


def _true_of_the_code(text: str, check: Check, log: CallLog) -> str:
    if "`" not in text:
        return text
    return recognising.true_of(text, code_by_task(log.host.program, check.exercise)[check.task])
