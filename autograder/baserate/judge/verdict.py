"""From the log of one check to its verdict, and the mistake behind it."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from baserate.checks.call_log import Call, CallLog, Comparison, DidNotRaise, TooSlow
from baserate.checks.compare import first_difference
from baserate.checks.rules import Check
from baserate.display import show, show_exactly
from baserate.feedback.diagnosing import Body, Diagnosis, of_error, of_wrong_results
from baserate.feedback.patterns import GENERAL
from baserate.feedback.recognising import fingerprint
from baserate.results import Status
from baserate.runner.calls import Form
from baserate.runner.host import Kind, NoResult

WRONG_RESULT = "gave a wrong result"
_TWO_MISTAKES = "\nThe results point to two mistakes. Mend this one first."
# The words hold nothing from the answer, so they are safe to show for a hidden input.
_FAILURES: dict[Kind, tuple[Status, str]] = {
    "raised": ("failed", "raised an error"),
    "todo": ("todo", "is not written yet"),
    "unloadable": ("error", "needs an import or a name that is not available"),
    "exited": ("crashed", "called exit()"),
    "memory": ("crashed", "ran out of memory"),
    "too_large": ("failed", "returned something far too large"),
    "died": ("crashed", "ended its process, or was stopped for using too much disk or memory"),
    "timeout": ("timeout", "did not finish in time and was stopped"),
}


@dataclass
class Verdict:
    status: Status
    # What happened, with nothing of the input in it.
    summary: str = ""
    # The call, its result and what was expected. Never for a student if the input is hidden.
    counterexample: str = ""
    mistake: str | None = None
    diagnosis: str | None = None
    out_of_resources: bool = False
    fingerprint: list[Any] = field(default_factory=list)
    # The other tasks that the answer called.
    called: dict[str, Form] = field(default_factory=dict)
    # Whether it was given anything that it could change, and in a hidden check, that it did.
    could_change: bool = False
    change: "Verdict | None" = None
    # The failing call and what was due: the parts of the counterexample that the check gave.
    call: Call | None = None
    comparison: Comparison | None = None
    due: str = ""
    # For a result that breaks a property, what the check says of it.
    complaint: str = ""
    diagnosis_quotes_the_answer: bool = False
    symptom: str | None = None

    def take(self, diagnosis: Diagnosis | None) -> None:
        if diagnosis:
            self.mistake, self.diagnosis = diagnosis.mistake, diagnosis.text
            self.diagnosis_quotes_the_answer = diagnosis.quotes_the_answer

    @property
    def merit(self) -> tuple[bool, bool]:
        return self.status == "passed", self.change is None

    @property
    def is_flawless(self) -> bool:
        return all(self.merit)


def reach_verdict(check: Check, log: CallLog, error: Exception | None, body: Body) -> Verdict:
    # Only instructors see a hidden input, and they need every digit of it.
    shown: Callable[[Any], str] = show if log.is_visible else show_exactly
    called = dict(log.host.called) if log.last_call else {}
    verdict = _on_the_results(check, log, error, shown, body)
    verdict.called = called
    verdict.could_change = log.could_change
    if log.change and not log.is_visible:
        call, name = log.change
        example, mistake = f"{call.text(shown)}\nchanged its argument {name}", "changed_arguments"
        verdict.change = Verdict(
            "failed", "changed an argument", example, mistake, GENERAL[mistake], call=call
        )
    return verdict


def _on_the_results(
    check: Check, log: CallLog, error: Exception | None, shown: Callable[[Any], str], body: Body
) -> Verdict:
    mismatch = next((c for c in log.comparisons if not c.equal), None)
    stopped = isinstance(error, NoResult) and error.kind not in ("raised", "todo")
    if mismatch and not stopped:
        verdict = _on_a_mismatch(check, log, mismatch, shown, body)
        # An error on a later example, which can be explained, says more than an unnamed result.
        if verdict.mistake or not (isinstance(error, NoResult) and error.advice):
            return verdict
    if error is None:
        return Verdict("passed")

    call = log.last_call
    if isinstance(error, NoResult):
        status, summary = _FAILURES[error.kind]
        happened = f"raised {error.detail}" if error.kind == "raised" else error.detail or summary
        about_a_call = call and error.kind not in ("unloadable", "todo")
        verdict = Verdict(status, summary, happened, call=call if about_a_call else None)
        verdict.out_of_resources = error.kind in ("timeout", "memory")
        verdict.symptom = _digest(check.name, len(log.calls), error.kind, error.errors[:1])
    elif isinstance(error, TooSlow):
        verdict = Verdict("timeout", "is too slow", str(error), call=call, out_of_resources=True)
    else:
        assert call is not None
        # Any other error means that the check could not use the form of what was returned.
        complaint = str(error) if isinstance(error, AssertionError) else ""
        complaint = complaint or f"expected: {check.behaviour}"
        verdict = Verdict("failed", WRONG_RESULT, f"returned {shown(call.result)}\n{complaint}")
        verdict.call, verdict.complaint = call, complaint
        verdict.due = complaint if isinstance(error, DidNotRaise) else ""
        verdict.symptom = _digest(check.name, len(log.calls), re.sub(r"[-\d.]+", "", complaint))
    if verdict.call:
        verdict.counterexample = f"{verdict.call.text(shown)}\n{verdict.counterexample}"
    if log.is_visible:
        verdict.take(of_error(check, log, error))
    return verdict


def _on_a_mismatch(
    check: Check, log: CallLog, mismatch: Comparison, shown: Callable[[Any], str], body: Body
) -> Verdict:
    verdict, diagnosis = Verdict("failed", WRONG_RESULT), None
    if log.is_visible:
        verdict.fingerprint = fingerprint(log.comparisons)
        verdict.symptom = _digest(check.name, verdict.fingerprint)
        verdict.take(diagnosis := of_wrong_results(check, log, body))
    is_one_of_two = diagnosis and diagnosis.is_one_of_two
    verdict.counterexample = _mismatch(mismatch, shown) + (_TWO_MISTAKES if is_one_of_two else "")
    verdict.call, verdict.comparison, verdict.due = mismatch.call, mismatch, due(mismatch, shown)
    return verdict


def due(comparison: Comparison, shown: Callable[[Any], str] = show) -> str:
    what = f"{comparison.what} to be " if comparison.what else ""
    return f"expected {what}{shown(comparison.expected)}"


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode(errors="replace")).hexdigest()[:12]


def _mismatch(comparison: Comparison, shown: Callable[[Any], str]) -> str:
    verb = f"{comparison.what} is" if comparison.what else "returned"
    got, expected = shown(comparison.got), shown(comparison.expected)
    separator = ", " if len(verb) + len(got) + len(expected) < 66 else "\n"
    lines = [comparison.call.text(shown)] if comparison.call else []
    lines.append(f"{verb} {got}{separator}expected {expected}")
    if shown is show_exactly or got == expected:
        place, found, wanted = first_difference(
            comparison.got, comparison.expected, comparison.atol
        )
        if place or got == expected:
            where = f"first differs at {place}" if place else "in full"
            lines.append(f"{where}: {show_exactly(found)}, expected {show_exactly(wanted)}")
    return "\n".join(lines)
