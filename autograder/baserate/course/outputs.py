"""Grades and feedback, as files to take to an LMS."""

from collections.abc import Iterator, Sequence

from baserate.course.records import Imports
from baserate.lms.sheets import Mark
from baserate.lms.tables import csv_text
from baserate.pages.html import feedback_page
from baserate.pages.standing import Standing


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
        if each.state != "not_submitted":
            imported = imports.students.get(each.person.id)
            lms, lms_id = (imported.lms, imported.lms_id) if imported else ("", "")
            marks.append(Mark(each.person, lms, lms_id, each.points, each.max_points))
    return marks


def feedback_entries(
    name: str, graded: Sequence[Standing], imports: Imports
) -> Iterator[tuple[str, str]]:
    for each in graded:
        imported = imports.students.get(each.person.id)
        file = (imported and imported.feedback_name) or f"{each.person.id}.html"
        yield file, feedback_page(name, each)
