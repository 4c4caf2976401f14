"""An assignment for a student's own computer, and for Colab."""

import re
from pathlib import Path

import nbformat

from baserate.course.folders import Course
from baserate.learner.colab import colab_notebook
from baserate.learner.kit import with_the_kit
from baserate.storage import write_whole, write_zip


def write_handout(course: Course, name: str, output: Path, url: str | None) -> Path:
    """Returns the path of the Colab notebook, which lies beside the zip and is in it too."""
    release = course.path("release", name)
    paths = {path.relative_to(release).as_posix(): path for path in sorted(release.rglob("*"))}
    files = {
        relative: path.read_bytes()
        for relative, path in paths.items()
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)", relative)
    }
    cells = nbformat.reads(files[f"{name}.ipynb"].decode(), 4).cells
    notebook = colab_notebook(name, cells, course.exercises(name), url or output.name)
    beside = output.with_name(f"{name}-colab.ipynb")
    write_zip(output, [(beside.name, notebook), *with_the_kit(name, files)])
    write_whole(beside, notebook)
    return beside
