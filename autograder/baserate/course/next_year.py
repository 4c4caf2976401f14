"""A new course with an earlier one's assignments and lessons, and nothing of its students."""

import shutil
from pathlib import Path

import tomlkit

from baserate.course.folders import Course
from baserate.course.settings import SETTINGS_FILE, STATE_FOLDER
from baserate.course.sources import WRITTEN_FILE
from baserate.storage import write_whole


def copy_course(earlier: Course, folder: Path) -> None:
    """The settings go last, since they are what makes a folder a course."""
    settings = tomlkit.parse((earlier.folder / SETTINGS_FILE).read_text("utf-8-sig"))
    folders = [each.as_posix() for each in earlier.solutions]
    settings["solutions"] = folders if folders[1:] else folders[0]
    for assignment in settings.get("assignments", {}).values():
        for key in ("due", "extensions"):
            assignment.pop(key, None)
    source = Path(earlier.directories.root, earlier.directories.source_directory)
    if source.is_dir():
        shutil.copytree(source, folder / "source", dirs_exist_ok=True)
    if (checksums := earlier.state_folder / WRITTEN_FILE).exists():
        (folder / STATE_FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)
        shutil.copy(checksums, folder / STATE_FOLDER)
    write_whole(folder / SETTINGS_FILE, tomlkit.dumps(settings))
