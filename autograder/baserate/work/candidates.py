"""Which of a submission's modules answer an exercise, going by what they hold, then their names."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from baserate.exercise.built import stub_of
from baserate.exercise.catalog import Exercise
from baserate.work.contents import MODULE_ENDING
from baserate.work.statements import UNREADABLE, Definition, defined_names, is_written, parse

# What browsers, file managers and Canvas add to a second copy of a file.
COPY_MARKS = r"(?:\s*\(\d+\)|[- _]\d+|[- _]+copy|\.py)*"
EXACT, RENAMED, CONTAINED, UNRELATED = range(4)


class Module:
    def __init__(self, path: str, code: bytes) -> None:
        self.path, self.code = path, code
        self.stem = MODULE_ENDING.sub("", path.rpartition("/")[2])
        self.defined = defined_names(code)

    @cached_property
    def tree(self) -> ast.Module | None:
        try:
            return parse(self.code, self.path)
        except UNREADABLE:
            return None

    def is_same_as(self, other: "Module") -> bool:
        """But for comments and layout."""
        if self.tree and other.tree:
            return ast.dump(self.tree) == ast.dump(other.tree)
        return self.code == other.code

    def written(self, exercise: Exercise) -> set[str]:
        """The tasks that it defines, other than as the stub does."""
        tasks = {task.name for task in exercise.tasks} & self.defined
        if not tasks or not self.tree:
            return tasks
        latest = {node.name: node for node in self.tree.body if isinstance(node, Definition)}
        stub = stub_of(exercise)
        return {task for task in tasks if task not in latest or is_written(latest[task], stub)}

    def likeness(self, exercise: Exercise) -> int:
        words = "[-_ ]?".join(exercise.name.split("_"))
        patterns = {
            EXACT: f"(?-i:{exercise.name})",
            RENAMED: rf"(?:copy of |\d+[-_ ])?{words}{COPY_MARKS}",
            CONTAINED: rf"(?:.*[\W_])?{words}(?:[\W_].*)?",
        }
        fits = (n for n, each in patterns.items() if re.fullmatch(each, self.stem, re.IGNORECASE))
        return next(fits, UNRELATED)


@dataclass
class Candidate:
    module: Module
    likeness: int
    written: set[str]
    # False for an untouched stub, an empty file, or a demo that has the exercise in its name.
    is_attempt: bool

    @property
    def rank(self) -> tuple[bool, int, int]:
        return not self.is_attempt, self.likeness, self.module.path.count("/")


def candidates_for(
    exercise: Exercise, modules: Sequence[Module], homes: Mapping[str, set[str]]
) -> list[Candidate]:
    """The best first, and no copies. `homes` has the exercises that each path is named after."""
    distinct: list[Candidate] = []
    for each in sorted(_candidates(exercise, modules, homes), key=lambda each: each.rank):
        if not any(each.module.is_same_as(other.module) for other in distinct):
            distinct.append(each)
    return distinct


def _candidates(
    exercise: Exercise, modules: Sequence[Module], homes: Mapping[str, set[str]]
) -> Iterator[Candidate]:
    tasks = {task.name for task in exercise.tasks}
    for module in modules:
        likeness, written = module.likeness(exercise), module.written(exercise)
        # In another exercise's module, a function with a task's name is likely just a helper.
        if likeness == UNRELATED and (not written or (homes[module.path] and written != tasks)):
            continue
        # It may get its tasks in some other way, such as from the student's own package.
        is_filled = not tasks & module.defined and (not module.tree or bool(module.tree.body))
        yield Candidate(
            module, likeness, written, bool(written) or (is_filled and likeness <= RENAMED)
        )
