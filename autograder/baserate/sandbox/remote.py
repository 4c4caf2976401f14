"""The trusted side's view of a worker: a host whose answer runs somewhere else."""

import pickle
import re
from contextlib import suppress
from typing import Any, get_args

import psutil

from baserate.answers import wire
from baserate.answers.calls import Form
from baserate.answers.explaining.errors import PREFIX
from baserate.answers.host import MAX_LOAD_ERRORS, Kind, NoResult, Reply, Request, Start
from baserate.answers.sources import Program
from baserate.errors import GraderFault
from baserate.sandbox.launcher import Launcher, Worker
from baserate.sandbox.limits import LOAD_SECONDS
from baserate.sandbox.system import out_of_memory_kills
from baserate.sandbox.watchdog import Watch, Watchdog, kill


class RemoteHost:
    def __init__(self, launcher: Launcher, watchdog: Watchdog) -> None:
        self._launcher, self._watchdog = launcher, watchdog
        self._worker: Worker | None = None
        self._start: Start | None = None
        self._kills = out_of_memory_kills()
        self.called: dict[str, Form] = {}

    def load(self, program: Program) -> list[str]:
        self.program = program
        self._tasks = {f"{name}.{task}" for name, its in program.tasks.items() for task in its}
        self._worker = self._worker or self._launcher.start()
        self.allow(LOAD_SECONDS)
        errors = self._exchange(program).value
        errors = errors[:MAX_LOAD_ERRORS] if isinstance(errors, list) else []
        return [error[:2000] for error in errors if isinstance(error, str)]

    def begin(self, start: Start) -> None:
        self._start, self.called = start, {}  # It is sent with the next request.

    def allow(self, seconds: float) -> None:
        assert self._worker
        self._watch = self._watchdog.watch = Watch(self._worker, seconds)

    def ask(self, request: Request) -> Reply:
        return self._exchange(request)

    def is_idle(self) -> bool:
        with suppress(psutil.Error):
            return self._worker is not None and self._worker.process.num_threads() == 1
        return False

    def close(self) -> None:
        if worker := self._worker:
            self._worker = self._watchdog.watch = None
            kill(worker.process)
            for stream in (worker.requests, worker.replies):
                # RuntimeError: a signal handler may be closing a stream in the middle of a read.
                with suppress(OSError, RuntimeError):
                    stream.close()

    def _exchange(self, request: Program | Request) -> Reply:
        worker, watch = self._watch.worker, self._watch
        watch.awaiting_reply = True
        try:
            start, self._start = self._start, None
            pickle.dump((start, request), worker.requests)
            worker.requests.flush()
            while self._is_notice(reply := wire.decode(worker.replies)):
                pass
        except (wire.Garbled, OSError):
            reply = None
        watch.awaiting_reply = False
        match reply:
            case [str("ok"), value, None | str() as changed, list(float_errors)]:
                return Reply(value, changed and changed[:100], _texts(float_errors[:3]))
            case [str(kind), str(detail), list(errors), advice] if kind in get_args(Kind):
                failure = NoResult(kind, detail[:2000], _texts(errors))  # type: ignore[arg-type]
                match advice:
                    case (str(name), str(text)) if re.fullmatch(rf"{PREFIX}\w{{1,40}}", name):
                        failure.advice = name, text[:600]
                raise failure
        self.close()
        if not watch.broken_limit and out_of_memory_kills() > self._kills:
            raise GraderFault("The answer was killed before it reached its own limit of memory.")
        raise NoResult(watch.broken_limit or "died")

    def _is_notice(self, message: Any) -> bool:
        match message:
            case [str("called"), str(task), None | list() as form] if task in self._tasks:
                self.called[task] = form
                return True
        return False


def _texts(items: list[Any]) -> tuple[str, ...]:
    return tuple(item[:600] for item in items if isinstance(item, str))
