"""The trail of one check: what it called, what came back and what it expected."""

import pickle
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from baserate.answers.host import Host, Request
from baserate.answers.values import Handle
from baserate.checks.display import show_call


@dataclass
class Call:
    # The call that made the object on which this one is a method.
    after: "Call | None"
    name: str
    args: tuple[Any, ...] | None
    kwargs: dict[str, Any]
    result: Any = None

    def __str__(self) -> str:
        text = self.name if self.args is None else show_call(self.name, self.args, self.kwargs)
        return f"{self.after}.{text}" if self.after else text


@dataclass
class Comparison:
    call: Call | None
    what: str
    got: Any
    expected: Any
    equal: bool


class Wrong(AssertionError):
    """The answer's result breaks a rule. `mistake` names it, where the rule alone proves it."""

    def __init__(self, message: str, mistake: str | None = None) -> None:
        super().__init__(message)
        self.mistake = mistake


class DidNotRaise(Wrong):
    pass


@dataclass
class Trail:
    find_host: Callable[[], Host]
    # A visible check goes on after a mismatch, because all its results make the diagnosis.
    thorough: bool
    last_call: Call | None = None
    comparisons: list[Comparison] = field(default_factory=list)

    @cached_property
    def host(self) -> Host:
        return self.find_host()

    def ask(self, on: "Proxy", name: str, args: Any = None, kwargs: Any = None) -> Any:
        arguments = None
        if args is not None:
            args = tuple(np.array(arg) if isinstance(arg, list) else arg for arg in args)
            # Protocol 5 would hand the answer a read-only array wherever the check holds one.
            arguments = pickle.dumps((args, kwargs), protocol=4)
        host = self.host
        call = self.last_call = Call(on._origin, name, args, kwargs or {})
        reply = host.ask(Request(on._handle, name, arguments))
        call.result = reply.value
        if isinstance(reply.value, Handle):
            call.result = Proxy(reply.value, call)
        # Fitting changes an estimator, so it belongs in the text of the calls that follow.
        if name == "fit" and on._origin:
            on._origin = call
        if reply.changed_argument:
            raise Wrong(f"changed its argument {reply.changed_argument}", "changed_arguments")
        return call.result


current: ContextVar[Trail] = ContextVar("trail")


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
        return partial(self._call, name)

    def _call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        return current.get().ask(self, name, args, kwargs)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proxy) and self._handle == other._handle

    def __repr__(self) -> str:
        return repr(self._handle)
