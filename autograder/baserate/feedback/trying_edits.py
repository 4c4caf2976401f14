"""For a wrong result that no known mistake gives: is there one small edit that puts it right?

The learner is told the place and the kind of edit, which has been tried, and not the edit itself.
"""

import time
from pathlib import Path

from baserate.checks.call_log import CallLog, Finding, following
from baserate.feedback.errors.context import quoted
from baserate.feedback.failure import Failure
from baserate.feedback.small_edits import KINDS, edited, small_edits, without_demos
from baserate.runner.protocol import Host, NoResult, Start, StartAgain
from baserate.work.program import Program

PREFIX = "edit:"
_MAX_EDITS, _MAX_STOPPED = 150, 3
# An edit may never end, as with `**` for `*`. So it gets little more time than the answer took.
_LEAST_SECONDS, _TIMES_AS_LONG = 0.2, 3


def one_edit_away(failure: Failure) -> Finding | None:
    try:
        host = failure.log.find_host()
    except (NoResult, StartAgain):
        return None
    if not host.is_timed:
        return None
    try:
        return _first_that_passes(failure, host)
    finally:
        host.dismiss()  # Nothing that an edit did may reach a later check.


def _first_that_passes(failure: Failure, host: Host) -> Finding | None:
    stopped, deadline = 0, time.monotonic() + failure.check.seconds
    program = without_demos(failure.program)
    for edit in small_edits(failure.check, program)[:_MAX_EDITS]:
        error = _error_with(edited(program, edit), failure, host)
        if error is None:
            place = f"{Path(edit.part.filename).name}, line {edit.node.lineno}"
            return PREFIX + edit.kind, (
                f"Look at {place}. With {KINDS[edit.kind].format(quoted(edit.node))}, and no "
                "other change, every example of this check comes out right."
            )
        if isinstance(error, NoResult) and error.kind in ("timeout", "died", "memory"):
            stopped += 1
        if stopped == _MAX_STOPPED or time.monotonic() > deadline:
            break
    return None


def _error_with(program: Program, failure: Failure, host: Host) -> Exception | None:
    """None if the check passes. An edit's results are not shown, so it stops at a wrong one."""
    log = CallLog(lambda: host, failure.log.kept, failure.log.seconds)
    seconds = _LEAST_SECONDS + _TIMES_AS_LONG * failure.seconds_taken
    try:
        host.load(program)
        host.begin(Start(failure.check.task_id, failure.stand_ins, seconds))
        with following(log):
            failure.body()
    except Exception as error:
        return error
    return log.change
