"""The magics that lesson notebooks are written with, and that stand in for a terminal."""

import os
import re
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from IPython.core.error import StdinNotImplementedError, UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

from baserate.errors import UserError
from baserate.exercise.catalog import WORKSPACE_SETTING, Exercise, Task, select
from baserate.learner.hand_in import ungraded, written_answers
from baserate.learner.hints import named_task, next_hints
from baserate.learner.kernel import Kernel
from baserate.learner.packing import inventory, pack_answers
from baserate.learner.panels import Panel
from baserate.learner.progress import Progress
from baserate.learner.saving import colabs_notebook_in, save_open_files
from baserate.learner.verdict_panels import IN_COLAB, score_panel, task_panel
from baserate.results import TaskResult
from baserate.work.workspace import Workspace, find_workspace

_NOT_SAVED = (
    "Your open files could not be saved from here, so this may be older than what is on your "
    "screen. Save every file yourself, and run this cell again."
)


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
            _show(panel)

    return show


def _show(panel: Panel) -> None:
    display({"text/plain": panel.text(), "text/html": panel.html()}, raw=True)


@magics_class
class LessonMagics(Magics):
    def __init__(self, shell: Any) -> None:
        super().__init__(shell)
        self._shell, self._start = shell, Path.cwd().resolve()
        self._kernel, self._progress = Kernel(shell, self._start, self._saved), Progress()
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
        workspace = saved if step else self._kernel.workspace(saved, exercise)
        checked = self._progress.check_again(workspace, exercise, task.name, _debug)
        result = checked.results[task.name]
        remarks = []
        if not step and result.status != "passed":
            remarks = self._replaced_names(workspace, exercise)
        if not step and not remarks:
            remarks = self._remarks(saved, exercise, result)
        panel = task_panel(workspace, exercise, result, checked.warnings, remarks)
        self._last_checked = [exercise.name, task.name]
        if step:
            _validate(saved, exercise, task.name, "" if result.status == "passed" else panel.text())
        if result.status in ("passed", "failed", "waiting"):
            self._kernel.left_out = checked.left_out
            self._kernel.define(workspace, exercise, [task.name])
        return panel

    @cell_magic
    @_shown
    def needs(self, line: str, cell: str) -> Panel | None:
        """`%%needs EXERCISE TASK...`: run the cell with those tasks, once they pass."""
        name, *tasks = _words(line) or [""]
        (exercise,) = select((saved := self._saved()).exercises, [name])
        if not tasks or not set(tasks) <= {task.name for task in exercise.tasks}:
            raise UserError(f"After {name}, name its tasks as exercise.toml does.")
        workspace = self._kernel.workspace(saved, exercise)
        checked = self._progress.check(workspace, exercise, tasks)
        if waiting := [task for task in tasks if checked.results[task].status != "passed"]:
            panel = Panel(f"This cell is waiting for {', '.join(waiting)}.")
            return panel.say("Run it again once the checks pass.")
        self._kernel.left_out = checked.left_out
        return self._kernel.run_with_tasks(workspace, exercise, tasks, cell)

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
            workspace = self._kernel.workspace(saved, exercise)
            panel = score_panel(workspace, exercise, self._progress.results(workspace, exercise))
            _show(panel.say(*self._replaced_names(workspace, exercise)))

    @line_magic
    @_shown
    def pack(self, line: str) -> Panel:
        """`%pack [EXERCISE]...`: save your answers, zip them for upload, and say what they hold."""
        exercises = select((saved := self._saved()).exercises, _words(line))
        passing = self._passing_here(saved, exercises)
        if saved.is_notebook_alone:
            return self._last_look_in_colab(exercises, passing)
        doubt = "" if save_open_files(saved) else _NOT_SAVED
        panel = pack_answers(self._saved(), exercises, self._progress, None, passing, doubt)
        if not doubt:
            panel.say("Your open files were saved first.")
        return panel.say("To get the zip, right-click it in the file browser and choose Download.")

    def _last_look_in_colab(self, exercises: list[Exercise], passing: set[str]) -> Panel:
        with colabs_notebook_in(saved := self._saved()) as is_there:
            if is_there:
                title = "This notebook, as it will be graded, holds:"
                found = inventory(saved, exercises, self._progress, title, passing)
                return found.panel.say(found.summary, f"To hand in, {IN_COLAB}.")
        live = self._kernel.workspace(saved, exercises[-1])
        panel = inventory(
            live, exercises, self._progress, "The cells that you have run hold:"
        ).panel
        panel.tone = "bad"
        return panel.say(
            "The notebook itself could not be read from here. Restart and run all cells, to see "
            f"what grading will see, and make sure of the written questions. Then {IN_COLAB}."
        )

    def _passing_here(self, saved: Workspace, exercises: list[Exercise]) -> set[str]:
        """The ids of the tasks that pass as the kernel holds them."""
        passing = set()
        for exercise in exercises:
            if held := [t.name for t in exercise.tasks if self._kernel.holds(exercise, t.name)]:
                workspace = self._kernel.workspace(saved, exercise)
                results = self._progress.check(workspace, exercise, held).results
                passing |= {results[task].id for task in held if results[task].status == "passed"}
        return passing

    def _replaced_names(self, live: Workspace, exercise: Exercise) -> list[str]:
        code = live.student_code(exercise)
        return [
            f"Here `{task.name}` is now {meaning}. Run the cell that has your own again."
            for task in exercise.tasks
            if (meaning := self._kernel.meaning_of(task.name))
            and not code.versions(exercise, task.name)
        ]

    def _remarks(self, saved: Workspace, exercise: Exercise, result: TaskResult) -> list[str]:
        """Where the kernel and the saved files do not have the same version of a task."""
        task = result.task
        if cause := self._kernel.unsent.get(task):
            return [
                f"The kernel's `{task}` cannot be copied ({cause}), so the saved one was judged."
            ]
        if result.status == "passed":
            return []
        versions = saved.student_code(exercise).versions(exercise, task)
        if self._kernel.holds(exercise, task):
            return [
                f"{version.place} has another `{task}`. Grading takes the better one. "
                f"To check that one here, run `del {task}` first."
                for version in versions[:1]
                if not version.script.is_notebook
            ]
        if result.status != "todo":
            return []
        return [
            f"It is written in {version.place}. Run that cell, and then this one again."
            for version in versions[:1]
            if version.script.is_notebook
        ]

    def _saved(self) -> Workspace:
        return find_workspace(self._start / os.environ.get(WORKSPACE_SETTING, ""))

    def _in_this_notebook(self, saved: Workspace, exercises: list[Exercise]) -> list[Exercise]:
        beside = [each for each in exercises if saved.answer_file(each).parent == self._start]
        return beside or exercises

    def _first_unsolved(self, saved: Workspace, exercise: Exercise) -> Task | None:
        results = self._progress.results(self._kernel.workspace(saved, exercise), exercise)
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
