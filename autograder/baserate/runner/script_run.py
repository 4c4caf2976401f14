"""Running a module or a notebook a statement at a time, and watching what becomes of its tasks.

A statement that fails costs only what depends on it. A stub never replaces an answer.
"""

import __future__

import ast
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from pathlib import PurePath
from types import ModuleType
from typing import Any, NoReturn

from baserate.runner.calls import Calls
from baserate.work.program import Position, Program, Script, Source
from baserate.work.scopes import names_set
from baserate.work.statements import Definition, function_at, is_written, separate_statements

_POSTPONED_ANNOTATIONS = __future__.annotations.compiler_flag
# The ids of a task's value and, for a class, of its methods.
State = tuple[int, ...]


class NotDefined(NameError):
    """A task that its script lacks was called."""


class Unavailable(Exception):
    """Its text says why a name has no value. `stack` has the file and line to show with it."""

    def __init__(self, text: str, *stack: tuple[str, int]) -> None:
        super().__init__(text)
        self.stack = stack


class Records:
    """What the scripts of one program share."""

    def __init__(
        self, program: Program, calls: Calls | None, announce: Callable[[Position], None]
    ) -> None:
        self.program, self.announce, self._calls = program, announce, calls
        # What went wrong at the top level of a module. In a notebook, scratch cells may fail.
        self.errors: list[BaseException] = []
        # For each name that is missing because of an error, that error.
        self.undefined: dict[str, BaseException] = {}
        # The values that tasks have had, each with whether it is written. They are kept alive,
        # so that no id is used again.
        self.states: dict[State, bool] = {}
        self._alive: list[object] = []
        self._is_blank = cache(self._is_still_the_stubs)

    def follow(self, task_id: str, value: Any, is_written: bool) -> Any:
        if self._calls:
            value = self._calls.follow(task_id, value, self._is_blank)
        self._alive.append(_parts_of(value))
        self.states[state_of(value)] = is_written
        return value

    def is_written_at(self, filename: str, line: int) -> bool | None:
        """Whether the function around a line is more than the stub's. None if there is none."""
        source = self.program.source_named(filename)
        function = function_at(source.python, line) if source else None
        return self.is_written(function, source) if function and source else None

    def is_written(self, definition: Definition, source: Source) -> bool:
        may_be_a_stub = "NotImplementedError" in source.python  # Most loads then parse no stub.
        return is_written(
            definition, "\n".join(self.program.stubs.values()) if may_be_a_stub else ""
        )

    def _is_still_the_stubs(self, method: Callable[..., Any]) -> bool:
        code = method.__code__
        return self.is_written_at(code.co_filename, code.co_firstlineno) is False


class ScriptRun:
    def __init__(self, script: Script, module: ModuleType, records: Records) -> None:
        self.script, self.module, self._records = script, module, records
        self._names = vars(module)
        # The last written value of each task, the script's own or a borrowed one.
        self._answers: dict[str, Any] = {}
        self._states: dict[str, State] = {}
        self._failed: dict[str, BaseException] = {}
        # For each task, the cells after which it may be at its best: the last one that changed it,
        # and the last that did so and that a kernel would surely have run.
        self.last_cells: dict[str, list[int]] = {}
        self._last_sound_cell: dict[str, int] = {}

    def run_to_the_end(self) -> None:
        for name, place in self.script.lessons_names.items():
            self._records.undefined[name] = Unavailable(
                f"{name} comes from the lesson's own cell ({place}), which is not run when your "
                "code is graded. A task gets all that it needs as arguments."
            )
        for number, source in enumerate(self.script.sources):
            self._run_source(number, source)
        for task in self.script.tasks:
            self._settle(task)

    def take_over(
        self, task: str, restore: Callable[[dict[str, Any]], Mapping[str, BaseException]]
    ) -> None:
        """Begin with the task that `restore` sets, and the names that it needs."""
        try:
            for name, error in restore(self._names).items():
                self._blame(error, [name])
        except Exception as error:
            self._blame(error, [task])
        self._changed_tasks(stub=None)

    def lacks(self, task: str) -> bool:
        is_a_variable = task in self._names and not callable(self._names[task])
        return task not in self._answers and not is_a_variable

    def borrow(self, task: str, other: "ScriptRun") -> None:
        if task in other._answers:
            self._names[task] = self._answers[task] = other._answers[task]
            self._states[task] = state_of(self._names[task])

    def _run_source(self, number: int, source: Source) -> None:
        for fault in source.faults:
            self._note(Unavailable(fault.error, (source.filename, fault.line)), fault.defines)
        is_sound = not source.faults
        # Statements compile one by one, so each must be told of `from __future__`.
        is_postponed = self.script.is_notebook or "from __future__" in source.python
        flags = _POSTPONED_ANNOTATIONS if is_postponed else 0
        for statement in separate_statements(source.statements):
            has_run = self._run_statement(statement, source, flags)
            is_sound = is_sound and has_run
            for task in self._changed_tasks(self._stub_in(statement, source)):
                if is_sound:
                    self._last_sound_cell[task] = number
                self.last_cells[task] = [number, self._last_sound_cell.get(task, number)]

    def _run_statement(self, statement: ast.stmt, source: Source, flags: int) -> bool:
        position = source.position(statement)
        if position in self._records.program.left_out:
            skipped = Unavailable("This line did not finish, and was skipped.", position[:2])
            self._blame(skipped, names_set(statement))
            return False
        self._records.announce(position)
        try:
            code = compile(ast.Module([statement], []), source.filename, "exec", flags, True)
            exec(code, self._names)
        except (Exception, SystemExit) as error:
            self._note(error, names_set(statement))
            return False
        return True

    def _stub_in(self, statement: ast.stmt, source: Source) -> str | None:
        if isinstance(statement, Definition) and statement.name in self.script.tasks:
            return None if self._records.is_written(statement, source) else statement.name
        return None

    def _changed_tasks(self, stub: str | None) -> list[str]:
        """Follow each task that has a new value. Returns those that this script has written."""
        written = []
        for task, task_id in self.script.tasks.items():
            value = self._names.get(task)
            if not callable(value) or state_of(value) == self._states.get(task):
                continue
            is_from_elsewhere = state_of(value) in self._records.states
            is_an_answer = self._records.states.get(state_of(value), task != stub)
            # At once, so that the statements below bind what is followed.
            value = self._names[task] = self._records.follow(task_id, value, is_an_answer)
            self._states[task] = state_of(value)
            if is_an_answer:
                self._answers[task] = value
                if not is_from_elsewhere:
                    written.append(task)
        return written

    def _settle(self, task: str) -> None:
        task_id, value = self.script.tasks[task], self._names.get(task)
        is_judged = task_id.startswith(f"{self._records.program.exercise}.")
        if task in self._names and not callable(value) and not is_judged:
            return  # Here it is a variable with the name of an earlier task.
        if task in self._answers:
            self._names[task] = self._answers[task]
        elif task in self._failed or not callable(value):
            missing = partial(self._raise_not_defined, task)
            self._names[task] = self._records.follow(task_id, missing, is_written=False)

    def _raise_not_defined(self, task: str, /, *args: object, **kwargs: object) -> NoReturn:
        file = PurePath(self.script.path).name
        raise NotDefined(f"{file} does not define {task}.") from self._failed.get(task)

    def _note(self, error: BaseException, unset: Collection[str]) -> None:
        if not (self.script.is_notebook or any(s.is_from_colab for s in self.script.sources)):
            self._records.errors.append(error)
        if isinstance(error, NameError):
            error = self._records.undefined.get(error.name or "", error)
        self._blame(error, unset)

    def _blame(self, error: BaseException, unset: Iterable[str]) -> None:
        for name in unset:
            self._records.undefined.setdefault(name, error)
            self._failed.setdefault(name, error)


def state_of(value: object) -> State:
    return tuple(map(id, _parts_of(value)))


def _parts_of(value: object) -> list[object]:
    members = vars(value).values() if isinstance(value, type) else ()
    return [value, *filter(callable, members)]
