"""A failure as an Example: the call, what came of it, and what was expected."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from baserate.checks.call_log import (
    Call,
    CallLog,
    ChangedArgument,
    Comparison,
    DidNotRaise,
    Proxy,
    TooSlow,
    following,
)
from baserate.checks.compare import first_difference
from baserate.display import show, show_exactly
from baserate.explanation import Example
from baserate.feedback.failure import Failure
from baserate.runner.protocol import NoResult

Show = Callable[[Any], str]


def example_of(failure: Failure) -> Example:
    """It quotes the input, so that of a hidden check is never for a student."""
    # Only instructors see a hidden input, and they need every digit of it.
    shown: Show = show if failure.check.is_visible else show_exactly
    match failure.cause:
        case Comparison() as mismatch:
            example = _of_a_mismatch(mismatch, shown)
        case NoResult() as error:
            example = _without_a_result(failure, error)
        case TooSlow() | ChangedArgument() as error:
            example = Example(outcome=str(error))
        case _:
            assert failure.call
            returned = f"returned {shown(failure.call.result)}"
            example = Example(outcome=returned, complaint=failure.complaint)
    if failure.call:
        example.call = failure.call.text(shown)
    return example


def example_without_the_answer(failure: Failure) -> Example | None:
    """Only the parts that the check gave, for an answer whose own words cannot be shown."""
    if failure.call is None:
        return None
    rule = f"The rule: {failure.check.behaviour}"
    return Example(failure.call.text(), failure.summary, complaint=expectation(failure) or rule)


def expectation(failure: Failure) -> str:
    """Empty if the check judges the result by a property, and has no one value in mind."""
    match failure.cause:
        case Comparison() as mismatch:
            return _expected(mismatch, show)
        case DidNotRaise() as error:
            return str(error)
        case NoResult() if failure.call and failure.check.is_visible:
            return _expected_of_the_last_call(failure)
    return ""


def _of_a_mismatch(comparison: Comparison, shown: Show) -> Example:
    verb = f"{comparison.what} is" if comparison.what else "returned"
    got, expected = shown(comparison.got), shown(comparison.expected)
    example = Example(outcome=f"{verb} {got}", expected=f"expected {expected}")
    look_alike = got == expected
    if shown is show_exactly or look_alike:
        place, found, wanted = first_difference(
            comparison.got, comparison.expected, comparison.atol
        )
        if place or look_alike:
            where = f"first differs at {place}" if place else "in full"
            example.complaint = f"{where}: {show_exactly(found)}, expected {show_exactly(wanted)}"
    return example


def _without_a_result(failure: Failure, error: NoResult) -> Example:
    if error.kind == "raised":
        outcome = "raised"
    elif error.kind == "timeout":
        outcome = f"did not finish within its {failure.check.seconds:g} s, and was stopped"
        if error.places:
            outcome += " at"
    else:
        outcome = "" if error.error else failure.summary
    return Example("", outcome, error.error, error.places, error.variables, expectation(failure))


def _expected(comparison: Comparison, shown: Show) -> str:
    what = f"{comparison.what} to be " if comparison.what else ""
    return f"expected {what}{shown(comparison.expected)}"


def _expected_of_the_last_call(failure: Failure) -> str:
    """That call gave no result, so the check is replayed to see what it would have compared."""
    log = failure.log
    if log.calls[-1:] != [log.last_call]:
        return ""
    replay = _Replay(_no_host, log.kept, is_visible=True, earlier=list(log.calls))
    with suppress(Exception), following(replay):
        try:
            failure.body()
        except DidNotRaise as complaint:
            return "" if replay.earlier else str(complaint)
    for comparison in replay.comparisons:
        if isinstance(comparison.got, _AnyResult):
            return _expected(comparison, show)
    return ""


class _AnyResult:
    def __getitem__(self, part: object) -> "_AnyResult":
        return self

    __iter__ = None


@dataclass
class _Replay(CallLog):
    """Gives the check the results that it had, and then a stand-in for the missing one."""

    earlier: list[Call] = field(default_factory=list)

    def ask(self, on: Proxy, name: str, args: Any = None, kwargs: Any = None) -> Any:
        self.last_call = self.earlier.pop(0)
        return self.last_call.result if self.earlier else _AnyResult()


def _no_host() -> Any:
    raise RuntimeError("A replay does not call the answer.")
