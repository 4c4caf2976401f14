"""Giving a notebook's own cells the learner's tasks, loaded as the checks load them."""

import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from functools import cache
from typing import Any

from baserate.learner.panels import Panel
from baserate.learner.stopping import Stopped
from baserate.learner.stopwatch import Stopwatch
from baserate.runner.loading import Loader
from baserate.runner.restrictions import MODULE_PREFIX
from baserate.work.program import Program

CELL_SECONDS = 20


def lend(shell: Any, program: Program, task: str) -> None:
    """A task from a cell is left as the kernel has it, where it sees the notebook's variables."""
    is_from_a_cell = task in program.sources[program.module].excerpts
    if not is_from_a_cell or _module_of(shell.user_ns.get(task)) != "__main__":
        shell.push(_loaded(Loader(program), [task]))


def run_with(shell: Any, program: Program, tasks: Sequence[str], cell: str) -> Panel | None:
    """Run one of the lesson's cells. Returns what to say if that went wrong."""
    loader, stopwatch, said = Loader(program), _stopwatch(), []

    def too_slow(shell: Any, kind: Any, error: Stopped, *rest: Any, **options: Any) -> None:
        panel = Panel(f"Stopped: your code was still running after {CELL_SECONDS} s", "bad")
        said.append(panel.show("\n".join(loader.places(error))).say(_TOO_SLOW))

    shell.push(loaded := _loaded(loader, tasks))
    own = {name: value for name, value in shell.user_ns.items() if _is_the_learners(value)}
    handlers = shell.custom_exceptions, shell.CustomTB
    shell.set_custom_exc((Stopped,), too_slow)
    stopwatch.reset(CELL_SECONDS)
    try:
        with _one_process(program), stopwatch.running():
            error = shell.run_cell(cell).error_in_exec
    finally:
        shell.custom_exceptions, shell.CustomTB = handlers
        # The lesson may have imported scikit-learn's `roc_curve`, or set `precision`.
        shell.push(own | loaded)
    if isinstance(error, NameError):
        return Panel("This cell needs the lesson's first code cell. Run that, then this again.")
    return next(iter(said), None)


_TOO_SLOW = (
    "It is right on small inputs, and too slow for the lesson's data. Look for a pass over all the "
    "rows that is made for every row. Grading checks the size that the docstring promises."
)


def _loaded(loader: Loader, tasks: Sequence[str]) -> dict[str, Any]:
    # What the module's own demo lines print is not this cell's output.
    quiet = io.StringIO()
    with _one_process(loader.program), redirect_stdout(quiet), redirect_stderr(quiet):
        module = loader.load()
    return {task: getattr(module, task) for task in tasks}


def _module_of(value: object) -> str:
    return str(getattr(value, "__module__", "")) if callable(value) else ""


def _is_the_learners(value: object) -> bool:
    return _module_of(value).startswith(("__main__", MODULE_PREFIX))


@cache
def _stopwatch() -> Stopwatch:
    stopwatch = Stopwatch(only_the_answer=True)
    stopwatch.debugging = False  # A kernel always has its debugger imported.
    return stopwatch


@contextmanager
def _one_process(program: Program) -> Iterator[None]:
    """As in the checks, `n_jobs` starts no process: it could not load the answer."""
    if "sklearn" not in program.allowed_imports:
        yield
        return
    from joblib import parallel_config

    with parallel_config(backend="sequential"):
        yield
