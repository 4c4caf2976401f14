"""Filling grades into the instructor's own Canvas export or Moodle worksheet."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from baserate.errors import UserError
from baserate.lms.exports import CANVAS_HEADINGS, MOODLE_HEADINGS, is_canvas
from baserate.lms.hand_ins import HandIn, read_hand_in
from baserate.lms.layouts import Layout, Student, read_layout
from baserate.lms.names import exact_keys, name_keys, name_words, pair_up
from baserate.lms.roster import Person
from baserate.lms.tables import CsvFile, heading_key, read_number, read_table

_EXCUSED_IN_CANVAS = "EX"


@dataclass(frozen=True)
class Mark:
    person: Person
    lms: str
    lms_id: str
    points: float | None
    max_points: float
    is_excused: bool = False


@dataclass(frozen=True)
class Filled:
    content: bytes
    filled: int  # Rows that now hold their mark, including any that already did.
    notes: list[str]
    # By row, the grade that the kit has just put there.
    written: dict[str, str]


def fill_sheet(
    path: Path,
    marks: Sequence[Mark],
    assignment: str,
    column: str | None = None,
    written_before: Mapping[str, Sequence[str]] = {},
) -> Filled:
    """The sheet at `path` with `marks` in its grade cells. The file is not changed.

    A cell is filled only if it is blank, or has what the kit itself has `written_before`.
    """
    table = read_table(path, CANVAS_HEADINGS + MOODLE_HEADINGS)
    layout = read_layout(table, assignment, column)
    maximum, decimal_mark = _maximum(layout, path), _decimal_mark(table, layout)
    placed, notes = _place_marks(marks, layout)
    if not maximum:
        notes.append("The sheet gives no maximum grade, so points were not scaled.")
    filled, written = 0, {}
    for student, mark in placed:
        who = student.name or f"{student.blind_name} {student.lms_id}"
        if student.is_locked:
            notes.append(f"{who}: Moodle has locked this grade and would skip it. Unlock it there.")
            continue
        if mark.is_excused and layout.lms != "canvas":
            notes.append(f"{who} is excused. Exclude the grade in Moodle's gradebook.")
            continue
        if mark.points is None and not mark.is_excused:
            why = "is a draft in Moodle" if student.is_draft else "has no final score yet"
            notes.append(f"{who} {why}: the cell was left as it is.")
            continue
        points = mark.points or 0
        if maximum and mark.max_points and not math.isclose(maximum, mark.max_points):
            points *= maximum / mark.max_points
            notes.append(f"Scaled from {mark.max_points:g} points to the sheet's {maximum:g}.")
        grade = f"{points:.2f}".rstrip("0").rstrip(".").replace(".", decimal_mark)
        if mark.is_excused:
            grade = _EXCUSED_IN_CANVAS
        row, present = f"{layout.lms} {student.lms_id}", student.row[layout.grade_column]
        is_the_kits = any(_is_same_grade(present, each) for each in written_before.get(row, ()))
        if not present or (is_the_kits and not _is_same_grade(present, grade)):
            table.write_number(student.row, layout.grade_column, grade)
            written[row] = grade
            if present:
                notes.append(f"{who}: replaced {present}, from an earlier export, with {grade}.")
        elif not _is_same_grade(present, grade):
            notes.append(
                f"{who} (line {student.row.line}): kept '{present}'. "
                f"Clear the cell to replace it with {grade}."
            )
            continue
        filled += 1
    if layout.columns:
        table.keep_columns(layout.columns)
    return Filled(table.content(), filled, list(dict.fromkeys(notes)), written)


def _is_same_grade(one: str, other: str) -> bool:
    number = read_number(one)
    return one.casefold() == other.casefold() or (
        number is not None and number == read_number(other)
    )


def worksheet_rows(
    path: Path, marks: Sequence[Mark], column: str | None
) -> dict[str, list[HandIn]]:
    """For each student's id, their row of a Moodle worksheet, or their group's. Canvas has none."""
    table = read_table(path, CANVAS_HEADINGS + MOODLE_HEADINGS)
    rows = defaultdict(list)
    if not is_canvas(table):
        for student, mark in _place_marks(marks, read_layout(table, "", column))[0]:
            rows[mark.person.id].append(read_hand_in(student, path))
    return rows


def _maximum(layout: Layout, path: Path) -> float | None:
    maximum = read_number(layout.maximum)
    may_be_thousands = re.fullmatch(r"[1-9][.,]\d{3}", layout.maximum)
    if layout.maximum and (maximum is None or may_be_thousands):
        raise UserError(
            f"{path}: the maximum grade '{layout.maximum}' is not a plain number. "
            "Write it in digits, with no thousands separator and at most two decimals."
        )
    return maximum


def _decimal_mark(table: CsvFile, layout: Layout) -> str:
    grades = [student.row[layout.grade_column] for student in layout.students]
    others = [cell for row in table.rows for cell in row.cells[layout.grade_column :]]
    for cell in [layout.maximum, *grades, *others]:
        if found := re.fullmatch(r"\d+([.,])\d+", cell):
            return found[1]
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return "," if table.delimiter == ";" else "."


def _place_marks(
    marks: Sequence[Mark], layout: Layout
) -> tuple[list[tuple[Student, Mark]], list[str]]:
    """Give each row at most one mark, trying the surest evidence first."""
    students = layout.students
    by_id = pair_up(
        [exact_keys(_sheet_id(mark, layout)) for mark in marks],
        [exact_keys(student.lms_id) for student in students],
    )
    by_login = pair_up(
        [exact_keys(mark.person.id, mark.person.email) for mark in marks],
        [exact_keys(*student.logins) for student in students],
    )
    by_name = pair_up(
        [name_keys(_name(mark)) for mark in marks], [name_keys(s.name) for s in students]
    )
    owners = _group_members(marks, students)  # A row's position, to its mark's.
    done = set(owners.values())
    ambiguous = set()
    for pairs in (by_id, by_login, by_name):
        for position, row in pairs.items():
            mark = marks[position]
            if position in done:
                continue
            if row is None or row in owners:
                ambiguous.add(position)
            elif pairs is by_id and layout.lms == "moodle" and _other_name(mark, students[row]):
                continue  # A group's ID, which happens to equal some participant's.
            elif pairs is by_name and layout.lms == "canvas" and _sheet_id(mark, layout).isdigit():
                continue  # The IDs differ, so this is another person of the same name.
            else:
                owners[row] = position
                done.add(position)
    notes = [
        f"{mark.person.id} was not filled in: "
        + ("the match is ambiguous." if position in ambiguous else "the sheet has no row for them.")
        for position, mark in enumerate(marks)
        if position not in done
    ]
    return [(students[row], marks[owners[row]]) for row in sorted(owners)], notes


def _group_members(marks: Sequence[Mark], students: Sequence[Student]) -> dict[int, int]:
    groups: dict[str, list[int]] = defaultdict(list)
    for row, student in enumerate(students):
        groups[student.group].append(row)
    pairs = pair_up(
        [exact_keys(heading_key(_name(mark)) if mark.lms == "moodle" else "") for mark in marks],
        [exact_keys(heading_key(group)) for group in groups],
    )
    members = list(groups.values())
    return {
        row: mark for mark, group in pairs.items() if group is not None for row in members[group]
    }


def _sheet_id(mark: Mark, layout: Layout) -> str:
    if mark.lms == layout.lms:
        return mark.lms_id
    # A roster holds user IDs, and a Moodle worksheet holds participant IDs instead.
    return mark.person.lms_user_id if layout.lms == "canvas" else ""


def _name(mark: Mark) -> str:
    """The person's name or, for someone not on the roster, the name in the download."""
    id, suffix = mark.person.id, f"_{mark.lms_id}" if mark.lms_id else ""
    from_download = mark.lms and id.endswith(suffix)
    return mark.person.name or (id.removesuffix(suffix) if from_download else "")


def _other_name(mark: Mark, student: Student) -> bool:
    name = _name(mark)
    if not name or heading_key(name) == heading_key(student.blind_name):
        return False
    if not student.name:
        return bool(student.group)
    shared_words = set(name_words(name)) & set(name_words(student.name))
    return not (name_keys(name) & name_keys(student.name) or any(len(w) > 1 for w in shared_words))
