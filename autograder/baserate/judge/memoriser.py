"""An answer that knows by heart all that a learner can know: the examples and published figures."""

import hashlib
from functools import partial
from typing import Any

import numpy as np
import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.rules import FIGURES
from baserate.exercise.catalog import Exercise, Task
from baserate.judge.driver import Driver
from baserate.judge.session import CheckSession
from baserate.judge.verdict import Verdict
from baserate.results import TaskResult
from baserate.runner.protocol import Host, NoResult, Reply, Request
from baserate.values import Handle


def memorised_result(
    session: CheckSession, driver: Driver, exercise: Exercise, task: Task
) -> TaskResult:
    """The answer that `driver` has must be a right one."""
    hidden = session.checks_of(exercise, task, visible=False)
    figures = [item for item in hidden if item.stash[CHECK].part == FIGURES]
    score, memory = session.new_score(exercise, task), set[bytes]()

    def run(item: pytest.Function, learning: bool) -> Verdict:
        through: Any = partial(_Memoriser, memory=memory, learning=learning)
        body, right = partial(session.run, item), driver.versions.usual_answer(exercise)
        return driver.attempt(item.stash[CHECK], body, score, right, {}, through=through)

    for item in [*session.checks_of(exercise, task, visible=True), *figures]:
        run(item, learning=True)
    for item in hidden:
        if score.needs(check := item.stash[CHECK]):
            score.add(check, run(item, learning=False))
    return score.result()


class _Memoriser:
    """Passes a call on to a right answer if it was made while learning, and fails any other."""

    def __init__(self, host: Host, memory: set[bytes], learning: bool) -> None:
        self._host, self._memory, self._learning = host, memory, learning
        # For each object, the call that made it or last fitted it.
        self._origins: dict[int, bytes] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._host, name)

    def ask(self, request: Request) -> Reply:
        origin = self._origins.get(request.target, b"")
        arguments = request.action, _spelt_out((request.args, request.kwargs))
        call = hashlib.sha256(repr((origin, request.name, arguments)).encode()).digest()
        if self._learning:
            self._memory.add(call)
        if call not in self._memory:
            raise NoResult("raised")
        reply = self._host.ask(request)
        if isinstance(reply.value, Handle):
            self._origins[reply.value.number] = call
        return reply


def _spelt_out(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, dict):
        return _spelt_out(tuple(value.items()))
    if isinstance(value, tuple):
        return [_spelt_out(item) for item in value]
    return value.bit_generator.state if isinstance(value, np.random.Generator) else value
