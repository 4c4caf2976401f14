"""The log of one check: what it called, what came back and what it expected."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from baserate.display import show
from baserate.runner.arguments import can_change
from baserate.runner.protocol import MODULE, Action, Host, Request
from baserate.values import Handle

# A check with its fixtures given, ready to run.
Body = Callable[[], object]
# A mistake's id, if it names one, and what to say.
Finding = tuple[str | None, str]


@dataclass(eq=False)
class Call:
    # The call that made the object on which this one is a method.
    after: "Call | None"
    name: str
    args: tuple[Any, ...] | None
    kwargs: dict[str, Any]
    result: Any = None
    float_errors: Sequence[str] = ()

    def all_float_errors(self) -> list[str]:
        return [*(self.after.all_float_errors() if self.after else []), *self.float_errors]

    def text(self, show: Callable[[Any], str] = show) -> str:
        named = [f"{key}={show(value)}" for key, value in self.kwargs.items()]
        arguments = "" if self.args is None else f"({', '.join([*map(show, self.args), *named])})"
        return f"{self.after.text(show) + '.' if self.after else ''}{self.name}{arguments}"


@dataclass
class Comparison:
    call: Call | None
    what: str
    got: Any
    expected: Any
    equal: bool
    atol: float | None = None


class Wrong(AssertionError):
    """The answer's result breaks a rule. `mistake` names it, where the rule alone proves it."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


class DidNotRaise(Wrong):
    pass


class ChangedArgument(Wrong):
    def __init__(self, call: Call, name: str) -> None:
        super().__init__(f"changed its argument {name}", "changed_arguments")
        self.call = call


class TooSlow(Wrong):
    def __init__(self, message: str, where: str) -> None:
        super().__init__(message)
        self.where = where


@dataclass
class CallLog:
    find_host: Callable[[], Host]
    # Says whether the answer kept an earlier rule.
    kept: Callable[[str], bool] = lambda rule: True
    seconds: float = 0
    # A visible check goes on after a mismatch, because all its results make the diagnosis.
    is_visible: bool = False
    # Rounding is charged by a rule of its own.
    may_round: bool = False
    last_call: Call | None = None
    # Looks further into a wrong result that no known mistake explains.
    fallback: Callable[[], Finding | None] | None = None
    calls: list[Call] = field(default_factory=list)
    # Whether any argument could be changed, and the first that was.
    could_change: bool = False
    change: ChangedArgument | None = None
    comparisons: list[Comparison] = field(default_factory=list)

    @cached_property
    def host(self) -> Host:
        return self.find_host()

    def reload(self) -> None:
        """Forget whatever the answer has stored in its module."""
        self.host.load(self.host.program)

    def pin(self, on: "Proxy", method: str, result: Any) -> None:
        """Make one method of an object give `result`, to judge another that builds on it."""
        self.host.ask(Request("pin", on._handle.number, method, (result,), {}))

    def time(self, task: str, args: Sequence[Any]) -> float:
        seconds = self._measure(task, args, "seconds")
        return max(seconds, 1e-6) if isinstance(seconds, float) else 0.0

    def where_time_goes(self, task: str, args: Sequence[Any]) -> str:
        return str(self._measure(task, args, "line"))[:600]

    def _measure(self, task: str, args: Sequence[Any], action: Action) -> Any:
        host, self.last_call = self.host, Call(None, task, tuple(args), {})
        return host.ask(Request(action, MODULE.number, task, tuple(args), {})).value

    def ask(self, on: "Proxy", name: str, args: Any = None, kwargs: Any = None) -> Any:
        """Call a member of an object, or read it if `args` is None."""
        action: Action = "read" if args is None else "call"
        args = args and tuple(map(_as_given, args))
        kwargs = {key: _as_given(value) for key, value in kwargs.items()} if kwargs else {}
        self.could_change = self.could_change or can_change((*(args or ()), *kwargs.values()))
        host = self.host
        call = self.last_call = Call(on._origin, name, args, kwargs)
        self.calls.append(call)
        reply = host.ask(Request(action, on._handle.number, name, args or (), kwargs))
        call.result, call.float_errors = reply.value, reply.float_errors
        if isinstance(reply.value, Handle):
            call.result = Proxy(reply.value, call)
        # Fitting changes an estimator, so it belongs in the text of the calls that follow.
        if name == "fit" and on._origin:
            on._origin = call
        if reply.changed_argument:
            self.change = self.change or ChangedArgument(call, reply.changed_argument)
            # In a hidden check that is charged by a rule of its own, and the check goes on.
            if self.is_visible:
                raise self.change
        return call.result


def _as_given(argument: Any) -> Any:
    return np.array(argument) if isinstance(argument, list) else argument


current: ContextVar[CallLog] = ContextVar("log")


class Proxy:
    """Stands in for the answer module, or for an object that it returned.

    A name that ends in `_`, such as `classes_`, is read. Any other is a function to call.
    """

    def __init__(self, handle: Handle, origin: Call | None = None) -> None:
        self._handle, self._origin = handle, origin

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name.endswith("_"):
            return current.get().ask(self, name)
        return lambda *args, **kwargs: current.get().ask(self, name, args, kwargs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proxy) and self._handle == other._handle

    def __repr__(self) -> str:
        return repr(self._handle)


@contextmanager
def following(log: CallLog) -> Iterator[None]:
    """Calls go on this log for a while, and then on the check's own again."""
    token = current.set(log)
    try:
        yield
    finally:
        current.reset(token)
