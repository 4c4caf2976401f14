"""What a check would have expected of the call at which the answer raised."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from baserate.checks.trail import Call, DidNotRaise, Proxy, Trail, following
from baserate.checks.verdict import due


class _AnyResult:
    def __getitem__(self, part: object) -> "_AnyResult":
        return self

    __iter__ = None


@dataclass
class _Rehearsal(Trail):
    """Gives the check the results that it had, and then a stand-in for the missing one."""

    earlier: list[Call] = field(default_factory=list)

    def ask(self, on: Proxy, name: str, args: Any = None, kwargs: Any = None) -> Any:
        self.last_call = self.earlier.pop(0)
        return self.last_call.result if self.earlier else _AnyResult()


def what_was_due(check: Callable[[], object], trail: Trail) -> str:
    """Empty if the check judges the result by a property, and has no one value in mind."""
    if trail.calls[-1:] != [trail.last_call]:
        return ""
    rehearsal = _Rehearsal(_no_host, True, trail.kept, False, 0, earlier=list(trail.calls))
    with suppress(Exception), following(rehearsal):
        try:
            check()
        except DidNotRaise as complaint:
            return "" if rehearsal.earlier else str(complaint)
    return next((due(c) for c in rehearsal.comparisons if isinstance(c.got, _AnyResult)), "")


def _no_host() -> Any:
    raise RuntimeError("A rehearsal does not call the answer.")
