"""What a bundle knows of its course, and the suite that this makes there."""

from dataclasses import replace
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace as changed

from baserate.exercise.catalog import Exercise, exercises_for, select
from baserate.judge.suite import Suite

TERMS_FILE = "assignment.json"
Reveal = Literal["after_due_date", "after_published"]


class Terms(msgspec.Struct):
    secret: str
    # Folders of the bundle.
    solutions: list[str]
    # By exercise and task. One that is dropped has 0.
    points: dict[str, dict[str, float]]
    reveal: Reveal
    minutes: int
    # The ids of the tasks that the course gives points for, in this assignment or another.
    graded_tasks: frozenset[str]

    def suite(self, source: Path) -> Suite:
        solutions = [source / folder for folder in self.solutions]
        exercises = map(self._weighted, select(exercises_for(solutions), self.points))
        return Suite(
            list(exercises),
            solutions,
            self.secret,
            True,
            (source.parent,),
            source / "inputs",
            graded_elsewhere=self.graded_tasks,
        )

    def _weighted(self, exercise: Exercise) -> Exercise:
        points = self.points[exercise.name]
        tasks = tuple(changed(task, points=points[task.name]) for task in exercise.tasks)
        return replace(exercise, manifest=changed(exercise.manifest, tasks=tasks))


def read_terms(source: Path) -> Terms:
    return msgspec.json.decode((source / TERMS_FILE).read_bytes(), type=Terms)
