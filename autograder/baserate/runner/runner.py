"""The trusted side of the sandbox: a host whose answer runs in a worker."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, get_args

import psutil

from baserate.errors import GraderFault
from baserate.feedback.errors.advice import PREFIX
from baserate.runner import wire
from baserate.runner.answer import Answer
from baserate.runner.calls import Form
from baserate.runner.host import MAX_LOAD_ERRORS, Kind, NoResult, Reply, Request, Start
from baserate.runner.launcher import Launcher, Worker
from baserate.runner.limits import LOAD_SECONDS
from baserate.runner.plotting import draws
from baserate.runner.sandbox.system import out_of_memory_kills
from baserate.runner.watchdog import Watch, Watchdog, kill
from baserate.work.program import Program, imported_names


class Sandbox:
    """Has one worker at a time, until it is dismissed or another answer is asked for."""

    def __init__(self, confined: bool, secrets: Sequence[Path]) -> None:
        self._confined, self._secrets = confined, [str(path) for path in secrets]
        self._watchdog = Watchdog()
        self._launchers: dict[frozenset[str], Launcher] = {}
        self._worker: Worker | None = None
        self._answer: Answer | None = None
        self._start: Start | None = None
        self.called: dict[str, Form] = {}

    def hold(self, answer: Answer, references: Iterable[bytes], seconds: float) -> None:
        """Have `answer` loaded, with `seconds` to run. Parts of `references` may stand in."""
        if self._answer is not answer:
            self.dismiss()
            self._launcher = self._launcher_for(answer.program, references)
            answer.load_into(self)
            self._answer = answer
        self._allow(seconds)

    def prepare_for(self, program: Program, references: Iterable[bytes]) -> None:
        """Start the fork server that such an answer will need, and do not wait for it."""
        self._launcher_for(program, references)

    def load(self, program: Program) -> list[str]:
        self.program = program
        self._tasks = {f"{name}.{task}" for name, its in program.tasks.items() for task in its}
        if self._worker is None:
            self._kills, self._worker = out_of_memory_kills(), self._launcher.start()
        self._allow(LOAD_SECONDS)
        errors = self._exchange(program).value
        errors = errors[:MAX_LOAD_ERRORS] if isinstance(errors, list) else []
        return [error[:2000] for error in errors if isinstance(error, str)]

    def begin(self, start: Start) -> None:
        self._start, self.called = start, {}  # It is sent with the next request.

    def ask(self, request: Request) -> Reply:
        return self._exchange(tuple(request))  # pickle is slow to look a class up.

    def dismiss(self) -> None:
        worker, self._worker = self._worker, None
        self._answer = self._start = self._watchdog.watch = None
        if worker:
            kill(worker.process)
            for stream in (worker.requests, worker.replies):
                # RuntimeError: a signal handler may be closing a stream in the middle of a read.
                with suppress(OSError, RuntimeError):
                    stream.close()

    def dismiss_if_busy(self) -> None:
        """A thread that an answer left running would use up the next task's time."""
        with suppress(psutil.Error):
            if self._worker and self._worker.process.num_threads() == 1:
                return
        self.dismiss()

    def close(self) -> None:
        self.dismiss()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def _launcher_for(self, program: Program, references: Iterable[bytes]) -> Launcher:
        if (libraries := _libraries(program, references)) not in self._launchers:
            self._launchers[libraries] = Launcher(sorted(libraries), self._confined, self._secrets)
        return self._launchers[libraries]

    def _allow(self, seconds: float) -> None:
        assert self._worker
        self._watch = self._watchdog.watch = Watch(self._worker, seconds)

    def _exchange(self, request: object) -> Reply:
        worker, watch = self._watch.worker, self._watch
        watch.awaiting_reply = True
        try:
            start, self._start = self._start, None
            wire.send_request((start, request), worker.requests)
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
        self.dismiss()
        if not watch.broken_limit and out_of_memory_kills() > self._kills:
            raise GraderFault("The answer was killed before it reached its own limit of memory.")
        raise NoResult(watch.broken_limit or "died")

    def _is_notice(self, message: Any) -> bool:
        match message:
            case [str("called"), str(task), None | list() as form] if task in self._tasks:
                self.called[task] = form
                return True
        return False


def _libraries(program: Program, references: Iterable[bytes]) -> frozenset[str]:
    """Each library loaded makes every fork slower, so load only those that are imported."""
    imported = [source.imported_names() for source in program.sources.values()]
    needed = frozenset(program.allowed_imports) & set().union(
        *imported, *map(imported_names, references)
    )
    # Other libraries draw with it, unasked.
    return needed | {"matplotlib.pyplot"} if draws(program.allowed_imports) else needed


def _texts(items: list[Any]) -> tuple[str, ...]:
    return tuple([item[:600] for item in items if isinstance(item, str)])
