"""Running the checks in the learner's own process."""

from collections.abc import Generator

import pytest

from baserate.answers.host import Host, Trouble
from baserate.checks.fixtures import CHECK
from baserate.checks.running import CHECK_SECONDS, CheckRunner, load_answer
from baserate.checks.scoring import Score
from baserate.checks.verdict import Check, Verdict
from baserate.learner.scoreboard import Scoreboard, explain
from baserate.learner.stopwatch import Stopwatch, TimedHost
from baserate.learner.workspace import Workspace


class Practice(CheckRunner):
    def __init__(self, workspace: Workspace, secret: str = "practice") -> None:
        super().__init__(workspace.exercises, secret)
        self.workspace = workspace
        self.scores: dict[tuple[str, str], Score] = {}
        self._hosts: dict[str, Host] = {}
        self._stopwatch = Stopwatch()
        self._printed: dict[Check, str] = {}

    def forget(self, exercise: str) -> None:
        self._hosts.pop(exercise, None)
        self.scores = {key: score for key, score in self.scores.items() if key[0] != exercise}

    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.workspace, list(self.scores.values()), self._printed)

    def host_for(self, check: Check) -> Host:
        name = check.exercise.name
        if name not in self._hosts:
            host = TimedHost(self._stopwatch)
            self._stopwatch.reset(2 * CHECK_SECONDS)
            load_answer(host, self.workspace.program(check.exercise))
            self._hosts[name] = host
        self._stopwatch.reset(check.seconds)
        return self._hosts[name]

    def conclude(self, check: Check, verdict: Verdict, error: Exception | None) -> None:
        self.scores[check.exercise.name, check.task].add(check, verdict)
        if verdict.status == "todo":
            pytest.skip("to do")
        if verdict.status != "passed":
            failure = pytest.fail.Exception(explain(check, verdict), pytrace=False)
            # With the answer's own frames last, --pdb opens where it raised.
            frames = error.__traceback__ if isinstance(error, Trouble) else None
            raise failure.with_traceback(frames) from None

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if CHECK not in item.stash:
            return
        check = item.stash[CHECK]
        key = (check.exercise.name, check.task)
        if key not in self.scores:
            task = next(task for task in check.exercise.tasks if task.name == check.task)
            checks = [each.stash[CHECK] for each in self.items[key]]
            self.scores[key] = Score(check.exercise, task, checks)
            if self.workspace.is_untouched(check.exercise):
                self.scores[key].add(check, Verdict("todo"))
        if not self.scores[key].needs(check):
            todo = self.scores[key].result().status == "todo"
            pytest.skip("to do" if todo else "an earlier check of this task must pass first")

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.failed and CHECK in item.stash:
            self._printed[item.stash[CHECK]] = report.capstdout
        return report

    def pytest_enter_pdb(self) -> None:
        self._stopwatch.debugging = True
