"""From the trail of one check to its verdict, and the mistake behind it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from baserate.answers.calls import Form
from baserate.answers.host import LEFT_OVER, Kind, Trouble
from baserate.answers.values import Table
from baserate.checks.compare import first_difference, same
from baserate.checks.display import show, show_exactly
from baserate.checks.patterns import GENERAL, general_diagnosis
from baserate.checks.rules import Check
from baserate.checks.trail import Comparison, DidNotRaise, Trail
from baserate.generated import read_generated
from baserate.results import Status

WRONG_RESULT = "gave a wrong result"
# The words hold nothing from the answer, so they are safe to show for a hidden input.
_TROUBLES: dict[Kind, tuple[Status, str]] = {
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

    @property
    def merit(self) -> tuple[bool, bool]:
        return self.status == "passed", self.change is None

    @property
    def is_flawless(self) -> bool:
        return all(self.merit)


def reach_verdict(check: Check, trail: Trail, error: Exception | None) -> Verdict:
    # Only instructors see a hidden input, and they need every digit of it.
    shown: Callable[[Any], str] = show if trail.thorough else show_exactly
    verdict = _on_the_results(check, trail, error, shown)
    verdict.called = dict(trail.host.called) if trail.last_call else {}
    verdict.could_change = trail.could_change
    if trail.change and not trail.thorough:
        call, name = trail.change
        example, mistake = f"{call.text(shown)}\nchanged its argument {name}", "changed_arguments"
        verdict.change = Verdict(
            "failed", "changed an argument", example, mistake, GENERAL[mistake]
        )
    return verdict


def _on_the_results(
    check: Check, trail: Trail, error: Exception | None, shown: Callable[[Any], str]
) -> Verdict:
    mismatch = next((c for c in trail.comparisons if not c.equal), None)
    stopped = isinstance(error, Trouble) and error.kind not in ("raised", "todo")
    if mismatch and not stopped:
        verdict = Verdict("failed", WRONG_RESULT, _mismatch(mismatch, shown))
        if trail.thorough:
            verdict.fingerprint = _storable([c.got for c in trail.comparisons])
            _recognise(verdict, check, trail.comparisons)
        return verdict
    if error is None:
        return Verdict("passed")

    call, mistake = trail.last_call, getattr(error, "mistake", None)
    if isinstance(error, Trouble):
        status, summary = _TROUBLES[error.kind]
        happened = f"raised {error.detail}" if error.kind == "raised" else error.detail or summary
        about_a_call = call and error.kind not in ("unloadable", "todo")
        lines = [call.text(shown), happened] if call and about_a_call else [happened]
        verdict = Verdict(status, summary, "\n".join(filter(None, lines)))
        if error.detail.startswith("ValueError: The truth value of an"):
            mistake = mistake or "array_as_condition"
        mistake = "left_over_raise" if LEFT_OVER in error.errors else mistake
        verdict.out_of_resources = error.kind in ("timeout", "memory")
    else:
        assert call is not None
        # Any other error means that the check could not use the form of what was returned.
        complaint = str(error) if isinstance(error, AssertionError) else ""
        complaint = complaint or f"expected: {check.behaviour}"
        verdict = Verdict("failed", WRONG_RESULT)
        verdict.counterexample = f"{call.text(shown)}\nreturned {shown(call.result)}\n{complaint}"
        explained = isinstance(error, DidNotRaise) or mistake == "changed_arguments"
        if call.result is None and call.args is not None and not explained:
            mistake = "fit_returns_none" if call.name == "fit" else "returns_none"
        if isinstance(error, DidNotRaise) and repr(call.result).endswith("Error object>"):
            mistake = "error_returned"
    if mistake and trail.thorough:
        verdict.mistake, verdict.diagnosis = mistake, _message(check, mistake)
    return verdict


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


def _message(check: Check, mistake: str) -> str | None:
    for known in read_generated(check.exercise).mistakes:
        if (known.task, known.name) == (check.task, mistake):
            return known.diagnosis
    return GENERAL.get(mistake)


def _recognise(verdict: Verdict, check: Check, comparisons: list[Comparison]) -> None:
    """Name a known mistake only if the answer gives every result that the mistake gives."""
    for known in read_generated(check.exercise).mistakes:
        for name, results in known.fingerprints:
            here = (known.task, name) == (check.task, check.name)
            if here and same(verdict.fingerprint, results):
                verdict.mistake, verdict.diagnosis = known.name, known.diagnosis
                return
    verdict.mistake, verdict.diagnosis = general_diagnosis(comparisons) or (None, None)


def _storable(value: Any) -> Any:
    """`value` as JSON can hold it, the same for a list as for an array."""
    if isinstance(value, np.ndarray | np.generic | Table):
        value = np.asarray(value).tolist()
    if isinstance(value, frozenset):
        return sorted(map(_storable, value), key=str)
    if isinstance(value, dict):
        pairs = ([_storable(key), _storable(item)] for key, item in value.items())
        return sorted(pairs, key=lambda pair: str(pair[0]))
    if isinstance(value, list | tuple):
        return [_storable(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.9g}") if np.isfinite(value) else str(value)
    return value if isinstance(value, int | str | None) else "object"
