"""What a learner has written for the questions, and which parts of a lesson are graded."""

import re
from contextlib import suppress
from typing import NamedTuple

from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import questions_of, task_cell
from baserate.work.notebooks import DAMAGED, RawCell, id_of, raw_cells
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
    notebooks = {path.name: path.read_bytes() for path in workspace.notebook_files()}
    if not asked or (workspace.is_notebook_alone and not notebooks):
        return []
    answers, misplaced, found = answers_to(exercise, notebooks), typed_in_the_readme(exercise), []
    for question in asked:
        if words := " ".join((answers[question.cell] or "").split()):
            text = f'"{words[:40]}..."' if len(words) > 40 else f'"{words}"'
        elif question.cell in misplaced:
            text = "typed in README.md: move it to the notebook, and save"
        else:
            text = "blank in its answer cell, as that is saved"
        found.append(Part(question.label, bool(words), text))
    return found


def table(rows: list[tuple[str, str]]) -> str:
    width = max(len(name) for name, _ in rows)
    return "\n".join(f"  {name:<{width}}  {text}" for name, text in rows)


def typed_in_the_readme(exercise: Exercise) -> set[str]:
    """The questions that were answered in the lesson's README.md."""
    lesson = exercise.lesson.read_text("utf-8", "replace") if exercise.lesson.exists() else ""
    questions, typed = questions_of(exercise), set()
    for question, below in zip(questions, _WRITTEN_REGION.split(lesson)[1:], strict=False):
        # Below a lesson's only region, text is the learner's. Among several, it is the lesson's.
        text = below.partition("<!-- #endregion")[0] if question.asking_cell else below
        if re.sub(r"<!--.*?-->", "", text).partition("\n#")[0].strip() not in ("", *PLACEHOLDERS):
            typed.add(question.cell)
    return typed
