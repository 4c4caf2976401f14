"""The host holds a loaded answer and calls it. Checks see nothing but its replies."""

import inspect
import pickle
import traceback
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from baserate.answers.loading import Loader, Program, Refused
from baserate.answers.values import Handle, TooLarge, plain

MODULE = Handle(0, "module")

Kind = Literal["raised", "todo", "unloadable", "exited", "memory", "too_large", "died", "timeout"]


class Trouble(Exception):
    """The answer gave no result.

    `detail` and `errors` (the exception's class and its bases) come from the answer, which may
    have copied its input into them. They are for showing only when that input is public.
    """

    def __init__(self, kind: Kind, detail: str = "", errors: tuple[str, ...] = ()) -> None:
        super().__init__(detail or kind)
        self.kind, self.detail, self.errors = kind, detail, errors
        self.mistake: str | None = None


class Request(NamedTuple):
    """Call `name` on `target`, or read it if `arguments` is None."""

    target: Handle
    name: str
    # Pickled (args, kwargs), so the answer gets its own copy wherever it runs.
    arguments: bytes | None = None


class Reply(NamedTuple):
    value: Any
    changed_argument: str | None = None


class Host(Protocol):
    def load(self, program: Program) -> None: ...

    def ask(self, request: Request) -> Reply: ...


class LocalHost:
    """Runs the answer in this process."""

    def load(self, program: Program) -> None:
        if program.module not in program.sources:
            raise Trouble("unloadable", f"{program.module}.py is missing.")
        self._loader = Loader(program)
        try:
            self._objects: list[Any] = [self._loader.load(program.module)]
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise Trouble("unloadable", self._describe(error)) from None

    def ask(self, request: Request) -> Reply:
        target = self._objects[request.target.number]
        if request.target.number == MODULE.number and not hasattr(target, request.name):
            if cause := self._loader.undefined.get(request.name):
                raise Trouble("unloadable", self._describe(cause))
            raise Trouble("todo", f"{Path(target.__file__).name} does not define {request.name}.")
        try:
            member = getattr(target, request.name)
            if request.arguments is None:
                return Reply(plain(member, self._keep))
            args, kwargs = pickle.loads(request.arguments)
            value = plain(member(*args, **kwargs), self._keep)
        except (Exception, SystemExit) as error:
            # The original frames stay last in the traceback, where --pdb opens.
            raise self._trouble(error).with_traceback(error.__traceback__) from None
        before, _ = pickle.loads(request.arguments)
        changed = next((n for n, arg in enumerate(args) if _differs(arg, before[n])), None)
        return Reply(value, None if changed is None else _parameter(member, changed))

    def _keep(self, value: object) -> Handle:
        """The same object always gets the same handle, so `fit(...) is self` can be checked."""
        number = next((n for n, kept in enumerate(self._objects) if kept is value), None)
        if number is None:
            number = len(self._objects)
            self._objects.append(value)
        return Handle(number, type(value).__name__)

    def _trouble(self, error: BaseException) -> Trouble:
        kind: Kind = "raised"
        if isinstance(error, NameError) and error.name in self._loader.undefined:
            kind, error = "unloadable", self._loader.undefined[error.name]
        for error_type, its_kind in _KINDS:
            if isinstance(error, error_type):
                kind = its_kind
        if kind in ("todo", "too_large"):
            return Trouble(kind)
        bases = tuple(base.__name__ for base in type(error).__mro__)
        return Trouble(kind, self._describe(error), bases)

    def _describe(self, error: BaseException) -> str:
        """The error, and the lines of the learner's own files that led to it."""
        if isinstance(error, SyntaxError) and error.filename:
            where = f"{Path(error.filename).name}, line {error.lineno}"
            return f"{type(error).__name__}: {error.msg}\n{where}: {(error.text or '').strip()}"
        name = "" if isinstance(error, Refused) else f"{type(error).__name__}: "
        headline = f"{name}{str(error)[:400]}".removesuffix(": ")
        return "\n".join([headline, *self.places(error)])

    def places(self, error: BaseException) -> list[str]:
        sources = {source.filename: source for source in self._loader.program.sources.values()}
        places = []
        for frame, line in traceback.walk_tb(error.__traceback__):
            if (source := sources.get(frame.f_code.co_filename)) and line:
                text = source.code.splitlines()[line - 1].decode("utf-8-sig", "replace").strip()
                places.append(f"{Path(source.filename).name}, line {line}: {text[:200]}")
        return list(dict.fromkeys(places[-3:]))


_KINDS: tuple[tuple[type[BaseException], Kind], ...] = (
    (NotImplementedError, "todo"),
    (Refused, "unloadable"),
    (SystemExit, "exited"),
    (MemoryError, "memory"),
    (TooLarge, "too_large"),
)


def _differs(now: Any, before: Any) -> bool:
    if isinstance(before, np.ndarray):
        if before.dtype.hasobject:
            return repr(now.tolist()) != repr(before.tolist())
        return (now.shape, now.tobytes()) != (before.shape, before.tobytes())
    if hasattr(before, "equals"):
        return not before.equals(now)
    return isinstance(before, dict) and repr(now) != repr(before)


def _parameter(function: Any, position: int) -> str:
    names = list(inspect.signature(function).parameters)
    return names[position] if position < len(names) else f"argument {position + 1}"
