"""Run lessons with the references, save their plots for a look, and renew each key picture.

python tools/run_lessons.py OUTPUT_FOLDER [EXERCISE]...
"""

import base64
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, select
from baserate.learner.starter import fill_workspace


def run(exercise: Exercise, output: Path) -> None:
    with tempfile.TemporaryDirectory() as root:
        fill_workspace(Path(root), [exercise])
        folder = Path(root, "exercises", exercise.folder.name)
        shutil.copy(exercise.reference, folder)
        notebook = nbformat.read(folder / f"{exercise.name}.ipynb", as_version=4)
        NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    for position, cell in enumerate(notebook.cells):
        for number, shown in enumerate(cell.get("outputs", [])):
            data = shown.get("data", {})
            if "image/png" in data:
                picture = output / f"{exercise.name}-{position}-{number}.png"
                picture.write_bytes(base64.b64decode(data["image/png"]))
                print(picture)
                if "key-picture" in cell.metadata.get("tags", []):
                    shutil.copy(picture, exercise.folder / "picture.png")
            else:
                print(shown.get("text") or data.get("text/plain") or shown)


def main() -> None:
    output, solutions = Path(sys.argv[1]), find_solutions()
    output.mkdir(parents=True, exist_ok=True)
    for exercise in select(exercises_for(solutions), sys.argv[2:]):
        run(exercise, output)


if __name__ == "__main__":
    main()
