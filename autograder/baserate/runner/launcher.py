"""Starting workers: by a fork where that is safe, and else as new processes."""

import faulthandler
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import traceback
import warnings
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NoReturn

import psutil

from baserate.errors import GraderFault
from baserate.runner import plotting, wire
from baserate.runner.restrictions import ANSWER_SETTINGS
from baserate.runner.scratch import wipe
from baserate.runner.worker_start import WorkerSettings, close_standard_streams, run_fork_server
from baserate.startup import PROCESS_SETTINGS

Streams = tuple[IO[bytes], IO[bytes]]


@dataclass(frozen=True)
class Placement:
    """Where workers run."""

    confined: bool = False
    # The code is the user's own. Its prints are passed on, and it may see this process's memory.
    at_home: bool = False
    secrets: Sequence[Path] = ()


@dataclass
class WorkerProcess:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path


class Launcher:
    """Makes one worker at a time, with `libraries` imported and an empty scratch folder."""

    def __init__(self, libraries: Collection[str], placement: Placement) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="baserate-scratch-"))
        # A jail has the folder between for its root, which nobody outside can reach.
        self._scratch = self._folder / "root" / self._folder.name
        self._scratch.mkdir(parents=True)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        secrets = list(map(str, placement.secrets))
        settings = WorkerSettings(
            str(self._scratch), sorted(libraries), placement.at_home, placement.confined, secrets
        )
        # macOS has fork too, but its own libraries may crash after one.
        forks = placement.confined or (placement.at_home and sys.platform == "linux")
        self._source = (_ForkServer if forks else _Spawner)(settings, self._errors)

    def start(self) -> WorkerProcess:
        try:
            requests, replies = self._source.new_worker()
            process = psutil.Process(wire.decode(replies))
        except (wire.Garbled, OSError):
            self._errors.seek(0)
            cause = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderFault(f"A worker could not start: {cause or 'no reason given'}") from None
        # By now the last worker has been reaped, so nothing can write here again.
        wipe(self._scratch)
        return WorkerProcess(process, requests, replies, self._scratch)

    def close(self) -> None:
        self._source.close()
        self._errors.close()
        wipe(self._scratch)
        shutil.rmtree(self._folder)


class _ForkServer:
    """To be confined it is a new process. At home it is a fork of this one, which is quicker."""

    def __init__(self, settings: WorkerSettings, errors: IO[bytes]) -> None:
        self._control, theirs = socket.socketpair()
        with theirs:
            if settings.confined:
                self._spawned = _spawn(settings, theirs.fileno(), subprocess.DEVNULL, errors)
                self._pid = self._spawned.pid
            else:
                with warnings.catch_warnings(action="ignore"):  # It shares no lock with a thread.
                    self._pid = os.fork()
                if self._pid == 0:
                    _become_fork_server(theirs, settings, errors)

    def new_worker(self) -> Streams:
        # New pipes for each worker, so that none finds what was meant for another.
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self._control, [b"."], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return open(requests, "wb"), open(replies, "rb")

    def close(self) -> None:
        os.kill(self._pid, signal.SIGKILL)
        os.waitpid(self._pid, 0)
        self._control.close()


class _Spawner:
    """The next worker imports its libraries while the present one is in use."""

    def __init__(self, settings: WorkerSettings, errors: IO[bytes]) -> None:
        self._settings, self._errors = settings, errors
        self._present: subprocess.Popen[bytes] | None = None
        self._next = self._spawn()

    def new_worker(self) -> Streams:
        if self._present:
            self._present.wait()
        worker = self._present = self._next
        self._next = self._spawn()
        assert worker.stdin and worker.stdout
        worker.stdin.write(b".")
        worker.stdin.flush()
        return worker.stdin, worker.stdout

    def close(self) -> None:
        with suppress(OSError), self._next:
            self._next.kill()
        if self._present:
            with suppress(subprocess.TimeoutExpired):  # On Windows it ends after the real Python.
                self._present.wait(1)
            self._present.kill()
            self._present.wait()

    def _spawn(self) -> "subprocess.Popen[bytes]":
        return _spawn(self._settings, subprocess.PIPE, subprocess.PIPE, self._errors)


def _spawn(
    settings: WorkerSettings, stdin: int, stdout: int, errors: IO[bytes]
) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "baserate.runner.worker_start", json.dumps(settings)],
        stdin=stdin,
        stdout=stdout,
        stderr=errors,
        env=_environment(settings),
        start_new_session=True,
    )


def _become_fork_server(
    control: socket.socket, settings: WorkerSettings, errors: IO[bytes]
) -> NoReturn:
    """Leave behind all that a new process would not have had."""
    try:
        os.setsid()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        faulthandler.disable()
        sys.settrace(None)
        os.dup2(errors.fileno(), 2)
        close_standard_streams()
        sys.stdin, sys.stdout, sys.stderr = sys.__stdin__, sys.__stdout__, sys.__stderr__
        os.closerange(3, control.fileno())
        os.closerange(control.fileno() + 1, max(map(int, os.listdir("/proc/self/fd"))) + 1)
        environment = _environment(settings)
        os.environ.clear()
        os.environ.update(environment)
        tempfile.tempdir = None
        run_fork_server(control, settings)
    except BaseException:
        os.write(2, traceback.format_exc().encode())
    finally:
        os._exit(0)


def _environment(settings: WorkerSettings) -> dict[str, str]:
    """Nothing of the user's own, except what Python needs in order to start."""
    needed = ["SYSTEMROOT", "LD_LIBRARY_PATH"]
    if not settings.confined:
        needed.append("PATH")  # On Windows, conda's libraries are found by it.
    environment = {
        **{name: os.environ[name] for name in needed if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], settings.scratch),
        **ANSWER_SETTINGS,
        **PROCESS_SETTINGS,
        "PYTHONPATH": os.pathsep.join(os.path.abspath(entry) for entry in sys.path if entry),
        "PYTHONUTF8": "1",
    }
    if plotting.PYPLOT in settings.libraries:
        from platformdirs import user_cache_path

        # Or matplotlib would search the system for fonts each time.
        environment["MPLCONFIGDIR"] = str(user_cache_path("baserate") / "matplotlib")
    return environment
