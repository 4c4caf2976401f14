"""The code in a notebook, as text. A learner's notebook is read, and never run."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import PurePosixPath
from typing import Any

MAX_CODE_CHARACTERS = 2**20
# What reading a file as a notebook can raise.
DAMAGED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
RawCell = dict[str, Any]

_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n?")
_HOLD_PYTHON = ("capture", "needs", "prun", "time")
_WRITE_FILES = ("file", "writefile")


@dataclass(frozen=True)
class Cell:
    # As messages name it: "hw.ipynb, cell 7".
    place: str
    text: str
    id: str | None = None

    @cached_property
    def magic(self) -> tuple[str, list[str]]:
        """The name and arguments of its `%%` line."""
        found = _CELL_MAGIC.match(self.text)
        return (found[1], found[2].split()) if found else ("", [])

    @cached_property
    def writes(self) -> str | None:
        """The Python file that it saves."""
        name, arguments = self.magic
        paths = [each.strip("'\"") for each in arguments if name in _WRITE_FILES]
        return next((path for path in paths if path.endswith(".py")), None)

    @cached_property
    def code(self) -> str:
        """Its Python, on the same lines as in the cell."""
        if self.magic[0] and self.magic[0] not in _HOLD_PYTHON and not self.writes:
            return ""
        text = _CELL_MAGIC.sub(_as_blank_lines, self.text, 1) if self.magic[0] else self.text
        text = text.encode(errors="replace").decode()
        if self.writes:
            return text
        # As IPython takes a cell that was pasted from a docstring, and a statement that is timed.
        text = textwrap.dedent(text)
        if text.lstrip().startswith(">>>"):
            text = re.sub(r"(?m)^(>>>|\.\.\.) ?", "", text)
        return re.sub(r"(?m)^([ \t]*)%time +", r"\1", text)


@dataclass(frozen=True, eq=False)
class Notebook:
    path: str
    # Its code cells.
    cells: tuple[Cell, ...]

    @cached_property
    def lessons(self) -> frozenset[str]:
        """The exercises that it checks."""
        lines = (re.findall(r"^%check +(\w+) +\w", cell.text, re.MULTILINE) for cell in self.cells)
        return frozenset().union(*lines)

    @cached_property
    def definitions(self) -> dict[str, str]:
        """The place of each name that it may define: a quick look, which spares most a parse."""
        return {name: cell.place for cell in self.readable for name in _names_set_in(cell.text)}

    @cached_property
    def readable(self) -> list[Cell]:
        """Past the limit the longest cells are left out: they hold pasted data."""
        room, left_out = MAX_CODE_CHARACTERS, set()
        for cell in sorted(self.cells, key=lambda cell: len(cell.text)):
            if (room := room - len(cell.text)) < 0:
                left_out.add(cell.place)
        return [cell for cell in self.cells if cell.place not in left_out]

    def saved_files(self) -> Iterator[tuple[PurePosixPath, str, str]]:
        """The path, place and code of each module that its `%%writefile` cells make."""
        files: dict[str, tuple[str, str]] = {}
        for cell in self.readable:
            if path := cell.writes:
                appends = path in files and {"-a", "--append"} & set(cell.magic[1])
                place, before = files[path] if appends else (cell.place, "")
                files[path] = place, before + cell.code
        return ((PurePosixPath(path), *file) for path, file in files.items())


def raw_cells(content: bytes) -> list[RawCell]:
    cells: list[RawCell] = json.loads(content)["cells"]
    return cells


def source_of(cell: RawCell) -> str:
    return re.sub(r"\r\n?", "\n", "".join(cell.get("source") or ""))


def id_of(cell: RawCell) -> str | None:
    """Colab keeps it in the metadata."""
    found = cell.get("id") or (cell.get("metadata") or {}).get("id")
    return found if isinstance(found, str) else None


def read_notebook(path: str, content: bytes) -> Notebook | None:
    """None if it is damaged. Cells are numbered from 1, text cells too, as JupyterLab does."""
    name = PurePosixPath(path).name
    try:
        cells = [
            Cell(f"{name}, cell {number}", source_of(cell), id_of(cell))
            for number, cell in enumerate(raw_cells(content), 1)
            if cell.get("cell_type") == "code"
        ]
    except DAMAGED:
        return None
    return Notebook(path, tuple(cells))


@lru_cache(maxsize=256)
def _names_set_in(text: str) -> list[str]:
    pattern = r"\b(?:def|class) +(\w+) *[(:]|^[ >]*(\w+) *= *(?:lambda\b|[A-Za-z_]\w* *(?:#|$))"
    return ["".join(pair) for pair in re.findall(pattern, text, re.MULTILINE)]


def _as_blank_lines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
