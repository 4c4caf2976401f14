"""Loading a learner's modules, so that one bad top-level line costs only what depends on it."""

import __future__

import ast
import builtins
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from baserate.answers.restrictions import MODULE_PREFIX, Refused, Restrictions
from baserate.answers.statements import (
    UNREADABLE,
    NotUtf8,
    is_demo,
    names_bound,
    parse,
    separate_statements,
)
from baserate.catalog import Exercise


@dataclass(frozen=True)
class Source:
    filename: str
    code: bytes


@dataclass(frozen=True)
class Program:
    """An answer module, the learner's other modules, and what they may import."""

    module: str
    sources: Mapping[str, Source]
    allowed_imports: tuple[str, ...]
    # For each of the modules that answers an exercise, its tasks.
    tasks: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Set after loading hung or crashed: leave out the top-level demo code that did it.
    definitions_only: bool = False


def program_for(
    exercise: Exercise, sources: Mapping[str, Source], known: Iterable[Exercise]
) -> Program:
    """The answer to `exercise`, with those of `sources` that it may import, directly or not."""
    needed = {exercise.name: sources[exercise.name]} if exercise.name in sources else {}
    unread = list(needed.values())
    while unread:
        words = imported_names(unread.pop().code)
        for name in sorted(sources.keys() - needed.keys()):
            if name.partition(".")[0] in words:
                needed[name] = sources[name]
                unread.append(sources[name])
    tasks = {e.name: tuple(task.name for task in e.tasks) for e in known if e.name in needed}
    return Program(exercise.name, needed, exercise.manifest.allowed_imports, tasks)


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


class NotDefined(NameError):
    """A task that its module lacks was called."""


class Loader:
    """`follow` is given each task's id and definition, and returns what to bind its name to."""

    def __init__(
        self,
        program: Program,
        confined: bool = True,
        follow: Callable[[str, Any], Any] = lambda task, definition: definition,
    ) -> None:
        self.program, self._follow = program, follow
        self.restrictions = Restrictions(program.allowed_imports, confined, self._import_own)
        self._modules: dict[str, ModuleType] = {}
        # What went wrong at the top level, and for each name that is missing since, the reason.
        self.errors: list[BaseException] = []
        self.undefined: dict[str, BaseException] = {}

    def load(self) -> ModuleType:
        with self.restrictions.applied():
            return self._load(self.program.module)

    def describe(self, error: BaseException) -> str:
        """The error, and the lines of the learner's own files that led to it."""
        if isinstance(error, SyntaxError) and error.filename:
            where = f"{Path(error.filename).name}, line {error.lineno}"
            return f"{type(error).__name__}: {error.msg}\n{where}: {(error.text or '').strip()}"
        name = "" if isinstance(error, Refused | NotUtf8) else f"{type(error).__name__}: "
        headline = f"{name}{str(error)[:400]}".removesuffix(": ")
        return "\n".join([headline, *self.places(error)])

    def places(self, error: BaseException) -> list[str]:
        sources = {source.filename: source for source in self.program.sources.values()}
        places = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if (source := sources.get(frame.f_code.co_filename)) and line:
                text = source.code.splitlines()[line - 1].decode("utf-8-sig", "replace").strip()
                places.append(f"{Path(source.filename).name}, line {line}: {text[:200]}")
        return list(dict.fromkeys(places[-3:]))

    def _load(self, name: str) -> ModuleType:
        source, tasks = self.program.sources[name], self.program.tasks.get(name, ())
        try:
            steps = _compiled(source, self.program.definitions_only)
        except UNREADABLE as error:
            # Another exercise's tasks can still be imported, and fail when they are called.
            if name == self.program.module or not tasks:
                raise
            steps = []
            self._note(error, tasks)
        module = ModuleType(MODULE_PREFIX + name)
        module.__file__, names = source.filename, vars(module)
        names["__builtins__"] = {**vars(builtins), "__import__": self._import, "input": _no_input}
        self._register(name, module)
        followed: dict[str, Any] = {}
        for node, code in steps:
            try:
                exec(code, names)
            except (Exception, SystemExit) as error:
                self._note(error, names_bound(node))
            # At once, so that the statements below bind what is followed.
            for task in tasks:
                if names.get(task) is not followed.get(task):
                    names[task] = followed[task] = self._follow(f"{name}.{task}", names.get(task))
        for task in set(tasks) - names.keys():
            names[task] = self._follow(f"{name}.{task}", partial(_not_defined, source, task))
        return module

    def _note(self, error: BaseException, unbound: Iterable[str]) -> None:
        self.errors.append(error)
        for name in unbound:
            self.undefined.setdefault(name, error)

    def _import_own(self, name: str) -> ModuleType | None:
        if name not in self._modules and "." in name:
            self._import_own(name.rpartition(".")[0])
        if name not in self._modules:
            if name in self.program.sources:
                self._load(name)
            elif self._is_package(name):
                self._register(name, ModuleType(MODULE_PREFIX + name))
        return self._modules.get(name)

    def _is_package(self, name: str) -> bool:
        return any(other.startswith(f"{name}.") for other in self.program.sources)

    def _register(self, name: str, module: ModuleType) -> None:
        def submodule(attribute: str) -> ModuleType:
            if found := self._import_own(f"{name}.{attribute}"):
                return found
            raise AttributeError(f"{name} has no {attribute}")

        self._modules[name] = sys.modules[module.__name__] = module
        if self._is_package(name):
            vars(module)["__getattr__"] = submodule

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        really = partial(builtins.__import__, name, globals, locals, fromlist, level)
        # A library's C code imports through its caller's hook, and always passes an empty list.
        if fromlist == []:
            return really()
        if level:
            importer = globals["__name__"].removeprefix(MODULE_PREFIX)
            package = importer.split(".")[: None if self._is_package(importer) else -1]
            name = ".".join(filter(None, [*package[: len(package) - level + 1], name]))
        module = self.restrictions.import_for_answer(name, really)
        # `import utils.stats` binds the package.
        is_own = module is self._modules.get(name)
        return self._modules[name.partition(".")[0]] if is_own and not fromlist else module


def _compiled(source: Source, definitions_only: bool) -> list[tuple[ast.stmt, Any]]:
    tree = parse(source.code, source.filename)
    # Statements compile one by one, so each must be told of `from __future__`.
    postponed = any(
        isinstance(n, ast.ImportFrom) and n.module == "__future__" for n in tree.body[:3]
    )
    flags = __future__.annotations.compiler_flag if postponed else 0
    return [
        (node, compile(ast.Module([node], []), source.filename, "exec", flags, True))
        for node in separate_statements(tree)
        if not (definitions_only and is_demo(node, tree))
    ]


def _not_defined(source: Source, task: str, /, *args: object, **kwargs: object) -> NoReturn:
    raise NotDefined(f"{Path(source.filename).name} does not define {task}.", name=task)


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input(). A task gets all it needs as arguments.")
