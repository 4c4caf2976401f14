"""Loading a program: its scripts, and what they import from one another."""

import builtins
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from baserate.explanation import Place
from baserate.runner.calls import Calls
from baserate.runner.held import unpickle_held
from baserate.runner.plotting import Placeholder, is_plotting
from baserate.runner.restrictions import Refused, Restrictions, Surroundings
from baserate.runner.script_run import Records, ScriptRun, Unavailable
from baserate.runner.shell import Shell
from baserate.work.program import MODULE_PREFIX, Held, Position, Program, Script

# Puts a task that a kernel holds among these names. Gives the reason for each that it left out.
Restore = Callable[[Held, dict[str, Any]], Mapping[str, BaseException]]


class Loader:
    """Given `calls`, it has every task called through that.

    `announce` is told of each top-level statement just before it runs.
    """

    def __init__(
        self,
        program: Program,
        surroundings: Surroundings,
        calls: Calls | None = None,
        announce: Callable[[Position], None] = lambda position: None,
        restore: Restore | None = None,
    ) -> None:
        self.program, self._surroundings = program, surroundings
        self.restrictions = Restrictions(program.allowed_imports, surroundings, self._import_own)
        self.records = Records(program, calls, announce)
        self._restore = restore or partial(unpickle_held, import_module=self._import_leaf)
        self._runs: dict[tuple[str, str], ScriptRun] = {}
        self._modules: dict[str, ModuleType] = {}

    def load(self) -> ScriptRun:
        with self.restrictions.applied(is_loading=True):
            main = self._run(self.program.main)
            # Two scripts that need each other's tasks could not have them until now.
            for run in list(self._runs.values()):
                self._provide_for(run)
        return main

    def describe(self, error: BaseException) -> str:
        return "\n".join([headline(error), *map(str, self.places(error))])

    def places(self, error: BaseException) -> list[Place]:
        """The lines of the learner's own files that led to it."""
        if isinstance(error, Unavailable):
            return self.program.places(error.stack)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            return self.program.places([(error.filename, error.lineno)])
        return self.program.places(stack_of(error))

    def _run(self, script: Script) -> ScriptRun:
        if (script.path, script.module) in self._runs:
            return self._runs[script.path, script.module]
        module = self._new_module(script)
        run = self._runs[script.path, script.module] = ScriptRun(script, module, self.records)
        if script.is_notebook:  # As `%check` puts a module's tasks into the kernel.
            self._provide_for(run)
        if script.held:
            run.take_over(script.held.task, partial(self._restore, script.held))
        run.run_to_the_end()
        self._provide_for(run)
        return run

    def _provide_for(self, run: ScriptRun) -> None:
        """Give it the tasks that it has not written, from wherever they are."""
        for task, task_id in run.script.tasks.items():
            for script in self.program.providers.get(task_id, ()):
                if run.lacks(task) and script.path != run.script.path:
                    run.borrow(task, self._run(script))

    def _new_module(self, script: Script) -> ModuleType:
        if script.is_notebook:
            module = ModuleType(script.module)
        else:
            module = self._register(script.module)
            # So that a file which it writes beside itself goes into the scratch folder.
            module.__file__ = str(self._surroundings.scratch / Path(script.path).name)
        shell = Shell(vars(module), self.program, self._import_own)
        given = {"input": _no_input, "display": print, "get_ipython": lambda: shell}
        vars(module)["__builtins__"] = vars(builtins) | given | {"__import__": self._import}
        if script.held:  # Unpickling gives its functions Python's own built-in names.
            vars(module).update(given)
        return module

    def _import_own(self, name: str) -> ModuleType | None:
        if name not in self._modules and "." in name:
            self._import_own(name.rpartition(".")[0])
        if name in self.program.modules:
            return self._run(self.program.modules[name]).module
        if name not in self._modules and self._is_package(name):
            self._register(name)
        return self._modules.get(name)

    def _is_package(self, name: str) -> bool:
        return any(other.startswith(f"{name}.") for other in self.program.modules)

    def _register(self, name: str) -> ModuleType:
        def submodule(attribute: str) -> ModuleType:
            if found := self._import_own(f"{name}.{attribute}"):
                return found
            raise AttributeError(f"{name} has no {attribute}")

        module = ModuleType(MODULE_PREFIX + name)
        self._modules[name] = sys.modules[module.__name__] = module
        if self._is_package(name):
            vars(module)["__getattr__"] = submodule
        return module

    def _import_leaf(self, name: str) -> Any:
        return self._import(name.removeprefix(MODULE_PREFIX), fromlist=("__name__",))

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
        return self.restrictions.import_for_answer(name, really, binds_package=not fromlist)


def headline(error: BaseException) -> str:
    """As the last line of a traceback. The kit's own errors are whole sentences, with no class."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{type(error).__name__}: {error.msg}"
    text = str(error)[:400]
    if isinstance(error, Refused | Unavailable):
        return text
    return f"{type(error).__name__}: {text}".removesuffix(": ")


def stack_of(error: BaseException) -> list[tuple[str, int]]:
    frames = traceback.walk_tb(error.__traceback__)
    return [(frame.f_code.co_filename, line) for frame, line in frames]


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("nobody is there to answer input(). A task gets all it needs as arguments.")
