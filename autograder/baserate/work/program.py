"""A learner's code as the loader takes it, whether it was written in modules or in cells."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from baserate.explanation import Place
from baserate.work.reading import Fault, Reading, parse, read_as_python
from baserate.work.statements import demos_among

# Dataclasses look a module up in sys.modules; the prefix keeps it from hiding a library there.
MODULE_PREFIX = "answer_"
NOTEBOOK = "__main__"
_SHOWN_PLACES = 3
_MAY_IMPORT = re.compile(rb"import|%run|%pylab|run_line_magic")


class Position(NamedTuple):
    """Where a top-level statement begins."""

    filename: str
    line: int
    column: int


@dataclass(frozen=True)
class Source:
    """A file, or a cell with a name such as "hw.ipynb, cell 7"."""

    filename: str
    code: bytes
    # False for a lesson's cell, and for one that only shows the lines of what a kernel holds.
    is_own: bool = True

    @cached_property
    def reading(self) -> Reading:
        return read_as_python(self.code, self.filename)

    @property
    def text(self) -> str:
        """As it was written."""
        return self.reading.text

    @property
    def python(self) -> str:
        return self.reading.python

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.reading.faults

    @property
    def statements(self) -> list[ast.stmt]:
        return parse(self.python).body

    @property
    def place(self) -> str:
        return PurePath(self.filename).name

    def position(self, statement: ast.stmt) -> Position:
        return Position(self.filename, statement.lineno, statement.col_offset)

    def line(self, number: int | None) -> str:
        lines = self.text.split("\n")
        return lines[number - 1].strip() if number and number <= len(lines) else ""


class Held(NamedTuple):
    """A task as a kernel holds it, with all that it uses."""

    task: str
    pickled: bytes
    # The cells that its functions came from. They are shown in messages, and not run.
    cells: tuple[Source, ...]
    imports: frozenset[str]


@dataclass(frozen=True)
class Script:
    """Code that runs from the top, with one set of names: a module, or a notebook's cells."""

    path: str
    # The name that it is imported by, or NOTEBOOK.
    module: str
    sources: tuple[Source, ...]
    # The id of each task that it may answer, by the task's name.
    tasks: Mapping[str, str] = field(default_factory=dict)
    # Names that only the lesson's cells set, each with that cell's place.
    lessons_names: Mapping[str, str] = field(default_factory=dict)
    held: Held | None = None

    @property
    def is_notebook(self) -> bool:
        return self.module == NOTEBOOK

    @property
    def all_sources(self) -> tuple[Source, ...]:
        return self.sources + (self.held.cells if self.held else ())

    def up_to(self, last_cell: int | None) -> "Script":
        return self if last_cell is None else replace(self, sources=self.sources[: last_cell + 1])

    def imported_names(self) -> set[str]:
        names = set[str]().union(*(imported_names(source.code) for source in self.sources))
        return names.union(self.held.imports) if self.held else names

    def demos(self) -> set[Position]:
        positions = {s: source.position(s) for source in self.sources for s in source.statements}
        return {positions[each] for each in demos_among(list(positions), self.tasks)}


@dataclass(frozen=True)
class Program:
    """One version of the answer to an exercise, with all that it may import."""

    exercise: str
    main: Script
    allowed_imports: tuple[str, ...]
    # The student's modules, by the names that they are imported by.
    modules: Mapping[str, Script] = field(default_factory=dict)
    # By a task's id: where a script finds that task if it has not written it itself.
    providers: Mapping[str, Sequence[Script]] = field(default_factory=dict)
    # By exercise.
    stubs: Mapping[str, str] = field(default_factory=dict)
    # For a task that is not written, what to say of a definition with nearly its name.
    misnamed: Mapping[str, str] = field(default_factory=dict)
    # Top-level statements that are not run, and those that get more time than the others.
    left_out: frozenset[Position] = frozenset()
    given_more_time: frozenset[Position] = frozenset()

    def __post_init__(self) -> None:
        for source in self.sources():
            _ = source.reading  # Now, since a confined worker could not import IPython.

    @property
    def is_missing(self) -> bool:
        return not self.main.sources and not self.main.held

    @property
    def is_untouched(self) -> bool:
        """Whether it is missing, or is just the stub."""
        is_the_stub = is_just(self.main, self.stubs[self.exercise])
        return not self.misnamed and (self.is_missing or is_the_stub)

    @property
    def has_held_tasks(self) -> bool:
        return any(script.held for script in self.scripts())

    @property
    def task_ids(self) -> set[str]:
        return {task for script in self.scripts() for task in script.tasks.values()}

    def scripts(self) -> Iterator[Script]:
        """Some may come twice."""
        yield self.main
        yield from self.modules.values()
        for scripts in self.providers.values():
            yield from scripts

    def sources(self) -> Iterator[Source]:
        for script in self.scripts():
            yield from script.all_sources

    def source_named(self, filename: str) -> Source | None:
        return next((each for each in self.sources() if each.filename == filename), None)

    def demos(self) -> frozenset[Position]:
        """Those of its answers. In a helper module there is no telling what is needed."""
        by_path: dict[str, set[Position]] = {}
        for script in {(each.path, each.module): each for each in self.scripts()}.values():
            demos = script.demos() if script.tasks else set()
            # One file may answer two exercises.
            by_path[script.path] = demos & by_path.get(script.path, demos)
        return frozenset().union(*by_path.values())

    def places(self, stack: Iterable[tuple[str, int]]) -> list[Place]:
        """The last few of the student's own lines in a stack of file names and line numbers."""
        places = []
        for filename, line in stack:
            if (source := self.source_named(filename)) and (code := source.line(line)):
                places.append(Place(source.place, line, code[:200]))
        return list(dict.fromkeys(places[-_SHOWN_PLACES:]))


def is_just(script: Script, stub: str) -> bool:
    return [source.code.splitlines() for source in script.sources] == [stub.encode().splitlines()]


def is_students(module: object) -> bool:
    """Whether a `__name__` or `__module__` is that of a student's module or notebook."""
    return isinstance(module, str) and (module == NOTEBOOK or module.startswith(MODULE_PREFIX))


def importable_names(parts: Sequence[str]) -> Iterator[str]:
    """A file at hw/utils/stats is `stats`, `utils.stats` and `hw.utils.stats`."""
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    for start in reversed(range(len(parts))):
        if not parts[start].isidentifier():
            return
        yield ".".join(parts[start:])


def imported_names(code: bytes) -> set[str]:
    """Every word on a line that may import something: more than is imported, never less."""
    lines = code.replace(b"\r", b"").replace(b"\\\n", b" ").split(b"\n")
    text = b" ".join(filter(_MAY_IMPORT.search, lines)).decode(errors="replace")
    return set(re.findall(r"\w+", text))
