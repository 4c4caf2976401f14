"""An assignment for a student's own computer, and for Colab."""

from pathlib import Path

import nbformat

from baserate.course.folders import Course
from baserate.course.given import remember
from baserate.course.lateness import due_date, in_the_courses_zone
from baserate.course.release import EXCHANGE_STEP, HANDOUT_STEP, cell_points
from baserate.exercise.kit import with_the_kit
from baserate.learner.colab import colab_notebook
from baserate.storage import files_in, write_whole, write_zip
from baserate.wording import counted, moment


def write_handout(course: Course, name: str, output: Path, url: str | None) -> Path:
    """Returns the path of the Colab notebook, which lies beside the zip and is in it too."""
    released = files_in(course.path("release", name))
    files = {relative: path.read_bytes() for relative, path in released.items()}
    if readme := files.get("README.md"):
        step = HANDOUT_STEP.format(name=name, terms=_terms(course, name))
        files["README.md"] = readme.replace(EXCHANGE_STEP.encode(), step.encode())
        remember(course, name, files["README.md"])
    cells = nbformat.reads(files[f"{name}.ipynb"].decode(), 4).cells
    notebook = colab_notebook(name, cells, course.exercises(name), url or output.name)
    beside = output.with_name(f"{name}-colab.ipynb")
    write_zip(output, [(beside.name, notebook), *with_the_kit(name, files)])
    write_whole(beside, notebook)
    return beside


def _terms(course: Course, name: str) -> str:
    with course.gradebook() as gradebook:
        due = due_date(course, name, gradebook)
    worth = f"It is worth {counted(sum(cell_points(course.exercises(name)).values()), 'point')}"
    return (
        f"{worth}, and is due on {moment(in_the_courses_zone(course, name, due))}."
        if due
        else f"{worth}."
    )
