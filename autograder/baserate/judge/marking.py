"""Doing one job: which checks run for each task, and in what order.

Each hidden check runs once, and decides its points. For a task that lost points the visible checks
then give the example and the diagnosis, and never change the points. If they all pass, an example
is searched for.
"""

from functools import partial

import pytest

from baserate.checks.call_log import Body
from baserate.checks.fixtures import CHECK
from baserate.checks.rules import Check
from baserate.display import show_exactly
from baserate.errors import GraderFault
from baserate.exercise.catalog import Exercise, Task
from baserate.explanation import Explanation
from baserate.feedback.examples import example_of
from baserate.feedback.explaining import (
    explain_failure,
    explain_loss,
    explain_unwritten,
    remark_on_stand_ins,
)
from baserate.feedback.failure import Failure
from baserate.feedback.recognising import fingerprint
from baserate.feedback.searching import Search
from baserate.judge.driver import Driver, explain
from baserate.judge.job import FailedCheck, Graded, Job
from baserate.judge.judge import Judge
from baserate.judge.memoriser import memorised_result
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.results import SubmissionResult, TaskResult, total

_RULES_SEARCHED = 3
# A hang has been paid for once, and gets only this share of the time to show itself again.
_SHARE_FOR_A_HANG = 0.1


class Marking:
    def __init__(self, judge: Judge, job: Job) -> None:
        self._judge, self._session, self._job = judge, judge.session, job
        submission = job.submission
        self._driver = Driver(judge.suite, judge.runner, submission, self._result_of)
        result = SubmissionResult(submission.student, "graded", None, 0, [], [*submission.notes])
        self._graded = Graded(result)
        self._results: dict[tuple[str, str], TaskResult] = {}

    def finish(self) -> Graded:
        job, result, driver = self._job, self._graded.result, self._driver
        asked = job.tasks_in(self._judge.suite)
        if job.may_pause:
            driver.may_pause = {f"{exercise.name}.{task.name}" for exercise, task in asked}
        try:
            self._prepare(list({exercise.name: exercise for exercise, _ in asked}.values()))
            result.tasks = [self._result_of(exercise, task) for exercise, task in asked]
        finally:
            driver.close()
        self._graded.left_out = driver.versions.stops.statements
        result.notes += [task.origin.note for task in result.tasks if task.origin.note]
        result.warnings = driver.warnings
        result.max_points = total(task.max_points for task in result.tasks)
        if job.submission.obstacle:
            result.state = "could_not_grade"
            result.notes.insert(0, job.submission.obstacle)
        else:
            result.points = total(task.points for task in result.tasks)
        return self._graded

    def _prepare(self, exercises: list[Exercise]) -> None:
        """The answers' libraries load on another core while the checks are collected."""
        files = []
        for exercise in filter(self._has_code, exercises):
            self._judge.runner.prepare_for(self._driver.versions.usual_answer(exercise))
            is_visible = self._job.mode == "visible"
            files.append(exercise.visible_checks if is_visible else exercise.hidden_checks)
        self._session.collect(files)

    def _has_code(self, exercise: Exercise) -> bool:
        """The hidden checks run even on a stub, which is how `verify` proves that it earns 0."""
        program = self._driver.versions.usual_answer(exercise).program
        return not program.is_untouched if self._job.mode == "visible" else not program.is_missing

    def _result_of(self, exercise: Exercise, task: Task) -> TaskResult:
        if (exercise.name, task.name) not in self._results:
            self._results[exercise.name, task.name] = self._mark(exercise, task)
        return self._results[exercise.name, task.name]

    def _mark(self, exercise: Exercise, task: Task) -> TaskResult:
        if not self._has_code(exercise):
            is_there = exercise.name in self._job.submission.found
            explanation = explain_unwritten("" if is_there else exercise.module_file)
            result = TaskResult(exercise.name, task.name, "todo", 0.0, task.points, explanation)
            result.fails_visible_checks = True
            return result
        if self._job.mode == "memorise":
            return memorised_result(self._session, self._driver, exercise, task)
        mark = self._mark_visibly if self._job.mode == "visible" else self._mark_for_points
        result = mark(exercise, task)
        result.origin = self._driver.versions.origin(exercise, task.name)
        return result

    def _mark_visibly(self, exercise: Exercise, task: Task) -> TaskResult:
        verdicts: dict[Score, Verdict] = {}

        def judge_a_version() -> Score:
            score = Score(exercise, task, [])
            verdicts[score] = self._run_visible_checks(score)
            return score

        score = self._driver.versions.best(judge_a_version(), judge_a_version)
        result = score.result(explain(verdicts[score]))
        result.fails_visible_checks = not score.is_flawless
        return result

    def _mark_for_points(self, exercise: Exercise, task: Task) -> TaskResult:
        failed: dict[Score, list[pytest.Function]] = {}

        def judge_a_version() -> Score:
            score = self._session.new_score(exercise, task)
            failed[score] = self._run_hidden_checks(score)
            return score

        score = self._driver.versions.best(judge_a_version(), judge_a_version)
        if score.failures:
            self._graded.hidden[score.task_id] = list(map(_in_full, score.failures))
        visible = self._visible_failure(score) if failed[score] else None
        explanation = self._explain_points(score, failed[score], visible)
        if score.assumed_right:
            explanation.remarks.append(remark_on_stand_ins(sorted(score.assumed_right)))
        result = score.result(explanation)
        result.fails_visible_checks = result.status == "todo" or visible is not None
        return result

    def _run_hidden_checks(self, score: Score) -> list[pytest.Function]:
        """Returns those that failed, other than for want of an answer."""
        failed = []
        for item in self._session.checks_of(score.exercise, score.task, visible=False):
            if score.needs(check := item.stash[CHECK]):
                verdict = self._driver.judge(check, self._body(item), score)
                if not verdict.is_flawless and verdict.status != "todo":
                    failed.append(item)
        for item in failed:
            self._prove_fair(item, score)
        return failed

    def _run_visible_checks(
        self, score: Score, share_of_time: float = 1, with_large: bool = True
    ) -> Verdict:
        """The first verdict that is not a pass. Else a pass, with all that was printed."""
        printed = ""
        for item in self._session.checks_of(score.exercise, score.task, visible=True):
            check = item.stash[CHECK]
            if check.large and not with_large:
                continue
            verdict = self._driver.judge(check, self._body(item), score, share_of_time)
            if verdict.failure:
                self._graded.visible[score.task_id] = _in_full(verdict.failure)
            if verdict.status != "passed":
                return verdict
            printed += verdict.printed
        return Verdict("passed", printed=printed)

    def _explain_points(
        self, score: Score, failed: list[pytest.Function], public: Failure | None
    ) -> Explanation:
        result = score.result()
        if result.status == "passed":
            return Explanation()
        if result.status == "todo":
            return explain_unwritten()
        needs_every_rule = public is None or result.points > 0
        for item in failed[:_RULES_SEARCHED]:
            public = public or self._search(item, score)
        example = explain_failure(public) if public else None
        return explain_loss(score.failures, example, needs_every_rule)

    def _visible_failure(self, marked: Score) -> Failure | None:
        score = self._session.new_score(marked.exercise, marked.task)
        score.held_up_by, score.called = {*marked.held_up_by}, {**marked.called}
        hung = any(each.status == "timeout" and not each.check.large for each in marked.failures)
        was_slow = any(each.is_out_of_resources for each in marked.failures)
        return self._run_visible_checks(score, _SHARE_FOR_A_HANG if hung else 1, was_slow).failure

    def _search(self, item: pytest.Function, score: Score) -> Failure | None:
        check, judge, driver = item.stash[CHECK], self._judge, self._driver
        if any(each.check is check and each.is_out_of_resources for each in score.failures):
            return None
        answer = driver.versions.answer(check.exercise, check.task)
        stand_ins = driver.follow_through.stand_ins(score.assumed_right, score)

        def run(its_check: Check, body: Body) -> Failure | None:
            return driver.attempt(its_check, body, score, answer, stand_ins).flaw

        hidden_calls = {call.text(show_exactly) for call in judge.proven[check]}
        inputs, oracle = self._session.arguments[item], judge.oracle(check.exercise)
        judge.runner.dismiss()
        try:
            search = Search(check, item.obj, inputs, hidden_calls, score.kept, oracle, run)
            return search.public_failure()
        except Exception:  # The points are settled. An author's check may not suit other inputs.
            judge.runner.dismiss()
            return None

    def _prove_fair(self, item: pytest.Function, score: Score) -> None:
        """A check that the reference fails as well is broken, and must cost nobody a point."""
        check = item.stash[CHECK]
        if check in self._judge.proven:
            return
        reference = self._judge.reference(check.exercise)
        verdict = self._driver.attempt(check, self._body(item), score, reference, {})
        if flaw := verdict.flaw:
            where = f"{check.exercise.name}: {check.name}"
            fault = GraderFault(f"The reference itself {flaw.summary} ({where}).")
            fault.add_note(_in_full(flaw).text)
            raise fault
        self._judge.proven[check] = [] if check.large else verdict.calls

    def _body(self, item: pytest.Function) -> Body:
        return partial(self._session.run, item)


def _in_full(failure: Failure) -> FailedCheck:
    check = failure.check
    failed = FailedCheck(check.name, check.part, example_of(failure))
    if check.is_visible and failure.mismatch:
        failed.fingerprint = fingerprint(failure.log.comparisons)
    return failed
