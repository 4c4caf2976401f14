"""The side that holds an answer: it loads a program, makes each call, and encodes the reply."""

import random
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from baserate.feedback.errors.observer import Observer
from baserate.runner import wire
from baserate.runner.arguments import Arguments
from baserate.runner.calls import Calls
from baserate.runner.loading import Loader, headline, stack_of
from baserate.runner.plotting import close_figures
from baserate.runner.protocol import (
    LEFT_OVER,
    MAX_LOAD_ERRORS,
    Action,
    Form,
    Kind,
    Loaded,
    NoResult,
    Start,
)
from baserate.runner.restrictions import Refused, Surroundings
from baserate.runner.script_run import NotDefined
from baserate.values import Handle, TooLarge, plain
from baserate.work.program import Position, Program


class Interpreter:
    """It tells at once of each other task that is called, and each statement that is loaded."""

    def __init__(
        self,
        surroundings: Surroundings,
        report_call: Callable[[str, Form], None],
        announce: Callable[[Position], None] = lambda position: None,
    ) -> None:
        self._announce = announce
        self._surroundings, self._calls = surroundings, Calls(report_call)
        self._task, self._is_public = "", False

    def load(self, program: Program) -> Loaded:
        if program.is_missing:
            raise NoResult("unloadable", f"{program.exercise}.py is missing.")
        self._program = program
        loader = self._loader = Loader(program, self._surroundings, self._calls, self._announce)
        _seed_everything()
        main = loader.load()
        self._objects: list[Any] = [main.module]
        errors = map(loader.describe, loader.records.errors[:MAX_LOAD_ERRORS])
        return Loaded(list(dict.fromkeys(errors)), main.last_cells)

    def begin(self, start: Start) -> None:
        self._task, self._is_public = start.task.partition(".")[2], start.is_public
        self._calls.begin(start.task, start.stand_ins)
        _seed_everything()

    def reply(
        self, action: Action, target: int, name: str, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> wire.Message:
        observer = Observer(self._program)
        close_figures()  # As a notebook does after each cell.

        def call() -> Any:
            return plain(member if action == "read" else member(*args, **kwargs), self._keep)

        try:
            with self._loader.restrictions.applied():
                if action == "pin":
                    setattr(self._objects[target], name, lambda *its, **named: args[0])
                member = getattr(self._objects[target], name)
                if action in ("seconds", "line"):
                    measure = _seconds if action == "seconds" else observer.where_time_goes
                    return wire.encode(["ok", measure(call), None, []])
                arguments = Arguments(args, kwargs)
                if self._is_public:
                    observer.listen_to_numpy()
                value = call()
            changed = arguments.first_changed(member)
            return wire.encode(["ok", value, changed, observer.float_errors])
        except (Exception, SystemExit) as error:
            failure = self._failure(error)
            if self._is_public and failure.kind == "raised" and LEFT_OVER not in failure.classes:
                failure.variables, failure.advice = observer.explain(error)
            # The original frames stay last in the traceback, where --pdb opens.
            raise failure.with_traceback(error.__traceback__) from None

    def _keep(self, value: object) -> Handle:
        """The same object always gets the same handle, so `fit(...) is self` can be checked."""
        number = next((n for n, kept in enumerate(self._objects) if kept is value), None)
        if number is None:
            number = len(self._objects)
            self._objects.append(value)
        return Handle(number, type(value).__name__)

    def _failure(self, error: BaseException) -> NoResult:
        loader = self._loader
        kind: Kind = "raised"
        if isinstance(error, NotDefined) and error.__cause__:
            kind, error = "unloadable", error.__cause__
        elif isinstance(error, NameError) and error.name in loader.records.undefined:
            kind, error = "unloadable", loader.records.undefined[error.name]
        classes = [base.__name__ for base in type(error).__mro__]
        is_to_do = isinstance(error, NotImplementedError)
        if is_to_do and loader.records.is_written_at(*stack_of(error)[-1]):
            return NoResult("raised", headline(error), [*classes, LEFT_OVER], loader.places(error))
        for error_type, its_kind in _KINDS:
            if isinstance(error, error_type):
                kind = its_kind
        misnamed = self._program.misnamed
        if kind == "todo" and self._task in misnamed:
            return NoResult("unloadable", misnamed[self._task])
        if kind in ("todo", "too_large"):
            return NoResult(kind, str(error) if isinstance(error, NotDefined) else "")
        return NoResult(kind, headline(error), classes, loader.places(error))


_KINDS: tuple[tuple[type[BaseException], Kind], ...] = (
    (NotImplementedError, "todo"),
    (NotDefined, "todo"),
    (Refused, "unloadable"),
    (SyntaxError, "unloadable"),
    (SystemExit, "exited"),
    (MemoryError, "memory"),
    (TooLarge, "too_large"),
)


def _seconds(call: Callable[[], object]) -> float:
    """CPU time, but for a call too short for Windows' CPU clock."""
    wall, cpu = time.perf_counter(), time.process_time()
    call()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    return min(wall, cpu) if cpu else wall


def _seed_everything() -> None:
    """An answer that forgets its seed must still get the same verdict every time."""
    random.seed(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)
        # Where `default_rng()` finds a seed when it is given none.
        numpy_random.bit_generator.randbits = random.Random(0).getrandbits
