"""The host holds a loaded answer and calls it. Checks see nothing but its replies."""

import io
import pickle
import random
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from baserate.feedback.errors.observer import Observer
from baserate.runner import wire
from baserate.runner.arguments import Arguments
from baserate.runner.calls import Calls, Form, StandIn
from baserate.runner.loading import Loader, NotDefined
from baserate.runner.restrictions import Refused
from baserate.values import Handle, TooLarge, plain
from baserate.work.program import Program
from baserate.work.statements import UNREADABLE

MODULE = Handle(0, "module")
MAX_LOAD_ERRORS = 3
# Among an error's classes, it marks the stub's `raise` in a function that has been written.
LEFT_OVER = "LeftOver"

Action = Literal["call", "read", "pin", "seconds", "line"]
Kind = Literal["raised", "todo", "unloadable", "exited", "memory", "too_large", "died", "timeout"]


class NoResult(Exception):
    """The answer gave no result.

    `detail` and `errors` (the exception's class and its bases) come from the answer, which may
    have copied its input into them. They are for showing only when that input is public.
    """

    def __init__(self, kind: Kind, detail: str = "", errors: tuple[str, ...] = ()) -> None:
        super().__init__(detail or kind)
        self.kind, self.detail, self.errors = kind, detail, errors
        self.mistake: str | None = None
        # An id and a sentence on what the error means. They too come from the answer.
        self.advice: tuple[str, str] | None = None


class Start(NamedTuple):
    """A check of `task` begins, in which these other tasks are replaced by right ones."""

    task: str
    stand_ins: Mapping[str, StandIn]
    # Its inputs are public, so it is worth finding out what to say of a failure.
    explains: bool = False


class Request(NamedTuple):
    """What to do with the member `name` of the object with the number `target`.

    To "pin" a method is to make it return the first argument from now on. "seconds" and "line"
    make the call, and give in place of its result its time, or the line at which that goes.
    """

    action: Action
    target: int
    name: str
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Reply(NamedTuple):
    value: Any
    changed_argument: str | None = None
    float_errors: Sequence[str] = ()


class Host(Protocol):
    # The other tasks that the answer has called since the check began, and how each returned.
    called: dict[str, Form]
    program: Program

    def load(self, program: Program) -> list[str]:
        """Returns the errors at the top level of its modules."""

    def begin(self, start: Start) -> None: ...

    def ask(self, request: Request) -> Reply: ...


class LocalHost:
    """Runs the answer in this process. `confined` refuses what the grader's confinement would.

    A worker gives `report_call`, to pass on at once what is otherwise kept in `called`.
    """

    def __init__(
        self, confined: bool = True, report_call: Callable[[str, Form], None] | None = None
    ) -> None:
        self._confined = confined
        self._calls = Calls(report_call or (lambda task, form: self.called.update({task: form})))
        self._task, self._explains = "", False
        self.called: dict[str, Form] = {}

    def load(self, program: Program) -> list[str]:
        if program.module not in program.sources:
            raise NoResult("unloadable", f"{program.module}.py is missing.")
        self.program = program
        self._loader = Loader(program, self._confined, self._calls.follow)
        _seed_everything()
        try:
            self._objects: list[Any] = [self._loader.load()]
        except UNREADABLE as error:
            raise NoResult("unloadable", self._loader.describe(error)) from None
        return list(
            dict.fromkeys(map(self._loader.describe, self._loader.errors[:MAX_LOAD_ERRORS]))
        )

    def begin(self, start: Start) -> None:
        self.called, self._task = {}, start.task.partition(".")[2]
        self._explains = start.explains
        self._calls.begin(start.task, start.stand_ins)
        _seed_everything()

    def ask(self, request: Request) -> Reply:
        """As in the grader, the answer gets copies, and its reply is within the same limits."""
        wire.send_request(request, sent := io.BytesIO())
        reply = self.encoded_reply(*pickle.loads(sent.getbuffer()))
        return Reply(*wire.decode(io.BytesIO(b"".join(reply)))[1:])

    def encoded_reply(
        self, action: Action, target: int, name: str, args: Sequence[Any], kwargs: dict[str, Any]
    ) -> wire.Message:
        observer = Observer(self._loader)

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
                if self._explains:
                    observer.listen_to_numpy()
                value = call()
            changed = arguments.first_changed(member)
            return wire.encode(["ok", value, changed, observer.float_errors])
        except (Exception, SystemExit) as error:
            failure = self._failure(error)
            if self._explains and failure.kind == "raised" and LEFT_OVER not in failure.errors:
                variables, failure.advice = observer.explain(error)
                failure.detail = "\n".join([failure.detail, *variables])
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
        kind: Kind = "raised"
        if isinstance(error, NameError) and error.name in self._loader.undefined:
            kind, error = "unloadable", self._loader.undefined[error.name]
        bases = tuple(base.__name__ for base in type(error).__mro__)
        if isinstance(error, NotImplementedError) and self._loader.is_left_over(error):
            return NoResult("raised", self._loader.describe(error), (*bases, LEFT_OVER))
        for error_type, its_kind in _KINDS:
            if isinstance(error, error_type):
                kind = its_kind
        misnamed = self.program.sources[self.program.module].misnamed
        if kind == "todo" and self._task in misnamed:
            return NoResult("unloadable", misnamed[self._task])
        if kind in ("todo", "too_large"):
            return NoResult(kind, str(error) if isinstance(error, NotDefined) else "")
        return NoResult(kind, self._loader.describe(error), bases)


_KINDS: tuple[tuple[type[BaseException], Kind], ...] = (
    (NotImplementedError, "todo"),
    (NotDefined, "todo"),
    (Refused, "unloadable"),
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
