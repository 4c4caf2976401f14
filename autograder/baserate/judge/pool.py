"""Judges in their own processes, one per core, and the queue that feeds them."""

import os
import pickle
import queue
import subprocess
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from typing import Self

from baserate.judge.job import Graded, Job
from baserate.judge.spawning import new_judge
from baserate.judge.suite import Suite
from baserate.runner.sandbox.system import out_of_memory_kills

_OUT_OF_MEMORY = "The machine ran out of memory. Give it more, or grade with fewer jobs."


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 16)


class JudgeProcess:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._process: subprocess.Popen[bytes] | None = None

    def grade(self, job: Job) -> Graded:
        kills, graded = out_of_memory_kills(), self._ask(job)
        if (
            not graded.result.tasks
            and graded.result.state != "graded"
            and out_of_memory_kills() > kills
        ):
            return job.could_not_grade(self._suite, _OUT_OF_MEMORY)
        return graded

    def _ask(self, job: Job) -> Graded:
        try:
            messages: list[object] = [job] if self._process else [self._suite, job]
            process = self._process = self._process or new_judge()
            assert process.stdin and process.stdout
            for message in messages:
                pickle.dump(message, process.stdin)
            process.stdin.flush()
            graded: Graded = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            return job.could_not_grade(self._suite, "The grading process ended unexpectedly.")
        return graded

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            if sys.platform == "win32":  # There, a judge that is terminated cannot clean up.
                with suppress(OSError, subprocess.TimeoutExpired):
                    if process.stdin:
                        process.stdin.close()
                    process.wait(5)
            process.terminate()
            process.wait()
            for stream in filter(None, [process.stdin, process.stdout]):
                with suppress(OSError):
                    stream.close()


class Pool:
    """Judges start when they are first needed, so a regrade of one submission starts one."""

    def __init__(self, suite: Suite, jobs: int | None = None) -> None:
        self._judges = [JudgeProcess(suite) for _ in range(jobs or default_jobs())]
        self._idle: queue.LifoQueue[JudgeProcess] = queue.LifoQueue()
        for judge in self._judges:
            self._idle.put(judge)
        self._threads = ThreadPoolExecutor(len(self._judges))

    def submit(self, job: Job) -> Future[Graded]:
        return self._threads.submit(self._grade, job)

    def grade_all(self, jobs: Iterable[Job]) -> Iterator[tuple[Job, Graded]]:
        """Results as they finish. Only a few submissions are in memory at once."""
        running: dict[Future[Graded], Job] = {}
        jobs = iter(jobs)
        while True:
            for job in islice(jobs, 2 * len(self._judges) - len(running)):
                running[self.submit(job)] = job
            if not running:
                return
            for finished in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(finished), finished.result()

    def _grade(self, job: Job) -> Graded:
        judge = self._idle.get()
        try:
            return judge.grade(job)
        finally:
            self._idle.put(judge)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for judge in self._judges:
            judge.stop()
