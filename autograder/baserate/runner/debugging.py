"""The host for a debugger, which must share a process with the answer. It has no time limit."""

import bdb
import io
import os
import pickle
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from pathlib import Path

from baserate.runner import wire
from baserate.runner.answer import Answer
from baserate.runner.interpreter import Interpreter
from baserate.runner.protocol import Form, Loaded, Reply, Request, Start
from baserate.runner.restrictions import ANSWER_SETTINGS, Surroundings
from baserate.work.program import Program


def is_debugger_attached() -> bool:
    """pydevd is the debugger in VS Code and PyCharm. pdb, Spyder and Thonny build on bdb."""
    tracer = getattr(sys.gettrace(), "__self__", None)
    return "pydevd" in sys.modules or isinstance(tracer, bdb.Bdb)


class DebuggingHost:
    is_timed = False

    def __init__(self) -> None:
        os.environ.update(ANSWER_SETTINGS)
        self._scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        surroundings = Surroundings(Path(self._scratch.name), is_debugged=True)
        self._interpreter = Interpreter(surroundings, self._note_call)
        self._loaded: Answer | None = None
        self.called: dict[str, Form] = {}

    def hold(self, answer: Answer, start: Start) -> None:
        if self._loaded is not answer:
            self._loaded = None
            answer.load_into(self)
            self._loaded = answer
        self.begin(start)

    def load(self, program: Program) -> Loaded:
        if any(script.is_notebook for script in program.scripts()):  # Nothing could stop a demo.
            program = replace(program, left_out=program.demos())
        self.program = program
        with chdir(self._scratch.name):
            return self._interpreter.load(program)

    def begin(self, start: Start) -> None:
        self.called = {}
        self._interpreter.begin(start)

    def ask(self, request: Request) -> Reply:
        """As in a worker, the answer gets copies, and its reply is within the same limits."""
        wire.send_request(request, sent := io.BytesIO())
        with chdir(self._scratch.name):
            reply = self._interpreter.reply(*pickle.loads(sent.getbuffer()))
        return Reply(*wire.decode(io.BytesIO(b"".join(reply)))[1:])

    def dismiss(self) -> None:
        self._loaded = None

    def close(self) -> None:
        self._scratch.cleanup()

    def _note_call(self, task: str, form: Form) -> None:
        self.called[task] = form
