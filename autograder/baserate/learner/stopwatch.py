"""Stopping an endless loop or wait inside the learner's own pytest process, on any system."""

import _thread
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from types import FrameType
from typing import TypeVar

from baserate.learner.answer_thread import AnswerThread
from baserate.learner.stopping import Stopped, answers_frames, stop_at_every_line
from baserate.runner.host import LocalHost, NoResult, Reply, Request
from baserate.work.program import Program

T = TypeVar("T")
_SIGNAL = signal.SIGBREAK if sys.platform == "win32" else signal.SIGALRM  # type: ignore[attr-defined, unused-ignore]
_SIGNALS_END_WAITS = hasattr(signal, "pthread_kill")
_TICK = 0.1


class Stopwatch:
    """As in the grader, CPU time and sleep count.

    With `only_the_answer`, they count only while the learner's own code is being run.
    """

    def __init__(self, only_the_answer: bool = False) -> None:
        # Time spent at a breakpoint is no endless loop. pydevd is the debugger in most editors.
        self.debugging = "pydevd" in sys.modules
        self._only_the_answer = only_the_answer
        self._timed: threading.Thread | None = None
        self._apart: AnswerThread | None = None
        self.reset(0)
        signal.signal(_SIGNAL, self._interrupt)
        threading.Thread(target=self._watch, daemon=True).start()

    def reset(self, seconds: float) -> None:
        self.seconds = seconds
        self._cpu_deadline = time.process_time() + seconds
        self._wall_deadline = time.monotonic() + 4 * seconds

    def call(self, work: Callable[[], T]) -> T:
        """Raises `Stopped` when the time is up, whatever `work` is waiting for."""
        # A debugger that is already stepping follows only this thread.
        if _SIGNALS_END_WAITS or sys.gettrace():
            with self.running():
                return work()
        if self._apart is None or self._apart.is_spent:
            self._apart = AnswerThread()
        self._timed = self._apart
        try:
            return self._apart.call(work, self._overdue)
        finally:
            self._timed = None

    @contextmanager
    def running(self) -> Iterator[None]:
        """For code that must stay in the main thread. On Windows this cannot end a wait."""
        tracer = sys.gettrace()
        self._timed = threading.main_thread()
        try:
            yield
        except Stopped:
            sys.settrace(tracer)
            raise
        finally:
            self._timed = None

    def _overdue(self) -> bool:
        late = time.process_time() > self._cpu_deadline or time.monotonic() > self._wall_deadline
        return late and self._timed is not None and not self.debugging

    def _watch(self) -> None:
        while True:
            cpu, wall = time.process_time(), time.monotonic()
            time.sleep(_TICK)
            if thread := self._timed:
                self._count(thread, time.process_time() - cpu, time.monotonic() - wall)
            if thread is threading.main_thread() and self._overdue():
                if _SIGNALS_END_WAITS:
                    signal.pthread_kill(threading.main_thread().ident or 0, _SIGNAL)
                else:
                    _thread.interrupt_main(_SIGNAL)

    def _count(self, thread: threading.Thread, cpu: float, wall: float) -> None:
        frame = sys._current_frames().get(thread.ident or 0)
        if frame and any(answers_frames(frame)):
            # An import that waits for a slow disk is not asleep.
            if cpu < _TICK / 20 and not frame.f_code.co_filename.startswith("<frozen importlib"):
                self._cpu_deadline -= _TICK
        elif self._only_the_answer:
            self._cpu_deadline += cpu
            self._wall_deadline += wall

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        if self._overdue() and any(answers_frames(frame)):
            stop_at_every_line(frame)
            raise Stopped


class TimedHost(LocalHost):
    def __init__(self, stopwatch: Stopwatch) -> None:
        super().__init__()
        self._stopwatch = stopwatch

    def load(self, program: Program) -> list[str]:
        return self._limited(partial(super().load, program))

    def ask(self, request: Request) -> Reply:
        return self._limited(partial(super().ask, request))

    def _limited(self, work: Callable[[], T]) -> T:
        try:
            return self._stopwatch.call(work)
        except Stopped as stopped:
            seconds = self._stopwatch.seconds
            self._stopwatch.reset(seconds)
            lines = [f"was still running after {seconds:g} s, and was stopped at"]
            raise NoResult("timeout", "\n".join(lines + self._loader.places(stopped))) from None
