"""Recognising a Canvas gradebook export or a Moodle worksheet, and the students in it."""

import math
import re

from baserate.lms.tables import CsvFile, Row, heading_key, read_id, read_number

CANVAS_HEADINGS = ("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID")
MOODLE_HEADINGS = ("Identifier", "Full name", "Email address", "Grade", "Maximum Grade")
CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*)\(\d+\)", re.DOTALL)
# "Participant 123" in any language. Some translations have no space before the number.
PARTICIPANT = re.compile(r"(?P<word>[^\W\d][^\d@]*?)\s*(?P<id>\d+)")


def is_canvas(table: CsvFile) -> bool:
    user_id = table.column("ID")
    if user_id is None or table.column("Student", "LastName") is None:
        return False
    if table.column("SIS Login ID", "SIS User ID") is not None:
        return True
    # Canvas's IDs are numbers, which tells its export from a class list with like headings.
    numeric = all(read_id(row[user_id]).isdecimal() for row in table.rows if row[user_id])
    has_section = table.column("Student") is not None and table.column("Section") is not None
    return numeric and (has_section or any(map(CANVAS_ASSIGNMENT.fullmatch, table.header.cells)))


def points_possible(table: CsvFile) -> Row | None:
    """The row of numbers above the first student, whatever its label."""
    first_student = min((row.line for row, _ in canvas_students(table)), default=math.inf)
    for row in table.rows:
        labelled = "pointspossible" in map(heading_key, row.cells)
        if labelled or (row.line < first_student and any(map(read_number, row.cells))):
            return row
    return None


def canvas_students(table: CsvFile) -> list[tuple[Row, str]]:
    """Each student's row and name, as "Last, First"."""
    whole, last, first = map(table.column, ("Student", "LastName", "FirstName"))
    identity = [table.column(heading) for heading in ("ID", "SIS User ID", "SIS Login ID")]
    # The rows for points possible and for posting policy have no ID of any kind.
    return [
        (row, row[whole] or f"{row[last]}, {row[first]}")
        for row in table.rows
        if any(row[column] for column in identity)
    ]


def participant_column(table: CsvFile) -> int | None:
    """The column that holds "Participant 123", if this is a Moodle worksheet."""
    for column in range(len(table.header.cells)):
        found = [PARTICIPANT.fullmatch(row[column]) for row in table.rows if row[column]]
        if found:  # Moodle puts it first, so only the first column in use is tried.
            words = {each["word"].casefold() if each else None for each in found}
            if len(words) == 1 and None not in words:
                return column
            break
    return table.column("Identifier")


def grade_columns(table: CsvFile) -> list[int]:
    """In a worksheet, grades are blanks or numbers, and a maximum that all share comes next."""

    def holds_grades(column: int) -> bool:
        maxima = {read_number(row[column + 1]) for row in table.rows}
        numeric = all(not r[column] or read_number(r[column]) is not None for r in table.rows)
        return numeric and len(maxima) == 1 and None not in maxima

    return list(filter(holds_grades, range(1, len(table.header.cells))))


def is_translated_worksheet(table: CsvFile) -> bool:
    """Its headings cannot be read, but its columns come in Moodle's order."""
    is_english = table.column("Identifier") is not None
    return not is_english and participant_column(table) is not None and bool(grade_columns(table))


def translated_name_column(identifier: int, grade: int) -> int | None:
    """With blind marking there is none, and only the status comes before the grade."""
    return identifier + 1 if grade > identifier + 2 else None
