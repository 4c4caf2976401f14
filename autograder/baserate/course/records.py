"""What the kit keeps beside the gradebook: what was handed in, and what the checks found."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from baserate.course.folders import Course
from baserate.course.lateness import read_timestamp
from baserate.course.release import cell_points
from baserate.errors import UserError
from baserate.exercise.questions import task_cell
from baserate.judge.suite import Suite
from baserate.results import SubmissionResult
from baserate.storage import write_whole
from baserate.work.contents import Contents, read_contents
from baserate.work.submission import Submission, find_answers

T = TypeVar("T")
Settled = dict[str, list[str]]


class Record(msgspec.Struct):
    """Written last, so that it exists only for a grade that was saved whole."""

    version: Literal[1]
    work_digest: str
    suite_digest: str
    result: SubmissionResult
    # By grade id: a task's code, or a written answer (None if it could not be read).
    work: dict[str, str | None]
    # A record from 0.1 has none of these.
    checks_digest: str | None = None
    # What this submission has, and what an earlier one had that it lacks.
    parts: list[str] = []
    missing: list[str] = []
    # The tasks that were taken from a notebook's cells, which no grade before 0.3 read.
    in_cells: list[str] = []


class WorksheetFacts(msgspec.Struct):
    """What Moodle's grading worksheet says of an upload."""

    handed_in: datetime | None
    # Names by participant ID: one person's, or those of a group's members.
    participants: dict[str, str]
    is_draft: bool
    is_late: bool
    has_extension: bool


class Imported(msgspec.Struct):
    """How a submission arrived from an LMS."""

    lms: str
    lms_id: str
    notes: list[str]
    refused: str | None
    feedback_name: str
    # Of the upload as it was unpacked, which tells a repair from it; and of those before it.
    digest: str = ""
    listing: str = ""
    earlier: list[str] = []
    # Canvas's number and name of the file that feedback is returned as.
    attachment: tuple[int, str] | None = None
    doubt: str | None = None
    worksheet: WorksheetFacts | None = None
    # Those of `notes` that say which of the student's files were not opened.
    file_notes: list[str] = []

    @property
    def notes_for_staff(self) -> set[str]:
        """The others are about the LMS and the download, and no student is shown them."""
        return set(self.notes) - set(self.file_notes)


class Imports(msgspec.Struct):
    version: Literal[1] = 1
    students: dict[str, Imported] = {}
    unmatched: list[str] = []
    # The download whose import was cut short.
    unfinished: str | None = None


@dataclass
class Work:
    """All that a student handed in."""

    contents: Contents
    submission: Submission
    imported: Imported | None

    def digest(self) -> str:
        """Of what was handed in and nothing else, so that it stays the same in later releases."""
        files = self.contents.modules | self.contents.notebooks | self.contents.exchange_files
        said = [*self.imported.notes, self.imported.refused] if self.imported else []
        state = hashlib.sha256("\0".join(filter(None, said)).encode())
        for name, content in sorted(files.items()):
            state.update(f"{name}\0{len(content)}\0".encode() + content)
        return state.hexdigest()


class Records:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._exercises = course.exercises(assignment)
        self._folder = course.records_folder(assignment)
        self.imports = _read(self._folder / "imports.json", Imports) or Imports()

    @cached_property
    def suite(self) -> Suite:
        return self._course.suite(self._assignment)

    def is_current(self, record: Record, work: Work) -> bool:
        """Whether a grade is of this work, by today's checks and points. Nothing else decides."""
        if record.work_digest != work.digest():
            return False
        if record.result.state != "graded":
            return True
        if work.submission.in_cells and not record.in_cells:
            return False
        points = {cell: value for cell, value in cell_points(self._exercises).items() if value}
        if record.checks_digest:
            return (
                record.checks_digest == self.suite.checks_digest
                and points.keys() <= record.work.keys()
            )
        # A grade from 0.1 stands until the instructor regrades, unless its points have changed.
        given = {
            task_cell(task.exercise, task.task): task.max_points for task in record.result.tasks
        }
        return given.items() <= points.items() and points.keys() <= record.work.keys()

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

    def save_imports(self) -> None:
        write_whole(self._folder / "imports.json", msgspec.json.encode(self.imports))

    def get(self, student: str) -> Record | None:
        return _read(self._folder / "results" / f"{student}.json", Record)

    def put(self, student: str, record: Record) -> None:
        write_whole(self._folder / "results" / f"{student}.json", msgspec.json.encode(record))

    def settled(self, student: str, seen: str) -> list[str]:
        """The doubts that a person has settled, if the work that they saw has this digest."""
        return (_read(self._folder / "settled" / f"{student}.json", Settled) or {}).get(seen, [])

    def settle(self, student: str, seen: str, doubts: list[str]) -> None:
        settled = {seen: self.settled(student, seen) + doubts}
        write_whole(self._folder / "settled" / f"{student}.json", msgspec.json.encode(settled))

    def read_work(self, student: str) -> Work:
        folder = self._course.path("submitted", self._assignment, student)
        contents = read_contents(folder)
        imported = self.imports.students.get(student)
        work = Work(contents, find_answers(student, contents, self._exercises), imported)
        if imported:
            work.submission.notes += imported.notes
            # A refused upload leaves an empty folder, so anything in it is the instructor's repair.
            if imported.refused and not any(folder.glob("*")):
                work.submission.obstacle = imported.refused
        try:
            self._time_of(student)
        except (OSError, ValueError, OverflowError):
            work.submission.obstacle = (
                "timestamp.txt does not hold a time in a known zone. Mend it, or set "
                "c.Exchange.timezone to the zone that the students' exchange uses."
            )
        return work


def _read(path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except msgspec.ValidationError as error:
        raise UserError(f"{path} is from a later version of baserate: {error}") from None
    except msgspec.DecodeError:  # Left empty by a power cut. Grading again replaces it.
        return None
