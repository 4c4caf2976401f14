"""Bringing an assignment's source, release and gradebook in line with baserate.toml."""

import json
import logging
import shutil
from pathlib import Path

from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from baserate.course.cells import match_cells
from baserate.course.changes import set_scores_aside
from baserate.course.folders import Course
from baserate.course.given import remember_release
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.lateness import apply_due_date
from baserate.course.sources import Sources
from baserate.errors import UserError


def apply_settings(course: Course, name: str, generate: bool) -> list[str]:
    """An assignment that has been generated is kept so. The caller holds the course's lock."""
    remember_release(course, name)
    notes = list(Sources(course).write(name))
    with course.gradebook() as gradebook:
        apply_due_date(course, name, gradebook)
        book = AssignmentGradebook(course, name, gradebook)
        is_wanted = generate or bool(book.cells)
        is_current = book.follows_settings and not _release_is_behind(course, name)
        if not book.follows_settings and (scores := book.scores()):
            set_scores_aside(course, name, scores)
    if is_wanted and not is_current:
        _generate(course, name)
        notes.append(f"Generated {name} afresh. Hand it out again if students need the change.")
    return notes


def _release_is_behind(course: Course, name: str) -> bool:
    released, source = course.notebook("release", name), course.path("source", name)
    if not released.exists():
        return True
    paths = [
        p for p in source.rglob("*") if not any(n[0] == "." for n in p.relative_to(source).parts)
    ]
    return max(p.stat().st_mtime_ns for p in [source, *paths]) > released.stat().st_mtime_ns


def _generate(course: Course, name: str) -> None:
    """Beside the old release, which nbgrader would delete at the first error."""
    staging = course.state_folder / "generating"
    shutil.rmtree(staging, ignore_errors=True)
    try:
        _run_nbgrader(course, name, staging, with_gradebook=False)
        with course.gradebook() as gradebook:
            for notebook in gradebook.find_assignment(name).notebooks:
                if notebook.name == name and notebook.submissions:
                    cells = json.loads(course.notebook("source", name).read_bytes())["cells"]
                    aside = course.records_folder(name) / "marks_set_aside.json"
                    match_cells(gradebook.db, notebook, cells, aside)
        generated = _run_nbgrader(course, name, staging, with_gradebook=True)
        release = course.path("release", name)
        if release.exists():
            shutil.move(release, staging / "before")
        release.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(generated, release)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _run_nbgrader(course: Course, name: str, staging: Path, with_gradebook: bool) -> Path:
    config = Config(course.config)
    config.SaveCells = Config({**course.config.SaveCells, "enabled": with_gradebook})
    into = str(staging / "release")
    directories = CourseDirectory(config=config, assignment_id=name, release_directory=into)
    errors = _Errors()
    log = logging.getLogger("baserate.generate")
    log.handlers, log.propagate = [errors], False
    try:
        converter = GenerateAssignment(directories, config=config, log=log, force=True)
        converter.no_database = not with_gradebook
        converter.start()
    except NbGraderException as error:
        cause = " ".join(errors.causes) or str(error)
        raise UserError(f"nbgrader could not generate {name} from its source: {cause}") from None
    return Path(directories.format_path(into, ".", name))


class _Errors(logging.Handler):
    """nbgrader logs the cause of a failure, and raises only "see the log"."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.causes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if "Traceback" in (text := record.getMessage().strip()):
            self.causes.append(text.splitlines()[-1])
