"""`baserate demo`: a simulated class, taken through nbgrader's own steps."""

import logging
import shutil
import sys
from contextlib import chdir
from itertools import count
from pathlib import Path

from nbgrader.apps import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from baserate.authoring.simulation import simulated_class
from baserate.cli import course as commands
from baserate.course.folders import Course
from baserate.course.people import add_people
from baserate.course.settings import SETTINGS_FILE, starter_settings
from baserate.course.setup import set_up
from baserate.errors import GraderFault, UserError
from baserate.exercise.catalog import exercises_for, find_solutions
from baserate.lms.roster import Person
from baserate.runner.sandbox.system import why_not_confinable
from baserate.storage import write_whole

_ASSIGNMENT = "week1"
_CLASS_SIZE = 24
_HAS_EXCHANGE = sys.platform != "win32"


def demo(folder: Path | None, solutions: list[Path]) -> None:
    unused = (Path(f"demo-{number}" if number > 1 else "demo") for number in count(1))
    folder = folder or next(path for path in unused if not path.exists())
    if folder.exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty. Give the demo a new folder.")
    solutions = find_solutions(solutions)
    exercises = exercises_for(solutions)[:3]
    # Only the kit's own sample answers run, so the demo may go unconfined where it must.
    settings = starter_settings(solutions, [], unconfined=why_not_confinable() is not None)
    names = [exercise.name for exercise in exercises]
    settings += f"\n[assignments.{_ASSIGNMENT}]\nexercises = {names}\nwritten_points = 0\n"
    write_whole(folder / SETTINGS_FILE, settings)
    print(f"A course in {folder}, with one assignment: {', '.join(names)}", flush=True)
    course, _ = set_up(folder, [], [], False)
    course.config.ExchangeCollect.check_owner = False
    course.config.Exchange.cache = str(course.folder / "students" / "cache")

    _nbgrader(course, "generate_assignment")
    _nbgrader(course, "release_assignment", needs_exchange=True)
    print(f"  {_CLASS_SIZE} simulated students fetch, solve and submit", flush=True)
    for student, files in simulated_class(exercises, _CLASS_SIZE, seed=1):
        add_people(course, [Person(student, "Simulated", student.removeprefix("simulated"))])
        _hand_in(course, student, files)
    _nbgrader(course, "collect", needs_exchange=True)
    _nbgrader(course, "autograde", "*")
    _nbgrader(course, "generate_feedback")
    _nbgrader(course, "release_feedback", needs_exchange=True)
    print()
    commands.status(_ASSIGNMENT, folder)
    print()
    commands.export(_ASSIGNMENT, folder, None, None, None)
    print(f"Each student's feedback is under {folder / 'feedback'}")
    commands.report(_ASSIGNMENT, folder, None)


def _nbgrader(course: Course, step: str, *arguments: str, needs_exchange: bool = False) -> None:
    if needs_exchange and not _HAS_EXCHANGE:
        return
    print(f"  nbgrader {step} {_ASSIGNMENT}", flush=True)
    api = NbGraderAPI(config=course.config, log=_quiet_log())
    outcome = getattr(api, step)(_ASSIGNMENT, *arguments)
    if not outcome["success"]:
        raise GraderFault(f"nbgrader {step} failed:\n{outcome.get('log') or outcome['error']}")


def _hand_in(course: Course, student: str, files: dict[str, str]) -> None:
    def exchange(step: str) -> None:
        where = CourseDirectory(config=course.config, assignment_id=_ASSIGNMENT, student_id=student)
        action = getattr(ExchangeFactory(config=course.config), step)
        shared = {"config": course.config, "log": _quiet_log()}
        with chdir(home):
            action(coursedir=where, authenticator=Authenticator(**shared), **shared).start()

    home = course.folder / "students" / student
    home.mkdir(parents=True)
    if _HAS_EXCHANGE:
        exchange("FetchAssignment")
    else:
        shutil.copytree(course.path("release", _ASSIGNMENT), home / _ASSIGNMENT)
    for name, code in files.items():
        write_whole(home / _ASSIGNMENT / name, code)
    if _HAS_EXCHANGE:
        exchange("Submit")
    else:
        shutil.copytree(home / _ASSIGNMENT, course.path("submitted", _ASSIGNMENT, student))


def _quiet_log() -> logging.Logger:
    log = logging.getLogger("baserate.demo")
    log.handlers, log.propagate = [logging.NullHandler()], False
    return log
