"""Loading a learner's modules, so that one bad top-level line costs only what depends on it."""

import __future__

import ast
import builtins
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import Any

# Plots are no part of a grade, and a window would stall the checks.
PLOTTING = frozenset({"matplotlib", "pylab", "seaborn"})
# Dataclasses look a module up in sys.modules; the prefix keeps it from hiding a library there.
MODULE_PREFIX = "answer_"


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
    # Set after loading hung or crashed: leave out the top-level demo code that did it.
    definitions_only: bool = False


def program_for(module: str, sources: Mapping[str, Source], allowed: tuple[str, ...]) -> Program:
    """`module` with those of `sources` that it may import, directly or not."""
    needed = {module: sources[module]} if module in sources else {}
    unread = list(needed.values())
    while unread:
        for name in imported_names(unread.pop().code) & sources.keys() - needed.keys():
            needed[name] = sources[name]
            unread.append(sources[name])
    return Program(module, needed, allowed)


def imported_names(code: bytes) -> set[str]:
    """Every word on a line that has "import" in it: more than is imported, never less."""
    lines = code.replace(b"\r", b"").replace(b"\\\n", b" ").split(b"\n")
    text = b" ".join(line for line in lines if b"import" in line).decode(errors="replace")
    return set(re.findall(r"\w+", text))


class Refused(ModuleNotFoundError):
    def __init__(self, library: str, allowed: tuple[str, ...]) -> None:
        usable = ", ".join(["the standard library", *allowed])
        super().__init__(
            f"{library} cannot be imported here: the point is to write this yourself. "
            f"You may use {usable} and your own .py files."
        )


class Inert:
    """Stands in for a plotting library: every use of it does nothing."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: object, **kwargs: object) -> "Inert":
        return self

    def __getitem__(self, key: object) -> "Inert":
        return self

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __iter__(self) -> Iterator["Inert"]:
        return iter((self, self))  # As in `figure, axes = plt.subplots()`.


class Loader:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.modules: dict[str, ModuleType] = {}
        # For each name that a failed top-level statement should have defined, the reason.
        self.undefined: dict[str, BaseException] = {}

    def load(self, name: str) -> ModuleType:
        if name in self.modules:
            return self.modules[name]
        source = self.program.sources[name]
        tree = ast.parse(source.code, source.filename)
        flags = _flags(tree)
        steps = [
            (node, compile(ast.Module([node], []), source.filename, "exec", flags, True))
            for node in tree.body
        ]
        module = ModuleType(MODULE_PREFIX + name)
        module.__file__ = source.filename
        vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        self.modules[name] = sys.modules[module.__name__] = module
        for node, code in steps:
            if self.program.definitions_only and _is_demo(node, tree):
                continue
            try:
                exec(code, vars(module))
            except (Exception, SystemExit) as error:
                for unbound in _names_bound(node):
                    self.undefined.setdefault(unbound, error)
        return module

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Any = (),
        level: int = 0,
    ) -> Any:
        library = name.partition(".")[0]
        allowed = self.program.allowed_imports
        # A library's C code imports through its caller's hook, and always passes an empty list.
        if library in sys.stdlib_module_names or library in allowed or fromlist == []:
            return builtins.__import__(name, globals, locals, fromlist, level)
        if library in PLOTTING:
            return Inert()
        if name in self.program.sources:
            return self.load(name)
        raise Refused(library or "A package", allowed)


def _flags(tree: ast.Module) -> int:
    """Statements compile one by one, so each must be told of `from __future__`."""
    postponed = any(
        isinstance(n, ast.ImportFrom) and n.module == "__future__" for n in tree.body[:3]
    )
    return __future__.annotations.compiler_flag if postponed else 0


def _names_bound(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        yield statement.name
        return
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            yield node.asname or node.name.partition(".")[0]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id


def _is_demo(statement: ast.stmt, tree: ast.Module) -> bool:
    """Anything but an import, a definition or an assignment that calls none of the module's own."""
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        own = {node.name for node in tree.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        calls = (node.func for node in ast.walk(statement) if isinstance(node, ast.Call))
        return any(isinstance(called, ast.Name) and called.id in own for called in calls)
    return not isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)
