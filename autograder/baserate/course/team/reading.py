"""Reading a workbook back, whatever its marker did to its rows, columns and names."""

import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from baserate.course.gradebook import HandMark
from baserate.course.team.layout import ANSWER, COMMENT, MARK, MARKER, STUDENT
from baserate.course.team.log import KEY, digest
from baserate.errors import UserError
from baserate.lms.tables import heading_key, read_id, read_number

_NEEDED = (STUDENT, MARK, COMMENT)


@dataclass
class Row:
    sheet: str
    number: int
    marker_name: str
    student: str
    key: str | None
    # Blank if the marker removed that column.
    answer: str
    marking: HandMark = HandMark(None, "")
    # Why its mark or comment cannot be read.
    problem: str = ""


@dataclass
class Returned:
    path: Path
    digest: str
    rows: list[Row] = field(default_factory=list)
    # Why whole sheets cannot be read.
    problems: list[str] = field(default_factory=list)


class _Cell(NamedTuple):
    value: Any = None
    is_error: bool = False
    is_percentage: bool = False
    # A formula that no spreadsheet has worked out.
    lacks_a_result: bool = False

    @property
    def text(self) -> str:
        text = "" if self.value is None else unescape(str(self.value))
        return text.encode(errors="replace").decode().replace("\r\n", "\n").strip()


def read_workbook(path: Path) -> Returned:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    returned = Returned(path, digest(content))
    try:
        sheets = _sheets(content)
    except Exception:  # The library passes on whatever its zip and XML readers raise.
        raise UserError(
            f"{path} is not a workbook that can be read. Save it as .xlsx, with no password."
        ) from None
    for title, rows in sheets.items():
        try:
            returned.rows += _read_sheet(title, rows)
        except ValueError as error:
            returned.problems.append(f"{path}, sheet {title}: {error}")
    if not returned.rows and not returned.problems:
        raise UserError(f"{path} has no rows from `baserate course workbooks`.")
    return returned


def _sheets(content: bytes) -> dict[str, dict[int, list[_Cell]]]:
    with warnings.catch_warnings(action="ignore"):  # Of features that it would drop in saving.
        results, typed = (load_workbook(BytesIO(content), data_only=only) for only in (True, False))
    return {sheet.title: _rows_in(sheet, typed[sheet.title]) for sheet in results.worksheets}


def _rows_in(results: Any, typed: Any) -> dict[int, list[_Cell]]:
    """By their numbers. Empty rows and columns are left out: there may be a million."""
    filled = [place for place, cell in typed._cells.items() if cell.value is not None]
    columns = {column: n for n, column in enumerate(sorted({column for _, column in filled}))}
    rows = {row: [_Cell()] * len(columns) for row in sorted({row for row, _ in filled})}
    for row, column in filled:
        rows[row][columns[column]] = _cell(results.cell(row, column), typed.cell(row, column))
    return rows


def _cell(cell: Any, typed: Any) -> _Cell:
    # A formula whose result is "" is saved as an empty "str".
    lacks_a_result = cell.value is None and typed.data_type == "f" and cell.data_type != "str"
    return _Cell(cell.value, cell.data_type == "e", "%" in cell.number_format, lacks_a_result)


def _read_sheet(title: str, numbered: dict[int, list[_Cell]]) -> Iterator[Row]:
    rows = list(numbered.values())

    def fit(row: Sequence[_Cell]) -> int:
        return len({heading_key(cell.text) for cell in row} & set(map(heading_key, _NEEDED)))

    header, keys = max(rows, key=fit, default=[]), list(map(_key_in, rows))
    if not any(keys):
        if fit(header) == len(_NEEDED):
            raise ValueError("its Key column is gone. Copy the marks into a new export.")
        return  # A marker's own sheet.
    student, mark, comment = (_column(header, heading) for heading in _NEEDED)
    answer = _columns(header, ANSWER)
    name = _marker_name(rows[: min(n for n, key in enumerate(keys) if key)])
    for number, cells, key in zip(numbered, rows, keys, strict=True):
        shown = cells[answer[0]].text if answer else ""
        row = Row(title, number, name, read_id(cells[student].text), key, shown)
        try:
            row.marking = HandMark(_mark(cells[mark]), _comment(cells[comment]))
        except ValueError as error:
            row.problem = str(error)
        if key or cells is not header:
            yield row


def _key_in(row: Sequence[_Cell]) -> str | None:
    return next((cell.text for cell in row if KEY.fullmatch(cell.text)), None)


def _columns(header: Sequence[_Cell], heading: str) -> list[int]:
    return [n for n, cell in enumerate(header) if heading_key(cell.text) == heading_key(heading)]


def _column(header: Sequence[_Cell], heading: str) -> int:
    if len(found := _columns(header, heading)) != 1:
        raise ValueError(f"it needs one column headed {heading}, and has {len(found)}.")
    return found[0]


def _marker_name(top: Sequence[Sequence[_Cell]]) -> str:
    texts = (" ".join(cell.text.split()) for row in top for cell in row)
    named = (text for text in texts if text.casefold().startswith(MARKER.casefold()))
    return next(named, "")[len(MARKER) :].strip()


def _mark(cell: _Cell) -> float | None:
    _refuse_faulty(cell, "mark")
    if not cell.text:
        return None
    mark = read_number(unicodedata.normalize("NFKC", cell.text).removeprefix("'").strip())
    if type(cell.value) in (int, float):
        if cell.is_percentage:
            raise ValueError(f"the mark {cell.value:.0%} is a percentage. Give points.")
        mark = cell.value
    if mark is None:
        raise ValueError(f"the mark {cell.text[:40]!r} is not a number.")
    return round(float(mark), 4)


def _comment(cell: _Cell) -> str:
    _refuse_faulty(cell, "comment")
    return cell.text


def _refuse_faulty(cell: _Cell, what: str) -> None:
    if cell.lacks_a_result:
        raise ValueError(f"the {what} is a formula with no result. Save it from a spreadsheet.")
    if cell.is_error:
        raise ValueError(f"the {what} is a formula that gives {cell.text}.")
    if not isinstance(cell.value, str | int | float | None):
        raise ValueError(f"the {what} became a date or time. Clear its format, and type it again.")
