"""`baserate course init`: making a course, or bringing one in line with its baserate.toml."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from baserate.course.applying import apply_settings
from baserate.course.folders import Course
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.lateness import unknown_extensions
from baserate.course.people import read_people
from baserate.course.records import Records
from baserate.course.settings import SETTINGS_FILE, read_settings, starter_settings
from baserate.course.site import site_config
from baserate.course.sources import Sources
from baserate.errors import UserError
from baserate.exercise.catalog import exercises_for, find_solutions, select
from baserate.judge.preparing import read_secret
from baserate.storage import write_whole

CONFIG_FILE = "nbgrader_config.py"
STUDENT_CONFIG = f"for_students/{CONFIG_FILE}"
_NEW_CONFIG = """\
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.CourseDirectory.course_id = {course_id!r}
{exchange}c.ExchangeCollect.update = True  # Collect resubmissions too.
c.GenerateFeedback.force = True  # Feedback follows the latest marks.
"""
_OWN_EXCHANGE = 'c.Exchange.root = str(Path(c.CourseDirectory.root, "exchange"))\n'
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

# With this, Validate says that the kit's notebooks have hidden checks too.
import baserate.learner.validation  # noqa: E402, F401
"""


def set_up(
    folder: Path, solutions: Sequence[Path], names: Sequence[str], unconfined: bool
) -> tuple[Course, list[str]]:
    """Returns the course, and what the instructor should know."""
    if not (folder / SETTINGS_FILE).exists():
        found = find_solutions(solutions)
        exercises = select(exercises_for(found), names)
        if any(map(folder.resolve().is_relative_to, found)):
            raise UserError("A course cannot lie inside the solutions folder.")
        write_whole(folder / SETTINGS_FILE, starter_settings(found, exercises, unconfined))
    elif solutions or names or unconfined:
        raise UserError(f"{folder / SETTINGS_FILE} exists: edit it, and leave the options out.")
    read_settings(folder)
    _write_config(folder)
    course = Course.open(folder)
    with course.lock():
        read_secret(course.state_folder)
        notes = list(_apply_all(course))
    if exchange := course.config.Exchange.get("root"):
        fields = {"course_id": course.directories.course_id, "exchange": exchange}
        write_whole(folder / STUDENT_CONFIG, _STUDENT_CONFIG.format(**fields))
    return course, notes


def _write_config(folder: Path) -> None:
    config = folder / CONFIG_FILE
    if not config.exists() and not (folder / "gradebook.db").exists():
        course_id = re.sub(r"[^\w-]+", "_", folder.resolve().name)
        site = site_config(folder)
        exchange = "" if "root" in site.Exchange or site.ExchangeFactory else _OWN_EXCHANGE
        write_whole(config, _NEW_CONFIG.format(course_id=course_id, exchange=exchange))
        # Students must be able to reach the exchange, and nothing else.
        for private in ("source", "submitted", "autograded", "feedback", "out"):
            (folder / private).mkdir(mode=0o700, exist_ok=True)
        (folder / "gradebook.db").touch(mode=0o600)
        if exchange:
            (folder / "exchange").mkdir(exist_ok=True)
            (folder / "exchange").chmod(0o1777)
    if not config.exists() or b"baserate.course.hooks" not in config.read_bytes():
        with config.open("a") as file:
            file.write(_HOOK)


def _apply_all(course: Course) -> Iterator[str]:
    sources = Sources(course)
    for name in course.settings.assignments:
        course.exercises(name)
        sources.refuse_to_replace(name)
        _refuse_unknown_students(course, name)
    for name in sources.withdrawn:
        if course.path("release", name).exists():
            yield f"{name} is no longer in {SETTINGS_FILE}, so it cannot be graded."
            continue
        yield from sources.write(name)
        with course.gradebook() as gradebook:
            if any(each.name == name and not each.notebooks for each in gradebook.assignments):
                gradebook.remove_assignment(name)
    for name in course.settings.assignments:
        yield from apply_settings(course, name, generate=False)
        with course.gradebook() as gradebook:
            AssignmentGradebook(course, name, gradebook).store_lateness(
                Records(course, name).handed_in_at
            )


def _refuse_unknown_students(course: Course, name: str) -> None:
    """Before there is any student, there is no telling. A late score then waits for the mending."""
    if extensions := course.settings.assignment(name).extensions:
        with course.gradebook() as gradebook:
            known = {*read_people(gradebook), *course.submitters(name)}
        if known and (problems := unknown_extensions(extensions, known)):
            raise UserError(problems[0])
