"""The trusted process. It collects the checks once, then runs them on one submission after another.

The hidden suite decides the points. What a student is told comes from the visible checks, run in
a worker that has seen no hidden input, or from a hidden check's docstring.
"""

import pytest

from baserate.answers.host import Host
from baserate.answers.loading import Program, imported_names
from baserate.catalog import Exercise, Task
from baserate.checks.fixtures import CHECK
from baserate.checks.running import VERDICT, CheckRunner, load_answer, rerun
from baserate.checks.scoring import Score
from baserate.checks.verdict import Check, Verdict
from baserate.errors import GraderFault
from baserate.grading.excerpts import Excerpts
from baserate.grading.job import Failure, Graded, Job
from baserate.grading.submission import Submission, reference_submission
from baserate.grading.suite import Suite
from baserate.results import SubmissionResult, TaskResult, total
from baserate.sandbox.launcher import Launcher
from baserate.sandbox.remote import RemoteHost
from baserate.sandbox.watchdog import Watchdog


class Judge(CheckRunner):
    def __init__(self, suite: Suite) -> None:
        super().__init__(suite.exercises, suite.secret)
        self.suite = suite
        self._reference = reference_submission(suite.exercises, suite.solutions)
        self._proven: set[Check] = set()
        self._watchdog = Watchdog()
        self._launchers: dict[tuple[tuple[str, ...], ...], Launcher] = {}
        self._host: RemoteHost | None = None
        self._program = Program("", {}, ())
        self._fixtures: dict[pytest.Function, dict[str, object]] = {}
        self._short_lived: set[str] = set()
        self._fault = ""

    def grade(self, job: Job) -> Graded:
        submission = job.submission
        result = SubmissionResult(submission.student, "graded", None, 0, [], [*submission.notes])
        graded = Graded(result)
        for exercise in self.exercises:
            if job.exercise in (None, exercise.name):
                result.tasks += self._grade_exercise(job, exercise, graded)
        _defer_to_root_causes(submission, result.tasks)
        result.max_points = total(task.max_points for task in result.tasks)
        if submission.obstacle:
            result.state = "could_not_grade"
            result.notes.insert(0, submission.obstacle)
        else:
            result.points = total(task.points for task in result.tasks)
        return graded

    def close(self) -> None:
        self._dismiss_worker()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def host_for(self, check: Check) -> Host:
        if self._host is None:
            self._host = RemoteHost(self._launcher(check.exercise), self._watchdog)
            self._program = load_answer(self._host, self._program)
        self._host.allow(check.seconds)
        return self._host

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

    def _grade_exercise(self, job: Job, exercise: Exercise, graded: Graded) -> list[TaskResult]:
        submission = job.submission
        tasks = [task for task in exercise.tasks if job.task in (None, task.name)]
        if exercise.name not in submission.answers:
            missing = f"{exercise.module_file} was not found in the submission."
            return [
                TaskResult(exercise.name, task.name, "todo", 0.0, task.points, message=missing)
                for task in tasks
            ]
        self._switch_to(submission.program(exercise))
        if job.visible_only:
            for task in tasks:
                self._first_visible_failure(exercise, task, graded)
            return []
        scores = [self._score(exercise, task) for task in tasks]
        results = [score.result() for score in scores]
        self._dismiss_worker()
        for score, result in zip(scores, results, strict=True):
            if score.failures:
                self._explain(score, result, graded)
        for score in scores:
            self._prove_fair(score)
        self._dismiss_worker()
        return results

    def _score(self, exercise: Exercise, task: Task) -> Score:
        items = self._items(exercise, task, hidden=True)
        score = Score(exercise, task, [item.stash[CHECK] for item in items])
        if not score.has_hidden_checks:
            raise GraderFault(f"{task.name} has no core check in its hidden suite.")
        for item in items:
            if score.needs(item.stash[CHECK]):
                score.add(item.stash[CHECK], verdict := self._run(item))
                # Whatever a failing task did to its process must not cost another check.
                if verdict.status not in ("passed", "todo"):
                    self._dismiss_worker()
        return score

    def _explain(self, score: Score, result: TaskResult, graded: Graded) -> None:
        """Put into `result` only what is safe for the student to read."""
        first_check, first = score.failures[0]
        graded.hidden[result.task] = _in_full(first_check, first)
        lines = [
            f'It {verdict.summary} in the hidden check "{check.behaviour}"'
            for check, verdict in score.failures
        ]
        # Running it again would pay for a hang twice.
        hung = first.status == "timeout"
        if not hung and (shown := self._first_visible_failure(score.exercise, score.task, graded)):
            lines = [*([] if first_check.part == "core" else lines), shown.counterexample]
            result.diagnosis, result.mistake = shown.diagnosis, shown.mistake
        result.message = "\n".join(lines)

    def _first_visible_failure(
        self, exercise: Exercise, task: Task, graded: Graded
    ) -> Verdict | None:
        items = self._items(exercise, task, hidden=False)
        if not items:
            raise GraderFault(f"{task.name} has no visible check.")
        for item in items:
            if (verdict := self._run(item)).status != "passed":
                graded.visible[task.name] = _in_full(item.stash[CHECK], verdict)
                if verdict.status not in ("failed", "todo"):
                    self._dismiss_worker()
                return verdict
        return None

    def _prove_fair(self, score: Score) -> None:
        """A check that the reference fails as well is broken, and must cost nobody a point."""
        failed = {check for check, verdict in score.failures if verdict.status != "todo"}
        for item in self._items(score.exercise, score.task, hidden=True):
            if (check := item.stash[CHECK]) in failed - self._proven:
                self._switch_to(self._reference.program(score.exercise))
                if (verdict := self._run(item)).status != "passed":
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
        return item.stash[VERDICT]

    def _switch_to(self, program: Program) -> None:
        self._dismiss_worker()
        self._program = program

    def _dismiss_worker(self) -> None:
        if self._host:
            self._host.close()
        self._host = None

    def _launcher(self, exercise: Exercise) -> Launcher:
        """Each library loaded makes every fork slower, so load only those that are imported."""
        allowed = exercise.manifest.allowed_imports
        code = [source.code for source in self._program.sources.values()]
        code.append(self._reference.files[exercise.module_file])
        imported = set().union(*map(imported_names, code))
        preload = tuple(name for name in allowed if name in imported)
        if (allowed, preload) not in self._launchers:
            secrets = [str(path) for path in (self.suite.solutions, *self.suite.private)]
            launcher = Launcher(allowed, preload, self.suite.confined, secrets)
            self._launchers[allowed, preload] = launcher
        return self._launchers[allowed, preload]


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
