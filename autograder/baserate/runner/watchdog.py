"""The one way to stop an answer: its worker is killed when it passes a limit.

A busy machine must not look like a slow answer.
"""

import os
import signal
import sys
import threading
import time
from contextlib import suppress

import psutil

from baserate.runner.launcher import WorkerProcess
from baserate.runner.limits import MEMORY_BYTES, THREADS
from baserate.runner.protocol import Kind
from baserate.runner.scratch import is_overfull

_TICK = 0.05
# Waiting for a core, or for pages that a machine short of memory has dropped.
_HELD_UP = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Allowance:
    """One check's limits. Its time is CPU time, plus time that the answer spends asleep."""

    def __init__(self, worker: WorkerProcess, seconds: float) -> None:
        self.worker, self.seconds = worker, seconds
        self.awaiting_reply = False
        self.broken_limit: Kind | None = None
        self._cpu: float | None = None
        self._spent = 0.0

    def leave(self, seconds: float, in_all: float) -> None:
        """Allow that much from now on, but no more than `in_all` from the start."""
        self.seconds = min(self._spent + seconds, in_all)

    def tick(self) -> None:
        process = self.worker.process
        with process.oneshot():
            cpu = sum(process.cpu_times()[:2])
            # Windows calls every process running, so there a starved worker counts as asleep.
            starved = process.status() in _HELD_UP and sys.platform != "win32"
            memory, threads = process.memory_info().rss, process.num_threads()
        if self._cpu is not None:
            asleep = cpu == self._cpu and self.awaiting_reply and not starved
            self._spent += _TICK if asleep else cpu - self._cpu
        self._cpu = cpu
        if self._spent > self.seconds:
            self.broken_limit = "timeout"
        elif memory > 1.5 * MEMORY_BYTES:
            self.broken_limit = "memory"
        elif threads > THREADS or is_overfull(self.worker.scratch):
            self.broken_limit = "died"
        if self.broken_limit:
            kill(process)


class Watchdog:
    def __init__(self) -> None:
        self.allowance: Allowance | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        while True:
            time.sleep(_TICK)
            if allowance := self.allowance:
                with suppress(psutil.Error):
                    allowance.tick()


def kill(process: psutil.Process) -> None:
    """Kill a worker and, since an unconfined one can start others, all that it started."""
    with suppress(psutil.Error, ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            for child in process.children(recursive=True):
                child.kill()
        elif os.getpgid(process.pid) == process.pid:
            os.killpg(process.pid, signal.SIGKILL)
    with suppress(psutil.Error):
        process.kill()
