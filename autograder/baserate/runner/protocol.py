"""What a check can ask of a loaded answer, and what it can get back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from baserate.explanation import Place
from baserate.values import Handle
from baserate.work.program import Position, Program

MODULE = Handle(0, "module")
MAX_LOAD_ERRORS = 3
# Among an error's classes, it marks the stub's `raise` in a function that has been written.
LEFT_OVER = "LeftOver"

Action = Literal["call", "read", "pin", "seconds", "line"]
Kind = Literal["raised", "todo", "unloadable", "exited", "memory", "too_large", "died", "timeout"]
# The kinds of container in a result, such as ["tuple", [["list", []], ["list", []]]].
Form = list[Any] | None


class StandIn(NamedTuple):
    """The part of a reference that defines one task."""

    code: str
    # How the learner's own version returned its results, which their other code relies on.
    form: Form


class Start(NamedTuple):
    """A check of `task` begins, in which these other tasks are replaced by right ones."""

    task: str
    stand_ins: Mapping[str, StandIn]
    seconds: float
    # Its inputs may be shown, so it is worth finding out what to say of a failure.
    is_public: bool = False
    # Somebody is there to use the debugger at a breakpoint.
    may_pause: bool = False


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


class Loaded(NamedTuple):
    # At the top level of its modules.
    errors: list[str]
    # For each task that a notebook writes, the cells after which it may be at its best.
    last_cells: dict[str, list[int]]


class Reply(NamedTuple):
    value: Any
    changed_argument: str | None = None
    float_errors: Sequence[str] = ()


@dataclass(eq=False)
class NoResult(Exception):
    """The answer gave no result.

    All but `kind` and `mistake` come from the answer, which may have copied its input into them.
    They are for showing only when that input is public.
    """

    kind: Kind
    # The error, as the last line of a traceback gives it.
    error: str = ""
    # The names of its class and of that class's bases.
    classes: Sequence[str] = ()
    places: list[Place] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    # An id and a sentence on what the error means.
    advice: tuple[str, str] | None = None
    # The mistake that a check knows this error to prove.
    mistake: str | None = None
    # The top-level statement that was running, if it ended the worker.
    statement: Position | None = None

    def __str__(self) -> str:
        return self.error or self.kind

    @property
    def is_stopped(self) -> bool:
        """Whether it was anything but an ordinary exception."""
        return self.kind not in ("raised", "todo")


class StartAgain(Exception):
    """The answer cannot go on where it is. That is no failure: the check is run again."""


class NeedsPlotting(StartAgain):
    pass


class NeedsDebugger(StartAgain):
    pass


class Host(Protocol):
    """Holds a loaded answer and calls it. Checks see nothing but its replies."""

    program: Program
    # The other tasks that the answer has called since the check began, and how each returned.
    called: dict[str, Form]
    # Whether it can stop an answer that never ends.
    is_timed: bool

    def load(self, program: Program) -> Loaded: ...

    def begin(self, start: Start) -> None: ...

    def ask(self, request: Request) -> Reply: ...

    def dismiss(self) -> None:
        """Forget the answer, with all that it has stored or changed."""
