"""A notebook's checks run in a process of their own, which stays warm from one cell to the next.

There an answer meets the same limits as under `pytest`, and a crash spares the kernel.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from baserate.errors import UserError
from baserate.exercise.catalog import PACKAGE, Exercise
from baserate.results import TaskResult
from baserate.work.workspace import Workspace


@dataclass
class Asked:
    workspace: Workspace
    exercise: Exercise
    tasks: list[str]
    # Run them even if nothing has changed, and stop at their breakpoints.
    afresh: bool


@dataclass
class Checked:
    results: list[TaskResult]
    printed: list[str]
    warnings: list[str]
    # Whether the answer's top level hung, so that the checks left it out.
    definitions_only: bool


class Checker:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._checks: object = None

    def check(self, asked: Asked, debug: Callable[[str], str]) -> Checked:
        """`debug` is given what the debugger says, and returns the learner's next command."""
        try:
            reply = self._exchange(self._started(asked.workspace), asked)
            while isinstance(reply, str):
                assert self._process
                reply = self._exchange(self._process, debug(reply))
        except BaseException:
            self.stop()
            raise
        return reply

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def _started(self, workspace: Workspace) -> subprocess.Popen[bytes]:
        checks = [(e, e.visible_checks.stat().st_mtime_ns) for e in workspace.exercises]
        if self._process is None or self._process.poll() is not None or checks != self._checks:
            self.stop()
            # In Colab the kit is not installed, only unpacked.
            start = f"import sys; sys.path[:] = {[*_library_path(), str(PACKAGE.parent)]!r}"
            self._checks, self._process = (
                checks,
                subprocess.Popen(
                    [sys.executable, "-c", f"{start}; from {__name__}_process import main; main()"],
                    cwd=workspace.root,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                ),
            )
        return self._process

    def _exchange(self, process: subprocess.Popen[bytes], message: Asked | str) -> Checked | str:
        assert process.stdin and process.stdout
        try:
            pickle.dump(message, process.stdin)
            process.stdin.flush()
            reply: Checked | UserError | str = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise UserError(
                "The checks ended early. Your code may have ended its process, or used up memory."
            ) from None
        if isinstance(reply, UserError):
            raise reply
        return reply


def _library_path() -> list[str]:
    """The kernel's, without the learner's own folder, whose files might hide a library."""
    return [entry for entry in sys.path if os.path.abspath(entry) != os.getcwd()]
