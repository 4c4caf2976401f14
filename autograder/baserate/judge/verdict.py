"""Running a check's body once, and what that found."""

import time
from dataclasses import dataclass, field, replace

import pytest

from baserate.checks.call_log import Body, Call, CallLog, following
from baserate.checks.rules import Check
from baserate.errors import GraderFault
from baserate.feedback.failure import Failure
from baserate.results import Status
from baserate.runner.protocol import Form, NoResult, StartAgain
from baserate.work.program import Program

_NOT_THE_ANSWERS = (GraderFault, OSError, StartAgain, pytest.exit.Exception)


@dataclass
class Verdict:
    status: Status
    failure: Failure | None = None
    is_out_of_resources: bool = False
    # Whether it was given anything that it could change, and in a hidden check, that it did.
    could_change: bool = False
    change: Failure | None = None
    # The calls that the check made, and the other tasks that the answer called.
    calls: list[Call] = field(default_factory=list)
    called: dict[str, Form] = field(default_factory=dict)
    waiting_for: list[str] = field(default_factory=list)
    printed: str = ""

    @property
    def merit(self) -> tuple[bool, bool]:
        return self.status == "passed", self.change is None

    @property
    def is_flawless(self) -> bool:
        return all(self.merit)

    @property
    def flaw(self) -> Failure | None:
        """The failure or, if the results were right, the change to an argument."""
        return self.failure or self.change


def reach_verdict(check: Check, body: Body, log: CallLog, program: Program) -> Verdict:
    started = time.monotonic()
    error = _error_in(check, body, log)
    seconds = time.monotonic() - started
    verdict = Verdict("passed", could_change=log.could_change, calls=log.calls)
    if log.last_call:
        verdict.called = dict(log.host.called)
    mismatch = next((each for each in log.comparisons if not each.equal), None)
    if isinstance(error, NoResult) and error.is_stopped:
        mismatch = None
    failure = Failure(check, body, program, log, mismatch, error, seconds)
    if mismatch or error:
        verdict.status, verdict.failure = failure.status, failure
        verdict.is_out_of_resources = failure.is_out_of_resources
    if log.change and not check.is_visible:
        verdict.change = replace(
            failure, check=check.as_unchanged(), mismatch=None, error=log.change
        )
    return verdict


def _error_in(check: Check, body: Body, log: CallLog) -> Exception | None:
    try:
        with following(log):
            body()
    except _NOT_THE_ANSWERS:
        raise
    except Exception as error:
        # Until the answer has been called, only the check itself can be at fault.
        is_unprovoked = log.last_call is None and not isinstance(error, NoResult)
        if is_unprovoked or isinstance(error, MemoryError):
            cause = f"{type(error).__name__}: {error}"
            raise GraderFault(f"The check {check.name} is broken: {cause}") from error
        return error
    if log.last_call is None:
        raise GraderFault(
            f"{check.exercise.name}: {check.name} never calls the answer, so it cannot fail."
        )
    return None
