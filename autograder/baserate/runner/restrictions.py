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
from typing import Any, NamedTuple

from baserate.runner.plotting import LoadPlotting, is_plotting
from baserate.work.program import NOTEBOOK, is_students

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
# Each of these changes the files that its first arguments name: this many of them.
_CHANGING_EVENTS = {
    "os.chmod": 1, "os.link": 2, "os.mkdir": 1, "os.remove": 1, "os.rename": 2, "os.rmdir": 1,
    "os.symlink": 2, "os.truncate": 1, "os.utime": 1, "shutil.rmtree": 1, "sqlite3.connect": 1,
}  # fmt: skip
# Every pool, queue and process imports one of these as it starts.
_PROCESS_MODULES = ("multiprocessing.synchronize", "multiprocessing.popen_")
_SYSTEM_FOLDERS = ("/dev", "/etc", "/proc", "/sys", "/System", "/usr/lib", "/usr/share")
_FONTS = (".otf", ".ttc", ".ttf")
_real_import, _real_import_module = builtins.__import__, importlib.import_module


class Surroundings(NamedTuple):
    """Where an answer runs."""

    scratch: Path
    # A debugger needs files, sockets and libraries. So then only the answer's imports are held,
    # and what its top level would change.
    is_debugged: bool = False
    # Then every other thread is the answer's too.
    is_a_worker: bool = False
    # None where the plotting libraries can simply be imported.
    load_plotting: LoadPlotting | None = None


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
        self, allowed: tuple[str, ...], surroundings: Surroundings, import_own: Callable[[str], Any]
    ) -> None:
        self._allowed, self._import_own = allowed, import_own
        self._scratch, self.is_debugged = surroundings.scratch, surroundings.is_debugged
        self._is_a_worker, self.is_loading = surroundings.is_a_worker, False

    @contextmanager
    def applied(self, is_loading: bool = False) -> Iterator[None]:
        global _in_other_threads
        _listen_to_audit_events()
        self.is_loading = is_loading
        if self._is_a_worker:
            _active.set(None)
            _in_other_threads = self
        before = builtins.__import__, importlib.import_module
        builtins.__import__, importlib.import_module = _import, _import_module
        try:
            # Warnings never affect a grade, and would bury the scoreboard.
            with warnings.catch_warnings(action="ignore"), _enforcing(self):
                yield
        finally:
            builtins.__import__, importlib.import_module = before

    def import_for_answer(
        self, module: str, really: Callable[[], Any], binds_package: bool = False
    ) -> Any:
        """`import utils.stats` binds the package."""
        if self._is_allowed(module):
            return _unrestricted(really)
        if own := self._import_own(module):
            return self._import_own(module.partition(".")[0]) if binds_package else own
        raise Refused(module.partition(".")[0] or "A package", self._allowed)

    def import_for_library(self, module: str, really: Callable[[], Any]) -> Any:
        """The grader has what the allowed libraries load as they start, and nothing else."""
        library = module.partition(".")[0]
        if not self.is_debugged:
            if not self._is_allowed(module) and library not in sys.modules:
                raise Refused(library, self._allowed)
            if module.startswith(_PROCESS_MODULES):
                raise PermissionError(_NO_PROCESSES)
        return _unrestricted(really)

    def check_writing(self, name: str) -> None:
        if name != os.devnull and not self._is_its_own(Path(name).resolve()):
            raise FilePermissionError("An answer can write files only in the current folder.")

    def check_reading(self, name: str) -> None:
        path = Path(name).resolve()
        if name == os.devnull or (self._is_its_own(path) and path.exists()):
            return
        is_a_font = path.suffix.lower() in _FONTS  # matplotlib finds them anywhere on the system.
        if not is_a_font and not any(map(path.is_relative_to, _library_folders())):
            raise FilePermissionError(
                f"An answer cannot read {path.name}: only its .py files reach the grader."
            )

    def _is_its_own(self, path: Path) -> bool:
        # In a worker the two are one folder.
        folders = (self._scratch, Path(tempfile.gettempdir()))
        return any(path.is_relative_to(folder.resolve()) for folder in folders)

    def _is_allowed(self, module: str) -> bool:
        library = module.partition(".")[0]
        return library in sys.stdlib_module_names or library in self._allowed or is_plotting(module)


def _unrestricted(importing: Callable[[], Any]) -> Any:
    """What a library does as it loads is its own affair."""
    with _enforcing(None):
        return importing()


_active: ContextVar[Restrictions | None] = ContextVar("restrictions")
_in_other_threads: Restrictions | None = None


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

    if (restrictions := _active.get(None)) is None:
        return really()
    if globals and globals.get("__name__") == NOTEBOOK:  # A function that came from a kernel.
        return restrictions.import_for_answer(name, really, binds_package=not fromlist)
    module = resolve_name("." * level + name, globals.get("__package__")) if level else name
    return restrictions.import_for_library(module, really)


def _import_module(name: str, package: str | None = None) -> Any:
    def really() -> Any:
        return _real_import_module(name, package)

    if (restrictions := _active.get(None)) is None:
        return really()
    if is_students(sys._getframe(1).f_globals.get("__name__")):
        return restrictions.import_for_answer(name, really)
    return restrictions.import_for_library(resolve_name(name, package), really)


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    restrictions = _active.get(_in_other_threads)
    if restrictions is None or (restrictions.is_debugged and not restrictions.is_loading):
        return
    if event in _REFUSED_EVENTS:
        raise PermissionError(_REFUSED_EVENTS[event])
    if event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
        _check_paths(restrictions.check_writing, arguments[:1])
    elif event == "open" and not restrictions.is_debugged:
        _check_paths(restrictions.check_reading, arguments[:1])
    elif event in _CHANGING_EVENTS:
        _check_paths(restrictions.check_writing, arguments[: _CHANGING_EVENTS[event]])


def _check_paths(check: Callable[[str], None], paths: tuple[Any, ...]) -> None:
    with _enforcing(None):
        for path in paths:
            if not isinstance(path, int):  # A number stands for a file that is open already.
                check(os.fsdecode(path))


@cache
def _listen_to_audit_events() -> None:
    sys.addaudithook(_audit)


@cache
def _library_folders() -> list[Path]:
    packages = [entry for entry in sys.path if entry.endswith("-packages")]
    folders = [os.path.dirname(os.__file__), *packages, *_SYSTEM_FOLDERS]
    return [Path(folder).resolve() for folder in folders]
