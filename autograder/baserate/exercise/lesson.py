"""Turning a lesson's README.md into notebook cells."""

import re
from collections.abc import Iterable, Sequence

import jupytext
import nbformat
from nbformat import NotebookNode

from baserate.errors import UserError
from baserate.exercise.assets import with_pictures_inside
from baserate.exercise.catalog import Exercise
from baserate.exercise.questions import (
    HAND_IN_COMMENT,
    LESSONS_MARK,
    SCORE_COMMENT,
    digest_of_cell,
    questions_of,
)

WRITTEN_TAG = "written"
# A cell for each heading, so that the cell before a written answer is just its question.
_MARKDOWN = {"extension": ".md", "split_at_heading": True}
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# A cell tagged key-picture draws this itself, with the learner's functions.
_KEY_PICTURE = re.compile(r"^!\[[^\]]*\]\(picture\.png\)\n*", re.MULTILINE)


def checked_task(cell: NotebookNode) -> tuple[str, str] | None:
    """The exercise and task of a `%check` cell."""
    found = re.fullmatch(r"%check (\w+) (\w+)", cell.source.strip())
    return (found[1], found[2]) if found and cell.cell_type == "code" else None


def is_written_answer(cell: NotebookNode) -> bool:
    return WRITTEN_TAG in cell.metadata.get("tags", [])


def read_lesson(exercise: Exercise) -> list[NotebookNode]:
    text = exercise.lesson.read_text("utf-8-sig")
    text = _KEY_PICTURE.sub("", text) if "key-picture" in text else text
    cells: list[NotebookNode] = jupytext.reads(text, fmt=_MARKDOWN).cells
    checked = list(filter(None, map(checked_task, cells)))
    for task in exercise.tasks:
        if checked.count((exercise.name, task.name)) != 1:
            line = f"%check {exercise.name} {task.name}"
            raise UserError(f"{exercise.lesson}: it needs exactly one cell that reads `{line}`.")
    if len(checked) != len(exercise.tasks):
        raise UserError(f"{exercise.lesson}: a `%check` cell names a task not in exercise.toml.")
    for position, cell in enumerate(cells):
        if cell.cell_type == "markdown":
            cell.source = with_pictures_inside(exercise, cell.source)
        cell.id = f"{exercise.name}-{position}"
    _name_the_questions(exercise, cells)
    closing = f"{SCORE_COMMENT}\n{HAND_IN_COMMENT}\n%score {exercise.name}"
    cells.append(nbformat.v4.new_code_cell(closing, id=f"{exercise.name}-score"))
    return list(map(marked_as_given, cells))


def marked_as_given(cell: NotebookNode) -> NotebookNode:
    """So that grading can tell it from a student's own cell, for as long as it is not edited."""
    if cell.cell_type == "code":
        cell.metadata[LESSONS_MARK] = digest_of_cell(cell.source)
    return cell


def _name_the_questions(exercise: Exercise, cells: list[NotebookNode]) -> None:
    questions = questions_of(exercise)
    places = [position for position, cell in enumerate(cells) if is_written_answer(cell)]
    if len(places) != len(questions):
        raise UserError(
            f'{exercise.lesson}: it needs one region with tags=["{WRITTEN_TAG}"] for each of '
            "exercise.toml's written_questions, or none if written_points is 0. "
            f"It has {len(places)}, not {len(questions)}."
        )
    for question, place in zip(questions, places, strict=True):
        cells[place].id = question.cell
        if question.asking_cell:
            if place - 1 in (-1, *places) or cells[place - 1].cell_type != "markdown":
                raise UserError(
                    f"{exercise.lesson}: put the text of {question.label} just above its region."
                )
            cells[place - 1].id = question.asking_cell


def joined(lessons: Iterable[list[NotebookNode]]) -> list[NotebookNode]:
    """IPython complains of an extension that is loaded twice, unless it is asked to reload it."""
    first, *later = lessons
    rest = [cell for lesson in later for cell in lesson]
    for cell in rest:
        cell.source = cell.source.replace("%load_ext baserate", "%reload_ext baserate")
    return first + list(map(marked_as_given, rest))


def notebook_text(cells: Sequence[NotebookNode]) -> str:
    notebook = nbformat.v4.new_notebook(cells=list(cells), metadata={"kernelspec": _KERNEL})
    text: str = nbformat.writes(notebook)
    return text + "\n"
