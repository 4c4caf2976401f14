"""An assignment for a student's own computer, and for Colab."""

from pathlib import Path

import nbformat

from baserate.course.folders import Course
from baserate.exercise.kit import with_the_kit
from baserate.learner.colab import colab_notebook
from baserate.storage import files_in, write_whole, write_zip


def write_handout(course: Course, name: str, output: Path, url: str | None) -> Path:
    """Returns the path of the Colab notebook, which lies beside the zip and is in it too."""
    released = files_in(course.path("release", name))
    files = {relative: path.read_bytes() for relative, path in released.items()}
    cells = nbformat.reads(files[f"{name}.ipynb"].decode(), 4).cells
    notebook = colab_notebook(name, cells, course.exercises(name), url or output.name)
    beside = output.with_name(f"{name}-colab.ipynb")
    write_zip(output, [(beside.name, notebook), *with_the_kit(name, files)])
    write_whole(beside, notebook)
    return beside
