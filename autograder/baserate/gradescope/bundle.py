"""The zip that an instructor uploads to Gradescope."""

import stat
from collections.abc import Iterator, Mapping
from pathlib import Path
from zipfile import ZipInfo

import msgspec

from baserate.containers.installation import PYTHON, Entries, installation
from baserate.exercise.assets import is_named, loose_tables, shared_data
from baserate.exercise.catalog import KIT, PACKAGE, Exercise
from baserate.gradescope.terms import TERMS_FILE, Reveal, Terms
from baserate.judge.suite import Suite
from baserate.storage import files_in, write_zip

_SETUP = f"""\
#!/bin/sh
set -eu
sh /autograder/source/install.sh
{PYTHON} -I -m baserate.gradescope.trial /autograder/source
"""
_RUN = f"""\
#!/bin/sh
export LANG=C.UTF-8
exec {PYTHON} -I -m baserate.gradescope /autograder
"""


def write_bundle(path: Path, suite: Suite, reveal: Reveal, minutes: int) -> None:
    # Each folder of solutions keeps a project of its own, since two may name their data alike.
    folders = list(dict.fromkeys(exercise.solution.parent for exercise in suite.known))
    entries: Entries = {"setup.sh": _SETUP, "run_autograder": _RUN}
    kit_data: set[Path] = set()
    for exercise in suite.known:
        project = f"projects/{folders.index(exercise.solution.parent)}"
        entries |= {f"{project}/{name}": file.read_bytes() for name, file in _files(exercise)}
        kit_data.update(_named_by(exercise, files_in(KIT / "data")).values())
    points = {e.name: {task.name: task.points for task in e.tasks} for e in suite.exercises}
    solutions = [f"projects/{number}/solutions" for number in range(len(folders))]
    entries[TERMS_FILE] = msgspec.json.encode(
        Terms(suite.secret, solutions, points, reveal, minutes, suite.graded_tasks), order="sorted"
    )
    entries |= installation(sorted(kit_data), teaching=False)
    write_zip(path, ((_entry(name), content) for name, content in entries.items()), mode=0o600)


def _entry(name: str) -> ZipInfo:
    """Stated as Unix would, even on Windows, so that the scripts can be run."""
    entry = ZipInfo(name)
    entry.create_system = 3
    entry.external_attr = (stat.S_IFREG | (0o644 if "/" in name else 0o755)) << 16
    return entry


def _files(exercise: Exercise) -> Iterator[tuple[str, Path]]:
    for kind, folder in [("exercises", exercise.folder), ("solutions", exercise.solution)]:
        for name, file in files_in(folder).items():
            if file.suffix != ".ipynb":
                yield f"{kind}/{folder.name}/{name}", file
    shared = shared_data(exercise) | {path.name: path for path in loose_tables(exercise)}
    yield from _named_by(exercise, shared).items()


def _named_by(exercise: Exercise, files: Mapping[str, Path]) -> dict[str, Path]:
    """Those that its checks, its solutions or the kit's fixtures name."""
    sources = [
        exercise.visible_checks,
        *exercise.solution.rglob("*.py"),
        PACKAGE / "checks/fixtures.py",
    ]
    text = "\n".join(path.read_text("utf-8", "replace") for path in sources)
    return {name: file for name, file in files.items() if is_named(name, text)}
