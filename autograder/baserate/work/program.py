"""A learner's code as the loader takes it, whether it was written in modules or in cells."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from baserate.explanation import Place

# Dataclasses look a module up in sys.modules; the prefix keeps it from hiding a library there.
MODULE_PREFIX = "answer_"
_SHOWN_PLACES = 3


@dataclass(frozen=True)
class Excerpt:
    """A task from a notebook: its statements, each named after its cell and on its own lines."""

    place: str
    statements: tuple["Source", ...]
    # Names that it uses and cannot have, each with the reason.
    withheld: Mapping[str, str]


@dataclass(frozen=True)
class Source:
    filename: str
    code: bytes
    # The rest is only for a module that answers an exercise. These tasks come from cells:
    excerpts: Mapping[str, Excerpt] = field(default_factory=dict)
    # For a task that is not written, what to say of a definition with nearly its name.
    misnamed: Mapping[str, str] = field(default_factory=dict)

    def parts(self) -> Iterator["Source"]:
        yield self
        for excerpt in self.excerpts.values():
            yield from excerpt.statements

    def line(self, number: int | None) -> str:
        lines = self.code.splitlines()
        if not number or number > len(lines):
            return ""
        return lines[number - 1].decode("utf-8-sig", "replace").strip()

    def imported_names(self) -> set[str]:
        return set().union(*(imported_names(part.code) for part in self.parts()))


@dataclass(frozen=True)
class Program:
    """An answer module, the learner's other modules, and what they may import."""

    module: str
    sources: Mapping[str, Source]
    allowed_imports: tuple[str, ...]
    # For each of the modules that answers an exercise, its tasks and its stub.
    tasks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    stubs: Mapping[str, str] = field(default_factory=dict)
    # Set after loading hung or crashed: leave out the top-level demo code that did it.
    definitions_only: bool = False

    @property
    def is_untouched(self) -> bool:
        """Whether its module is missing, or is just the stub with no task in a cell."""
        source = self.sources.get(self.module)
        if source is None:
            return True
        is_the_stub = source.code.splitlines() == self.stubs[self.module].encode().splitlines()
        return is_the_stub and not source.excerpts and not source.misnamed

    def parts(self) -> Iterator[Source]:
        for source in self.sources.values():
            yield from source.parts()

    def part_at(self, filename: str, line: int) -> Source | None:
        """A cell's statements share its name, and each has only its own lines."""
        named = (part for part in self.parts() if part.filename == filename)
        return next((part for part in named if part.line(line)), None)

    def places(self, stack: Iterable[tuple[str, int]]) -> list[Place]:
        """The last few of the student's own lines in a stack of file names and line numbers."""
        places = []
        for filename, line in stack:
            if part := self.part_at(filename, line):
                places.append(Place(PurePath(filename).name, line, part.line(line)[:200]))
        return list(dict.fromkeys(places[-_SHOWN_PLACES:]))


def importable_names(parts: Sequence[str]) -> Iterator[str]:
    """A file at hw/utils/stats is `stats`, `utils.stats` and `hw.utils.stats`."""
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    for start in reversed(range(len(parts))):
        if not parts[start].isidentifier():
            return
        yield ".".join(parts[start:])


def imported_names(code: bytes) -> set[str]:
    """Every word on a line that has "import" in it: more than is imported, never less."""
    lines = code.replace(b"\r", b"").replace(b"\\\n", b" ").split(b"\n")
    text = b" ".join(line for line in lines if b"import" in line).decode(errors="replace")
    return set(re.findall(r"\w+", text))
