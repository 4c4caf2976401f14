"""The checks under a learner's own pytest, which chooses them, and reports each one."""

from collections import defaultdict
from functools import partial
from typing import Any

import pytest

from baserate.checks.call_log import Body
from baserate.checks.fixtures import CHECK
from baserate.checks.rules import Check
from baserate.exercise.catalog import Exercise, Task
from baserate.explanation import Explanation
from baserate.judge.collecting import Collector
from baserate.judge.driver import Driver, explain
from baserate.judge.scoring import Score
from baserate.judge.suite import Suite
from baserate.judge.verdict import Verdict
from baserate.learner.progress import Progress
from baserate.learner.scoreboard import Scoreboard
from baserate.results import TaskResult
from baserate.runner.launcher import Placement
from baserate.runner.protocol import NoResult
from baserate.runner.runner import Runner
from baserate.work.workspace import Workspace


class Practice(Collector):
    """If `is_debugged`, every answer runs in this process, where the debugger is."""

    def __init__(self, workspace: Workspace, suite: Suite, is_debugged: bool) -> None:
        super().__init__(suite.exercises, suite.secret)
        self._workspace, self._is_debugged = workspace, is_debugged
        self._runner = Runner(Placement(at_home=True))
        self._driver = Driver(suite, self._runner, workspace.submission, self._result_of)
        self._unselected = Progress(hidden=suite.has_references)
        # By task's id.
        self.scores: dict[str, Score] = {}
        self._explanations: dict[str, Explanation] = {}
        # The checks that have been run, which another version of the task must pass too.
        self._run_so_far: dict[str, list[tuple[Check, Body]]] = defaultdict(list)
        # The tasks that have no verdict, because of Ctrl-C or a broken check.
        self._cut_short: set[str] = set()
        # The node ids of the checks whose failure the scoreboard accounts for.
        self.explained: set[str] = set()

    def scoreboard(self) -> Scoreboard:
        results = []
        for task, score in self.scores.items():
            if task not in self._cut_short:
                results.append(result := score.result(self._explanations.get(task)))
                result.origin = self._driver.versions.origin(score.exercise, score.task.name)
        return Scoreboard(self._workspace, results, self._driver.warnings)

    def call_check(self, item: pytest.Function, arguments: dict[str, Any]) -> None:
        check, body = item.stash[CHECK], partial(item.obj, **arguments)
        try:
            verdict = self._judge(check, body)
        except (Exception, KeyboardInterrupt):
            self._cut_short.add(check.task_id)
            raise
        print(verdict.printed, end="")  # For `pytest -s`.
        if verdict.is_flawless:
            return
        # Only a task's first failure is on the scoreboard, so only that is worth the slow search.
        explanation = explain(verdict, tries_edits=check.task_id not in self._explanations)
        self._explanations.setdefault(check.task_id, explanation)
        if verdict.status in ("todo", "waiting"):
            pytest.skip(explanation.text)
        self.explained.add(item.nodeid)
        # With the answer's own frames last, --pdb opens where it raised.
        error = verdict.failure.error if verdict.failure else None
        frames = error.__traceback__ if isinstance(error, NoResult) else None
        raise pytest.fail.Exception(explanation.text, pytrace=False).with_traceback(
            frames
        ) from None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """The answers' libraries load on another core while the first checks run."""
        if self._is_debugged or session.config.option.collectonly:
            return
        for item in session.items:
            if CHECK in item.stash:
                answer = self._driver.versions.usual_answer(item.stash[CHECK].exercise)
                if not answer.program.is_untouched:
                    self._runner.prepare_for(answer)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if CHECK not in item.stash:
            return
        check = item.stash[CHECK]
        score = self.scores.get(check.task_id) or self._begin_task(check)
        if not score.needs(check):
            is_to_do = score.result().status == "todo"
            pytest.skip("to do" if is_to_do else "an earlier check of this task must pass first")

    def pytest_unconfigure(self) -> None:
        self._driver.close()
        self._runner.close()
        self._unselected.close()

    def _judge(self, check: Check, body: Body) -> Verdict:
        """At a task's first failure, or a loss of points, its other versions get their turn."""
        present = self.scores[check.task_id]
        has_failed_before = not present.is_flawless
        verdicts = {present: self._driver.judge(check, body, present)}
        self._run_so_far[check.task_id].append((check, body))
        if verdicts[present].is_flawless or (has_failed_before and check.is_visible):
            return verdicts[present]

        def judge_a_version() -> Score:
            score = self.new_score(present.exercise, present.task)
            for each, its_body in self._run_so_far[check.task_id]:
                if score.needs(each):
                    verdicts[score] = self._driver.judge(each, its_body, score)
            return score

        best = self.scores[check.task_id] = self._driver.versions.best(present, judge_a_version)
        return verdicts[best]

    def _begin_task(self, check: Check) -> Score:
        task = next(task for task in check.exercise.tasks if task.name == check.task)
        score = self.scores[check.task_id] = self.new_score(check.exercise, task)
        self._driver.may_pause.add(check.task_id)
        if self._is_debugged:
            self._driver.debugged.add(check.task_id)
        program = self._driver.versions.usual_answer(check.exercise).program
        if check.is_visible and program.is_untouched:
            score.add(check, Verdict("todo"))
        return score

    def _result_of(self, exercise: Exercise, task: Task) -> TaskResult:
        if score := self.scores.get(f"{exercise.name}.{task.name}"):
            return score.result()
        # This run was limited to other checks, and pytest cannot add any once it has begun.
        return self._unselected.check(self._workspace, exercise, [task.name]).results[task.name]
