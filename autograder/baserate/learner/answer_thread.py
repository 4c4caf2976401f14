"""A thread for the answer, where no signal can end a wait.

On Windows nothing interrupts a thread that waits for a lock, and so for an event, a queue or
another thread. All that can be done is to leave it behind.
"""

import ctypes
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from types import FrameType, TracebackType
from typing import Any, TypeVar

from baserate.learner.stopping import Stopped, answers_frames, stop_at_every_line

T = TypeVar("T")
_TICK = 0.1


class AnswerThread(threading.Thread):
    """One thread serves call after call, since libraries keep their settings by thread."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._calls: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self.is_spent = self.is_left_behind = False
        self.start()

    def call(self, work: Callable[[], T], is_overdue: Callable[[], bool]) -> T:
        outcome: Future[T] = Future()
        self._calls.put((work, outcome))
        try:
            while not wait([outcome], _TICK).done:
                if is_overdue() and (frames := self._frames()):
                    raise Stopped().with_traceback(_traceback(frames))
        except BaseException:  # Ctrl-C too.
            self._stop_or_leave()
            raise
        return outcome.result()

    def run(self) -> None:
        with suppress(Stopped):
            while not self.is_spent:
                work, outcome = self._calls.get()
                try:
                    outcome.set_result(work())
                except BaseException as error:
                    outcome.set_exception(error)

    def _frames(self) -> list[FrameType]:
        return list(answers_frames(sys._current_frames().get(self.ident or 0)))

    def _stop_or_leave(self) -> None:
        """Code that is computing ends soon, and would use the next check's time if it were left."""
        self.is_spent, is_computing = True, True
        while is_computing and self.is_alive():
            if self._frames():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(self.ident or 0), ctypes.py_object(_Interruption)
                )
            cpu = time.process_time()
            self.join(5 * _TICK)
            is_computing = time.process_time() - cpu > _TICK / 2 and bool(self._frames())
        self.is_left_behind = True


class _Interruption(Stopped):
    """Python makes the instance in the thread that is interrupted, as soon as that runs again."""

    def __init__(self) -> None:
        if getattr(threading.current_thread(), "is_left_behind", False):
            threading.Event().wait()  # Its clean-up would now undo another call's set-up.
        stop_at_every_line(sys._getframe(1))


def _traceback(frames: list[FrameType]) -> TracebackType | None:
    traceback = None
    for frame in frames:
        traceback = TracebackType(traceback, frame, frame.f_lasti, frame.f_lineno or 0)
    return traceback
