"""The trusted process. It collects the checks once, then runs them on one submission after another.

Starting a worker costs more than most checks, so a submission's tasks share one while they pass.
A task that fails there is run again in a new worker, where no other task can have harmed it:
first the visible checks, which give all that the student is shown, then the hidden ones.
"""

import pytest

from baserate.answers.host import Host
from baserate.catalog import Exercise, Task
from baserate.checks.fixtures import CHECK
from baserate.checks.running import VERDICT, CheckRunner, rerun
from baserate.checks.scoring import Score
from baserate.checks.verdict import Check, Verdict
from baserate.errors import GraderFault
from baserate.grading.excerpts import Excerpts
from baserate.grading.job import Failure, Graded, Job
from baserate.grading.submission import Submission, reference_submission
from baserate.grading.suite import Suite
from baserate.results import SubmissionResult, TaskResult, total
from baserate.sandbox.workshop import Workshop


class Judge(CheckRunner):
    def __init__(self, suite: Suite) -> None:
        super().__init__(suite.exercises, suite.secret)
        self.suite = suite
        self._reference = reference_submission(suite.exercises, suite.solutions)
        self._proven: set[Check] = set()
        self.workshop = Workshop(suite.confined, [suite.solutions, *suite.private])
        self._fixtures: dict[pytest.Function, dict[str, object]] = {}
        self._short_lived: set[str] = set()
        self._fault = ""

    def grade(self, job: Job) -> Graded:
        submission = job.submission
        result = SubmissionResult(submission.student, "graded", None, 0, [], [*submission.notes])
        graded = Graded(result)
        scores: list[Score] = []
        try:
            for exercise in self.exercises:
                if job.exercise in (None, exercise.name):
                    scores += self._grade_exercise(job, exercise, graded)
        finally:
            self.workshop.dismiss()
        for score in scores:
            self._prove_fair(score)
        _defer_to_root_causes(submission, result.tasks)
        result.max_points = total(task.max_points for task in result.tasks)
        if submission.obstacle:
            result.state = "could_not_grade"
            result.notes.insert(0, submission.obstacle)
        else:
            result.points = total(task.points for task in result.tasks)
        return graded

    def host_for(self, check: Check) -> Host:
        return self.workshop.host(check.seconds)

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> None:
        if fixturedef.scope != "session" and fixturedef.argname != "visible":
            self._short_lived.add(fixturedef.argname)

    def call_check(self, item: pytest.Function, arguments: dict[str, object]) -> None:
        # Setting a test up takes pytest longer than most checks take, so do it once where safe.
        if self._short_lived.isdisjoint(item.fixturenames):
            self._fixtures[item] = arguments
        super().call_check(item, arguments)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            lines = report.longreprtext.splitlines()
            self._fault = next((n[1:].strip() for n in reversed(lines) if n[:2] == "E "), "skipped")

    def _grade_exercise(self, job: Job, exercise: Exercise, graded: Graded) -> list[Score]:
        tasks = [task for task in exercise.tasks if job.task in (None, task.name)]
        if exercise.name not in job.submission.answers:
            missing = f"{exercise.module_file} was not found in the submission."
            graded.result.tasks += [
                TaskResult(exercise.name, task.name, "todo", 0.0, task.points, message=missing)
                for task in tasks
            ]
            return []
        self._switch_to(job.submission, exercise)
        if job.visible_only:
            for task in tasks:
                self._first_visible_failure(exercise, task, graded)
            return []
        return [self._grade_task(exercise, task, graded) for task in tasks]

    def _grade_task(self, exercise: Exercise, task: Task, graded: Graded) -> Score:
        self.workshop.dismiss_if_busy()
        score, shown = self._score(exercise, task, until_wrong=True), None
        # A hang is not run again, or it would be paid for twice.
        if score.result().status in ("failed", "crashed", "error"):
            self.workshop.dismiss()
            shown = self._first_visible_failure(exercise, task, graded)
            score = self._score(exercise, task, until_wrong=False)
        graded.result.tasks.append(_explained(score, shown))
        if score.failures:
            graded.hidden[task.name] = _in_full(*score.failures[0])
        return score

    def _score(self, exercise: Exercise, task: Task, until_wrong: bool) -> Score:
        items = self._items(exercise, task, hidden=True)
        score = Score(exercise, task, [item.stash[CHECK] for item in items])
        if not score.has_hidden_checks:
            raise GraderFault(f"{task.name} has no core check in its hidden suite.")
        for item in items:
            if until_wrong and score.failures and score.failures[0][1].status != "timeout":
                break
            if score.needs(item.stash[CHECK]):
                score.add(item.stash[CHECK], self._run(item))
        return score

    def _first_visible_failure(
        self, exercise: Exercise, task: Task, graded: Graded
    ) -> Verdict | None:
        items = self._items(exercise, task, hidden=False)
        if not items:
            raise GraderFault(f"{task.name} has no visible check.")
        for item in items:
            if (verdict := self._run(item)).status != "passed":
                graded.visible[task.name] = _in_full(item.stash[CHECK], verdict)
                return verdict
        return None

    def _prove_fair(self, score: Score) -> None:
        """A check that the reference fails as well is broken, and must cost nobody a point."""
        failed = {check for check, verdict in score.failures if verdict.status != "todo"}
        for item in self._items(score.exercise, score.task, hidden=True):
            if (check := item.stash[CHECK]) in failed - self._proven:
                self._switch_to(self._reference, score.exercise)
                verdict = self._run(item)
                self.workshop.dismiss()
                if verdict.status != "passed":
                    where = f"{check.exercise.name}: {check.name}"
                    fault = GraderFault(f"The reference itself {verdict.summary} ({where}).")
                    fault.add_note(verdict.counterexample)
                    raise fault
                self._proven.add(check)

    def _items(self, exercise: Exercise, task: Task, hidden: bool) -> list[pytest.Function]:
        items = self.items.get((exercise.name, task.name), [])
        return [item for item in items if (item.stash[CHECK].part != "visible") == hidden]

    def _run(self, item: pytest.Function) -> Verdict:
        if item not in self._fixtures:
            rerun(item)
            if VERDICT not in item.stash:
                raise GraderFault(f"The check {item.name} is broken: {self._fault}")
        else:
            try:
                self.call_check(item, self._fixtures[item])
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                raise GraderFault(f"The check {item.name} is broken: {error}") from None
        if item.stash[VERDICT].status in ("timeout", "crashed"):
            self.workshop.dismiss()
        return item.stash[VERDICT]

    def _switch_to(self, submission: Submission, exercise: Exercise) -> None:
        reference = self._reference.files[exercise.module_file]
        self.workshop.switch_to(submission.program(exercise), reference)


def _explained(score: Score, shown: Verdict | None) -> TaskResult:
    """The result, with a message that holds nothing of a hidden input."""
    result = score.result()
    lines = [
        f'It {verdict.summary} in the hidden check "{check.behaviour}"'
        for check, verdict in score.failures
    ]
    if result.status == "todo":
        lines = ["It is not written yet."]
    elif shown and score.failures:
        lines = [*(lines if result.points else []), shown.counterexample]
        result.diagnosis, result.mistake = shown.diagnosis, shown.mistake
    result.message = "\n".join(lines)
    return result


def _in_full(check: Check, verdict: Verdict) -> Failure:
    return Failure(check.name, verdict.counterexample, verdict.mistake, verdict.fingerprint)


def _defer_to_root_causes(submission: Submission, tasks: list[TaskResult]) -> None:
    """A task that calls a failing one may be right in itself, so it gets no diagnosis."""
    failing = [task for task in tasks if task.status != "passed"]
    for position, task in enumerate(failing[1:], 1):
        if task.status in ("failed", "todo") and task.exercise in submission.answers:
            code = submission.files[submission.answers[task.exercise]]
            used = Excerpts(code).names_used_by(task.task)
            if cause := next((t for t in failing[:position] if t.task in used), None):
                task.diagnosis = task.mistake = None
                task.message += f"\nIt uses your {cause.task}, which does not pass. Start there."
