"""Where an answer was when it was killed. The worker writes that down just before its time ends."""

import faulthandler
import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO

from baserate.explanation import Place
from baserate.work.program import Program

_FILE = ".stop-trace"
_SHARE_OF_TIME = 0.9
_READ_CHARACTERS = 2**16


class StopTrace:
    """The worker's side. faulthandler can write even while the answer is inside a C function."""

    def __init__(self, scratch: Path) -> None:
        self._path = scratch / _FILE

    def write_before(self, seconds: float) -> None:
        with suppress(OSError, RuntimeError):  # The answer may have used up its files or memory.
            self._file.seek(0)
            self._file.truncate()
            faulthandler.dump_traceback_later(seconds * _SHARE_OF_TIME, file=self._file)

    @cached_property
    def _file(self) -> IO[bytes]:
        return self._path.open("wb", buffering=0)


def stopped_at(scratch: Path, program: Program) -> list[Place]:
    """The judge's side. Of what the worker wrote, only numbers of the program's lines are used."""
    try:
        with (scratch / _FILE).open(encoding="ascii", errors="replace") as file:
            trace = file.read(_READ_CHARACTERS)
    except OSError:
        return []
    filenames = {_as_in_a_trace(each.filename): each.filename for each in program.sources()}
    # The main thread comes last, and each thread has its innermost line first.
    for thread in reversed(trace.split("\n\n")):
        frames = re.findall(r'^  File "(.*)", line (\d{1,9}) ', thread, re.MULTILINE)
        stack = [(filenames[name], int(line)) for name, line in frames if name in filenames]
        if places := program.places(reversed(stack)):
            return places
    return []


def _as_in_a_trace(filename: str) -> str:
    return filename.encode("ascii", "backslashreplace").decode()
