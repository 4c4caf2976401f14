"""A notebook that stands alone: the stubs are in cells, and its first cell fetches the kit."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from baserate.errors import UserError
from baserate.exercise.assets import beside_the_notebook
from baserate.exercise.catalog import WORKSPACE_SETTING, Exercise
from baserate.exercise.kit import KIT_FOLDER, with_the_kit
from baserate.exercise.lesson import (
    checked_task,
    joined,
    marked_as_given,
    notebook_text,
    read_lesson,
)
from baserate.learner.starter import assignment_checks
from baserate.learner.stubs import stub_parts
from baserate.storage import holds, write_whole, write_zip
from baserate.work.workspace import ASSIGNMENT_CHECKS, NOTEBOOK_ALONE

_INTRODUCTION = """\
**Run the next cell first**, and again whenever you come back: Colab forgets the kit between visits.
{needs}

Each task has a cell with its stub. Write your answer there, run it, and run the `%check` below it.
You need no `.py` file and no terminal, though a lesson may mention them.

To hand in, run `%pack` in a new cell, for a last check.
Then choose **File > Download > Download .ipynb**, and upload that one file."""
_SET_UP = """\
def set_up_baserate(source, files):
    import importlib.util, io, os, pathlib, re, subprocess, sys, tempfile, urllib.request, zipfile

    def unpacked(content, depth=0):
        # The zip may have been opened and zipped again, in a folder or in another zip.
        if depth > 3 or not zipfile.is_zipfile(io.BytesIO(content)):
            return None
        archive = zipfile.ZipFile(io.BytesIO(content))
        names = [name for name in archive.namelist() if "__MACOSX" not in name]
        for found in filter(None, (re.match("(.*/|){name}/{checks}/", name) for name in names)):
            wanted = ["{name}/{checks}/", "{name}/data/", "{kit}/", *["{name}/" + f for f in files]]
            wanted = tuple(found[1] + start for start in wanted)
            folder = pathlib.Path(tempfile.mkdtemp(prefix="baserate-"))
            archive.extractall(folder, [name for name in names if name.startswith(wanted)])
            return folder / found[1] if (folder / found[1] / "{kit}").is_dir() else None
        inner = (archive.read(name) for name in names if name.lower().endswith(".zip"))
        return next(filter(None, (unpacked(each, depth + 1) for each in inner)), None)

    folder = None
    if "://" in source:
        folder = unpacked(urllib.request.urlopen(source, timeout=60).read())
    elif os.path.exists(source):
        folder = unpacked(pathlib.Path(source).read_bytes())
    if not folder and "://" not in source and "google.colab" in sys.modules:
        print(f"Choose {{source}}:")
        uploads = sys.modules["google.colab"].files.upload().values()
        folder = next(filter(None, map(unpacked, uploads)), None)
    if not folder:
        return print(f"The zip of {name} was not found. Run this cell again, with {{source}}.")
    for path in map(pathlib.Path, files):  # The lessons open these.
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes((folder / "{name}" / path).read_bytes())
    (folder / "{name}/{alone}").touch()
    os.environ["{setting}"] = str(folder / "{name}")
    sys.path.insert(0, str(folder / "{kit}"))
    # Only what is missing is installed, so no version changes.
    needed = ("cloudpickle", "msgspec", "pure_eval", "pytest")
    if missing := [name for name in needed if not importlib.util.find_spec(name)]:
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", *missing], check=True)
        importlib.invalidate_caches()
    get_ipython().run_line_magic("reload_ext", "baserate.learner.magics")
    print("The kit is ready.")


set_up_baserate({source!r}, {files!r})"""
_NOT_FOUND = '# If %check is "not found", run the notebook\'s first cell.\n'
# What this notebook adds to the lessons, so that none of it is taken for a student's answer.
OWN_WORDS = "\n".join([_INTRODUCTION, _SET_UP, _NOT_FOUND])


def colab_notebook(
    name: str, lessons: Sequence[NotebookNode], exercises: Sequence[Exercise], source: str
) -> str:
    """`source` is the zip's address, or the name of the file to upload."""
    needs = "It needs the network." if "://" in source else f"It asks for `{source}`."
    terms = {"checks": ASSIGNMENT_CHECKS, "kit": KIT_FOLDER, "alone": NOTEBOOK_ALONE}
    files = list(beside_the_notebook(exercises))
    set_up = _SET_UP.format(
        name=name, source=source, setting=WORKSPACE_SETTING, files=files, **terms
    )
    cells = [
        new_markdown_cell(_INTRODUCTION.format(needs=needs), id="colab-introduction"),
        marked_as_given(new_code_cell(f"# @title Set up the kit\n{set_up}", id="colab-set-up")),
        *_with_stubs(lessons, {exercise.name: exercise for exercise in exercises}),
    ]
    cells[1].metadata["cellView"] = "form"  # Colab then shows its title alone.
    for cell in cells:
        cell.metadata["id"] = cell.id  # The id that Colab keeps.
    return notebook_text(cells)


def write_for_self_study(
    exercises: Sequence[Exercise], folder: Path, url: str | None
) -> tuple[Path, Path]:
    """Returns the notebook and its zip."""
    name = exercises[0].name if len(exercises) == 1 else "baserate"
    notebook, kit = folder / f"{name}-colab.ipynb", folder / f"{name}-kit.zip"
    text = colab_notebook(name, joined(map(read_lesson, exercises)), exercises, url or kit.name)
    if notebook.exists() and not holds(notebook, text):
        raise UserError(f"{notebook} exists, and may hold your work. Give another --output.")
    write_zip(
        kit, with_the_kit(name, assignment_checks(exercises) | {notebook.name: text.encode()})
    )
    write_whole(notebook, text)
    return notebook, kit


def _with_stubs(
    cells: Sequence[NotebookNode], exercises: dict[str, Exercise]
) -> Iterator[NotebookNode]:
    begun = set()
    for cell in cells:
        name, task = checked_task(cell) or ("", "")
        if name in exercises:
            parts = stub_parts(exercises[name])
            if name not in begun:
                begun.add(name)
                rules = textwrap.indent(parts.rules, "# ", lambda line: True)
                yield new_code_cell(f"{rules}\n\n{parts.shared}".strip(), id=f"{name}-rules")
                cell.source = _NOT_FOUND + cell.source
                marked_as_given(cell)
            yield new_code_cell(
                parts.tasks[task], id=f"{name}-stub-{list(parts.tasks).index(task)}"
            )
        yield cell
