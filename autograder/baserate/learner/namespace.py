"""Putting the learner's tasks into the kernel, so that a notebook's cells can call them.

There they are like any other function of the notebook, which the kernel's stop button interrupts.
"""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any

from IPython.utils.capture import capture_output

from baserate.learner.panels import Panel
from baserate.runner.loading import Loader, stack_of
from baserate.runner.plotting import PYPLOT
from baserate.runner.restrictions import Surroundings
from baserate.work.program import MODULE_PREFIX, Program

_TOO_SLOW = (
    "If it is too slow for the lesson's data, look for a pass over all the rows that is made for "
    "every row. Grading checks the size that the docstring promises."
)


def define_in_kernel(shell: Any, program: Program, task: str) -> None:
    """A task from a cell is left as the kernel has it, where it sees the notebook's variables."""
    is_from_a_cell = task in program.sources[program.module].excerpts
    if not is_from_a_cell or _module_of(shell.user_ns.get(task)) != "__main__":
        shell.push(_loaded(program, [task]))


def run_with_tasks(shell: Any, program: Program, tasks: Sequence[str], cell: str) -> Panel | None:
    """Run one of the lesson's cells. Returns what to say if that went wrong."""
    shell.push(loaded := _loaded(program, tasks))
    own = {name: value for name, value in shell.user_ns.items() if _is_the_learners(value)}
    try:
        with _one_process(program):
            error = shell.run_cell(cell).error_in_exec
    finally:
        # The lesson may have imported scikit-learn's `roc_curve`, or set `precision`.
        shell.push(own | loaded)
    if isinstance(error, NameError):
        return Panel("This cell needs the lesson's first code cell. Run that, then this again.")
    if isinstance(error, KeyboardInterrupt) and (places := program.places(stack_of(error))):
        panel = Panel("Stopped while your code was running", "bad")
        return panel.show("\n".join(map(str, places))).say(_TOO_SLOW)
    return None


def _loaded(program: Program, tasks: Sequence[str]) -> dict[str, Any]:
    """What the module's own demo lines print, draw or write is no part of this cell."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        chdir(scratch),
        _one_process(program),
        capture_output(),
        _no_new_figures(),
    ):
        module = Loader(program, Surroundings(Path(scratch))).load()
    return {task: getattr(module, task) for task in tasks}


@contextmanager
def _no_new_figures() -> Iterator[None]:
    before = _open_figures()
    yield
    for number in _open_figures() - before:
        sys.modules[PYPLOT].close(number)


def _open_figures() -> set[int]:
    return set(sys.modules[PYPLOT].get_fignums()) if PYPLOT in sys.modules else set()


def _module_of(value: object) -> str:
    return str(getattr(value, "__module__", "")) if callable(value) else ""


def _is_the_learners(value: object) -> bool:
    return _module_of(value).startswith(("__main__", MODULE_PREFIX))


@contextmanager
def _one_process(program: Program) -> Iterator[None]:
    """As in the checks, `n_jobs` starts no process: it could not load the answer."""
    if "sklearn" not in program.allowed_imports:
        yield
        return
    from joblib import parallel_config

    with parallel_config(backend="sequential"):
        yield
