"""Which of a submission's modules is an exercise's own, going by what it holds, then its name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from baserate.exercise.built import stub_of
from baserate.exercise.catalog import Exercise
from baserate.work.contents import MODULE_ENDING
from baserate.work.program import Source
from baserate.work.reading import defined_names
from baserate.work.statements import Definition, is_written

# What browsers, file managers and Canvas add to a second copy of a file.
COPY_MARKS = r"(?:\s*\(\d+\)|[- _]\d+|[- _]+copy|\.py)*"
EXACT, RENAMED, CONTAINED, UNRELATED = range(4)


class Module:
    def __init__(self, path: str, code: bytes) -> None:
        self.path, self.source = path, Source(path, code)
        self.stem = MODULE_ENDING.sub("", path.rpartition("/")[2])
        self.defined = defined_names(code)

    def written(self, exercise: Exercise) -> set[str]:
        """The tasks that it defines, other than as the stub does."""
        tasks = {task.name for task in exercise.tasks} & self.defined
        if not tasks:
            return tasks
        latest = {n.name: n for n in self.source.statements if isinstance(n, Definition)}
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


def best_candidate(
    exercise: Exercise, modules: Sequence[Module], homes: Mapping[str, set[str]]
) -> Candidate | None:
    """`homes` has the exercises that each path is named after."""
    return min(_candidates(exercise, modules, homes), key=lambda each: each.rank, default=None)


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
        source = module.source
        is_filled = not tasks & module.defined and bool(source.statements or source.faults)
        yield Candidate(
            module, likeness, written, bool(written) or (is_filled and likeness <= RENAMED)
        )
