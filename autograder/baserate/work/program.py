"""A learner's code as the loader takes it, whether it was written in modules or in cells."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field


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
