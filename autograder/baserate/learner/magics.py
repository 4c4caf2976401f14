"""The magics that lesson notebooks are written with, and that stand in for a terminal."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

from IPython.core.error import StdinNotImplementedError, UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

from baserate.errors import UserError
from baserate.exercise.catalog import WORKSPACE_SETTING, Exercise, Task, select
from baserate.learner.hand_in import inventory, pack_answers, ungraded, written_answers
from baserate.learner.hints import named_task, next_hints
from baserate.learner.live import LiveCells
from baserate.learner.namespace import define_in_kernel, run_with_tasks
from baserate.learner.panels import Panel
from baserate.learner.progress import Progress
from baserate.learner.verdict_panels import IN_COLAB, score_panel, task_panel
from baserate.work.workspace import Workspace, find_workspace

_UNSAVED = "Save the notebook: `pytest` and grading read the saved one, which differs from this."


class NotSolved(Exception):
    """Makes nbgrader count a cell as failed, without a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


def load_ipython_extension(shell: Any) -> None:
    """Each lesson loads it, and what the kernel has run must outlast that."""
    if LessonMagics.__name__ not in shell.magics_manager.registry:
        shell.register_magics(LessonMagics(shell))


def _shown(magic: Callable[..., Panel | None]) -> Callable[..., None]:
    @wraps(magic)
    def show(*arguments: Any) -> None:
        try:
            panel = magic(*arguments)
        except UserError as error:
            raise UsageError(str(error)) from None
        except KeyboardInterrupt:
            panel = Panel("Stopped. Nothing was judged.")
        if panel:
            display({"text/plain": panel.text(), "text/html": panel.html()}, raw=True)

    return show


@magics_class
class LessonMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._shell, self._start = shell, Path.cwd().resolve()
        self._live, self._progress = LiveCells(shell, self._start), Progress()
        self._last_checked: list[str] = []

    @line_magic
    @_shown
    def check(self, line: str) -> Panel:
        """`%check [EXERCISE] TASK`: judge a task by the visible checks."""
        # nbgrader's own execute step gives full marks to any cell that does not raise.
        if (step := os.environ.get("NBGRADER_EXECUTION")) == "autograde":
            raise NotSolved("This course is not set up for grading: run `baserate course init`.")
        (exercise, *_), task = named_task(saved := self._saved(), _words(line))
        if task is None:
            raise UserError("Name a task, as in `%check EXERCISE TASK`.")
        workspace = saved if step else self._live.laid_over(saved, exercise)
        checked = self._progress.check_again(workspace, exercise, task.name, _debug)
        choice = workspace.student_code(exercise).choices(exercise).get(task.name)
        result = checked.results[task.name]
        panel, status = (
            task_panel(workspace, exercise, result, checked.warnings, choice),
            result.status,
        )
        self._last_checked = [exercise.name, task.name]
        if step:
            _validate(saved, exercise, task.name, "" if status == "passed" else panel.text())
        if status in ("passed", "failed", "waiting"):
            define_in_kernel(self._shell, checked.program_as_loaded, task.name)
        return panel

    @cell_magic
    @_shown
    def needs(self, line: str, cell: str) -> Panel | None:
        """`%%needs EXERCISE TASK...`: run the cell with those tasks, once they pass."""
        name, *tasks = _words(line) or [""]
        (exercise,) = select((saved := self._saved()).exercises, [name])
        if not tasks or not set(tasks) <= {task.name for task in exercise.tasks}:
            raise UserError(f"After {name}, name its tasks as exercise.toml does.")
        checked = self._progress.check(self._live.laid_over(saved, exercise), exercise, tasks)
        if waiting := [task for task in tasks if checked.results[task].status != "passed"]:
            panel = Panel(f"This cell is waiting for {', '.join(waiting)}.")
            return panel.say("Run it again once the checks pass.")
        return run_with_tasks(self._shell, checked.program_as_loaded, tasks, cell)

    @line_magic
    @_shown
    def hint(self, line: str) -> Panel:
        """`%hint [EXERCISE] [TASK]`: the next hint; by default, for the task last checked."""
        exercises, task = named_task(saved := self._saved(), _words(line) or self._last_checked)
        if not _words(line):
            exercises = self._in_this_notebook(saved, exercises)
        for exercise in exercises:
            if stuck := task or self._first_unsolved(saved, exercise):
                hints = next_hints(saved, exercise, stuck)
                panel = Panel(stuck.name).say(*(f"{title}: {text}" for title, text in hints))
                is_last = len(hints) >= len(stuck.hints)
                return panel.say("" if is_last else "Run this cell again for the next hint.")
        return Panel("Every task passes.", "good")

    @line_magic
    @_shown
    def score(self, line: str) -> None:
        """`%score [EXERCISE]...`: how each task stands, and the next step."""
        exercises = select((saved := self._saved()).exercises, _words(line))
        if not _words(line):
            exercises = self._in_this_notebook(saved, exercises)
        for exercise in exercises:
            workspace = self._live.laid_over(saved, exercise)
            panel = score_panel(workspace, exercise, self._progress.results(workspace, exercise))
            _shown(panel.say)(_UNSAVED if _is_unsaved(workspace, exercise) else "")

    @line_magic
    @_shown
    def pack(self, line: str) -> Panel:
        """`%pack`: zip your saved answers for upload, and say what they hold."""
        saved = self._saved()
        if saved.is_notebook_alone:
            live = self._live.laid_over(saved, saved.exercises[0])
            panel, _ = inventory(live, "The cells that you have run hold:")
            return panel.say(f"Make sure of the written questions yourself. Then {IN_COLAB}.")
        if any(_is_unsaved(self._live.laid_over(saved, each), each) for each in saved.exercises):
            return Panel("Nothing was packed.", "bad").say(_UNSAVED, "Then run this cell again.")
        panel = pack_answers(saved, None)
        return panel.say("To get it, right-click it in the file browser and choose Download.")

    def _saved(self) -> Workspace:
        return find_workspace(self._start / os.environ.get(WORKSPACE_SETTING, ""))

    def _in_this_notebook(self, saved: Workspace, exercises: list[Exercise]) -> list[Exercise]:
        beside = [each for each in exercises if saved.answer_file(each).parent == self._start]
        return beside or exercises

    def _first_unsolved(self, saved: Workspace, exercise: Exercise) -> Task | None:
        results = self._progress.results(self._live.laid_over(saved, exercise), exercise)
        pairs = zip(exercise.tasks, results, strict=True)
        return next((task for task, result in pairs if result.status != "passed"), None)


def _words(line: str) -> list[str]:
    return line.partition("#")[0].split()


def _debug(said: str) -> str:
    *lines, prompt = said.split("\n")
    if lines:
        print("\n".join(lines), flush=True)
    try:
        command = input(prompt)
    except (StdinNotImplementedError, EOFError):  # Nobody is there, as in Validate.
        return "continue"
    if re.fullmatch(r"q|quit|exit", command.strip()):
        raise KeyboardInterrupt
    return command


def _is_unsaved(live: Workspace, exercise: Exercise) -> bool:
    """Whether the cells that were run give another answer than the saved ones do."""
    code = [
        [part.code.strip() for part in each.parts()]
        for each in (live.program(exercise), replace(live, live=None).program(exercise))
    ]
    return not live.is_notebook_alone and sorted(code[0]) != sorted(code[1])


def _validate(workspace: Workspace, exercise: Exercise, task: str, failure: str) -> None:
    """nbgrader takes any change to a written answer for an answer, so a task's cell speaks up."""
    left_out = ungraded(workspace, exercise)
    graded = [each.name for each in exercise.tasks if each.name not in left_out]
    blanks = []
    if task in graded[-1:]:
        lesson = f"lesson {exercise.number}, {exercise.name}"
        for written in written_answers(workspace, exercise):
            if not written.is_written:
                blanks.append(f"The {written.name} of {lesson}, is {written.text}.")
    if failure or blanks:
        raise NotSolved("\n\n".join([failure or f"{task}: passed", *blanks]))
