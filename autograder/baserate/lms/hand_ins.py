"""When and how a row of a Moodle worksheet says that work was handed in."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from baserate.errors import UserError
from baserate.lms.layouts import Student

_UNITS = (365 * 86_400, 86_400, 3_600, 60, 1)
# A worksheet's times are in whole minutes.
_SLACK_SECONDS = 120


@dataclass(frozen=True)
class HandIn:
    lms_id: str
    name: str
    logins: tuple[str, ...]
    # On the clock of whoever downloaded the worksheet.
    handed_in: datetime | None
    is_draft: bool
    # As in "2 days 3 hours late", in any language. Empty for work that is on time.
    late_by: list[int]
    # Read from an English status only.
    has_extension: bool


def read_hand_in(student: Student, path: Path) -> HandIn:
    status = student.status.casefold()
    return HandIn(
        student.lms_id,
        student.name or student.blind_name,
        student.logins,
        _time(student, path) if student.modified.strip("-") else None,
        student.is_draft,
        late_by=_late_by(status),
        has_extension="extension granted" in status,
    )


def may_mean(numbers: list[int], overdue: timedelta) -> bool:
    """Whether Moodle would write these for that time: its two largest units, without a zero."""
    for slack in range(-_SLACK_SECONDS, _SLACK_SECONDS + 1):
        left, parts = int(overdue.total_seconds()) + slack, list[int]()
        for unit in _UNITS:
            count, left = divmod(left, unit)
            if count or parts:
                parts.append(count)
        if parts[:1] > [0] and parts[: len(numbers)] == numbers:
            return True
    return False


def _late_by(status: str) -> list[int]:
    """A part with a year in it is a date, such as that of an extension."""
    parts = (part for part in status.split(" - ") if not re.search(r"\d{4}|@", part))
    counts = [re.findall(r"(?<![a-z\d])(\d+) ?[^\W\d_]", part) for part in parts]
    return list(map(int, max(counts, key=len, default=[])[:2]))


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
