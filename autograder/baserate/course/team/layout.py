"""Drawing a marker's workbook: a sheet for each question."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.dimensions import RowDimension
from openpyxl.worksheet.properties import PageSetupProperties
from openpyxl.worksheet.worksheet import Worksheet

from baserate.course.gradebook import HandMark
from baserate.course.team.model_answers import ModelAnswer
from baserate.pages.spreadsheets import ATTENTION_FILL, HEADING_FILL, HEADING_FONT, put, saved
from baserate.standing.standing import Item
from baserate.wording import counted, number
from baserate.work.written import PICTURE_DATA

STUDENT, ANSWER, MARK, COMMENT, MARKER = "Student", "Answer", "Mark", "Comment", "Marker:"
_WIDTHS = {STUDENT: 15, ANSWER: 88, MARK: 9, COMMENT: 48, "Note": 26, "Key": 15}
_HEADING_ROW = 3
# In points. No spreadsheet makes a row taller, and a taller top leaves a laptop no room to scroll.
_TALLEST_ROW, _TALLEST_FROZEN = 409, 270
_TEXT, _GUIDE = Font(name="Calibri", size=11), Font(name="Calibri", size=10)
_LABEL = Font(name="Calibri", size=10, bold=True)
_WARNING = Font(name="Calibri", size=10, color="A33A00")
_QUIET = Font(name="Calibri", size=8, color="808080")
_GUIDE_FILL = PatternFill("solid", fgColor="EEF2F6")
_WRAPPED = Alignment(wrap_text=True, vertical="top")
_CENTRED = Alignment(horizontal="center", vertical="top")
_LINE = Side(style="thin", color="C9D1D9")
_BOX = Border(_LINE, _LINE, _LINE, _LINE)
_PICTURE = re.compile(rf"(!\[[^\]\n]{{0,200}}\]\()?{PICTURE_DATA.pattern}(?(1)\)?)")
_SOFT_BREAK = re.compile(r"(?<=\S)\n(?!\s*(?:[-*+] |\d+\. |[|#\n]|```)) *")
_HOW = "Fill in Mark and Comment. Students see comments. Sort or filter whole rows only."


class AnswerRow(NamedTuple):
    student: str
    key: str
    item: Item
    shown: HandMark


@dataclass
class QuestionSheet:
    title: str
    model: ModelAnswer
    answers: list[AnswerRow]


class _FittingRow(RowDimension):
    """Its height is only a start: a spreadsheet may fit it again, after a sort or a comment."""

    @property
    def customHeight(self) -> bool:
        return False


def workbook(marker: str, questions: Sequence[QuestionSheet]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    for question in questions:
        sheet = book.create_sheet(question.title)
        for column, (heading, width) in enumerate(_WIDTHS.items(), 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
            cell = put(sheet, _HEADING_ROW, column, heading)
            cell.font, cell.fill = HEADING_FONT, HEADING_FILL
        _draw_guide(sheet, marker, question)
        for row, answer in enumerate(question.answers, _HEADING_ROW + 1):
            _draw_answer(sheet, row, answer)
        _set_up(sheet, question.answers[0].item.max_points)
    return saved(book)


def without_pictures(markdown: str) -> str:
    return _PICTURE.sub("[picture]", markdown)


def _draw_guide(sheet: Worksheet, marker: str, question: QuestionSheet) -> None:
    """With no merged cells, which would stop a marker from moving columns."""
    item = question.answers[0].item
    asked, model, rubric = map(_unwrapped, (item.title, *question.model))
    rows = [
        ["Question", asked, "Out of", counted(item.max_points, "point"), f"{MARKER} {marker}", ""],
        ["Model answer", model or "There is none.", "Rubric", rubric or "There is none.", _HOW, ""],
    ]
    heights = []
    for row, texts in enumerate(rows, 1):
        for column, text in enumerate(texts, 1):
            cell = put(sheet, row, column, text)
            cell.font = _GUIDE if column in (2, 4) or text == _HOW else _LABEL
            cell.fill, cell.alignment, cell.border = _GUIDE_FILL, _WRAPPED, Border(bottom=_LINE)
        heights.append(_height(texts, _GUIDE))
        sheet.row_dimensions[row].height = min(heights[-1], _TALLEST_ROW)
    if sum(heights) <= _TALLEST_FROZEN:
        sheet.freeze_panes = f"A{_HEADING_ROW + 1}"


def _draw_answer(sheet: Worksheet, row: int, answer: AnswerRow) -> None:
    item, notes = answer.item, []
    words = without_pictures(item.work)
    if pictures := len(_PICTURE.findall(item.work)):
        notes.append(f"Has {counted(pictures, 'pasted picture')}: see this answer in Formgrader.")
    if _height(["", words], _TEXT) > _TALLEST_ROW:
        notes.append("Longer than a row can show: read it in the formula bar, or in Formgrader.")
    if item.is_unread:
        notes.append("The notebook is damaged: look for the answer in submitted/.")
    if item.needs_another_look:
        notes.append(f"Was marked {number(item.mark or 0)} before it, or its points, changed.")
    mark, comment, note = answer.shown.mark, answer.shown.comment, "\n".join(notes)
    cells = [
        put(sheet, row, column, value)
        for column, value in enumerate([answer.student, words, mark, comment, note, answer.key], 1)
    ]
    for cell, font in zip(cells, [_TEXT, _TEXT, _TEXT, _TEXT, _WARNING, _QUIET], strict=True):
        cell.font, cell.alignment, cell.border = font, _WRAPPED, _BOX
    mark_cell, comment_cell = cells[2:4]
    mark_cell.fill = comment_cell.fill = ATTENTION_FILL
    mark_cell.alignment = _CENTRED
    comment_cell.number_format = "@"  # A comment that begins with - or = is then no formula.
    height = _height([answer.student, words, "", comment, note], _TEXT)
    sheet.row_dimensions[row] = _FittingRow(sheet, row, ht=min(max(height, 34), _TALLEST_ROW))


def _set_up(sheet: Worksheet, max_points: float) -> None:
    first, last = _HEADING_ROW + 1, sheet.max_row
    sheet.auto_filter.ref = f"A{_HEADING_ROW}:{get_column_letter(len(_WIDTHS))}{last}"
    in_range = DataValidation("decimal", "0", str(max_points), operator="between", allow_blank=True)
    in_range.showErrorMessage, in_range.error = True, f"Give 0 to {number(max_points)}."
    in_range.add(f"C{first}:C{last}")
    sheet.add_data_validation(in_range)
    sheet.sheet_view.showGridLines = False
    selection = sheet.sheet_view.selection[-1]
    selection.activeCell = selection.sqref = f"C{first}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=True)
    sheet.print_title_rows = f"{_HEADING_ROW}:{_HEADING_ROW}"


def _unwrapped(markdown: str) -> str:
    """An author's line ends would leave ragged half lines in a cell."""
    text = _SOFT_BREAK.sub(" ", without_pictures(markdown))
    return re.sub(r"\n\s*\n", "\n", text)


def _height(texts: Sequence[str], font: Font) -> float:
    """Roughly, in points. A column's width counts digits, which are wider than most letters."""
    size = font.size or 11
    lines = (
        sum(math.ceil(len(line) * size / (11.5 * width)) or 1 for line in text.split("\n"))
        for text, width in zip(texts, _WIDTHS.values(), strict=False)
    )
    return max(lines) * size * 1.3 + 6
