"""A saved notebook's cells: which are the student's own, and the Python that each holds."""

import ast
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import Any

from baserate.exercise.questions import LESSONS_MARK, digest_of_cell
from baserate.work.program import NOTEBOOK, Script, Source
from baserate.work.reading import defined_names
from baserate.work.scopes import names_set
from baserate.work.statements import Import, separate_statements

MAX_CODE_CHARACTERS = 2**20
# What reading a file as a notebook can raise.
DAMAGED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)
RawCell = dict[str, Any]

HOLD_PYTHON = ("capture", "needs", "prun", "time")
_WRITE_FILES = ("file", "writefile")
_CELL_MAGIC = re.compile(r"(?:[ \t]*(?:#.*)?\n)*[ \t]*%%(\w+)(.*)\n?")
_KITS_MAGIC = re.compile(r"^%(?:check|hint|pack|score|(?:re)?load_ext)\b.*", re.MULTILINE)
_PASSED = re.compile(r"(\w+): passed\b")


@dataclass(frozen=True)
class Cell:
    # As messages name it: "hw.ipynb, cell 7".
    place: str
    text: str
    # Whether it still has the text that the lesson gave it. None if it carries no record of that.
    is_as_given: bool | None = None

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
    def code(self) -> bytes:
        """What it runs or saves, on the same lines as in the cell."""
        if self.magic[0] and self.magic[0] not in HOLD_PYTHON and not self.writes:
            return b""
        text = _CELL_MAGIC.sub(_as_blank_lines, self.text, 1) if self.magic[0] else self.text
        return _KITS_MAGIC.sub("", text).encode(errors="replace")

    def is_the_lessons(self, tasks: Collection[str]) -> bool:
        if self.is_as_given is not None:
            return self.is_as_given
        return self.magic[0] == "needs" and defined_names(self.code).isdisjoint(tasks)


@dataclass(frozen=True, eq=False)
class Notebook:
    path: str
    # Its code cells.
    cells: tuple[Cell, ...]
    # The tasks that a saved output of `%check` shows as passed.
    shown_as_passed: frozenset[str] = frozenset()

    @cached_property
    def lessons(self) -> frozenset[str]:
        """The exercises that it checks."""
        lines = (re.findall(r"^%check +(\w+) +\w", cell.text, re.MULTILINE) for cell in self.cells)
        return frozenset().union(*lines)

    @cached_property
    def readable(self) -> list[Cell]:
        """Past the limit the longest cells are left out: they hold pasted data."""
        room, left_out = MAX_CODE_CHARACTERS, set()
        for cell in sorted(self.cells, key=lambda cell: len(cell.text)):
            if (room := room - len(cell.text)) < 0:
                left_out.add(cell.place)
        return [cell for cell in self.cells if cell.place not in left_out]

    def own_sources(self, tasks: Collection[str]) -> list[Source]:
        cells = (cell for cell in self._cells_that_run if not cell.is_the_lessons(tasks))
        return [Source(cell.place, cell.code) for cell in cells]

    def script(self, tasks: Mapping[str, str]) -> Script:
        """The student's own cells. Of the lesson's, only the imports that those may use."""
        words = set[str]().union(*(words_in(each.code) for each in self.own_sources(tasks)))
        sources, lessons_names = [], dict[str, str]()
        for cell in self._cells_that_run:
            source = Source(cell.place, cell.code)
            if not cell.is_the_lessons(tasks):
                sources.append(source)
                continue
            if imports := _imports_of(source, {"*", *words}.difference(tasks)):
                sources.append(Source(cell.place, imports.encode(), is_own=False))
            for statement in source.statements:
                if not isinstance(statement, Import):
                    for name in names_set(statement) & words:
                        lessons_names.setdefault(name, source.place)
        return Script(self.path, NOTEBOOK, tuple(sources), tasks, lessons_names)

    def saved_files(self) -> Iterator[tuple[PurePosixPath, Source]]:
        """The modules that its `%%writefile` cells make."""
        files: dict[str, Source] = {}
        for cell in self.readable:
            if path := cell.writes:
                if path in files and {"-a", "--append"} & set(cell.magic[1]):
                    files[path] = Source(files[path].filename, files[path].code + cell.code)
                else:
                    files[path] = Source(cell.place, cell.code)
        return ((PurePosixPath(path), source) for path, source in files.items())

    @cached_property
    def _cells_that_run(self) -> list[Cell]:
        return [cell for cell in self.readable if cell.code.strip() and not cell.writes]


def words_in(code: bytes) -> set[str]:
    return set(re.findall(r"\w+", code.decode(errors="replace")))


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
    cells, passed = [], set[str]()
    try:
        for number, cell in enumerate(raw_cells(content), 1):
            if cell.get("cell_type") == "code":
                text, mark = source_of(cell), (cell.get("metadata") or {}).get(LESSONS_MARK)
                is_as_given = mark == digest_of_cell(text) if mark else None
                cells.append(Cell(f"{path}, cell {number}", text, is_as_given))
                if "%check" in text:
                    passed.update(_shown_as_passed(cell))
    except DAMAGED:
        return None
    return Notebook(path, tuple(cells), frozenset(passed))


def _shown_as_passed(cell: RawCell) -> Iterator[str]:
    for output in cell.get("outputs") or []:
        if found := _PASSED.match("".join(output.get("data", {}).get("text/plain", ""))):
            yield found[1]


def _imports_of(source: Source, names: Collection[str]) -> str:
    """Each stays on its own line."""
    lines: list[list[str]] = [[] for _ in source.python.split("\n")]
    for statement in separate_statements(source.statements):
        if isinstance(statement, Import) and not names_set(statement).isdisjoint(names):
            lines[statement.lineno - 1].append(ast.unparse(statement))
    return "\n".join(map("; ".join, lines)).rstrip()


def _as_blank_lines(found: re.Match[str]) -> str:
    return "\n" * found[0].count("\n")
