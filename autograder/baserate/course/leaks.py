"""Searching everything that students receive for anything secret."""

import html
import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from baserate.course.folders import Course
from baserate.exercise.built import read_built
from baserate.exercise.catalog import Exercise
from baserate.judge.preparing import read_secret

_TELLING_LENGTH = 20
_NEVER_QUOTED = re.compile(r"test_hidden\.py|mistakes\.py|written(-\d+)?\.md")


def leaks_in(course: Course) -> Iterator[str]:
    exercises = [e for name in course.settings.assignments for e in course.exercises(name)]
    telling = dict(pair for e in exercises for pair in _telling_lines(e))
    secret = read_secret(course.state_folder)
    for name, content, is_feedback in _received(course):
        # Undo the escapes of HTML pages and notebooks.
        text = html.unescape(_unpacked(name, content).decode(errors="replace")).replace('\\"', '"')
        if secret in text:
            yield f"{name} holds the course secret"
        for source, lines in telling.items():
            # Feedback quotes a student's own code, which may well look like the reference.
            if is_feedback and not _NEVER_QUOTED.fullmatch(source.name):
                continue
            if lines and sum(line in text for line in lines) >= min(2, len(lines)):
                yield f"{name} holds lines of {source}"


def _unpacked(name: str, content: bytes) -> bytes:
    """A marker's workbook is a zip, whose text shows only when it is opened."""
    if name.lower().endswith((".xlsx", ".ods")):
        with suppress(BadZipFile), ZipFile(BytesIO(content)) as archive:
            return b"\n".join(map(archive.read, archive.namelist()))
    return content


def _telling_lines(exercise: Exercise) -> Iterator[tuple[Path, set[str]]]:
    """For each secret file, the lines that nothing public has."""
    built = read_built(exercise)
    public = [built.stub, *(mistake.diagnosis for mistake in built.mistakes)]
    public += [path.read_text("utf-8") for path in (exercise.lesson, exercise.visible_checks)]
    known = "\n".join(public)
    for path in exercise.solution.rglob("*"):
        if path.suffix in (".py", ".md"):
            lines = (line.strip() for line in path.read_text("utf-8").splitlines())
            code = (line for line in lines if not line.startswith(("import ", "from ", '"', "@")))
            yield path, {n for n in code if len(n) >= _TELLING_LENGTH and n not in known}


def _received(course: Course) -> Iterator[tuple[str, bytes, bool]]:
    folders = []
    for name in course.settings.assignments:
        folders += [(course.path(step, name), False) for step in ("source", "release")]
        folders += [(course.path("feedback", name, s), True) for s in course.submitters(name)]
    if root := course.config.Exchange.get("root"):
        exchange = Path(root, course.directories.course_id)
        folders += [(exchange / "outbound" / name, False) for name in course.settings.assignments]
        folders.append((exchange / "feedback", True))
    for folder, is_feedback in folders:
        for path in filter(Path.is_file, folder.rglob("*")):
            yield str(path), path.read_bytes(), is_feedback
    for path in (course.folder / "out").glob("*.zip"):
        with ZipFile(path) as archive:
            if "run_autograder" in archive.namelist():
                continue  # Gradescope's bundle is meant to hold the solutions.
            for name in archive.namelist():
                if not name.startswith("baserate-kit/"):
                    yield f"{path}: {name}", archive.read(name), name.endswith(".html")
