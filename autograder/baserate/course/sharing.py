"""nbgrader's `groupshared`: the course folder's group can do all that its owner can."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


def share(course_folder: Path, tops: Iterable[Path]) -> None:
    group = course_folder.stat().st_gid
    for top in filter(Path.exists, tops):
        _share(top, group)
        for parent, folders, files in os.walk(top):
            for name in folders + files:
                _share(Path(parent, name), group)
    _share(course_folder, group)  # SQLite keeps its journal beside the gradebook.
    _share(course_folder / "exchange", group)  # What nbgrader makes in it takes on its group.


def _share(path: Path, group: int) -> None:
    # What another of the staff owns, their own commands have shared.
    with suppress(PermissionError, FileNotFoundError):
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return
        if status.st_gid != group:
            os.chown(path, -1, group)
        wanted = stat.S_IRWXG | stat.S_ISGID if stat.S_ISDIR(status.st_mode) else 0o060
        if status.st_mode & wanted != wanted:
            path.chmod(stat.S_IMODE(status.st_mode) | wanted)
