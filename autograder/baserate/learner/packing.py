"""Zipping a learner's answers, and saying what a grader will find among them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from baserate.console import shown_path
from baserate.exercise.catalog import Exercise
from baserate.learner.hand_in import Part, table, typed_in_the_readme, ungraded, written_answers
from baserate.learner.panels import Panel
from baserate.learner.progress import Progress
from baserate.results import STATUS_WORDS, TaskResult
from baserate.storage import write_zip
from baserate.wording import counted
from baserate.work.notebooks import read_notebook
from baserate.work.workspace import Workspace


@dataclass
class Inventory:
    panel: Panel
    # How many tasks and questions are blank, and how many written tasks do not pass.
    blank: int = 0
    failing: int = 0

    @property
    def summary(self) -> str:
        if self.blank:
            return f"Not complete: {self.blank} blank."
        if self.failing:
            return f"Nothing is blank, but the checks fail for {counted(self.failing, 'task')}."
        return "Nothing is blank."


def pack_answers(
    workspace: Workspace,
    exercises: Sequence[Exercise],
    progress: Progress,
    output: Path | None = None,
    passing_in_a_kernel: Collection[str] = (),
    may_be_unsaved: str = "",
) -> Panel:
    """`may_be_unsaved` says why the files may not be what is on the screen."""
    root, is_whole = workspace.root, len(exercises) == len(workspace.exercises)
    files = _files_to_pack(workspace, exercises)
    name = root.name if is_whole else "-".join(exercise.name for exercise in exercises)
    output = output or root / f"{name}-answers.zip"
    write_zip(output, ((path.relative_to(root).as_posix(), path.read_bytes()) for path in files))

    title = f"Packed {counted(len(files), 'file')}, as they are saved. They hold:"
    found = inventory(workspace, exercises, progress, title, passing_in_a_kernel)
    panel = found.panel
    for path in files:
        if path.suffix == ".ipynb" and read_notebook(path.name, path.read_bytes()) is None:
            panel.say(f"{path.name} is damaged, so nothing in it can be read.")
    if not is_whole:
        panel.say("This zip is for that lesson alone. To pack every lesson, name none.")
    if may_be_unsaved:
        panel.tone = "bad"
        return panel.say(
            may_be_unsaved, f"If nothing has changed, the file is {shown_path(output)}"
        )
    if not found.blank:
        return panel.say(f"{found.summary} Upload {shown_path(output)}")
    return panel.say(
        f"{found.summary} If you have written more, save it and pack again. "
        "Nothing typed in a README.md counts.",
        f"To hand in just this much, the file is {shown_path(output)}",
    )


def inventory(
    workspace: Workspace,
    exercises: Sequence[Exercise],
    progress: Progress,
    title: str,
    passing_in_a_kernel: Collection[str] = (),
) -> Inventory:
    """The work is found and loaded as the grader does it, and judged by the visible checks."""
    found = Inventory(Panel(title))
    for exercise in exercises:
        left_out = ungraded(workspace, exercise)
        results = [r for r in progress.results(workspace, exercise) if r.task not in left_out]
        tasks = list(_task_parts(workspace, exercise, results))
        parts = [*tasks, *written_answers(workspace, exercise)]
        found.blank += sum(not part.is_written for part in parts)
        failing = [result for result in results if result.status != "passed"]
        found.failing += len(failing) - sum(not task.is_written for task in tasks)
        heading = f"{exercise.number} {exercise.name}"
        if len(exercises) > 3 and all(part.text.startswith("blank") for part in parts):
            found.panel.show(f"{heading}: all blank")
        else:
            found.panel.show(f"{heading}\n{table([(part.name, part.text) for part in parts])}")
        found.panel.say(*(result.origin.note for result in results))
        for result in failing:
            if result.id in passing_in_a_kernel:
                _warn_of_the_kernel(found.panel, result)
    found.panel.tone = "bad" if found.blank or found.failing else "good"
    return found


def _warn_of_the_kernel(panel: Panel, result: TaskResult) -> None:
    opening = f"`{result.task}` passes only in this kernel."
    if result.status == "todo":
        panel.say(
            f"{opening} No saved cell defines it. If you deleted its cell, "
            f"run `{result.task}??` to see its code, and put that into a cell again."
        )
        return
    panel.say(
        f"{opening} Grading runs your own cells from the top, without the lesson's variables, "
        "and then it gives this:"
    )
    panel.show(result.explanation.message)


def _task_parts(
    workspace: Workspace, exercise: Exercise, results: Sequence[TaskResult]
) -> Iterator[Part]:
    code = workspace.student_code(exercise)
    misnamed = code.misnamed(exercise)
    for result in results:
        if result.task in misnamed and result.status != "passed":
            yield Part(result.task, False, misnamed[result.task])
        elif result.status == "todo" and not code.versions(exercise, result.task):
            yield Part(result.task, False, "blank")
        else:
            yield Part(result.task, True, f"{result.origin.place}: {STATUS_WORDS[result.status]}")


def _files_to_pack(workspace: Workspace, exercises: Sequence[Exercise]) -> list[Path]:
    files = [*workspace.python_files(), *workspace.notebook_files()]
    if len(exercises) < len(workspace.exercises):
        others = [each for each in workspace.exercises if each not in exercises]
        programs = (p for each in exercises for p in workspace.student_code(each).programs(each))
        used = {workspace.root / s.path for program in programs for s in program.scripts()}
        answers = {workspace.answer_file(each) for each in others}
        folders = {workspace.answer_file(each).parent for each in exercises}
        files = [f for f in files if f in used or (f.parent in folders and f not in answers)]
    # Text in a README is no answer, but it goes along, so that a marker can find it.
    readmes = [exercise.lesson for exercise in exercises if typed_in_the_readme(exercise)]
    if not exercises[0].lesson.exists():
        readmes.append(workspace.root / "README.md")
    return files + list(filter(Path.exists, readmes))
