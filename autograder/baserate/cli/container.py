"""`baserate course container`"""

import shutil
from pathlib import Path

from tzlocal import get_localzone_name

from baserate.containers.recipe import recipe
from baserate.course.settings import read_settings
from baserate.errors import UserError
from baserate.exercise.kit import KIT_FOLDER
from baserate.storage import write_whole

_FOLDER = "container"


def container(course: Path) -> None:
    course = course.resolve()
    settings = read_settings(course)
    folders = settings.solution_folders(course)
    solutions = dict(zip(settings.solutions_as_written, folders, strict=True))
    # A due date without an offset is in this computer's zone.
    entries = recipe(course, solutions, get_localzone_name() or "UTC")
    folder = course / _FOLDER
    folder.mkdir(mode=0o700, exist_ok=True)
    if any(folder.iterdir()) and not (folder / "pins.txt").exists():
        raise UserError(f"{folder} holds files of your own. Rename it, and run this again.")
    shutil.rmtree(folder / KIT_FOLDER, ignore_errors=True)
    for name, content in entries.items():
        write_whole(folder / name, content)
    compose = f"docker compose -f {_FOLDER}/compose.yaml"
    print(f"Wrote {folder}. With Docker running, in {course}:")
    print(f"  {compose} build")
    print(f"  {compose} run --rm baserate course grade ASSIGNMENT")
    print(f"  {compose} up formgrader")
