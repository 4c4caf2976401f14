"""Doing to a workbook what a marker does."""

from contextlib import contextmanager

from openpyxl import load_workbook


def rows_of(sheet):
    """Each student's cells, by heading."""
    rows = list(sheet.iter_rows())
    at = next(n for n, row in enumerate(rows) if "Student" in [cell.value for cell in row])
    headed = [dict(zip([c.value for c in rows[at]], row, strict=True)) for row in rows[at + 1 :]]
    return {row["Student"].value: row for row in headed}


@contextmanager
def editing(path, saved_as=None):
    book = load_workbook(path)
    yield book
    book.save(saved_as or path)


def fill_in(path, saved_as=None, **by_student):
    """On the first sheet, give each student a mark, or a mark and a comment."""
    with editing(path, saved_as) as book:
        rows = rows_of(book.worksheets[0])
        for student, given in by_student.items():
            mark, *comment = given if isinstance(given, tuple) else [given]
            rows[student]["Mark"].value = mark
            for text in comment:
                rows[student]["Comment"].value = text
    return saved_as or path
