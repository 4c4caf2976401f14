"""Running the checks in the learner's own process."""

import os
from collections.abc import Generator, Mapping
from functools import partial

import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.rules import CHECK_SECONDS, VISIBLE, Check
from baserate.exercise.catalog import Exercise, Task
from baserate.judge.collecting import VERDICT, CheckRunner, rerun, run_check
from baserate.judge.follow_through import FollowThrough
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.learner.reports import Report, report_from_new_process
from baserate.learner.scoreboard import Scoreboard, explain
from baserate.learner.stopwatch import Stopwatch, TimedHost
from baserate.results import TaskResult, task_names
from baserate.runner.answer import Answer
from baserate.runner.calls import StandIn
from baserate.runner.host import Host, NoResult, Start
from baserate.runner.restrictions import ANSWER_SETTINGS
from baserate.work.program import Program
from baserate.work.workspace import Workspace


class Practice(CheckRunner):
    """With `hidden`, it follows mistakes through as the grader does. Without, a task waits."""

    def __init__(
        self, workspace: Workspace, secret: str = "practice", hidden: bool = False
    ) -> None:
        super().__init__(workspace.exercises, secret)
        self.workspace, self._hidden = workspace, hidden
        self.scores: dict[tuple[str, str], Score] = {}
        self.answers: dict[str, Answer] = {}
        self._hosts: dict[str, Host] = {}
        self._unselected: dict[str, Report] = {}
        self._follow_through = FollowThrough(workspace.exercises, self._result_of)
        self._sections: dict[pytest.Item, int] = {}
        self._refreshed: dict[str, Program] = {}
        self.stopwatch = Stopwatch()
        self.printed: dict[Check, str] = {}

    def refresh(self, exercise: Exercise) -> Program:
        """In a run that stays open, forget an exercise's results if its code has changed."""
        name, program = exercise.name, self.workspace.program(exercise)
        if program != self._refreshed.get(name):
            self._refreshed[name] = program
            self._hosts.pop(name, None)
            self.answers.pop(name, None)
            self._unselected.clear()
            self.scores = {key: score for key, score in self.scores.items() if key[0] != name}
        return program

    def recheck(self, exercise: Exercise, task: Task) -> None:
        self.scores.pop((exercise.name, task.name), None)
        for item in self.items.get((exercise.name, task.name), []):
            self.printed.pop(item.stash[CHECK], None)
            rerun(item)

    def scoreboard(self) -> Scoreboard:
        warnings = dict.fromkeys(w for answer in self.answers.values() for w in answer.warnings)
        for exercise in (each for each in self.exercises if each.name in self.answers):
            choices = self.workspace.student_code(exercise).choices_with_cells(exercise)
            warnings |= {choice.note: None for choice in choices.values() if choice.note}
        return Scoreboard(self.workspace, list(self.scores.values()), self.printed, [*warnings])

    def call_check(self, item: pytest.Function, arguments: dict[str, object]) -> None:
        check, errors = item.stash[CHECK], []
        score = self.scores[check.exercise.name, check.task]

        def attempt(stand_ins: Mapping[str, StandIn]) -> Verdict:
            find_host = partial(self._host, check, stand_ins)
            verdict, error = run_check(check, partial(item.obj, **arguments), find_host, score)
            errors.append(error)
            return verdict

        if self._hidden:
            verdict = self._follow_through.judge(score, attempt)
        else:
            verdict = self._waiting_or(attempt({}), score)
        item.stash[VERDICT] = verdict
        score.add(check, verdict)
        if verdict.status in ("todo", "waiting"):
            pytest.skip(verdict.summary if verdict.status == "waiting" else "to do")
        if not verdict.is_flawless:
            text = explain(check, verdict.change or verdict)
            # With the answer's own frames last, --pdb opens where it raised.
            frames = errors[-1].__traceback__ if isinstance(errors[-1], NoResult) else None
            raise pytest.fail.Exception(text, pytrace=False).with_traceback(frames) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if CHECK not in item.stash:
            return
        check = item.stash[CHECK]
        key = (check.exercise.name, check.task)
        if key not in self.scores:
            task = next(task for task in check.exercise.tasks if task.name == check.task)
            self.scores[key] = self.new_score(check.exercise, task)
            if check.part == VISIBLE and self.workspace.is_untouched(check.exercise):
                self.scores[key].add(check, Verdict("todo"))
        if not self.scores[key].needs(check):
            todo = self.scores[key].result().status == "todo"
            pytest.skip("to do" if todo else "an earlier check of this task must pass first")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "call" and CHECK in item.stash:
            # A check that is run again keeps the sections of its earlier runs.
            seen, self._sections[item] = self._sections.get(item, 0), len(report.sections)
            self.printed[item.stash[CHECK]] = "".join(text for _, text in report.sections[seen:])
        return report

    def pytest_enter_pdb(self) -> None:
        self.stopwatch.debugging = True

    def _host(self, check: Check, stand_ins: Mapping[str, StandIn]) -> Host:
        name = check.exercise.name
        if name not in self._hosts:
            if name not in self.answers:
                self.answers[name] = Answer(self.workspace.program(check.exercise))
            os.environ.update(ANSWER_SETTINGS)
            host = TimedHost(self.stopwatch)
            self.stopwatch.reset(2 * CHECK_SECONDS)
            self.answers[name].load_into(host)
            self._hosts[name] = host
        self.stopwatch.reset(check.seconds)
        self._hosts[name].begin(Start(check.task_id, stand_ins, check.part == VISIBLE))
        return self._hosts[name]

    def _waiting_or(self, verdict: Verdict, score: Score) -> Verdict:
        score.called |= verdict.called
        if verdict.is_flawless:
            return verdict
        if faulty := self._follow_through.faulty_among(verdict.called, score):
            names = task_names(faulty)
            reason = f"It calls your {names}, which must pass before it can be judged."
            return Verdict("waiting", f"waiting for {names}", reason, called=dict.fromkeys(faulty))
        return verdict

    def _result_of(self, exercise: Exercise, task: Task) -> TaskResult:
        if score := self.scores.get((exercise.name, task.name)):
            return score.result()
        # This run was limited to other checks, and pytest cannot add any once it has begun.
        if exercise.name not in self._unselected:
            report = report_from_new_process(self.workspace, exercise, self._hidden)
            self._unselected[exercise.name] = report
        return self._unselected[exercise.name][task.name]
