"""`baserate.toml`: which exercises make up each assignment, and on what terms."""

import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, select
from baserate.runner.sandbox.system import ALWAYS_CONFINED
from baserate.standing.lateness import days_and_percent
from baserate.storage import read_toml

SETTINGS_FILE = "baserate.toml"
STATE_FOLDER = ".baserate"
Amount = Annotated[float, Meta(ge=0, le=100_000)]
_DAY = 24 * 3600


class LatePolicy(Struct, forbid_unknown_fields=True):
    grace_minutes: Amount = 0.0
    percent_per_day: Annotated[float, Meta(ge=0, le=100)] | None = None


class AssignmentSettings(Struct, forbid_unknown_fields=True):
    exercises: Annotated[list[str], Meta(min_length=1)]
    # Tasks that are handed out and not graded.
    drop: list[str] = []
    points: Annotated[float, Meta(ge=1, le=100_000)] | None = None
    written_points: Amount | None = None
    due: Any = None
    # Days, by student id.
    extensions: dict[str, Amount] = {}
    late: LatePolicy | None = None

    def due_in_utc(self) -> datetime | None:
        """As nbgrader stores it. A bare date means its last second, and no offset local time."""
        if self.due is None:
            return None
        is_bare = not isinstance(self.due, datetime)
        due: datetime = datetime.combine(self.due, time(23, 59, 59)) if is_bare else self.due
        return due.astimezone(UTC).replace(tzinfo=None)

    def weighted(self, available: Sequence[Exercise]) -> list[Exercise]:
        """This assignment's exercises, worth this assignment's points."""
        exercises = [self._less_dropped(each) for each in select(available, self.exercises)]
        if unknown := set(self.drop) - {task.name for each in exercises for task in each.tasks}:
            raise UserError(f"{SETTINGS_FILE} drops {min(unknown)!r}, which is no task there.")
        whole = sum(task.points for exercise in exercises for task in exercise.tasks)
        if not whole:
            raise UserError(f"{SETTINGS_FILE} drops every task of an assignment. Keep one.")
        scale, running, weighted = (self.points or whole) / whole, 0.0, []
        for exercise in exercises:
            tasks = []
            for task in exercise.tasks:
                # Rounding the running total keeps the sum exact.
                points = round(running + task.points * scale, 2) - round(running, 2)
                running += task.points * scale
                tasks.append(msgspec.structs.replace(task, points=round(points, 2)))
            written = exercise.manifest.written_points
            if written and self.written_points is not None:
                written = self.written_points
            changes = {"tasks": tuple(tasks), "written_points": written}
            manifest = msgspec.structs.replace(exercise.manifest, **changes)
            weighted.append(replace(exercise, manifest=manifest))
        return weighted

    def _less_dropped(self, exercise: Exercise) -> Exercise:
        tasks = tuple(
            msgspec.structs.replace(task, points=0) if task.name in self.drop else task
            for task in exercise.tasks
        )
        return replace(exercise, manifest=msgspec.structs.replace(exercise.manifest, tasks=tasks))


class Settings(Struct, forbid_unknown_fields=True):
    version: Literal[1]
    solutions: str | Annotated[list[str], Meta(min_length=1)]
    unconfined: bool = False
    late: LatePolicy = msgspec.field(default_factory=LatePolicy)
    assignments: dict[str, Any] = {}

    @property
    def solutions_as_written(self) -> list[str]:
        return [self.solutions] if isinstance(self.solutions, str) else self.solutions

    def solution_folders(self, course: Path) -> list[Path]:
        folders = [course / Path(each).expanduser() for each in self.solutions_as_written]
        if missing := [folder for folder in folders if not folder.is_dir()]:
            raise UserError(
                f"{SETTINGS_FILE} says solutions are in {missing[0]}, which is missing."
            )
        return [folder.resolve() for folder in folders]

    def assignment(self, name: str) -> AssignmentSettings:
        if name not in self.assignments:
            known = ", ".join(self.assignments)
            raise UserError(f"{SETTINGS_FILE} has no assignment {name!r}. Choose from: {known}.")
        found: AssignmentSettings = self.assignments[name]
        return found

    def graded_tasks(self, available: Sequence[Exercise]) -> frozenset[str]:
        """The ids of the tasks that any assignment gives points for."""
        return frozenset(
            f"{exercise.name}.{task.name}"
            for assignment in self.assignments.values()
            for exercise in available
            if not exercise.names.isdisjoint(assignment.exercises)
            for task in exercise.tasks
            if task.name not in assignment.drop
        )

    def late_policy(self, name: str) -> LatePolicy:
        return self.assignment(name).late or self.late

    def seconds_late(self, name: str, student: str, past_due: float) -> float:
        """How late after the student's extension; 0 within the grace period."""
        late = past_due - self.assignment(name).extensions.get(student, 0) * _DAY
        return late if late > self.late_policy(name).grace_minutes * 60 else 0

    def late_share(self, name: str, seconds_late: float) -> float | None:
        """The share of the score that is lost."""
        if (percent := self.late_policy(name).percent_per_day) is None:
            return None
        return days_and_percent(timedelta(seconds=seconds_late), percent)[1] / 100


def read_settings(course: Path) -> Settings:
    path = course / SETTINGS_FILE
    if not path.is_file():
        raise UserError(f"{course.resolve()} is not a course: it has no {SETTINGS_FILE}.")
    settings = read_toml(path, Settings)
    if os.environ.get(ALWAYS_CONFINED):
        settings.unconfined = False
    # Converted one by one, so that a mistake is reported with its assignment's name.
    for name, table in settings.assignments.items():
        try:
            settings.assignments[name] = _read_assignment(name, table)
        except (msgspec.ValidationError, ValueError) as error:
            problem = str(error).replace("`$.", "`")
            raise UserError(f"{path}, [assignments.{name}]: {problem}") from None
    return settings


def _read_assignment(name: str, table: Any) -> AssignmentSettings:
    if not name.replace("_", "").replace("-", "").isalnum():
        raise ValueError("a name may hold only letters, digits, - and _")
    assignment = msgspec.convert(table, AssignmentSettings)
    if not isinstance(assignment.due, date | None):
        raise ValueError("write `due` without quotes, as 2027-03-01 or 2027-03-01T17:00:00")
    return assignment


def starter_settings(
    solutions: Sequence[Path], exercises: Sequence[Exercise], unconfined: bool
) -> str:
    folders = [folder.as_posix() for folder in solutions]
    assignments = "".join(
        f'\n[assignments.{exercise.name}]\nexercises = ["{exercise.name}"]\n'
        for exercise in exercises
    )
    return f"""\
# After an edit, run `baserate course init .` here to apply it.
version = 1
solutions = {msgspec.json.encode(folders if folders[1:] else folders[0]).decode()}
# true lets submitted code read and change your files. Only for systems that cannot confine it.
unconfined = {str(unconfined).lower()}

[late]
# grace_minutes = 15
# percent_per_day = 10

# An assignment with every option:
#
# [assignments.week1]
# exercises = {msgspec.json.encode([exercise.name for exercise in exercises[:2]]).decode()}
# drop = []                   # tasks that are not graded
# points = 20                 # for all the code, shared among the tasks
# written_points = 2          # for each written question; 0 leaves them out
# due = 2027-03-01T17:00:00   # this computer's time zone, unless you add one such as +01:00
# extensions = {{ ada = 2 }}    # days, by student id
{assignments}"""
