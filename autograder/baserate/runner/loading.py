"""Loading a learner's modules, so that one bad top-level line costs only what depends on it."""

import ast
import builtins
import sys
import traceback
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from baserate.explanation import Place
from baserate.runner.calls import Calls
from baserate.runner.plotting import Placeholder, is_plotting
from baserate.runner.restrictions import Refused, Restrictions, Surroundings
from baserate.work.program import MODULE_PREFIX, Excerpt, Program, Source
from baserate.work.statements import (
    POSTPONED_ANNOTATIONS,
    UNREADABLE,
    NotUtf8,
    defined_names,
    function_at,
    is_demo,
    is_written,
    names_bound,
    parse,
    separate_statements,
)

Steps = list[tuple[ast.stmt, Any]]


class NotDefined(NameError):
    """A task that its module lacks was called."""


class Unavailable(Exception):
    """Its text says why a name has no value."""


class Loader:
    """Given `calls`, it has every task called through that."""

    def __init__(
        self, program: Program, surroundings: Surroundings, calls: Calls | None = None
    ) -> None:
        self.program, self._surroundings, self._calls = program, surroundings, calls
        self.restrictions = Restrictions(program.allowed_imports, surroundings, self._import_own)
        self._modules: dict[str, ModuleType] = {}
        self._is_blank = cache(self._is_still_the_stubs)
        # What went wrong at the top level, and for each name that is missing since, the reason.
        self.errors: list[BaseException] = []
        self.undefined: dict[str, BaseException] = {}

    def load(self) -> ModuleType:
        with self.restrictions.applied():
            return self._load(self.program.module)

    def describe(self, error: BaseException) -> str:
        return "\n".join([headline(error), *map(str, self.places(error))])

    def places(self, error: BaseException) -> list[Place]:
        """The lines of the learner's own files that led to it."""
        if isinstance(error, SyntaxError) and error.filename:
            return [Place(Path(error.filename).name, error.lineno or 0, (error.text or "").strip())]
        return self.program.places(stack_of(error))

    def is_left_over(self, error: NotImplementedError) -> bool:
        """Whether the stub's `raise` came from a function that the learner has begun to write."""
        function = self._function_at(*stack_of(error)[-1])
        return function is not None and self._is_written(function)

    def _is_still_the_stubs(self, method: Callable[..., Any]) -> bool:
        code = method.__code__
        function = self._function_at(code.co_filename, code.co_firstlineno)
        return function is not None and not self._is_written(function)

    def _function_at(self, filename: str, line: int) -> ast.FunctionDef | None:
        part = self.program.part_at(filename, line)
        return function_at(part.code, line) if part else None

    def _is_written(self, function: ast.FunctionDef) -> bool:
        return is_written(function, "\n".join(self.program.stubs.values()))

    def _follow(self, task: str, definition: Any) -> Any:
        return self._calls.follow(task, definition, self._is_blank) if self._calls else definition

    def _load(self, name: str) -> ModuleType:
        source, tasks = self.program.sources[name], self.program.tasks.get(name, ())
        own = [task for task in tasks if task not in source.excerpts]
        try:
            steps = _compiled(source, self.program.definitions_only)
        except UNREADABLE as error:
            # Another exercise's tasks can still be imported, and fail when they are called.
            if (name == self.program.module and not source.excerpts) or not tasks:
                raise
            steps = []
            self._note(error, own)
        module = self._new_module(name)
        # So that a file which it writes beside itself goes into the scratch folder.
        module.__file__ = str(self._surroundings.scratch / Path(source.filename).name)
        names = vars(module)
        self._run(steps, names, name, own)
        for task in set(tasks) - names.keys():
            names[task] = self._follow(f"{name}.{task}", partial(_not_defined, source, task))
        # Each has names of its own, so that a cell's helper cannot replace one of the module's.
        from_cells = []
        for task, excerpt in source.excerpts.items():
            from_cells.append(its := vars(self._new_module(f"{name} {task}")))
            its |= {other: names[other] for other in tasks if other != task}
            self._run(self._steps_of(excerpt), its, name, [task])
            names[task] = its.get(task) or partial(_not_defined, source, task)
        for its in from_cells:
            its |= {task: names[task] for task in tasks}
        return module

    def _new_module(self, name: str) -> ModuleType:
        module = ModuleType(MODULE_PREFIX + name)
        changed = {"__import__": self._import, "input": _no_input, "display": print}
        vars(module)["__builtins__"] = vars(builtins) | changed
        self._register(name, module)
        return module

    def _steps_of(self, excerpt: Excerpt) -> Steps:
        self.undefined |= {name: Unavailable(why) for name, why in excerpt.withheld.items()}
        steps = []
        for statement in excerpt.statements:
            try:
                steps += _compiled(statement, self.program.definitions_only, is_cell=True)
            except UNREADABLE as error:
                self.undefined |= dict.fromkeys(defined_names(statement.code), error)
        return steps

    def _run(
        self, steps: Steps, names: dict[str, Any], module: str, tasks: Collection[str]
    ) -> None:
        followed: dict[str, Any] = {}
        for node, code in steps:
            try:
                exec(code, names)
            except (Exception, SystemExit) as error:
                self._note(error, names_bound(node))
            # At once, so that the statements below bind what is followed.
            for task in tasks:
                if names.get(task) is not followed.get(task):
                    names[task] = followed[task] = self._follow(f"{module}.{task}", names.get(task))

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
        if is_plotting(name) and (load_plotting := self._surroundings.load_plotting):
            return Placeholder.for_import(name, fromlist, load_plotting)
        module = self.restrictions.import_for_answer(name, really)
        # `import utils.stats` binds the package.
        is_own = module is self._modules.get(name)
        return self._modules[name.partition(".")[0]] if is_own and not fromlist else module


def headline(error: BaseException) -> str:
    """As the last line of a traceback. The kit's own errors are whole sentences, with no class."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg}"
    text = str(error)[:400]
    if isinstance(error, Refused | NotUtf8 | Unavailable):
        return text
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def stack_of(error: BaseException) -> list[tuple[str, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame.f_code.co_filename, line) for frame, line in frames]


def _compiled(source: Source, definitions_only: bool, is_cell: bool = False) -> Steps:
    tree = parse(source.code, source.filename)
    # Statements compile one by one, so each must be told of `from __future__`.
    postponed = any(
        isinstance(n, ast.ImportFrom) and n.module == "__future__" for n in tree.body[:3]
    )
    flags = POSTPONED_ANNOTATIONS if postponed or is_cell else 0
    return [
        (node, compile(ast.Module([node], []), source.filename, "exec", flags, True))
        for node in separate_statements(tree)
        if not (definitions_only and is_demo(node, tree))
    ]


def _not_defined(source: Source, task: str, /, *args: object, **kwargs: object) -> NoReturn:
    raise NotDefined(f"{Path(source.filename).name} does not define {task}.", name=task)


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input(). A task gets all it needs as arguments.")
