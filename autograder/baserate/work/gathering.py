"""Taking a definition out of a notebook, with the imports, helpers and constants that it needs."""

import ast
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from baserate.work.cells import Statement, statements_in
from baserate.work.notebooks import Cell, Notebook
from baserate.work.program import Excerpt, Source

_KIT = "baserate"


@dataclass(frozen=True, eq=False)
class Entry:
    """A statement in its notebook."""

    position: int
    cell: Cell
    statement: Statement

    def as_source(self, text: str | None = None) -> Source:
        lines = "\n" * (self.statement.line - 1) + (text or self.statement.text)
        return Source(self.cell.place, lines.encode())


class Outline:
    """Where a notebook sets each name. `exercise_of` has the exercise of each task."""

    def __init__(self, notebook: Notebook, exercise_of: Mapping[str, str]) -> None:
        self.notebook, self.exercise_of = notebook, exercise_of
        found = [
            (cell, statement)
            for cell in notebook.readable
            for statement in statements_in(cell.code)
            # The variables in a lesson's plots are nobody's constants.
            if cell.magic[0] != "needs" or statement.definitions or statement.library
        ]
        self.entries = [Entry(position, *each) for position, each in enumerate(found)]
        self.binding: dict[str, list[Entry]] = defaultdict(list)
        self.deleting: dict[str, list[int]] = defaultdict(list)
        for entry in self.entries:
            for name in entry.statement.binds:
                self.binding[name].append(entry)
            if isinstance(entry.statement.node, ast.Delete):
                for target in entry.statement.node.targets:
                    self.deleting[ast.unparse(target)].append(entry.position)

    def definitions_of(self, name: str) -> list[Entry]:
        return [entry for entry in self.binding.get(name, []) if self._defines(entry, name)]

    def belongs_to_another(self, helper: Entry, name: str, exercise: str) -> bool:
        """Two lessons in one notebook may each have their own helper of one name."""
        owners, uses = self._ownership
        owner = owners[helper]
        return owner != exercise and uses[owner, name] > (name in helper.statement.reads)

    def _defines(self, entry: Entry, name: str) -> bool:
        match entry.statement.node:
            case ast.Assign(targets=[ast.Name()], value=ast.Name(id=other)):
                return any(other in e.statement.definitions for e in self.binding.get(other, []))
        return name in entry.statement.definitions

    @cached_property
    def _ownership(self) -> tuple[dict[Entry, str], Counter[tuple[str, str]]]:
        """A definition goes with a task in its cell, else the next below, else the last."""
        defining = [entry for entry in self.entries if entry.statement.definitions]
        own = {
            entry: self.exercise_of[name]
            for entry in defining
            for name in entry.statement.definitions
            if name in self.exercise_of
        }
        in_cell = {entry.cell: exercise for entry, exercise in own.items()}
        owners, below = {}, next(reversed(own.values()), "")
        for entry in reversed(self.entries):
            below = own.get(entry, below)
            owners[entry] = (
                below if in_cell.get(entry.cell, below) == below else in_cell[entry.cell]
            )
        return owners, Counter((owners[e], name) for e in defining for name in e.statement.reads)


@dataclass
class Gathering:
    """`importable` has the libraries and the learner's own modules that the answer may import."""

    outline: Outline
    exercise: str
    importable: Collection[str]
    # Whether a name, as that statement sets it, is the learner's answer to another exercise.
    means_the_task: Callable[[str, Entry | None], bool]
    # What each statement that was taken needs: by name, the statement that sets it.
    _taken: dict[Entry, dict[str, Entry]] = field(default_factory=dict)
    _links: dict[str, Source] = field(default_factory=dict)
    _withheld: dict[str, str] = field(default_factory=dict)
    _origins: dict[Entry, set[str]] = field(default_factory=dict)

    def excerpt(self, task: str, definition: Entry) -> Excerpt:
        waiting = [definition, *self._fillers(task, definition)]
        waiting += filter(self._is_usable, self.outline.binding.get("*", []))
        while waiting:
            if (entry := waiting.pop()) not in self._taken:
                self._taken[entry] = dict(self._needs(entry))
                for name, needed in self._taken[entry].items():
                    waiting += [needed, *self._fillers(name, needed)]
        sources = [entry.as_source() for entry in self._in_running_order()]
        return Excerpt(definition.cell.place, (*self._links.values(), *sources), self._withheld)

    def _needs(self, user: Entry) -> Iterator[tuple[str, Entry]]:
        for name in user.statement.reads:
            home = self.outline.exercise_of.get(name)
            # The loader gives it the version of a task that counts, unless it extends its own.
            extends_itself = name in user.statement.binds and user.statement.reads[name]
            if home == self.exercise and not extends_itself:
                continue
            setter = self._setter(name, user)
            works = setter and (name in setter.statement.definitions or self._is_usable(setter))
            if home and not extends_itself and self.means_the_task(name, setter if works else None):
                self._links[name] = user.as_source(f"from {home} import {name}")
            elif setter and _KIT in self._origin(setter):
                self._withheld[name] = (
                    f"{name} comes from the lesson's data ({setter.cell.place}), which is not "
                    "there when your code is checked. A task gets all that it needs as arguments."
                )
            elif setter:
                yield name, setter

    def _setter(self, name: str, user: Entry) -> Entry | None:
        """The last helper or CONSTANT of that name; else the nearest setting that can work."""
        setters = self._nearest_first(name, user)
        usable = [each for each in setters if self._is_usable(each)]
        if usable and usable[0].statement.library not in (None, self.exercise):
            return usable[0]
        is_constant = name.isupper() and not user.statement.reads[name]
        helpers = [each for each in usable if is_constant or name in each.statement.definitions]
        helpers = [each for each in helpers if each.statement.node] or helpers
        own = [h for h in helpers if not self.outline.belongs_to_another(h, name, self.exercise)]
        if own and name not in user.statement.binds:
            return max(own, key=lambda each: each.position)
        return next(iter(usable or setters), None)

    def _nearest_first(self, name: str, user: Entry) -> list[Entry]:
        deletions = self.outline.deleting.get(name, [])
        gone = max(
            (n for n in deletions if user.statement.definitions or n < user.position), default=-1
        )

        def distance(entry: Entry) -> tuple[bool, bool, int]:
            # A function's body may use what its cell sets further down.
            apart = bool(user.statement.definitions) and entry.cell is not user.cell
            return apart, entry.position > user.position, abs(entry.position - user.position)

        return sorted(
            (e for e in self.outline.binding.get(name, []) if e is not user and e.position > gone),
            key=distance,
        )

    def _fillers(self, name: str, setter: Entry) -> Iterator[Entry]:
        """What completes it afterwards: `TABLE[key] = value`, or `Model.predict = predict`."""
        if setter.statement.library:
            return
        for entry in self.outline.entries[setter.position + 1 :]:
            statement = entry.statement
            if name in statement.binds:
                return
            is_a_demo = setter.statement.definitions and statement.text.startswith(f"{name}.")
            is_a_demo = is_a_demo and not isinstance(statement.node, ast.Assign)
            if name in statement.fills and not is_a_demo and self._is_usable(entry, but=name):
                yield entry

    def _is_usable(self, entry: Entry, but: str = "") -> bool:
        """It is no demo of a task, and comes from no library that would be refused."""
        return self._origin(entry) - {but} <= {*self.importable, *sys.stdlib_module_names}

    def _origin(self, entry: Entry) -> set[str]:
        """The libraries and tasks that a statement's value comes from."""
        statement = entry.statement
        if entry not in self._origins:
            found = self._origins[entry] = {statement.library} if statement.library else set()
            for name in [] if statement.definitions else statement.reads:
                if name in self.outline.exercise_of:
                    found.add(name)
                elif nearest := self._nearest_first(name, entry):
                    found |= self._origin(nearest[0])
        return self._origins[entry]

    def _in_running_order(self) -> list[Entry]:
        """As in the notebook, but that nothing comes before what it needs at once."""
        begun: set[Entry] = set()
        ordered: list[Entry] = []

        def place(entry: Entry) -> None:
            if entry not in begun:
                begun.add(entry)
                for name, needed in self._taken[entry].items():
                    if entry.statement.reads[name]:
                        place(needed)
                ordered.append(entry)

        def turn(entry: Entry) -> tuple[bool, bool, int]:
            return "*" not in entry.statement.binds, not entry.statement.library, entry.position

        for entry in sorted(self._taken, key=turn):
            place(entry)
        return ordered
