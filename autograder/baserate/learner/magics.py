"""`%load_ext baserate`: the two magics that lesson notebooks are written with."""

import html
import io
import os
import textwrap
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

from baserate.answers.loading import Loader, Program
from baserate.catalog import Exercise, select
from baserate.errors import UserError
from baserate.learner.reports import Report, report_from_new_process
from baserate.learner.workspace import find_workspace
from baserate.results import STATUS_WORDS, TaskResult

_COLOURS = {"passed": "#2e8540", "todo": "#8a8a8a", "waiting": "#8a8a8a"}


class NotSolved(Exception):
    """Makes nbgrader count a cell as failed, without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@magics_class
class LessonMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._shell = shell
        self._start = Path.cwd()
        self._reports: dict[str, tuple[Program, Report]] = {}

    @line_magic
    def check(self, line: str) -> None:
        """`%check EXERCISE TASK`: show the visible checks' verdict on the saved file."""
        exercise, (result,) = self._verdicts(line)
        text = f"{result.task}: {STATUS_WORDS[result.status]}"
        if result.status == "todo":
            text += f"\nWrite it in {exercise.module_file}, save, and run this cell again."
        elif result.status == "waiting":
            text += f"\n{result.message}"
        elif result.status != "passed":
            text += f"\n{result.message}\nMore help, in a terminal: baserate hint {exercise.name}"
        text = "\n\n".join([text, *self._reports[exercise.name][1].warnings])
        text = "\n".join(textwrap.fill(line, 88) for line in text.splitlines())
        # nbgrader's own execute step gives full marks to any cell that does not raise.
        step = os.environ.get("NBGRADER_EXECUTION")
        if step == "autograde":
            raise NotSolved("This course is not set up for grading: run `baserate course init`.")
        if step and result.status != "passed":
            raise NotSolved(text)
        _show(text, _COLOURS.get(result.status, "#c5382c"))

    @cell_magic
    def needs(self, line: str, cell: str) -> None:
        """`%%needs EXERCISE TASK...`: run the cell with those tasks, once they pass."""
        exercise, results = self._verdicts(line)
        if waiting := [result.task for result in results if result.status != "passed"]:
            text = f"This cell is waiting for {', '.join(waiting)} in {exercise.module_file}."
            _show(f"{text}\nRun it again once the checks pass.", _COLOURS["todo"])
            return
        program, report = self._reports[exercise.name]
        loader = Loader(replace(program, definitions_only=report.definitions_only))
        with _one_process(program):
            # What the module's own demo lines print is not this cell's output.
            quiet = io.StringIO()
            with redirect_stdout(quiet), redirect_stderr(quiet):
                module = loader.load()
            self._shell.push({result.task: getattr(module, result.task) for result in results})
            self._shell.run_cell(cell)

    def _verdicts(self, line: str) -> tuple[Exercise, list[TaskResult]]:
        name, *tasks = line.split() or [""]
        try:
            workspace = find_workspace(self._start)
            (exercise,) = select(workspace.exercises, [name])
        except UserError as error:
            raise UsageError(str(error)) from None
        if not tasks or not set(tasks) <= {task.name for task in exercise.tasks}:
            raise UsageError(f"After {name}, name its tasks as exercise.toml does.")
        program = workspace.program(exercise)
        if exercise.name not in self._reports or self._reports[exercise.name][0] != program:
            try:
                self._reports[exercise.name] = program, report_from_new_process(workspace, exercise)
            except UserError as error:
                raise UsageError(str(error)) from None
        return exercise, [self._reports[exercise.name][1].tasks[task] for task in tasks]


def _one_process(program: Program) -> Any:
    """As in the checks, `n_jobs` starts no process: it could not load the answer."""
    if "sklearn" not in program.allowed_imports:
        return nullcontext()
    from joblib import parallel_config

    return parallel_config(backend="sequential")


def _show(text: str, colour: str) -> None:
    headline, _, rest = html.escape(text).partition("\n")
    style = (
        f"border-left:4px solid {colour};padding:.4em .8em;white-space:pre-wrap;word-break:normal"
    )
    page = f'<pre style="{style}"><b>{headline}</b>\n{rest}'.rstrip() + "</pre>"
    display({"text/plain": text, "text/html": page}, raw=True)
