"""A learner's results from a judge, for commands and notebooks, which run no pytest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise
from baserate.judge.job import Graded, Job
from baserate.judge.process import Debug, JudgeProcess
from baserate.judge.suite import Suite
from baserate.learner.scoreboard import Scoreboard
from baserate.results import TaskResult
from baserate.work.program import Position, Program
from baserate.work.workspace import Workspace


@dataclass
class Checked:
    """What the checks found in one exercise's code."""

    programs: list[Program]
    results: dict[str, TaskResult] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    # The top-level statements that hung or crashed.
    left_out: frozenset[Position] = frozenset()


class Progress:
    """The judge stays warm, and a result is kept for as long as its code is the same."""

    def __init__(self, hidden: bool = False) -> None:
        self._hidden = hidden
        self._judge: JudgeProcess | None = None
        self._checks_version: object = None
        self._checked: dict[str, Checked] = {}

    def check(self, workspace: Workspace, exercise: Exercise, tasks: Sequence[str]) -> Checked:
        """It has the results of these tasks, and perhaps of others."""
        judge, checked = self._judge_for(workspace), self._so_far(workspace, exercise)
        if unknown := [task for task in tasks if task not in checked.results]:
            _take(judge.grade(self._job(workspace, exercise, unknown)), checked)
        return checked

    def check_again(
        self, workspace: Workspace, exercise: Exercise, task: str, debug: Debug
    ) -> Checked:
        """Even if nothing has changed, and with a stop at each breakpoint."""
        judge, checked = self._judge_for(workspace), self._so_far(workspace, exercise)
        job = replace(self._job(workspace, exercise, [task]), may_pause=True)
        _take(judge.grade(job, debug), checked)
        return checked

    def results(self, workspace: Workspace, exercise: Exercise) -> list[TaskResult]:
        tasks = [task.name for task in exercise.tasks]
        checked = self.check(workspace, exercise, tasks)
        return [checked.results[task] for task in tasks]

    def scoreboard(self, workspace: Workspace, exercises: Sequence[Exercise]) -> Scoreboard:
        results = [result for each in exercises for result in self.results(workspace, each)]
        warnings = [warning for each in exercises for warning in self._checked[each.name].warnings]
        return Scoreboard(workspace, results, warnings)

    def close(self) -> None:
        if self._judge:
            self._judge.stop()

    def _judge_for(self, workspace: Workspace) -> JudgeProcess:
        version = [(each, each.visible_checks.stat().st_mtime_ns) for each in workspace.exercises]
        if self._judge is None or version != self._checks_version:
            self.close()
            self._judge = JudgeProcess(Suite.for_a_learner(workspace.exercises, self._hidden))
            self._checks_version, self._checked = version, {}
        return self._judge

    def _so_far(self, workspace: Workspace, exercise: Exercise) -> Checked:
        programs = workspace.student_code(exercise).programs(exercise)
        checked = self._checked.get(exercise.name)
        if checked is None or checked.programs != programs:
            checked = self._checked[exercise.name] = Checked(programs)
        return checked

    def _job(self, workspace: Workspace, exercise: Exercise, tasks: Sequence[str]) -> Job:
        return Job(
            workspace.submission, exercise.name, tasks, "hidden" if self._hidden else "visible"
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def _take(graded: Graded, checked: Checked) -> None:
    if graded.result.state != "graded":
        raise UserError(graded.result.notes[0])
    checked.results |= {result.task: result for result in graded.result.tasks}
    checked.warnings = graded.result.warnings
    checked.left_out |= graded.left_out
