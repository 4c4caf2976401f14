"""The floor: the calls that grading makes, to the answers alone, in warm processes."""

import os
import pickle
import time
import warnings
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout, suppress
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

from baserate.judge.job import Job
from baserate.judge.judge import Judge
from baserate.judge.marking import Marking
from baserate.judge.pool import default_jobs
from baserate.judge.suite import Suite
from baserate.runner.launcher import Placement
from baserate.runner.loading import Loader
from baserate.runner.protocol import Loaded, NoResult, Reply, Request
from baserate.runner.restrictions import Surroundings
from baserate.runner.runner import Runner
from baserate.startup import PROCESS_SETTINGS
from baserate.values import Handle
from baserate.work.program import Program
from baserate.work.submission import Submission


class Recording(Runner):
    """Notes each load, and each call with the number of the object that it returned."""

    def __init__(self) -> None:
        super().__init__(Placement(confined=True))
        self.loads: list[tuple[Program, list[tuple[Request, int | None]]]] = []

    def load(self, program: Program) -> Loaded:
        self.loads.append((program, []))
        return super().load(program)

    def ask(self, request: Request) -> Reply:
        calls = self.loads[-1][1]
        try:
            reply = super().ask(request)
        except NoResult as failure:
            calls += [(request, None)] if failure.kind == "raised" else []
            raise
        calls.append((request, reply.value.number if isinstance(reply.value, Handle) else None))
        return reply


def floor_seconds(suite: Suite, submissions: Sequence[Submission]) -> float:
    """With the work shared perfectly among the cores."""
    cores = default_jobs()
    shares = [submissions[core::cores] for core in range(cores)]
    with (
        patch.dict(os.environ, PROCESS_SETTINGS),
        ProcessPoolExecutor(cores, get_context("spawn")) as pool,
    ):
        return sum(pool.map(_seconds_in_answers, [suite] * cores, shares)) / cores


def _seconds_in_answers(suite: Suite, submissions: Sequence[Submission]) -> float:
    warnings.simplefilter("ignore")
    judge = Judge(suite)
    judge.runner = recording = Recording()

    def grade() -> None:
        for submission in submissions:
            Marking(judge, Job(submission)).finish()

    judge.session.open_for(grade)
    judge.close()
    # The judge also runs the reference, which is no call to an answer.
    theirs = {code for submission in submissions for code in submission.files.values()}
    with redirect_stdout(StringIO()):
        return sum(
            _replay(program, calls)
            for program, calls in recording.loads
            if program.main.sources[0].code in theirs
        )


def _replay(program: Program, calls: list[tuple[Request, int | None]]) -> float:
    objects: dict[int | None, Any] = {0: Loader(program, Surroundings(Path.cwd())).load().module}
    seconds = 0.0
    for request, number in (each for each in calls if each[0].action == "call"):
        args, kwargs = pickle.loads(pickle.dumps((request.args, request.kwargs), protocol=4))
        started = time.perf_counter()
        with suppress(Exception):
            objects[number] = getattr(objects[request.target], request.name)(*args, **kwargs)
        seconds += time.perf_counter() - started
    return seconds
