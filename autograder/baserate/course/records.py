"""What the kit keeps beside the gradebook: what was handed in, and what the checks found."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from baserate import __version__
from baserate.course.folders import Course
from baserate.course.lateness import read_timestamp
from baserate.course.release import cell_points
from baserate.course.upgrade import Today, upgraded_record
from baserate.errors import UserError
from baserate.exercise.questions import task_cell
from baserate.judge.suite import Suite
from baserate.lms.imported import Imported
from baserate.results import SubmissionResult
from baserate.storage import read_stored, write_whole
from baserate.work.handed_in import Work, read_work

T = TypeVar("T")
Settled = dict[str, list[str]]


class Record(msgspec.Struct):
    """Written last, so that it exists only for a grade that was saved whole."""

    version: Literal[2]
    work_digest: str
    suite_digest: str
    checks_digest: str
    result: SubmissionResult
    # By grade id: a task's code, or a written answer (None if it could not be read).
    work: dict[str, str | None] = {}
    # What this submission has, and what an earlier one had that it lacks.
    parts: list[str] = []
    missing: list[str] = []
    # The release that graded it. Empty for one before 0.5.
    kit_version: str = ""


class Decision(msgspec.Struct):
    """What the instructor has ruled for a whole assignment, in place of any automatic score."""

    # None for a student who is excused.
    points: float | None
    reason: str = ""
    # What a score was given for: the digest of the work, empty if there was none, and the maximum.
    work_digest: str = ""
    max_points: float = 0


class Decisions(msgspec.Struct):
    version: Literal[1] = 1
    students: dict[str, Decision] = {}


class Imports(msgspec.Struct):
    version: Literal[1] = 1
    students: dict[str, Imported] = {}
    unmatched: list[str] = []
    # The download whose import was cut short.
    unfinished: str | None = None


class Records:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._exercises = course.exercises(assignment)
        self._points = {cell: n for cell, n in cell_points(self._exercises).items() if n}
        self._folder = course.records_folder(assignment)
        self.imports = _read(self._folder / "imports.json", Imports) or Imports()

    @cached_property
    def suite(self) -> Suite:
        return self._course.suite(self._assignment)

    def is_current(self, record: Record, work: Work) -> bool:
        """Whether a grade is of this work, by the instructor's present checks and points."""
        if record.work_digest != work.digest():
            return False
        if record.result.state != "graded":
            return True
        has_every_cell = self._points.keys() <= record.work.keys()
        if record.kit_version == __version__:
            return has_every_cell and record.checks_digest == self.suite.checks_digest
        # An upgrade may bring other checks. The grade stands until the instructor grades again.
        tasks = record.result.tasks
        points = {task_cell(task.exercise, task.task): task.max_points for task in tasks}
        has_todays_points = points.items() <= self._points.items()
        return has_every_cell and has_todays_points and bool(record.checks_digest)

    def handed_in_at(self, student: str) -> datetime | None:
        with suppress(OSError, ValueError, OverflowError):
            return self._time_of(student)
        return None

    def _time_of(self, student: str) -> datetime | None:
        path = self._course.path("submitted", self._assignment, student) / "timestamp.txt"
        if path.is_file() and not path.is_symlink():
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                if text := file.read(100).strip():
                    return read_timestamp(text, self._course.config.Exchange.get("timezone", "UTC"))
        imported = self.imports.students.get(student)
        return imported.worksheet.handed_in if imported and imported.worksheet else None

    @cached_property
    def decisions(self) -> dict[str, Decision]:
        return (read_stored(self._folder / "decisions.json", Decisions) or Decisions()).students

    def save_decisions(self) -> None:
        stored = msgspec.json.encode(Decisions(students=self.decisions), order="sorted")
        write_whole(self._folder / "decisions.json", stored)

    def save_imports(self) -> None:
        write_whole(self._folder / "imports.json", msgspec.json.encode(self.imports))

    def get(self, student: str) -> Record | None:
        def upgraded(stored: Any) -> Any:
            if not isinstance(stored, dict) or stored.get("version") != 1:
                return stored
            today = Today(
                self._exercises,
                cache(lambda: self.read_work(student).submission),
            )
            return upgraded_record(stored, today)

        return _read(self._folder / "results" / f"{student}.json", Record, upgraded)

    def put(self, student: str, record: Record) -> None:
        write_whole(self._folder / "results" / f"{student}.json", msgspec.json.encode(record))

    def settled(self, student: str, work: Work) -> list[str]:
        """The doubts that a person has settled, if this is the work that they saw."""
        settled = _read(self._folder / "settled" / f"{student}.json", Settled)
        return settled.get(work.digest_with_documents(), []) if settled else []

    def settle(self, student: str, work: Work, doubts: list[str]) -> None:
        settled = {work.digest_with_documents(): self.settled(student, work) + doubts}
        write_whole(self._folder / "settled" / f"{student}.json", msgspec.json.encode(settled))

    def move(self, spare: str, student: str) -> None:
        """Give all that is kept of one id to another."""
        for folder in (self._folder / "results", self._folder / "settled"):
            with suppress(FileNotFoundError):
                (folder / f"{spare}.json").replace(folder / f"{student}.json")
        if spare in self.imports.students:
            self.imports.students[student] = self.imports.students.pop(spare)
            said = f"was added as {spare}."
            self.imports.unmatched = [n for n in self.imports.unmatched if not n.endswith(said)]
            self.save_imports()
        if spare in self.decisions:
            decision = self.decisions.pop(spare)
            if decision.work_digest or student not in self.decisions:
                self.decisions[student] = decision
            self.save_decisions()

    def read_work(self, student: str) -> Work:
        folder = self._course.path("submitted", self._assignment, student)
        work = read_work(student, folder, self._exercises, self.imports.students.get(student))
        try:
            self._time_of(student)
        except (OSError, ValueError, OverflowError):
            work.submission.obstacle = (
                "timestamp.txt does not hold a time in a known zone. Mend it, or set "
                "c.Exchange.timezone to the zone that the students' exchange uses."
            )
        return work


def _read(
    path: Path, shape: type[T], upgraded: Callable[[Any], Any] = lambda stored: stored
) -> T | None:
    try:
        return msgspec.convert(upgraded(msgspec.json.decode(path.read_bytes())), shape)
    except FileNotFoundError:
        return None
    except msgspec.ValidationError as error:
        raise UserError(f"{path} is from a later version of baserate: {error}") from None
    except msgspec.DecodeError:  # Left empty by a power cut. Grading again replaces it.
        return None
