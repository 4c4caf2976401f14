"""CSV files as spreadsheets save them, read so that they can be written back unchanged."""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from baserate.errors import UserError

ROWS_SEARCHED_FOR_HEADER = 30
NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d\d?)?")


@dataclass
class Row:
    line: int
    cells: list[str]
    text: str  # As in the file, with its line end.

    def __getitem__(self, column: int | None) -> str:
        """A cell, which is blank if the table has no such column or the row is short."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass
class CsvFile:
    path: Path
    header: Row
    rows: list[Row]  # Those below the header that are not empty.
    all_rows: list[Row]
    delimiter: str
    bom: bytes

    def column(self, *headings: str) -> int | None:
        """The column under the first of `headings` that the table has."""
        keys = [heading_key(cell) for cell in self.header.cells]
        for key in map(heading_key, headings):
            if keys.count(key) > 1:
                title = self.header[keys.index(key)]
                raise UserError(f"{self.path}: two columns are headed '{title}'. Remove one.")
            if key in keys:
                return keys.index(key)
        return None

    def write_number(self, row: Row, column: int, number: str) -> None:
        """Change one cell in the row's text, so that the other cells keep their quoting."""
        cells, end = self._as_written(row)
        cells += [""] * (column + 1 - len(cells))
        cells[column] = f'"{number}"' if self.delimiter in number else number
        row.text = self.delimiter.join(cells) + end

    def keep_columns(self, columns: Sequence[int]) -> None:
        for row in self.all_rows:
            if row.line >= self.header.line:
                cells, end = self._as_written(row)
                row.text = self.delimiter.join(cells[n] for n in columns if n < len(cells)) + end

    def _as_written(self, row: Row) -> tuple[list[str], str]:
        """A row's cells with their quotes and spaces, and its line end."""
        body = row.text.rstrip("\r\n")
        cell = f'((?> *"(?:[^"]|"")*")?+[^{self.delimiter}]*){self.delimiter}'
        return re.findall(cell, body + self.delimiter), row.text[len(body) :]

    def content(self) -> bytes:
        return self.bom + "".join(row.text for row in self.all_rows).encode()


def read_table(path: Path, expected: Collection[str]) -> CsvFile:
    """Read a CSV file. The header is the row with most `expected` headings, else the fullest."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    lines = io.StringIO(_decode(data, path), newline="").readlines()
    keys = {heading_key(heading) for heading in expected}
    bom = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""

    def known_headings(row: Row) -> int:
        return len(keys.intersection(map(heading_key, row.cells)))

    def split_at(delimiter: str) -> CsvFile:
        all_rows = _split(lines, delimiter)
        filled = [row for row in all_rows if any(row.cells)]
        if not filled:
            raise UserError(f"{path} is empty.")
        header = max(
            filled[:ROWS_SEARCHED_FOR_HEADER],
            key=lambda row: (known_headings(row), sum(map(bool, row.cells))),
        )
        # A header that comes again is where two exports were pasted together.
        rows = [row for row in filled if row.line > header.line and row.cells != header.cells]
        return CsvFile(path, header, rows, all_rows, delimiter, bom)

    def fit(table: CsvFile) -> tuple[int, int]:
        width = len(table.header.cells)
        full_rows = sum(len(row.cells) == width for row in table.rows)
        return known_headings(table.header), (width - 1) * full_rows

    table = max(map(split_at, ",;\t"), key=fit)
    _refuse_open_quotes(table)
    return table


def _decode(data: bytes, path: Path) -> str:
    fix = "In your spreadsheet, save it as 'CSV UTF-8'."
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise UserError(f"{path} is a workbook (.xlsx, .xls or .ods), not a CSV file. {fix}")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{path} is not encoded as UTF-8. {fix}") from None
    if "\0" in text:
        raise UserError(f"{path} is not UTF-8 text. {fix}")
    return text


def _split(lines: list[str], delimiter: str) -> list[Row]:
    csv.field_size_limit(2**31 - 1)  # A Moodle worksheet holds whole online-text answers.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        text = "".join(lines[start : reader.line_num])
        is_excel_hint = start == 0 and text.lower().lstrip('"').startswith("sep=")
        rows.append(Row(start + 1, [] if is_excel_hint else [c.strip() for c in cells], text))
        start = reader.line_num
    return rows


def _refuse_open_quotes(table: CsvFile) -> None:
    """A quote that is never closed would swallow the rows below it."""
    for row in table.all_rows:
        if len(row.text.splitlines()) > 1:
            try:
                list(csv.reader([row.text], delimiter=table.delimiter, strict=True))
            except csv.Error:
                raise UserError(f"{table.path}, line {row.line}: a quote is not closed.") from None


def heading_key(heading: str) -> str:
    """A heading without its letter case, spaces and punctuation."""
    return "".join(filter(str.isalnum, heading.casefold()))


def read_number(cell: str) -> float | None:
    """The number in a cell, with either decimal mark. None if the cell holds something else."""
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def read_id(cell: str) -> str:
    """A numeric ID, which pandas saves as 1234.0 when its column has blanks."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell)


def csv_text(rows: Iterable[Sequence[str | float | None]]) -> str:
    """Rows as CSV in which None is blank and no text is taken for a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_export_cell, row) for row in rows)
    return text.getvalue()


def _export_cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return "" if value is None else f"{value:.15g}"
