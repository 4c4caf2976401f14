"""Noticing a change to any file that a check may read."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from baserate.exercise.assets import loose_tables
from baserate.exercise.catalog import KIT, Exercise, engine_files


def digest_of(facts: object, files: Iterable[Path]) -> str:
    state = hashlib.sha256(repr(facts).encode())
    for path in sorted(files):
        if path.is_file():
            state.update(path.name.encode() + path.read_bytes())
    return state.hexdigest()


def files_behind(exercises: Iterable[Exercise]) -> set[Path]:
    """The kit, and each exercise's own and shared files."""
    folders, files = {KIT / "data"}, set(engine_files())
    for exercise in exercises:
        # If its folder is a link, there may be a `data` beside the link and one beside its target.
        projects = {exercise.project, exercise.folder.parent.parent}
        folders |= {exercise.folder, exercise.solution, *(each / "data" for each in projects)}
        files.update(loose_tables(exercise))
        for shared in exercise.solution.parent.glob("*"):
            if not shared.is_dir():
                files.add(shared)
            elif not shared.name.startswith(".") and not shared.name[0].isdigit():
                folders.add(shared)
    for folder in folders:
        files.update(_files_under(folder))
    return files


def _files_under(top: Path) -> Iterator[Path]:
    """Through linked folders too, as a check would open them."""
    seen = set()
    for folder, subfolders, names in os.walk(top, followlinks=True):
        subfolders.sort()
        real = os.path.realpath(folder)
        if real in seen or os.path.basename(folder) == "__pycache__":
            subfolders.clear()
        else:
            seen.add(real)
            yield from (Path(folder, name) for name in names)
