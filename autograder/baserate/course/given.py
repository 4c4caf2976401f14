"""The documents that students were given, which hold no answer of theirs when they come back."""

import hashlib

from baserate.course.folders import Course
from baserate.storage import write_whole


def remember_release(course: Course, name: str) -> None:
    """Students keep this release after the instructor has made another."""
    for content in _released(course, name):
        path = course.records_folder(name) / "given" / hashlib.sha256(content).hexdigest()
        if not path.exists():
            write_whole(path, content)


def given_documents(course: Course, name: str) -> list[bytes]:
    lessons = [exercise.lesson for exercise in course.exercises(name)]
    paths = [*course.records_folder(name).glob("given/*"), *lessons]
    return _released(course, name) + [path.read_bytes() for path in paths if path.is_file()]


def _released(course: Course, name: str) -> list[bytes]:
    paths = course.path("release", name).rglob("*")
    return [p.read_bytes() for p in paths if p.is_file() and p.suffix not in (".py", ".ipynb")]
