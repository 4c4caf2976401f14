"""What the kit keeps beside the gradebook: what was handed in, and what the checks found."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
from nbgrader.utils import parse_utc

from baserate.course.folders import Course
from baserate.errors import UserError
from baserate.grading.submission import Submission, read_submission, submitted_files
from baserate.results import SubmissionResult
from baserate.storage import write_whole

MAX_NOTEBOOK_BYTES = 100 * 2**20
# nbgrader's exchange writes these beside a submission, and needs them to return feedback.
EXCHANGE_FILES = ("timestamp.txt", "submission_secret.txt")
T = TypeVar("T")


class Record(msgspec.Struct):
    """Written last, so that it exists only for a grade that was saved whole."""

    version: Literal[1]
    work_digest: str
    suite_digest: str
    result: SubmissionResult
    # By grade id: a task's code, or a written answer (None if it could not be read).
    work: dict[str, str | None]


class Imported(msgspec.Struct):
    """How a submission arrived from an LMS."""

    lms: str
    lms_id: str
    notes: list[str]
    refused: str | None
    feedback_name: str


class Imports(msgspec.Struct):
    version: Literal[1] = 1
    students: dict[str, Imported] = {}
    unmatched: list[str] = []


@dataclass
class Work:
    """All that a student handed in."""

    submission: Submission
    notebooks: dict[str, bytes]
    exchange_files: dict[str, bytes]
    timestamp: datetime | None
    lms_notes: list[str]

    def digest(self) -> str:
        """Of what was handed in and nothing else, so that it stays the same in later releases."""
        files = self.submission.files | self.notebooks | self.exchange_files
        state = hashlib.sha256("\0".join(self.lms_notes).encode())
        for name, content in sorted(files.items()):
            state.update(f"{name}\0{len(content)}\0".encode() + content)
        return state.hexdigest()


class Records:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._exercises = course.exercises(assignment)
        self._folder = course.state_folder / "assignments" / assignment
        self.imports = _read(self._folder / "imports.json", Imports) or Imports()

    def save_imports(self) -> None:
        write_whole(self._folder / "imports.json", msgspec.json.encode(self.imports))

    def get(self, student: str) -> Record | None:
        return _read(self._folder / "results" / f"{student}.json", Record)

    def put(self, student: str, record: Record) -> None:
        write_whole(self._folder / "results" / f"{student}.json", msgspec.json.encode(record))

    def read_work(self, student: str) -> Work:
        folder = self._course.path("submitted", self._assignment, student)
        work = Work(read_submission(student, folder, self._exercises), {}, {}, None, [])
        if imported := self.imports.students.get(student):
            work.lms_notes = [*imported.notes, *filter(None, [imported.refused])]
            work.submission.notes += imported.notes
            work.submission.obstacle = imported.refused or work.submission.obstacle
        try:
            _read_the_rest(folder, work)
        except OSError as error:
            unreadable = f"The submission cannot be read: {error}."
            work.submission.obstacle = work.submission.obstacle or unreadable
        except (ValueError, OverflowError):
            work.submission.obstacle = "timestamp.txt does not hold a time. Mend or remove it."
        return work


def _read_the_rest(folder: Path, work: Work) -> None:
    room = MAX_NOTEBOOK_BYTES
    for name, path in submitted_files(folder, (".ipynb", *EXCHANGE_FILES), []):
        if (room := room - path.stat().st_size) < 0:
            raise OSError("its notebooks pass the limit of 100 MB")
        if path.suffix.lower() == ".ipynb":
            work.notebooks[name] = path.read_bytes()
        elif name in EXCHANGE_FILES:
            work.exchange_files[name] = path.read_bytes()
    if moment := work.exchange_files.get("timestamp.txt", b"").strip():
        work.timestamp = parse_utc(moment[:100].decode())


def _read(path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except FileNotFoundError:
        return None
    except msgspec.ValidationError as error:
        raise UserError(f"{path} is from a later version of baserate: {error}") from None
    except msgspec.DecodeError:  # Left empty by a power cut. Grading again replaces it.
        return None
