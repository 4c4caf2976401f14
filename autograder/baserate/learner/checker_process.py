"""The other end of a notebook's `Checker`."""

import io
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any

from baserate.startup import prepare_process

prepare_process()

from baserate.errors import GraderFault, UserError  # noqa: E402
from baserate.exercise.catalog import Exercise, Task  # noqa: E402
from baserate.learner.checker import Asked, Checked  # noqa: E402
from baserate.learner.practice import Practice  # noqa: E402
from baserate.learner.scoreboard import explain, shortened  # noqa: E402

Exchange = Callable[[object], Any]


class Serving:
    def __init__(self, practice: Practice, exchange: Exchange) -> None:
        self._practice, self._exchange, self._may_pause = practice, exchange, False

    def serve(self, asked: Asked) -> None:
        sys.breakpointhook = self._pause
        while True:
            asked = self._exchange(self._check(asked))

    def _check(self, asked: Asked) -> Checked:
        practice = self._practice
        practice.workspace, name = asked.workspace, asked.exercise.name
        imported, remaining = practice.refresh(asked.exercise).tasks.keys() | {name}, {*asked.tasks}
        # The earlier tasks first, since one that is asked for may be waiting for them.
        for exercise in (
            each for each in practice.exercises if each.name in imported and remaining
        ):
            practice.refresh(exercise)
            for task in (each for each in exercise.tasks if remaining):
                is_asked = exercise.name == name and task.name in remaining
                remaining -= {task.name} if is_asked else set()
                self._judge(exercise, task, is_asked and asked.afresh)
        checked = Checked([], [], [], False)
        for score in (practice.scores[name, task] for task in asked.tasks):
            checked.results.append(result := score.result())
            checks = [
                check for check in practice.printed if check.task_id == f"{name}.{result.task}"
            ]
            if score.failures:
                result.message, checks = explain(*score.failures[0]), [score.failures[0][0]]
            checked.printed += shortened("".join(practice.printed.get(each, "") for each in checks))
        if answer := practice.answers.get(name):
            checked.warnings = answer.warnings
            checked.definitions_only = answer.program.definitions_only
        return checked

    def _judge(self, exercise: Exercise, task: Task, afresh: bool) -> None:
        if afresh or (exercise.name, task.name) not in self._practice.scores:
            self._may_pause, self._practice.stopwatch.debugging = afresh, False
            self._practice.recheck(exercise, task)

    def _pause(self) -> None:
        if self._may_pause:
            import pdb

            self._practice.stopwatch.debugging, line = True, _Line(self._exchange)
            pdb.Pdb(stdin=line, stdout=line, nosigint=True).set_trace(sys._getframe(1))


class _Line(io.StringIO):
    """The debugger's terminal: what it has written goes to the notebook when it next reads."""

    def __init__(self, exchange: Exchange) -> None:
        super().__init__()
        self._exchange = exchange

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        said = self.getvalue()
        self.seek(0)
        self.truncate()
        return f"{self._exchange(said)}\n"


def main() -> None:
    # The answer's own input is empty, and what it writes past Python goes nowhere.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb") as replies:
        for stream in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)

        def exchange(reply: object) -> Any:
            try:
                pickle.dump(reply, replies)
                replies.flush()
                return pickle.load(requests)
            except (OSError, EOFError):
                os._exit(0)

        first: Asked = pickle.load(requests)
        files = [exercise.visible_checks for exercise in first.workspace.exercises]
        practice = Practice(first.workspace)
        try:
            practice.run_alone(files, True, lambda: Serving(practice, exchange).serve(first))
        except GraderFault as fault:
            exchange(UserError(str(fault)))
