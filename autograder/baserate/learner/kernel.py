"""The learner's tasks in a kernel: those that it holds, and those that are put there from files."""

import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from importlib.machinery import ModuleSpec
from inspect import isfunction
from pathlib import Path
from types import ModuleType
from typing import Any

from IPython.utils.capture import capture_output

from baserate.errors import UserError
from baserate.exercise.built import stub_of
from baserate.exercise.catalog import Exercise
from baserate.learner.panels import Panel
from baserate.learner.pickling import cell_behind, pickled_task
from baserate.runner.loading import Loader, stack_of
from baserate.runner.plotting import PYPLOT
from baserate.runner.restrictions import Surroundings
from baserate.work.program import NOTEBOOK, Held, Position, Program, Script, is_students
from baserate.work.statements import function_at, is_written
from baserate.work.workspace import Workspace

_TOO_SLOW = (
    "If it is too slow for the lesson's data, look for a pass over all the rows that is made for "
    "every row. Grading checks the size that the docstring promises."
)


class Kernel:
    """`folder` is the notebook's, and `saved` gives the workspace as it is on the disk."""

    def __init__(self, shell: Any, folder: Path, saved: Callable[[], Workspace]) -> None:
        self._shell, self._folder, self._saved = shell, folder, saved
        # What the kit has loaded from files. The saved file is judged, and not such a copy.
        self._from_files: list[object] = []
        # By task: why it could not be sent to the checks when that was last tried.
        self.unsent: dict[str, str] = {}
        # The top-level statements that the checks found not to end.
        self.left_out: frozenset[Position] = frozenset()
        self._exercises: set[str] = set()
        with suppress(UserError):
            self._allow_imports(saved())

    def workspace(self, saved: Workspace, exercise: Exercise) -> Workspace:
        """With what the kernel holds in place of this folder's saved notebooks."""
        held, tasks = dict[str, Script](), dict[str, str]()
        self.unsent = {}
        for each in saved.exercises[: saved.exercises.index(exercise) + 1]:
            tasks = tasks | {task.name: f"{each.name}.{task.name}" for task in each.tasks}
            for task in (task.name for task in each.tasks):
                if self.holds(each, task) and (pickled := self._pickled(task)):
                    path = f"this kernel's {task}"
                    held[tasks[task]] = Script(path, NOTEBOOK, (), tasks, held=pickled)
        is_all_there = self.unsent.keys().isdisjoint(task.name for task in exercise.tasks)
        run = "\n".join(self._shell.history_manager.input_hist_raw).encode(errors="replace")
        running_in = self._folder if is_all_there else None
        return replace(saved, held=held, running_in=running_in, run_in_the_kernel=run)

    def holds(self, exercise: Exercise, task: str) -> bool:
        """Whether the task's name means something that the learner has written in a cell."""
        value = self._shell.user_ns.get(task)
        if not callable(value):
            return False
        if isinstance(value, type) and _methods_from_cells(value):
            return not all(self._is_stub(each, exercise) for each in _methods_from_cells(value))
        if self._is_from_a_file(value):
            return False
        if getattr(value, "__module__", None) != NOTEBOOK:  # A namesake, as scikit-learn has.
            return bool(getattr(value, "__name__", None) != task)
        return not self._is_stub(value, exercise)

    def meaning_of(self, task: str) -> str:
        """What a task's name is instead of a task, if anything."""
        if task not in self._shell.user_ns:
            return ""
        value = self._shell.user_ns[task]
        if not callable(value):
            return f"a value of the type `{type(value).__name__}`"
        module = str(getattr(value, "__module__", NOTEBOOK))
        if is_students(module) or self._is_from_a_file(value):
            return ""
        return f"the one from `{module}`"

    def define(self, workspace: Workspace, exercise: Exercise, tasks: Sequence[str]) -> Program:
        """Put in those of the tasks that it does not hold, so that cells can call them."""
        code = workspace.student_code(exercise)
        for task in tasks:
            if not self.holds(exercise, task):
                script = next((each.script for each in code.versions(exercise, task)), None)
                module = self._loaded(code.program(exercise, script))
                self._shell.push({task: getattr(module, task)})
        return code.program(exercise)

    def run_with_tasks(
        self, workspace: Workspace, exercise: Exercise, tasks: Sequence[str], cell: str
    ) -> Panel | None:
        """Run one of the lesson's cells. Returns what to say if that went wrong."""
        program, names = self.define(workspace, exercise, tasks), self._shell.user_ns
        own = {name: value for name, value in names.items() if name in tasks or _is_own(value)}
        try:
            with _one_process(program):
                error = self._shell.run_cell(cell).error_in_exec
        finally:
            # The lesson may have imported scikit-learn's `roc_curve`, or set `precision`.
            self._shell.push(own)
        if isinstance(error, NameError):
            return Panel("This cell needs the lesson's first code cell. Run that, then this again.")
        if isinstance(error, KeyboardInterrupt) and (places := program.places(stack_of(error))):
            panel = Panel("Stopped while your code was running", "bad")
            return panel.show("\n".join(map(str, places))).say(_TOO_SLOW)
        return None

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """For `sys.meta_path`: a cell imports an exercise's answer as the checks do."""
        return ModuleSpec(name, self) if name in self._exercises else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        saved = self._saved()
        (exercise,) = (each for each in saved.exercises if each.name == module.__name__)
        code = self.workspace(saved, exercise).student_code(exercise)
        names = vars(self._loaded(code.program(exercise, code.module(exercise.name))))
        vars(module).update({name: names[name] for name in names if not name.startswith("__")})

    def _allow_imports(self, saved: Workspace) -> None:
        self._exercises = {exercise.name for exercise in saved.exercises}
        sys.meta_path.insert(0, self)
        sys.path += [str(folder) for folder in saved.folders()]

    def _pickled(self, task: str) -> Held | None:
        value = self._shell.user_ns[task]
        if isinstance(value, type) and value.__module__ != NOTEBOOK:
            # A file's class is pickled as just its name, without the methods that cells gave it.
            added = {name: each for name, each in vars(value).items() if _is_from_a_cell(each)}
            value = type(task, (value,), added | {"__module__": NOTEBOOK})
        try:
            return pickled_task(self._shell, task, value)
        except Exception as error:
            self.unsent[task] = str(error)
            return None

    def _is_stub(self, value: object, exercise: Exercise) -> bool:
        if not isfunction(value) or not (cell := cell_behind(self._shell, value.__code__)):
            return False
        function = function_at(cell.python, value.__code__.co_firstlineno)
        return function is not None and not is_written(function, stub_of(exercise))

    def _is_from_a_file(self, value: object) -> bool:
        return any(value is each for each in self._from_files)

    def _loaded(self, program: Program) -> ModuleType:
        """What a module's own demo lines print, draw or write is no part of this cell."""

        def restore(held: Held, names: dict[str, Any]) -> dict[str, BaseException]:
            names[held.task] = self._shell.user_ns[held.task]
            return {}

        notebooks = (s for s in program.scripts() if s.is_notebook)
        left_out = self.left_out.union(*(script.demos() for script in notebooks))
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
            chdir(scratch),
            _one_process(program),
            capture_output(),
            _no_new_figures(),
        ):
            surroundings = Surroundings(Path(scratch))
            loader = Loader(replace(program, left_out=left_out), surroundings, restore=restore)
            module = loader.load().module
        for task in program.main.tasks:
            if (value := getattr(module, task, None)) is not self._shell.user_ns.get(task):
                self._from_files.append(value)
        return module


def _methods_from_cells(value: type) -> list[object]:
    return list(filter(_is_from_a_cell, vars(value).values()))


def _is_from_a_cell(value: object) -> bool:
    return isfunction(value) and value.__globals__ is vars(sys.modules[NOTEBOOK])


def _is_own(value: object) -> bool:
    return callable(value) and is_students(getattr(value, "__module__", None))


@contextmanager
def _no_new_figures() -> Iterator[None]:
    before = _open_figures()
    yield
    for number in _open_figures() - before:
        sys.modules[PYPLOT].close(number)


def _open_figures() -> set[int]:
    return set(sys.modules[PYPLOT].get_fignums()) if PYPLOT in sys.modules else set()


@contextmanager
def _one_process(program: Program) -> Iterator[None]:
    """As in the checks, `n_jobs` starts no process: it could not load the answer."""
    if "sklearn" not in program.allowed_imports:
        yield
        return
    from joblib import parallel_config

    with parallel_config(backend="sequential"):
        yield
