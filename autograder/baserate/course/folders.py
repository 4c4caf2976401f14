"""A course on disk: the kit's settings, and the folders where nbgrader's settings put things."""

import logging
import os
import sysconfig
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cached_property
from glob import escape, glob
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.apps import NbGrader
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import OperationalError
from traitlets.config import Config

from baserate.course.settings import SETTINGS_FILE, STATE_FOLDER, Settings, read_settings
from baserate.course.sharing import share
from baserate.errors import UserError
from baserate.exercise.catalog import Exercise, exercises_for
from baserate.judge.preparing import read_secret, require_confinement, usual_inputs_folder
from baserate.judge.suite import Suite


@dataclass
class Course:
    folder: Path
    settings: Settings
    config: Config

    @classmethod
    def open(cls, folder: Path) -> "Course":
        settings = read_settings(folder)
        with chdir(folder):
            app = NbGrader(log_level=logging.ERROR, raise_config_file_errors=True)
            app.load_config_file(suppress_errors=False)
            course = cls(Path.cwd(), settings, app.config)
            course.config.CourseDirectory.root = course.directories.root
        return course

    @cached_property
    def directories(self) -> CourseDirectory:
        return CourseDirectory(config=self.config)

    @property
    def state_folder(self) -> Path:
        return self.folder / STATE_FOLDER

    @property
    def solutions(self) -> list[Path]:
        return self.settings.solution_folders(self.folder)

    @cached_property
    def available(self) -> list[Exercise]:
        return exercises_for(self.solutions)

    def exercises(self, assignment: str) -> list[Exercise]:
        return self.settings.assignment(assignment).weighted(self.available)

    def records_folder(self, assignment: str) -> Path:
        return self.state_folder / "assignments" / assignment

    def require_confinement(self) -> None:
        if not self.settings.unconfined:
            require_confinement(f"`unconfined = true` in {SETTINGS_FILE}")

    def suite(self, assignment: str) -> Suite:
        secret, confined = read_secret(self.state_folder), not self.settings.unconfined
        exercises, inputs = self.exercises(assignment), usual_inputs_folder()
        graded = self.settings.graded_tasks(self.available)
        return Suite(
            exercises,
            self.solutions,
            secret,
            confined,
            (self.folder,),
            inputs,
            graded_elsewhere=graded,
        )

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """The folder for one of nbgrader's steps: source, release, submitted, autograded..."""
        directory = getattr(self.directories, f"{step}_directory")
        return Path(self.directories.format_path(directory, student, assignment))

    def notebook(self, step: str, assignment: str, student: str = ".") -> Path:
        return self.path(step, assignment, student) / f"{assignment}.ipynb"

    def other_notebooks(self, assignment: str) -> list[Path]:
        """Notebooks that the instructor added to one of the kit's assignments."""
        notebooks = self.path("source", assignment).glob("*.ipynb")
        return [path for path in notebooks if path.stem != assignment]

    def submitters(self, assignment: str) -> list[str]:
        before, after = str(self.path("submitted", assignment, "\0")).split("\0")
        found = glob(f"{escape(before)}*{escape(after)}/")
        return sorted(path[len(before) : -len(after) - 1] for path in found)

    @contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        # To create one, nbgrader runs `alembic`, even if its environment is not activated.
        scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
        if scripts not in path.split(os.pathsep):
            os.environ["PATH"] = os.pathsep.join([path, scripts])
        try:
            with Gradebook(self.directories.db_url, self.directories.course_id) as gradebook:
                yield gradebook
        except OperationalError as error:
            raise UserError(f"The gradebook cannot be used: {error.orig}.") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        """The system releases it if the process is killed."""
        self.state_folder.mkdir(mode=0o700, exist_ok=True)
        try:
            with FileLock(self.state_folder / "grading.lock", timeout=0):
                yield
        except Timeout:
            raise UserError("Another grader is at work on this course. Try when it ends.") from None
        finally:
            self.share()

    def share(self, only: Path | None = None) -> None:
        """Open what the kit wrote to the course's assistants, if nbgrader is set to."""
        if self.directories.groupshared:
            steps = ("source", "release", "submitted", "autograded", "feedback")
            names = [getattr(self.directories, f"{step}_directory") for step in steps]
            names += [STATE_FOLDER, SETTINGS_FILE, "gradebook.db", "out", "for_students"]
            share(self.folder, [only] if only else [Path(self.directories.root, n) for n in names])
