"""`baserate course init`: making a course, or bringing one in line with its baserate.toml."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from baserate.catalog import exercises_for, find_solutions, select
from baserate.course.folders import Course
from baserate.course.release import source_files, store_terms
from baserate.course.settings import SETTINGS_FILE, read_settings, starter_settings
from baserate.errors import UserError
from baserate.grading.suite import read_secret
from baserate.storage import write_whole

CONFIG_FILE = "nbgrader_config.py"
STUDENT_CONFIG = f"for_students/{CONFIG_FILE}"
_NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = {course_id!r}
c.Exchange.root = str(Path(c.CourseDirectory.root, "exchange"))
c.ExchangeCollect.update = True  # Collect resubmissions too.
c.GenerateFeedback.force = True  # Feedback follows the latest marks.
"""
_HOOK = """
# Keep this last: it adds the kit to the settings above, for the assignments in baserate.toml.
import baserate.course.hooks  # noqa: E402

baserate.course.hooks.install(get_config(), __file__)  # noqa: F821
"""
_STUDENT_CONFIG = """\
# Students put this file in the folder they work in, or in ~/.jupyter.
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = {course_id!r}
c.Exchange.root = {exchange!r}
"""


def set_up(
    folder: Path, solutions: Path | None, names: Sequence[str], unconfined: bool
) -> tuple[Course, list[str]]:
    """Returns the course, and what the instructor should know."""
    if not (folder / SETTINGS_FILE).exists():
        found = find_solutions(solutions)
        exercises = select(exercises_for(found), names)
        if folder.resolve().is_relative_to(found):
            raise UserError("A course cannot lie inside the solutions folder.")
        write_whole(folder / SETTINGS_FILE, starter_settings(found, exercises, unconfined))
    elif solutions or names or unconfined:
        raise UserError(f"{folder / SETTINGS_FILE} exists: edit it, and leave the options out.")
    read_settings(folder)
    _write_config(folder)
    course = Course.open(folder)
    with course.lock():
        read_secret(course.state_folder)
        notes = list(_write_sources(course))
        with course.gradebook() as gradebook:
            for name in course.settings.assignments:
                store_terms(course, name, gradebook)
    if exchange := course.config.Exchange.get("root"):
        fields = {"course_id": course.directories.course_id, "exchange": exchange}
        write_whole(folder / STUDENT_CONFIG, _STUDENT_CONFIG.format(**fields))
    return course, notes


def _write_config(folder: Path) -> None:
    config = folder / CONFIG_FILE
    if not config.exists() and not (folder / "gradebook.db").exists():
        course_id = re.sub(r"[^\w-]+", "_", folder.resolve().name)
        write_whole(config, _NEW_CONFIG.format(course_id=course_id))
        # Students must be able to reach the exchange, and nothing else.
        for private in ("source", "submitted", "autograded", "feedback", "out"):
            (folder / private).mkdir(mode=0o700, exist_ok=True)
        (folder / "gradebook.db").touch(mode=0o600)
        (folder / "exchange").mkdir(exist_ok=True)
        (folder / "exchange").chmod(0o1777)
    if not config.exists() or b"baserate.course.hooks" not in config.read_bytes():
        with config.open("a") as file:
            file.write(_HOOK)


def _write_sources(course: Course) -> Iterator[str]:
    """Write source/, replacing or removing only files that still are as the kit wrote them."""
    ledger = course.state_folder / "written.json"
    written: dict[str, dict[str, str]] = json.loads(ledger.read_bytes()) if ledger.exists() else {}
    wanted = {name: source_files(course, name) for name in course.settings.assignments}
    for name in wanted.keys() - written.keys():
        if any(path.is_file() for path in course.path("source", name).rglob("*")):
            raise UserError(
                f"This course already has an assignment named {name}. "
                f"Give the kit's another name in {SETTINGS_FILE}."
            )
    for name in [*wanted, *written.keys() - wanted.keys()]:
        source, files = course.path("source", name), wanted.get(name, {})
        is_generated = course.path("release", name).exists()
        if is_generated and not files:
            yield f"{name} is no longer in {SETTINGS_FILE}, so it cannot be graded."
            continue
        digests, changed = written.setdefault(name, {}), False
        for file in files.keys() | digests.keys():
            path, content = source / file, files.get(file)
            present = _digest(path.read_bytes()) if path.exists() else None
            if content is not None and _digest(content) == digests.get(file) and present:
                continue
            if present not in (None, digests.get(file)):
                yield f"Kept {path}, which was edited. Delete it to get the kit's version."
                continue
            changed = True
            if content is None:
                path.unlink(missing_ok=True)
                del digests[file]
            else:
                write_whole(path, content)
                digests[file] = _digest(content)
        _remove_empty_folders(source)
        write_whole(ledger, json.dumps(written))
        if not files:
            with course.gradebook() as gradebook:
                if any(a.name == name and not a.notebooks for a in gradebook.assignments):
                    gradebook.remove_assignment(name)
        elif changed and is_generated:
            yield f"{name} changed. Next: nbgrader generate_assignment {name} --force"


def _remove_empty_folders(top: Path) -> None:
    for folder in [*sorted(top.rglob("*"), reverse=True), top]:
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
