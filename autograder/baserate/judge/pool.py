"""Judges in their own processes, one per core, and the queue that feeds them."""

import os
import queue
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Self

from baserate.judge.job import Graded, Job
from baserate.judge.process import JudgeProcess
from baserate.judge.suite import Suite


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 16)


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
