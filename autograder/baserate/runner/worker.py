"""The worker: a process that holds one answer, serves requests, and is killed afterwards."""

import _thread
import io
import os
import pdb
import pickle
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NoReturn

from baserate.runner import plotting, wire
from baserate.runner.interpreter import Interpreter
from baserate.runner.limits import PRINTED_BYTES
from baserate.runner.protocol import Form, NoResult, Request, Start
from baserate.runner.restrictions import Surroundings
from baserate.runner.stop_trace import StopTrace
from baserate.work.program import Position, Program


class Worker:
    """Before a reply it may send notices, which `Runner._take_notice` reads."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], passes_prints: bool) -> None:
        self._requests, self._replies = requests, replies
        self._sending = threading.RLock()  # An answer's own threads print and call tasks too.
        self._threads_at_first = _thread._count()  # A fork still counts its parent's.
        self._room_to_print = PRINTED_BYTES
        self._output = self._new_output(passes_prints)
        load_plotting = None if plotting.PYPLOT in sys.modules else self._ask_for_plotting
        self._surroundings = Surroundings(Path.cwd(), is_a_worker=True, load_plotting=load_plotting)
        self._interpreter = Interpreter(self._surroundings, self._report_call, self._announce)
        self._stop_trace = StopTrace(self._surroundings.scratch)

    def serve(self) -> NoReturn:
        sys.stdout = sys.stderr = self._output
        sys.breakpointhook = pdb.set_trace = self._report_breakpoint
        if load_plotting := self._surroundings.load_plotting:
            sys.meta_path.insert(0, plotting.ImportWatcher(load_plotting))
        # Sent before any answer is loaded, so it is the one reply that can be believed.
        self._send(wire.encode(os.getpid()))
        os.dup2(1, 2)
        try:
            while True:
                self._serve_one()
        finally:
            os._exit(0)

    def _serve_one(self) -> None:
        start, request = pickle.load(self._requests)
        if start:
            self._begin(start)
        reply = self._reply(request)
        with suppress(ValueError):  # The answer may have closed it.
            self._output.flush()
        if _thread._count() > self._threads_at_first:
            self._notify("threads")
        self._send(reply)

    def _begin(self, start: Start) -> None:
        self._room_to_print = PRINTED_BYTES
        self._interpreter.begin(start)
        if start.is_public:
            self._stop_trace.write_before(start.seconds)

    def _reply(self, request: Program | Request) -> wire.Message:
        try:
            if isinstance(request, Program):
                return wire.encode(["ok", list(self._interpreter.load(request)), None, []])
            return self._interpreter.reply(*request)
        except NoResult as failure:
            details = [list(failure.classes), failure.places, failure.variables, failure.advice]
            return wire.encode([failure.kind, failure.error, *details])

    def _new_output(self, passes_prints: bool) -> io.TextIOWrapper:
        raw = _Prints(self) if passes_prints else io.FileIO(1, "w", closefd=False)
        return io.TextIOWrapper(
            io.BufferedWriter(raw), "utf-8", "backslashreplace", "\n", line_buffering=passes_prints
        )

    def report_printed(self, content: bytes) -> None:
        if self._room_to_print > 0:
            self._notify("printed", content[: self._room_to_print].decode(errors="replace"))
            self._room_to_print -= len(content)

    def _report_call(self, task: str, form: Form) -> None:
        self._notify("called", task, form)

    def _announce(self, position: Position) -> None:
        self._notify("running", *position)

    def _report_breakpoint(self, *args: object, **kwargs: object) -> None:
        """If nobody is there to debug, the answer goes on as if it had none."""
        self._notify("breakpoint")

    def _ask_for_plotting(self) -> NoReturn:
        self._notify("plotting")
        os._exit(0)

    def _notify(self, *notice: object) -> None:
        self._send(wire.encode(list(notice)))

    def _send(self, message: wire.Message) -> None:
        with self._sending:
            self._replies.writelines(message)
            self._replies.flush()


class _Prints(io.RawIOBase):
    """Each line is passed on at once, so that a hang or a crash loses none."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def writable(self) -> bool:
        return True

    def write(self, content: Any) -> int:
        self._worker.report_printed(bytes(content))
        return len(content)

    def fileno(self) -> int:
        return 1
