"""Where the students, the grades and the maximum are in a Canvas or Moodle grade sheet."""

from dataclasses import dataclass, replace
from typing import Literal

from baserate.errors import UserError
from baserate.lms import exports
from baserate.lms.tables import CsvFile, Row, heading_key, read_id

# As Moodle's language packs have them.
_DRAFT = (
    "draft",
    "entwurf",
    "brouillon",
    "borrador",
    "bozza",
    "rascunho",
    "kladwerk",
    "下書き",
    "草稿",
    "مسودة",
)
_NO = {"no", "nein", "non", "nee", "não", "nie", "ne", "nej", "нет", "いいえ", "否", "لا"}
_YES = {"yes", "ja", "oui", "sí", "sì", "si", "sim", "tak", "ano", "да", "はい", "是", "نعم"}


@dataclass(frozen=True)
class Student:
    row: Row
    lms_id: str
    name: str
    logins: tuple[str, ...]
    group: str = ""
    blind_name: str = ""  # What Moodle calls everyone under blind marking.
    # These are only in a Moodle worksheet.
    status: str = ""
    is_locked: bool = False
    modified: str = ""

    @property
    def is_draft(self) -> bool:
        return any(word in self.status.casefold() for word in _DRAFT)


@dataclass(frozen=True)
class Layout:
    lms: Literal["canvas", "moodle"]
    students: list[Student]
    grade_column: int
    maximum: str
    # The columns to keep, if not all.
    columns: list[int] | None = None


def read_layout(table: CsvFile, assignment: str, column: str | None) -> Layout:
    if exports.is_canvas(table):
        return _canvas_layout(table, assignment, column)
    identifier = exports.participant_column(table)
    if identifier is None:
        raise UserError(
            f"{table.path} is neither a Canvas gradebook export (with Student, ID and Section "
            "columns) nor a Moodle grading worksheet (with identifiers such as 'Participant 123')."
        )
    return _moodle_layout(table, identifier, column)


def _canvas_layout(table: CsvFile, assignment: str, column: str | None) -> Layout:
    possible = exports.points_possible(table) or Row(0, [], "")
    titles = {
        index: found["title"]
        for index, heading in enumerate(table.header.cells)
        # Totals, marked "(read only)", can end in a number too: "Final Score (2026)".
        if (found := exports.CANVAS_ASSIGNMENT.fullmatch(heading))
        and not possible[index].startswith("(")
    }
    if not titles:
        raise UserError(
            f"{table.path} has no assignment column. Publish the assignment in Canvas, "
            "then export the gradebook again."
        )
    wanted = heading_key(column or assignment)
    chosen = [i for i in titles if wanted in map(heading_key, (titles[i], table.header[i]))]
    grade = _only(chosen, list(titles), table, column)
    user_id = table.column("ID")
    logins = [table.column(heading) for heading in ("SIS Login ID", "SIS User ID", "Email")]
    students = [
        Student(row, read_id(row[user_id]), name, tuple(row[login] for login in logins))
        for row, name in exports.canvas_students(table)
    ]
    # Canvas's import would put every other assignment back to what this sheet has.
    first_other = min(
        i
        for i, heading in enumerate(table.header.cells)
        if exports.CANVAS_ASSIGNMENT.fullmatch(heading)
    )
    return Layout("canvas", students, grade, possible[grade], [*range(first_other), grade])


def _moodle_layout(table: CsvFile, identifier: int, column: str | None) -> Layout:
    rows = [
        (r, found) for r in table.rows if (found := exports.PARTICIPANT.fullmatch(r[identifier]))
    ]
    if not rows:
        raise UserError(f"{table.path} has no rows with an identifier such as 'Participant 123'.")
    first = rows[0][0]
    choices = [index for index, heading in enumerate(table.header.cells) if heading]
    choices = [index for index in choices if index != identifier]
    chosen = [i for i in choices if heading_key(table.header[i]) == heading_key(column or "Grade")]
    if not chosen and not column:
        chosen = [
            i
            for i in exports.grade_columns(replace(table, rows=[r for r, _ in rows]))
            if i in choices
        ]
    grade = _only(chosen, choices, table, column)
    name, group, maximum = map(table.column, ("Full name", "Group", "Maximum Grade"))
    logins = [table.column(heading) for heading in ("Username", "ID number", "Email address")]
    if table.column("Identifier") is None:  # Translated headings, but Moodle's order of columns.
        name, maximum = exports.translated_name_column(identifier, grade), grade + 1
        group = grade - 1 if name else None
        logins = [index for index in range(grade) if "@" in first[index]]
    # In place of the maximum, a scale lists its items, one a line.
    if table.column("Scale") is not None or "\n" in first[maximum]:
        raise UserError(
            f"{table.path} grades on a scale, which points cannot fill. "
            "Set the assignment's grade type to Point and download the worksheet again."
        )
    status, open_, modified = map(
        table.column, ("Status", "Grade can be changed", "Last modified (submission)")
    )
    statuses = [status]
    if table.column("Identifier") is None:
        statuses = [i for i in range(identifier + 1, grade) if i not in (name, *logins)]
        after = range(grade + 2, len(table.header.cells))
        open_ = next((i for i in after if first[i].casefold() in _YES | _NO), None)
        modified = None if open_ is None else open_ + 1
    students = [
        Student(
            row,
            found["id"],
            row[name],
            tuple(row[i] for i in logins),
            row[group],
            found["word"],
            status=" - ".join(row[i] for i in statuses),
            is_locked=row[open_].casefold() in _NO,
            modified=row[modified],
        )
        for row, found in rows
    ]
    stated = next((row[maximum] for row, _ in rows if row[maximum]), "")
    return Layout("moodle", students, grade, stated)


def _only(chosen: list[int], choices: list[int], table: CsvFile, column: str | None) -> int:
    if len(chosen) == 1:
        return chosen[0]
    problem = (
        f"no single column is headed '{column}'"
        if column
        else "no column is clearly this assignment's"
    )
    headings = ", ".join(f"'{table.header[index]}'" for index in choices)
    raise UserError(f"{table.path}: {problem}. Give one of these with --column: {headings}.")
