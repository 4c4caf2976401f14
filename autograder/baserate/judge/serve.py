"""`python -m baserate.judge.serve`: a judge that takes jobs from the pool on standard input."""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import IO

import psutil

from baserate.console import prepare_streams
from baserate.errors import GraderFault
from baserate.judge.job import Graded, Job
from baserate.judge.judge import Judge
from baserate.judge.marking import Marking
from baserate.judge.preview import Preview
from baserate.judge.suite import Suite


def _serve(replies: IO[bytes], grade: Callable[[Job], Graded]) -> None:
    # Each of these means that the pool is done with this judge, or was killed.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(grade(pickle.load(sys.stdin.buffer)), replies)
            replies.flush()


def _grade(judge: Judge, job: Job) -> Graded:
    try:
        return (Preview if job.mode == "preview" else Marking)(judge, job).finish()
    except (GraderFault, OSError) as fault:
        judge.sandbox.close()
        graded = job.could_not_grade(judge.suite, str(fault))
        graded.fault_detail = "\n".join(getattr(fault, "__notes__", []))
        return graded


def _stop_when_orphaned() -> None:
    parent = psutil.Process().parent()
    while parent and parent.is_running() and os.getppid() == parent.pid:
        time.sleep(0.2)
    os.kill(os.getpid(), signal.SIGTERM)


def main() -> None:
    replies = open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(2, 1)  # A check that prints must not garble the replies.
    prepare_streams()
    warnings.simplefilter("ignore")
    try:
        suite: Suite = pickle.load(sys.stdin.buffer)
    except EOFError:  # It was started ahead, by a command that has been killed since.
        return
    judge = Judge(suite)

    def stop(*signal_and_frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A second one would cut the tidying short.
        try:
            judge.sandbox.close()
        finally:
            os._exit(0)

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    try:
        work = partial(_serve, replies, partial(_grade, judge))
        judge.run_alone(suite.check_files(suite.exercises), capture=False, work=work)
    except GraderFault as fault:
        reason = str(fault)
        _serve(replies, lambda job: job.could_not_grade(suite, reason))
    stop()


if __name__ == "__main__":
    main()
