"""The judge's side of a worker. Whatever a worker sends may be hostile."""

import re
from contextlib import suppress
from typing import Any, get_args

from baserate.errors import GraderFault
from baserate.explanation import Place
from baserate.feedback.errors.advice import PREFIX
from baserate.runner import wire
from baserate.runner.answer import Answer
from baserate.runner.launcher import Launcher, Placement, WorkerProcess
from baserate.runner.limits import DEMO_SECONDS, LOAD_SECONDS, PLOT_SECONDS
from baserate.runner.protocol import (
    MAX_LOAD_ERRORS,
    Form,
    Kind,
    Loaded,
    NeedsDebugger,
    NeedsPlotting,
    NoResult,
    Reply,
    Request,
    Start,
)
from baserate.runner.sandbox.system import out_of_memory_kills
from baserate.runner.stop_trace import stopped_at
from baserate.runner.watchdog import Allowance, Watchdog, kill
from baserate.work.program import Position, Program


class Runner:
    """The host whose answer runs in a worker. It has one worker at a time."""

    is_timed = True
    program: Program
    _answer: Answer

    def __init__(self, placement: Placement) -> None:
        self._placement, self._watchdog = placement, Watchdog()
        self._launchers: dict[frozenset[str], Launcher] = {}
        self._worker: WorkerProcess | None = None
        self._unsent: Start | None = None
        self._ending: Exception = NoResult("died")
        self._is_loading = False
        self._statement: Position | None = None
        self.called: dict[str, Form] = {}
        self.printed: list[str] = []
        # A thread that an answer left running would use up the next task's time.
        self.has_threads = False

    def prepare_for(self, answer: Answer) -> Launcher:
        """Start loading the libraries that it will need, and do not wait for them."""
        if (libraries := answer.libraries) not in self._launchers:
            self._launchers[libraries] = Launcher(libraries, self._placement)
        return self._launchers[libraries]

    def hold(self, answer: Answer, start: Start, version: Program | None = None) -> None:
        """Begin a check of `answer`, in a new worker unless the present one was made for it.

        `version` is another program to load in its place, with the same libraries.
        """
        self._start = start
        if self._worker is None or self._answer is not answer:
            self.dismiss()
            self._answer = answer
            try:
                answer.load_into(self)
            except NoResult:
                self.dismiss()
                raise
        if self.program is not (wanted := version or answer.program):
            self.load(wanted)
        self.begin(start)

    def load(self, program: Program) -> Loaded:
        self.program = program
        self._tasks = program.task_ids
        if self._worker is None:
            self._kills = out_of_memory_kills()
            self._worker = self.prepare_for(self._answer).start()
        self._allow(LOAD_SECONDS)
        self._is_loading, self._statement = True, None
        try:
            reply = self._exchange(program)
        except NoResult as failure:
            failure.statement = self._statement
            raise
        finally:
            self._is_loading = False
        if any(script.is_notebook for script in program.scripts()):
            self.printed.clear()  # What the cells print is under them already.
        return _loaded(reply.value, program)

    def begin(self, start: Start) -> None:
        self._start = self._unsent = start  # It goes with the next request.
        self.called = {}
        self._allow(start.seconds)

    def ask(self, request: Request) -> Reply:
        if self._worker is None:  # The check has caught the first sign of this, and gone on.
            raise self._ending
        if self._answer.plots:
            self._allowance.seconds += PLOT_SECONDS
        return self._exchange(tuple(request))  # pickle is slow to look a class up.

    def dismiss(self) -> None:
        worker, self._worker = self._worker, None
        self._unsent = self._watchdog.allowance = None
        self.has_threads = False
        if worker:
            kill(worker.process)
            for stream in (worker.requests, worker.replies):
                # RuntimeError: a signal handler may be closing a stream in the middle of a read.
                with suppress(OSError, RuntimeError):
                    stream.close()

    def close(self) -> None:
        self.dismiss()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def _allow(self, seconds: float) -> None:
        assert self._worker
        self._allowance = self._watchdog.allowance = Allowance(self._worker, seconds)

    def _exchange(self, request: object) -> Reply:
        allowance = self._allowance
        start, self._unsent = self._unsent, None
        allowance.awaiting_reply = True
        try:
            wire.send_request((start, request), allowance.worker.requests)
            message = wire.decode(allowance.worker.replies)
            while self._take_notice(message):
                message = wire.decode(allowance.worker.replies)
        except (wire.Garbled, OSError):
            message = None
        allowance.awaiting_reply = False
        match message:
            case [str("ok"), value, None | str() as changed, list(float_errors)]:
                return Reply(value, changed and changed[:100], _texts(float_errors, 3))
            case [str(kind), str(), list(), list(), list(), _] if kind in get_args(Kind):
                raise _failure(*message)
        self.dismiss()
        self._ending = self._why_it_ended(message, allowance)
        raise self._ending

    def _take_notice(self, message: Any) -> bool:
        """Whether it is one after which the answer goes on."""
        match message:
            case [str("called"), str(task), None | list() as form] if task in self._tasks:
                self.called[task] = form
            case [str("printed"), str(text)] if self._placement.at_home:
                self.printed.append(text)
            case [str("running"), str(file), int(line), int(column)]:
                self._note_statement(Position(file, line, column))
            case [str("threads")]:
                self.has_threads = True
            case [str("breakpoint")] if not self._start.may_pause:
                pass
            case _:
                return False
        return True

    def _note_statement(self, statement: Position) -> None:
        if self._is_loading:  # A function may import a module too, in its check's own time.
            self._statement = statement
            has_more_time = statement in self.program.given_more_time
            self._allowance.leave(LOAD_SECONDS if has_more_time else DEMO_SECONDS, LOAD_SECONDS)

    def _why_it_ended(self, last_message: Any, allowance: Allowance) -> Exception:
        match last_message:
            case [str("breakpoint")]:
                return NeedsDebugger()
            case [str("plotting")] if not self._answer.plots:
                return NeedsPlotting()
        if allowance.broken_limit == "timeout" and self._start.is_public:
            return NoResult("timeout", places=stopped_at(allowance.worker.scratch, self.program))
        if not allowance.broken_limit and out_of_memory_kills() > self._kills:
            return GraderFault("The answer was killed before it reached its own limit of memory.")
        return NoResult(allowance.broken_limit or "died")


def _loaded(value: Any, program: Program) -> Loaded:
    match value:
        case [list(errors), dict(last_cells)]:
            cells = range(len(program.main.sources))
            return Loaded(
                _texts(errors, MAX_LOAD_ERRORS, 2000),
                {
                    task: [each for each in its[:2] if type(each) is int and each in cells]
                    for task, its in last_cells.items()
                    if isinstance(its, list)
                },
            )
    return Loaded([], {})


def _failure(
    kind: Kind, error: str, classes: list[Any], places: list[Any], variables: list[Any], advice: Any
) -> NoResult:
    failure = NoResult(kind, error[:2000], _texts(classes, 50), variables=_texts(variables, 10))
    for place in places[:3]:
        match place:
            case (str(file), int(line), str(code)):
                failure.places.append(Place(file[:300], line, code[:300]))
    match advice:
        case (str(name), str(text)) if re.fullmatch(rf"{PREFIX}\w{{1,40}}", name):
            failure.advice = name, text[:600]
    return failure


def _texts(items: list[Any], count: int, length: int = 600) -> list[str]:
    return [item[:length] for item in items[:count] if isinstance(item, str)]
