"""What went out in workbooks, and who gave what came back. The marks' home is the gradebook."""

import hashlib
import re
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from baserate.course.folders import Course
from baserate.course.gradebook import HandMark
from baserate.standing.standing import Item
from baserate.storage import read_stored, write_whole

KEY = re.compile(r"row-[0-9a-f]{12}")


class Issued(Struct, frozen=True):
    """An answer as it stood at an export. A workbook's row holds only the key to this."""

    student: str
    cell: str
    answer_digest: str
    max_points: float
    stored: HandMark
    # A mark that needs another look is not filled in.
    shown: HandMark

    @classmethod
    def of(cls, student: str, item: Item) -> "Issued":
        stored = HandMark(item.mark, item.comment)
        shown = stored._replace(mark=None) if item.needs_another_look else stored
        answer = digest(repr((item.work, item.is_unread)).encode())
        return cls(student, item.name, answer, item.max_points, stored, shown)

    def key(self, assignment: str) -> str:
        return f"row-{digest(msgspec.json.encode([assignment, self]))[:12]}"

    @property
    def place(self) -> str:
        return f"{self.cell}/{self.student}"


class Marker(Struct, frozen=True):
    # From the top of their sheet.
    name: str
    file: str

    def is_also(self, other: "Marker") -> bool:
        """A renamed copy may be a second marker's, unless it still bears the first one's name."""
        if self.name.casefold() != other.name.casefold():
            return self.file == other.file and not (self.name and other.name)
        return self.file == other.file or (self._names_the_file and other._names_the_file)

    @property
    def _names_the_file(self) -> bool:
        name, file = (
            re.findall(r"[^\W_]+", t.casefold()) for t in (self.name, Path(self.file).stem)
        )
        return bool(name) and set(name) <= set(file)

    def __str__(self) -> str:
        return f"{self.name} ({self.file})" if self.name else self.file


class Entry(Struct, frozen=True):
    """What a marker put in a row."""

    marker: Marker
    key: str
    marking: HandMark
    file_digest: str


class History(Struct):
    """The imports into one answer, since it or its marking last changed in any other way."""

    answer_digest: str
    max_points: float
    # What the gradebook held before them, and after each.
    markings: list[HandMark]
    # Each marker's last word, and all that was ever imported.
    standing: list[Entry] = []
    imported: list[Entry] = []


class Log(Struct):
    version: Literal[1] = 1
    issued: dict[str, Issued] = {}
    # These two are by `Issued.place`.
    histories: dict[str, History] = {}
    allotted: dict[str, str] = {}
    markers: list[str] = []

    def history(self, now: Issued) -> History:
        """A new one if the last was ended by new work, new points or Formgrader."""
        past, present = self.histories.get(now.place), (now.answer_digest, now.max_points)
        is_unbroken = past and (past.answer_digest, past.max_points) == present
        if past and is_unbroken and past.markings[-1] == now.stored:
            return past
        return History(*present, [now.stored], imported=past.imported if past else [])


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def read_log(course: Course, name: str) -> Log:
    return read_stored(_path(course, name), Log) or Log()


def save_log(course: Course, name: str, log: Log) -> None:
    write_whole(_path(course, name), msgspec.json.encode(log))


def _path(course: Course, name: str) -> Path:
    return course.records_folder(name) / "workbooks.json"
