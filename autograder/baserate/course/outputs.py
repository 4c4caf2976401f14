"""Grades and feedback, as files to take to an LMS."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from baserate.course.folders import Course
from baserate.course.records import Imports, Records
from baserate.lms.feedback import as_their_kind, moodle_name
from baserate.lms.imported import Imported
from baserate.lms.sheets import Filled, Mark, fill_sheet
from baserate.lms.tables import csv_text
from baserate.pages.html import feedback_page, feedback_text
from baserate.standing.standing import Standing
from baserate.storage import read_stored, write_whole


def per_task_csv(standings: Sequence[Standing]) -> str:
    cells = list(dict.fromkeys(item.name for each in standings for item in each.items))
    who = ["student_id", "last_name", "first_name", "email", "status"]
    rows: list[list[str | float | None]] = [[*who, "score", "max_score", "late_penalty", *cells]]
    for each in standings:
        person, points = each.person, {item.name: item.points for item in each.items}
        rows.append(
            [
                *(person.id, person.last_name, person.first_name, person.email, each.status),
                *(each.points, each.max_points, each.late_penalty if each.items else None),
                *(points.get(cell) for cell in cells),
            ]
        )
    return csv_text(rows)


def sheet_marks(standings: Sequence[Standing], imports: Imports) -> list[Mark]:
    marks = []
    for each in standings:
        if each.state not in ("not_submitted", "not_due"):
            imported = imports.students.get(each.person.id)
            lms, lms_id = (imported.lms, imported.lms_id) if imported else ("", "")
            marks.append(
                Mark(
                    each.person, lms, lms_id, each.points, each.max_points, each.state == "excused"
                )
            )
    return marks


def filled_sheet(
    course: Course, name: str, standings: Sequence[Standing], sheet: Path, column: str | None
) -> Filled:
    """What it fills in is remembered, so that it can replace its own figures after a regrade."""
    path = course.records_folder(name) / "filled.json"
    before = read_stored(path, dict[str, list[str]]) or {}
    marks = sheet_marks(standings, Records(course, name).imports)
    filled = fill_sheet(sheet, marks, name, column, before)
    if new := {row: n for row, n in filled.written.items() if n not in before.get(row, [])}:
        before |= {row: [*before.get(row, []), grade] for row, grade in new.items()}
        write_whole(path, json.dumps(before))
        course.share(path)
    return filled


def feedback_entries(
    name: str, graded: Iterable[Standing], imports: Imports, by_hand: list[str]
) -> Iterator[tuple[str, str | bytes]]:
    """Named for the LMS's bulk upload. Those who cannot be reached so are added to `by_hand`."""
    for each in graded:
        imported, page = imports.students.get(each.person.id), feedback_page(name, each)
        entries: dict[str, str | bytes | None] = {}
        if imported and imported.attachment:
            number, file = imported.attachment
            content = as_their_kind(file, page, feedback_text(name, each))
            # Canvas takes the first two numbers as the user and the attachment.
            entries = {f"feedback_{imported.lms_id}_{number}_{file}": content}
        elif imported and imported.lms == "moodle":
            participants = _participants(each, imported)
            entries = {moodle_name(who, id): page for id, who in participants.items()}
        if entries and all(entries.values()):
            yield from ((file, content) for file, content in entries.items() if content)
        elif imported and imported.lms != "folders":
            by_hand.append(each.person.id)
            # With no underscore, so that no LMS takes a number in it for somebody's ID.
            yield f"{each.person.id.replace('_', '-')}.html", page
        else:
            yield f"{each.person.id}.html", page


def _participants(standing: Standing, imported: Imported) -> dict[str, str]:
    """A group's download has the group's ID, which Moodle's upload takes for a participant's."""
    if imported.worksheet:
        return imported.worksheet.participants
    name = imported.feedback_name.partition(f"_{imported.lms_id}_assignsubmission")[0]
    person = standing.person
    is_on_roster = bool(person.first_name or person.email)
    return {imported.lms_id: name} if imported.lms_id and is_on_roster else {}
