"""Putting untouched stubs into a workspace, without ever losing a learner's work."""

import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from baserate.exercise.assets import assets_for_checks, assets_of, beside_the_notebook
from baserate.exercise.built import built_file, read_built
from baserate.exercise.catalog import MANIFEST, Exercise
from baserate.storage import holds, write_whole
from baserate.work.workspace import ASSIGNMENT_CHECKS, PYTEST_INI, Workspace


def check_files(exercise: Exercise) -> dict[str, bytes]:
    """What pytest needs of an exercise. Listed by name, so that nothing else travels with it."""
    paths = [exercise.folder / MANIFEST, exercise.visible_checks, built_file(exercise)]
    return {path.name: path.read_bytes() for path in paths} | assets_for_checks(exercise)


def assignment_checks(exercises: Sequence[Exercise]) -> dict[str, bytes]:
    """By their paths in an assignment's folder, with the files that its lessons open."""
    return beside_the_notebook(exercises) | {
        f"{ASSIGNMENT_CHECKS}/{exercise.folder.name}/{file}": content
        for exercise in exercises
        for file, content in check_files(exercise).items()
    }


def fill_workspace(root: Path, exercises: Sequence[Exercise]) -> int:
    """Add the files that `root` lacks, and return how many that was."""
    from baserate.exercise.lesson import notebook_text, read_lesson  # Slow to import.

    files: dict[Path, str | bytes] = {}
    if not (root / "autograder").is_dir():  # A clone has its pytest settings in pyproject.toml.
        files[root / "pytest.ini"] = PYTEST_INI.format(checks="exercises")
    for exercise in exercises:
        folder = root / "exercises" / exercise.folder.name
        lesson = {exercise.lesson.name: exercise.lesson} | assets_of(exercise)
        files |= {folder / name: path.read_bytes() for name, path in lesson.items()}
        files |= {folder / name: content for name, content in check_files(exercise).items()}
        files[folder / exercise.module_file] = read_built(exercise).stub
        files[folder / f"{exercise.name}.ipynb"] = notebook_text(read_lesson(exercise))
    missing = [path for path in files if not path.exists() and not path.is_symlink()]
    for path in missing:
        write_whole(path, files[path])
    return len(missing)


def reset_answer(workspace: Workspace, exercise: Exercise) -> Path | None:
    """Restore the stub. Returns where the learner's version was kept, if it was different."""
    answer, stub = workspace.answer_file(exercise), read_built(exercise).stub
    copy = None
    if answer.exists() and not holds(answer, stub):
        moment = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        copy = workspace.state_folder / "kept" / f"{exercise.name}-{moment}.py"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(answer, copy)
    write_whole(answer, stub)
    return copy
