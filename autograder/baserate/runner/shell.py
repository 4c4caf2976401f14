"""What `get_ipython()` gives an answer, whose magics and `!` lines IPython rewrites as calls of it.

The magics that run Python or import it do so. Shell lines and all other magics do nothing.
"""

import shlex
import sys
from collections.abc import Callable
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any

from baserate.work.notebooks import HOLD_PYTHON
from baserate.work.program import Program, importable_names

_PYLAB = """\
import numpy, numpy as np, matplotlib, matplotlib.pyplot as plt
from pylab import *
from numpy import *
"""


class Shell:
    def __init__(
        self,
        names: dict[str, Any],
        program: Program,
        import_own: Callable[[str], ModuleType | None],
    ) -> None:
        self._names, self._program, self._import_own = names, program, import_own

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            caller = sys._getframe(1)
            return _evaluate(line, caller.f_globals, caller.f_locals)
        if name == "run":
            self._run_file(shlex.split(line))
        elif name == "pylab":
            exec(_PYLAB, self._names)
        return None

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        """A notebook that was exported as a module has these."""
        if name in HOLD_PYTHON:
            exec(cell, self._names)

    def system(self, command: str) -> None:
        pass

    def getoutput(self, command: str) -> list[str]:
        return []

    def _run_file(self, arguments: list[str]) -> None:
        path = PurePosixPath(next(each for each in arguments if not each.startswith("-")))
        names = list(importable_names(path.with_suffix("").parts))
        name = next((each for each in reversed(names) if each in self._program.modules), None)
        if name is None or path.suffix not in ("", ".py"):
            raise FileNotFoundError(f"{path} is not one of your .py files.")
        if "-i" in arguments:
            for source in self._program.modules[name].sources:
                exec(compile(source.python, source.filename, "exec"), self._names)
        else:
            defined = vars(self._import_own(name))
            self._names.update({key: defined[key] for key in defined if not key.startswith("__")})


def _evaluate(code: str, globals: dict[str, Any], locals: dict[str, Any]) -> Any:
    try:
        compiled = compile(code, "<timed>", "eval")
    except SyntaxError:
        compiled = compile(code, "<timed>", "exec")
    return eval(compiled, globals, locals)
