"""A check that failed, with all that was seen. Every word about it is made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from baserate.checks.call_log import Body, Call, CallLog, ChangedArgument, Comparison, TooSlow
from baserate.checks.rules import Check
from baserate.results import Status
from baserate.runner.protocol import Kind, NoResult, StandIn
from baserate.work.program import Program

WRONG_RESULT = "gave a wrong result"
# The words hold nothing from the answer, so they are safe to show for a hidden input.
_WITHOUT_A_RESULT: dict[Kind, tuple[Status, str]] = {
    "raised": ("failed", "raised an error"),
    "todo": ("todo", "is not written yet"),
    "unloadable": ("error", "could not be run"),
    "exited": ("crashed", "called exit()"),
    "memory": ("crashed", "ran out of memory"),
    "too_large": ("failed", "returned something far too large"),
    "died": ("crashed", "ended its process, or was stopped for using too much disk or memory"),
    "timeout": ("timeout", "did not finish in time and was stopped"),
}


@dataclass
class Failure:
    check: Check
    body: Body
    program: Program
    log: CallLog
    # The first wrong result, and what ended the check early. If there are both, the first counts.
    mismatch: Comparison | None
    error: Exception | None
    seconds_taken: float = 0
    # The right tasks that the worker held. The answer may have copied them into whatever it gave.
    stand_ins: Mapping[str, StandIn] = field(default_factory=dict)
    # If it held any: how the same check failed without them.
    without_stand_ins: "Failure | None" = None

    @property
    def cause(self) -> Comparison | Exception | None:
        return self.mismatch or self.error

    @property
    def status(self) -> Status:
        return self._status_and_summary()[0]

    @property
    def summary(self) -> str:
        """What happened, with nothing of the input in it."""
        return self._status_and_summary()[1]

    @property
    def is_out_of_resources(self) -> bool:
        if isinstance(self.cause, NoResult):
            return self.cause.kind in ("timeout", "memory")
        return isinstance(self.cause, TooSlow)

    @property
    def call(self) -> Call | None:
        """None where the fault is not that of one call."""
        match self.cause:
            case Comparison(call=call) | ChangedArgument(call=call):
                return call
            case NoResult(kind="unloadable" | "todo"):
                return None
        return self.log.last_call

    @property
    def complaint(self) -> str:
        """For a result that breaks a property, what the check says of it."""
        if isinstance(self.cause, Comparison | NoResult | TooSlow | ChangedArgument):
            return ""
        if isinstance(self.cause, AssertionError) and str(self.cause):
            return str(self.cause)
        # Any other error means that the check could not use the form of what was returned.
        return f"expected: {self.check.behaviour}"

    def _status_and_summary(self) -> tuple[Status, str]:
        match self.cause:
            case NoResult(kind=kind):
                return _WITHOUT_A_RESULT[kind]
            case TooSlow():
                return "timeout", "is too slow"
            case ChangedArgument():
                return "failed", "changed an argument"
        return "failed", WRONG_RESULT
