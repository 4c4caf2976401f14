"""The kit itself and an assignment's data, as entries of a zip."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import requires

import msgspec

from baserate import __version__
from baserate.exercise.assets import is_named
from baserate.exercise.catalog import KIT, PACKAGE, engine_files

KIT_FOLDER = "baserate-kit"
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

[tool.hatch.build.targets.wheel.shared-data]
"baserate/learner/kernel_start.py" = "etc/ipython/startup/baserate_magics.py"
"""


def with_the_kit(name: str, files: dict[str, bytes]) -> Iterator[tuple[str, str | bytes]]:
    """An assignment's folder with the data that it uses, and this very version of the kit."""
    files = dict(_data_named_in(files.values())) | files
    yield from ((f"{name}/{path}", content) for path, content in files.items())
    dependencies = msgspec.json.encode(needs_of("baserate")).decode()
    pyproject = _PYPROJECT.format(version=__version__, dependencies=dependencies)
    yield f"{KIT_FOLDER}/pyproject.toml", pyproject
    for path in engine_files():
        yield f"{KIT_FOLDER}/baserate/{path.relative_to(PACKAGE).as_posix()}", path.read_bytes()
    yield f"{KIT_FOLDER}/baserate/bundled/data/README.md", (KIT / "data/README.md").read_bytes()


def needs_of(package: str) -> list[str]:
    """Without those of its extras."""
    return [line for line in requires(package) or [] if not re.search(r"\bextra\s*==", line)]


def _data_named_in(contents: Iterable[bytes]) -> Iterator[tuple[str, bytes]]:
    text = b"\n".join(contents).decode(errors="replace")
    for path in sorted((KIT / "data").iterdir()):
        if path.suffix in (".csv", ".npz") and is_named(path.name, text):
            yield f"data/{path.name}", path.read_bytes()
