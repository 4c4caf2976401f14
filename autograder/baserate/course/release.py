"""What students are given for an assignment. Nothing here reads the solutions folder's files."""

from collections.abc import Iterator

from nbformat import NotebookNode

from baserate.course.folders import Course
from baserate.exercise.built import read_built
from baserate.exercise.catalog import Exercise, read_exercise
from baserate.exercise.lesson import (
    checked_task,
    is_written_answer,
    joined,
    notebook_text,
    read_lesson,
)
from baserate.exercise.questions import questions_of, task_cell
from baserate.learner.starter import assignment_checks
from baserate.work.workspace import ASSIGNMENT_CHECKS, PYTEST_INI

_README = """\
# {name}

{contents}

1. Read the lesson in `{name}.ipynb`, and answer the written questions there.
2. Write your code in {modules}, or in cells of the notebook.
3. For feedback, run `pytest` in this folder or the notebook's `%check` cells. When you are stuck,
   run `baserate hint`, or `%hint` in a cell.
"""
# The last step. A handout has its own in place of this one.
EXCHANGE_STEP = "4. Save, and press Submit in JupyterLab's Assignment List.\n"
HANDOUT_STEP = """\
4. Run `baserate pack`, or `%pack` in a cell, and upload the zip.

{terms}

To work in Colab, open `{name}-colab.ipynb` there instead.

On your own computer, install the kit first, from `baserate-kit` in this zip. It needs Python 3.11
or later:

    python -m venv ../baserate-env
    source ../baserate-env/bin/activate
    pip install "../baserate-kit[lab]"
    jupyter lab {name}.ipynb

On Windows, the second line is `..\\baserate-env\\Scripts\\activate`.
"""


def cell_points(exercises: list[Exercise]) -> dict[str, float]:
    """The points of each cell that the kit adds to a notebook, by its grade id."""
    points = {task_cell(e.name, task.name): task.points for e in exercises for task in e.tasks}
    return points | {q.cell: e.manifest.written_points for e in exercises for q in questions_of(e)}


def source_files(course: Course, name: str) -> dict[str, bytes]:
    exercises = course.exercises(name)
    cells = joined(list(_graded_lesson(exercise)) for exercise in exercises)
    modules = ", ".join(f"`{exercise.module_file}`" for exercise in exercises)
    contents = "\n".join(f"- {_summary(exercise)}" for exercise in exercises)
    texts = {
        f"{name}.ipynb": notebook_text(cells),
        "pytest.ini": PYTEST_INI.format(checks=ASSIGNMENT_CHECKS),
        "README.md": _README.format(name=name, modules=modules, contents=contents) + EXCHANGE_STEP,
        **{exercise.module_file: read_built(exercise).stub for exercise in exercises},
    }
    return {file: text.encode() for file, text in texts.items()} | assignment_checks(exercises)


def _summary(exercise: Exercise) -> str:
    builds_on = ", ".join(exercise.manifest.prerequisites)
    dropped = ", ".join(f"`{task.name}`" for task in exercise.tasks if not task.points)
    summary = exercise.manifest.title + (f" (builds on {builds_on})" if builds_on else "")
    return summary + (f". Not graded: {dropped}" if dropped else "")


def _graded_lesson(exercise: Exercise) -> Iterator[NotebookNode]:
    points = cell_points([exercise])
    for cell in read_lesson(read_exercise(exercise.folder)):
        task = checked_task(cell)
        grade_id = task_cell(*task) if task else cell.id
        if points.get(grade_id):
            cell.metadata["nbgrader"] = {
                "grade": True,
                "grade_id": grade_id,
                "locked": not is_written_answer(cell),
                "points": points[grade_id],
                "schema_version": 3,
                "solution": is_written_answer(cell),
                "task": False,
            }
        yield cell
