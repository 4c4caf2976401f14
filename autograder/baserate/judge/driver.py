"""The one driver of a check. pytest, `%check`, the grader and Gradescope all come through here."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from baserate.checks.call_log import Body, CallLog
from baserate.checks.rules import Check
from baserate.explanation import Explanation
from baserate.feedback.explaining import (
    explain_failure,
    explain_unwritten,
    explain_waiting,
    first_printed_lines,
)
from baserate.judge.follow_through import FollowThrough, ResultOf
from baserate.judge.scoring import Score
from baserate.judge.suite import Suite
from baserate.judge.verdict import Verdict, reach_verdict
from baserate.judge.versions import Versions
from baserate.runner.answer import Answer
from baserate.runner.debugging import DebuggingHost
from baserate.runner.protocol import Host, NeedsDebugger, NeedsPlotting, NoResult, StandIn, Start
from baserate.runner.runner import Runner
from baserate.work.submission import Submission


class Driver:
    """Runs checks on one student's work."""

    def __init__(
        self, suite: Suite, runner: Runner, submission: Submission, result_of: ResultOf
    ) -> None:
        self._runner = runner
        self.versions = Versions(suite, submission)
        self.follow_through = FollowThrough(suite, result_of, self.versions.has_several)
        # The errors of loading that have made a check fail, and are told there.
        self._told: set[str] = set()
        # By their ids: the tasks whose breakpoints open the debugger, and those that are in it.
        self.may_pause: set[str] = set()
        self.debugged: set[str] = set()
        self._last_start: Start | None = None
        self._has_task_failed = False

    @property
    def warnings(self) -> list[str]:
        skipped = [
            f"A part of your code failed, and was skipped:\n{error}"
            for error in self.versions.load_errors
            if error not in self._told
        ]
        return list(dict.fromkeys([*self.versions.stops.warnings, *skipped]))

    def judge(self, check: Check, body: Body, score: Score, share_of_time: float = 1) -> Verdict:
        """Run a check on the student's code, follow any mistake through, and add it to `score`."""
        answer = self.versions.answer(check.exercise, check.task)
        attempt = partial(self.attempt, check, body, score, answer, share_of_time=share_of_time)
        verdict = self.follow_through.judge(score, attempt)
        score.add(check, verdict)
        return verdict

    def attempt(
        self,
        check: Check,
        body: Body,
        score: Score,
        answer: Answer,
        stand_ins: Mapping[str, StandIn],
        share_of_time: float = 1,
        through: Callable[[Host], Host] = lambda host: host,
    ) -> Verdict:
        """Run a check once. Its calls go `through` a host that may pass them on."""
        may_pause = check.task_id in self.may_pause
        seconds = check.seconds * share_of_time
        start = Start(check.task_id, stand_ins, seconds, check.is_visible, may_pause)

        def find_host() -> Host:
            return through(self._host(answer, start))

        while True:
            self._runner.printed.clear()
            may_round = score.accepts_rounding(check)
            log = CallLog(find_host, score.kept, check.seconds, check.is_visible, may_round)
            try:
                verdict = reach_verdict(check, body, log, answer.program)
                break
            except NeedsPlotting:
                answer.plots = True
            except NeedsDebugger:
                self.debugged.add(check.task_id)
        verdict.printed = "".join(self._runner.printed)
        if verdict.failure:
            verdict.failure.stand_ins = stand_ins
            if isinstance(error := verdict.failure.error, NoResult) and error.kind == "unloadable":
                self._told.add("\n".join([error.error, *map(str, error.places)]))
        if verdict.status in ("timeout", "crashed"):
            self._runner.dismiss()
        if stand_ins or (not verdict.is_flawless and verdict.status != "todo"):
            self._has_task_failed = True
        return verdict

    def close(self) -> None:
        self._runner.dismiss()
        if self.debugged:
            self._debugging_host.close()

    def _host(self, answer: Answer, start: Start) -> Host:
        """With the answer loaded, and the check's time running."""
        if start.task in self.debugged:
            self._debugging_host.hold(answer, start)
            return self._debugging_host
        last, self._last_start = self._last_start, start
        if last and self._needs_new_worker(last, start):
            self._runner.dismiss()
        if last and last.task != start.task:
            self._has_task_failed = False
        self._runner.hold(answer, start)
        return self._runner

    def _needs_new_worker(self, last: Start, start: Start) -> bool:
        # What an answer gives on a public input is shown, so it must have seen nothing secret.
        if start.is_public != last.is_public:
            return True
        if start.is_public and last.stand_ins and not start.stand_ins:
            return True
        # A task that fails may have broken NumPy, which must not cost points in the next.
        return start.task != last.task and (self._has_task_failed or self._runner.has_threads)

    @cached_property
    def _debugging_host(self) -> DebuggingHost:
        return DebuggingHost()


def explain(verdict: Verdict, tries_edits: bool = True) -> Explanation:
    """For a check whose input may be shown."""
    if verdict.waiting_for:
        explanation = explain_waiting(verdict.waiting_for)
    elif verdict.flaw:
        explanation = explain_failure(verdict.flaw, tries_edits)
    elif verdict.status == "todo":
        explanation = explain_unwritten()
    else:
        explanation = Explanation()
    explanation.printed = first_printed_lines(verdict.printed)
    return explanation
