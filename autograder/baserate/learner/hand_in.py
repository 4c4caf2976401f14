"""Zipping a learner's answers, and saying what a grader will find among them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from baserate.console import shown_path
from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import questions_of, task_cell
from baserate.learner.panels import Panel
from baserate.storage import write_zip
from baserate.work.notebooks import DAMAGED, RawCell, id_of, raw_cells, read_notebook
from baserate.work.workspace import Workspace
from baserate.work.written import PLACEHOLDERS, answers_to, grade_id

_WRITTEN_REGION = re.compile(r'<!-- #region tags=\["written"\] -->')


class Part(NamedTuple):
    name: str
    is_written: bool
    text: str


def ungraded(workspace: Workspace, exercise: Exercise) -> set[str]:
    """The tasks, and the questions, that an assignment's notebook has and gives no points for."""
    cells: list[RawCell] = []
    for path in workspace.notebook_files():
        with suppress(*DAMAGED):
            cells += [
                cell for cell in raw_cells(path.read_bytes()) if grade_id(cell) or id_of(cell)
            ]
    graded, present = set(map(grade_id, cells)) - {None}, set(map(id_of, cells))
    names = {
        task.name for task in exercise.tasks if task_cell(exercise.name, task.name) not in graded
    }
    names |= {each.label for each in questions_of(exercise) if each.cell in present - graded}
    return names if graded else set()


def written_answers(workspace: Workspace, exercise: Exercise) -> list[Part]:
    """What the saved notebooks hold. Nothing if there is no question, or no file to look in."""
    left_out = ungraded(workspace, exercise)
    asked = [question for question in questions_of(exercise) if question.label not in left_out]
    if not asked or workspace.is_notebook_alone:
        return []
    notebooks = {path.name: path.read_bytes() for path in workspace.notebook_files()}
    answers, misplaced, found = answers_to(exercise, notebooks), _typed_in(exercise), []
    for question in asked:
        if words := " ".join((answers[question.cell] or "").split()):
            text = f'"{words[:40]}..."' if len(words) > 40 else f'"{words}"'
        elif question.cell in misplaced:
            text = "typed in README.md: move it to the notebook, and save"
        else:
            text = "blank in the saved notebook"
        found.append(Part(question.label, bool(words), text))
    return found


def findings(workspace: Workspace, exercise: Exercise) -> Iterator[Part]:
    student_code = workspace.student_code(exercise)
    choices, source = (
        student_code.choices(exercise),
        student_code.program(exercise).sources.get(exercise.name),
    )
    left_out = ungraded(workspace, exercise)
    for name in (task.name for task in exercise.tasks):
        if name in choices:
            yield Part(name, True, choices[name].place)
        elif name not in left_out:
            yield Part(name, False, (source and source.misnamed.get(name)) or "blank")
    yield from written_answers(workspace, exercise)


def table(rows: list[tuple[str, str]]) -> str:
    width = max(len(name) for name, _ in rows)
    return "\n".join(f"  {name:<{width}}  {text}" for name, text in rows)


def pack_answers(workspace: Workspace, output: Path | None) -> Panel:
    root = workspace.root
    # Text in a README is no answer, but it goes along, so that a marker can find it.
    readmes = [root / "README.md"] if not workspace.exercises[0].lesson.exists() else []
    readmes += [exercise.lesson for exercise in workspace.exercises if _typed_in(exercise)]
    files = [*workspace.python_files(), *workspace.notebook_files(), *filter(Path.exists, readmes)]
    output = output or root / f"{root.name}-answers.zip"
    write_zip(output, ((path.relative_to(root).as_posix(), path.read_bytes()) for path in files))

    panel, blank = inventory(workspace, f"Packed {len(files)} files, as they are saved. They hold:")
    for path in workspace.notebook_files():
        if read_notebook(path.name, path.read_bytes()) is None:
            panel.say(f"{path.name} is damaged, so nothing in it can be read.")
    if not blank:
        return panel.say(f"Nothing is blank. Upload {shown_path(output)}")
    return panel.say(
        f"Not complete: {blank} blank. If you have written more, save it and pack again. "
        "Nothing typed in a README.md counts.",
        f"To hand in just this much, the file is {shown_path(output)}",
    )


def inventory(workspace: Workspace, title: str) -> tuple[Panel, int]:
    """With the number of tasks and questions that are blank."""
    panel, blank = Panel(title), 0
    for exercise in workspace.exercises:
        found = list(findings(workspace, exercise))
        blank += sum(not each.is_written for each in found)
        heading = f"{exercise.number} {exercise.name}"
        if len(workspace.exercises) > 3 and all(each.text.startswith("blank") for each in found):
            panel.show(f"{heading}: all blank")
            continue
        panel.show(f"{heading}\n{table([(each.name, each.text) for each in found])}")
        choices = workspace.student_code(exercise).choices_with_cells(exercise)
        panel.say(*(choice.note for choice in choices.values()))
    panel.tone = "bad" if blank else "good"
    return panel, blank


def _typed_in(exercise: Exercise) -> set[str]:
    """The questions that were answered in the lesson's README.md."""
    lesson = exercise.lesson.read_text("utf-8", "replace") if exercise.lesson.exists() else ""
    questions, typed = questions_of(exercise), set()
    for question, below in zip(questions, _WRITTEN_REGION.split(lesson)[1:], strict=False):
        # Below a lesson's only region, text is the learner's. Among several, it is the lesson's.
        text = below.partition("<!-- #endregion")[0] if question.asking_cell else below
        if re.sub(r"<!--.*?-->", "", text).partition("\n#")[0].strip() not in ("", *PLACEHOLDERS):
            typed.add(question.cell)
    return typed
