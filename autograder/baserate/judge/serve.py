"""A judge's process, which takes jobs on its standard input. `job.py` has the protocol."""

import io
import os
import pdb
import pickle
import signal
import sys
import threading
import time
import warnings
from contextlib import suppress
from typing import Any

import psutil

from baserate.console import prepare_streams
from baserate.errors import GraderFault, UserError
from baserate.judge.job import Graded, Job
from baserate.judge.judge import Judge
from baserate.judge.marking import Marking

# Each of these means that whoever asked is done with this judge, or was killed.
_HUNG_UP = (EOFError, BrokenPipeError, pickle.UnpicklingError)


class _Line:
    """To the process that started this one."""

    def __init__(self) -> None:
        self._requests, self._replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        # Nothing that a check reads or prints may garble them.
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def receive(self) -> Any:
        return pickle.load(self._requests)

    def send(self, message: Graded | str) -> None:
        pickle.dump(message, self._replies)
        self._replies.flush()


class _DebuggersTerminal(io.StringIO):
    """What has been written here is sent whenever the debugger wants a command."""

    def __init__(self, line: _Line) -> None:
        super().__init__()
        self._line = line

    def open_debugger(self, *args: object, **kwargs: object) -> None:
        pdb.Pdb(stdin=self, stdout=self, nosigint=True).set_trace(sys._getframe(1))

    def readline(self, size: int = -1) -> str:  # type: ignore[override]
        self._line.send(self.getvalue())
        self.seek(0)
        self.truncate()
        return f"{self._line.receive()}\n"


def _serve(judge: Judge, line: _Line) -> None:
    with suppress(*_HUNG_UP):
        while True:
            job = line.receive()
            if job.may_pause:
                sys.stdout = terminal = _DebuggersTerminal(line)
                sys.breakpointhook = pdb.set_trace = terminal.open_debugger
            line.send(_grade(judge, job))


def _grade(judge: Judge, job: Job) -> Graded:
    try:
        return Marking(judge, job).finish()
    except (GraderFault, UserError, OSError) as fault:
        judge.close()
        graded = job.could_not_grade(judge.suite, str(fault))
        graded.fault_detail = "\n".join(getattr(fault, "__notes__", []))
        return graded


def _stop_when_orphaned() -> None:
    parent = psutil.Process().parent()
    while parent and parent.is_running() and os.getppid() == parent.pid:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    line = _Line()
    prepare_streams()
    warnings.simplefilter("ignore")
    try:
        judge = Judge(line.receive())
    except EOFError:  # It was started ahead, by a command that has been killed since.
        return

    def stop(*signal_and_frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one would cut the tidying short.
        try:
            judge.close()
        finally:
            os._exit(0)

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    judge.session.open_for(lambda: _serve(judge, line))
    stop()


if __name__ == "__main__":
    main()
