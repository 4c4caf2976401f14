"""What an answer may not do, refused in the same words at home and in the grader.

This is no protection: the sandbox is. It makes sure that a learner meets each of the sandbox's
walls in their own `pytest` first, with a sentence that says why.
"""

import builtins
import importlib
import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any

from baserate.runner.plotting import Inert, is_inert, is_plotting, let_pandas_draw_again

# Dataclasses look a module up in sys.modules; the prefix keeps it from hiding a library there.
MODULE_PREFIX = "answer_"

# Libraries read these as they load. With them, `n_jobs` starts no process and a plot no window.
ANSWER_SETTINGS = {"JOBLIB_MULTIPROCESSING": "0", "MPLBACKEND": "agg"}

_NO_PROCESSES = "An answer cannot start other processes. One core is enough for every task."
_NO_NETWORK = "An answer cannot use the network."
_REFUSED_EVENTS = {
    "socket.__new__": _NO_NETWORK,
    "socket.getaddrinfo": _NO_NETWORK,
    **dict.fromkeys(["os.exec", "os.fork", "os.forkpty", "os.posix_spawn"], _NO_PROCESSES),
    **dict.fromkeys(["os.spawn", "os.startfile", "os.system", "subprocess.Popen"], _NO_PROCESSES),
}
# Every pool, queue and process imports one of these as it starts.
_PROCESS_MODULES = ("multiprocessing.synchronize", "multiprocessing.popen_")
_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/System", "/usr/lib", "/usr/share")
_real_import, _real_import_module = builtins.__import__, importlib.import_module


class Refused(ModuleNotFoundError):
    def __init__(self, library: str, allowed: tuple[str, ...]) -> None:
        usable = ", ".join(["the standard library", *allowed])
        super().__init__(
            f"{library} cannot be imported here: the point is to write this yourself. "
            f"You may use {usable} and your own .py files."
        )


class FilePermissionError(PermissionError, FileNotFoundError):
    """Both, since in the grader a file of the learner's is not just closed but absent."""


class Restrictions:
    def __init__(
        self, allowed: tuple[str, ...], confined: bool, import_own: Callable[[str], Any]
    ) -> None:
        self.allowed, self.confined, self._import_own = allowed, confined, import_own
        self._written: set[Path] = set()

    @contextmanager
    def applied(self) -> Iterator[None]:
        _listen_to_audit_events()
        before = builtins.__import__, importlib.import_module
        builtins.__import__, importlib.import_module = _import, _import_module
        try:
            # Warnings never affect a grade, and would bury the scoreboard.
            with warnings.catch_warnings(action="ignore"), _enforcing(self):
                yield
        finally:
            builtins.__import__, importlib.import_module = before
            let_pandas_draw_again()

    def import_for_answer(self, module: str, really: Callable[[], Any]) -> Any:
        if self._is_allowed(module) or is_plotting(module):
            return self._import(module, really)
        if own := self._import_own(module):
            return own
        raise Refused(module.partition(".")[0] or "A package", self.allowed)

    def import_for_library(self, module: str, really: Callable[[], Any]) -> Any:
        """The grader has what the allowed libraries load as they start, and nothing else."""
        library = module.partition(".")[0]
        is_there = self._is_allowed(module) or is_plotting(module) or library in sys.modules
        if not is_there and not is_debugging():
            raise Refused(library, self.allowed)
        if self.confined and module.startswith(_PROCESS_MODULES):
            raise PermissionError(_NO_PROCESSES)
        return self._import(module, really)

    def check_file(self, name: str, writing: bool) -> None:
        path = Path(name).resolve()
        if writing and any(map(path.is_relative_to, [Path.cwd().resolve(), _temporary_folder()])):
            self._written.add(path)
        if path in self._written or name == os.devnull:
            return
        if writing:
            raise FilePermissionError("An answer can write files only in the current folder.")
        if not any(map(path.is_relative_to, _library_folders())):
            raise FilePermissionError(
                f"An answer cannot read {path.name}: only its .py files reach the grader."
            )

    def _is_allowed(self, module: str) -> bool:
        library = module.partition(".")[0]
        return library in sys.stdlib_module_names or library in self.allowed

    def _import(self, module: str, really: Callable[[], Any]) -> Any:
        if is_inert(module, self.allowed):
            return Inert()
        with _enforcing(None):  # What a library does as it loads is its own affair.
            return really()


_active: ContextVar[Restrictions | None] = ContextVar("restrictions", default=None)


@contextmanager
def _enforcing(restrictions: Restrictions | None) -> Iterator[None]:
    token = _active.set(restrictions)
    try:
        yield
    finally:
        _active.reset(token)


def _import(
    name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
) -> Any:
    def really() -> Any:
        return _real_import(name, globals, locals, fromlist, level)

    if (restrictions := _active.get()) is None:
        return really()
    module = resolve_name("." * level + name, globals.get("__package__")) if level else name
    return restrictions.import_for_library(module, really)


def _import_module(name: str, package: str | None = None) -> Any:
    def really() -> Any:
        return _real_import_module(name, package)

    if (restrictions := _active.get()) is None:
        return really()
    if sys._getframe(1).f_globals.get("__name__", "").startswith(MODULE_PREFIX):
        return restrictions.import_for_answer(name, really)
    return restrictions.import_for_library(resolve_name(name, package), really)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    restrictions = _active.get()
    if restrictions is None or not restrictions.confined:
        return
    if event == "builtins.breakpoint":
        _active.set(None)
    elif event in _REFUSED_EVENTS and not is_debugging():
        raise PermissionError(_REFUSED_EVENTS[event])
    elif event == "open" and not isinstance(arguments[0], int) and not is_debugging():
        with _enforcing(None):
            writing = bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
            restrictions.check_file(os.fsdecode(arguments[0]), writing)


def is_debugging() -> bool:
    """A debugger needs files, sockets and libraries. pydevd is the one in most editors."""
    return sys.gettrace() is not None or "pydevd" in sys.modules


@cache
def _listen_to_audit_events() -> None:
    sys.addaudithook(_audit)


def _temporary_folder() -> Path:
    return Path(tempfile.gettempdir()).resolve()


@cache
def _library_folders() -> list[Path]:
    packages = [entry for entry in sys.path if entry.endswith("-packages")]
    folders = [os.path.dirname(os.__file__), *packages, *_SYSTEM_FOLDERS]
    return [Path(folder).resolve() for folder in folders]
