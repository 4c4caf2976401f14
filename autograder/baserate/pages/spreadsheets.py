"""Anyone's text in a workbook's cell, where it stays text."""

import re
from io import BytesIO

from openpyxl import Workbook
from openpyxl.cell.cell import Cell
from openpyxl.styles import Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

HEADING_FONT = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
HEADING_FILL = PatternFill("solid", fgColor="33475B")
ATTENTION_FILL = PatternFill("solid", fgColor="FFF6D6")
# Excel holds 32,767 units of UTF-16 in a cell. This leaves room for the note.
_CELL_UNITS = 32_000
# What XML cannot hold, and what would turn around the text that follows.
_UNFIT = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# A spreadsheet reads _x0041_ as A.
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def cell_text(text: str) -> str:
    text = _LOOKS_ESCAPED.sub("_x005F_", _UNFIT.sub("\ufffd", re.sub("\r\n?", "\n", text)))
    units = text.encode("utf-16-le")
    if len(units) <= 2 * _CELL_UNITS:
        return text
    return units[: 2 * _CELL_UNITS].decode("utf-16-le", "ignore") + "\n[Cut here.]"


def put(sheet: Worksheet, row: int, column: int, value: str | float | None) -> Cell:
    cell = sheet.cell(row, column)
    assert isinstance(cell, Cell)
    if not isinstance(value, str):
        cell.value = value
    elif value:
        cell.value = cell_text(value)
        cell.data_type = "s"
        # So that it does not become a formula when somebody enters the cell and leaves it.
        cell.quotePrefix = value.lstrip().startswith(("=", "+", "-", "@"))
    return cell


def saved(workbook: Workbook) -> bytes:
    content = BytesIO()
    workbook.save(content)
    return content.getvalue()
