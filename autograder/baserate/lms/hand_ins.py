"""When and how a row of a Moodle worksheet says that work was handed in."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from baserate.errors import UserError
from baserate.lms.layouts import Student


@dataclass(frozen=True)
class HandIn:
    lms_id: str
    name: str
    # On the clock of whoever downloaded the worksheet.
    handed_in: datetime | None
    is_draft: bool
    # These two are read from an English status only.
    is_late: bool
    has_extension: bool


def read_hand_in(student: Student, path: Path) -> HandIn:
    status = student.status.casefold()
    return HandIn(
        student.lms_id,
        student.name or student.blind_name,
        _time(student, path) if student.modified.strip("-") else None,
        student.is_draft,
        is_late=bool(re.search(r"\blate\b", status)),
        has_extension="extension granted" in status,
    )


def _time(student: Student, path: Path) -> datetime:
    import dateparser  # Slow to import, and only a course has it.

    # A spreadsheet rewrites a date as 01/03/2027, which is January or March.
    is_ambiguous = re.match(r"\d{1,2}[/.-]\d{1,2}[/.-]\d", student.modified)
    found: datetime | None = dateparser.parse(student.modified, settings={"STRICT_PARSING": True})
    if is_ambiguous or found is None:
        raise UserError(
            f"{path}, line {student.row.line}: '{student.modified}' is not clearly a time. "
            "Use the worksheet as Moodle gives it, without saving it in a spreadsheet."
        )
    return found.replace(tzinfo=None)
