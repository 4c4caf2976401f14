"""A zip with an assignment and the kit itself, for a student's own computer."""

import re
from collections.abc import Iterator
from importlib.metadata import requires

import msgspec

from baserate import __version__
from baserate.catalog import KIT, PACKAGE, engine_files
from baserate.course.folders import Course

_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "baserate"
version = "{version}"
requires-python = ">=3.11"
dependencies = {dependencies}
optional-dependencies.lab = ["jupyterlab"]
scripts.baserate = "baserate.cli:main"
"""


def handout_entries(course: Course, name: str) -> Iterator[tuple[str, str | bytes]]:
    release = course.path("release", name)
    for path in sorted(release.rglob("*")):
        relative = path.relative_to(release)
        if path.is_file() and not re.search(r"(^|/)(\.|__pycache__)", relative.as_posix()):
            yield f"{name}/{relative.as_posix()}", path.read_bytes()

    # The student installs this very version, so their checks agree with the grader's.
    needed = [line for line in requires("baserate") or [] if "extra ==" not in line]
    dependencies = msgspec.json.encode(needed).decode()
    pyproject = _PYPROJECT.format(version=__version__, dependencies=dependencies)
    yield "baserate-kit/pyproject.toml", pyproject
    for path in engine_files():
        yield f"baserate-kit/baserate/{path.relative_to(PACKAGE).as_posix()}", path.read_bytes()
    for path in sorted((KIT / "data").glob("*.*")):
        yield f"baserate-kit/baserate/bundled/data/{path.name}", path.read_bytes()
