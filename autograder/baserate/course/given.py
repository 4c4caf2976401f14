"""The documents that students were given, which hold no answer of theirs when they come back."""

import hashlib
from contextlib import suppress

from baserate.course.folders import Course
from baserate.exercise.built import stub_of
from baserate.learner.colab import OWN_WORDS
from baserate.storage import write_whole
from baserate.work.notebooks import DAMAGED, raw_cells, source_of


def remember_release(course: Course, name: str) -> None:
    """Students keep this release after the instructor has made another."""
    for content in _released(course, name):
        remember(course, name, content)
    with suppress(OSError, *DAMAGED):
        cells = raw_cells(course.notebook("release", name).read_bytes())
        remember(course, name, "\n".join(map(source_of, cells)).encode(errors="replace"))


def remember(course: Course, name: str, content: bytes) -> None:
    path = course.records_folder(name) / "given" / hashlib.sha256(content).hexdigest()
    if not path.exists():
        write_whole(path, content)


def given_documents(course: Course, name: str) -> list[bytes]:
    lessons = [exercise.lesson for exercise in course.exercises(name)]
    paths = [*course.records_folder(name).glob("given/*"), *lessons]
    return _released(course, name) + [path.read_bytes() for path in paths if path.is_file()]


def given_texts(course: Course, name: str) -> list[str]:
    """With every lesson and stub, and the words of the notebook for Colab."""
    documents = [content.decode(errors="replace") for content in given_documents(course, name)]
    documents += [each.lesson.read_text("utf-8", "replace") for each in course.available]
    return [*documents, *(stub_of(exercise) for exercise in course.available), OWN_WORDS]


def _released(course: Course, name: str) -> list[bytes]:
    paths = course.path("release", name).rglob("*")
    return [p.read_bytes() for p in paths if p.is_file() and p.suffix not in (".py", ".ipynb")]
