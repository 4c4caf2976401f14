"""Stopping an endless loop inside the learner's own pytest process, on any system."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from baserate.answers.host import LocalHost, Reply, Request, Trouble
from baserate.answers.restrictions import MODULE_PREFIX
from baserate.answers.sources import Program

_SIGNAL = signal.SIGBREAK if sys.platform == "win32" else signal.SIGALRM  # type: ignore[attr-defined, unused-ignore]


class Stopped(BaseException):
    pass


class Stopwatch:
    """With `only_the_answer`, time counts only while the learner's own code is being run."""

    def __init__(self, only_the_answer: bool = False) -> None:
        # Time spent at a breakpoint is no endless loop. pydevd is the debugger in most editors.
        self.debugging = "pydevd" in sys.modules
        self._running, self._only_the_answer = False, only_the_answer
        self.reset(0)
        signal.signal(_SIGNAL, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def reset(self, seconds: float) -> None:
        self.seconds = seconds
        self._cpu_deadline = time.process_time() + seconds
        self._wall_deadline = time.monotonic() + 4 * seconds

    @contextmanager
    def running(self) -> Iterator[None]:
        tracer = sys.gettrace()
        self._running = True
        try:
            yield
        except Stopped:
            sys.settrace(tracer)
            raise
        finally:
            self._running = False

    def _overdue(self) -> bool:
        late = time.process_time() > self._cpu_deadline or time.monotonic() > self._wall_deadline
        return late and self._running and not self.debugging

    def _watch(self) -> None:
        while True:
            cpu, wall = time.process_time(), time.monotonic()
            time.sleep(0.1)
            if self._only_the_answer and self._running:
                main = sys._current_frames()[threading.main_thread().ident or 0]
                if not any(_answers_frames(main)):
                    self._cpu_deadline += time.process_time() - cpu
                    self._wall_deadline += time.monotonic() - wall
            if self._overdue():
                _thread.interrupt_main(_SIGNAL)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        # A bare `except:` swallows the first exception, so the next line run raises another.
        if self._overdue() and (frames := list(_answers_frames(frame))):
            for each in frames:
                each.f_trace = _stop_at_next_line
            sys.settrace(lambda *event: None)
            raise Stopped


def _answers_frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if frame.f_globals.get("__name__", "").startswith(MODULE_PREFIX):
            yield frame
        frame = frame.f_back


def _stop_at_next_line(frame: FrameType, event: str, argument: Any) -> Any:
    if event == "line":
        raise Stopped
    return _stop_at_next_line


class TimedHost(LocalHost):
    def __init__(self, stopwatch: Stopwatch) -> None:
        super().__init__()
        self._stopwatch = stopwatch

    def load(self, program: Program) -> list[str]:
        with self._limited():
            return super().load(program)

    def ask(self, request: Request) -> Reply:
        with self._limited():
            return super().ask(request)

    @contextmanager
    def _limited(self) -> Iterator[None]:
        try:
            with self._stopwatch.running():
                yield
        except Stopped as stopped:
            seconds = self._stopwatch.seconds
            self._stopwatch.reset(seconds)
            lines = [f"was still running after {seconds:g} s, and was stopped at"]
            raise Trouble("timeout", "\n".join(lines + self._loader.places(stopped))) from None
