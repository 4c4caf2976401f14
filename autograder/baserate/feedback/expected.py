"""What a check would have expected of the call at which the answer raised."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from baserate.checks.call_log import Call, CallLog, DidNotRaise, Proxy, following
from baserate.judge.verdict import due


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


def what_was_due(check: Callable[[], object], log: CallLog) -> str:
    """Empty if the check judges the result by a property, and has no one value in mind."""
    if log.calls[-1:] != [log.last_call]:
        return ""
    replay = _Replay(_no_host, log.kept, is_visible=True, earlier=list(log.calls))
    with suppress(Exception), following(replay):
        try:
            check()
        except DidNotRaise as complaint:
            return "" if replay.earlier else str(complaint)
    return next((due(c) for c in replay.comparisons if isinstance(c.got, _AnyResult)), "")


def _no_host() -> Any:
    raise RuntimeError("A replay does not call the answer.")
