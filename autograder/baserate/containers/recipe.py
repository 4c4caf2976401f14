"""A Docker Compose project that runs a course's commands and Formgrader on its folder."""

import json
import os
import posixpath
import zlib
from collections.abc import Mapping
from pathlib import Path, PurePath

from baserate.containers.installation import Entries, installation
from baserate.errors import UserError
from baserate.exercise.catalog import KIT
from baserate.runner.sandbox.system import ALWAYS_CONFINED
from baserate.storage import files_in

PORT = 8888
_DOCKERFILE = """\
FROM debian:bookworm-slim
COPY . /opt/setup
RUN sh /opt/setup/install.sh
ENV PATH=/opt/baserate/bin:/usr/sbin:/usr/bin:/sbin:/bin LANG=C.UTF-8
"""
_FORMGRADER = [
    "jupyter", "lab", "--allow-root", "--no-browser", "--ip=0.0.0.0", f"--port={PORT}",
    "--LabApp.default_url=/formgrader",
]  # fmt: skip


def recipe(course: Path, solutions: Mapping[str, Path], zone: str) -> Entries:
    """`solutions` has each folder by what the course's settings call it."""
    for written, folder in solutions.items():
        _require_same_meaning(course, written, folder)
    beside = (f.parent / name for f in solutions.values() for name in (f.name, "exercises", "data"))
    outside = sorted({f for f in beside if f.is_dir() and not f.is_relative_to(course)})
    service = {
        "build": ".",
        "init": True,
        "working_dir": _inside(course),
        "environment": {"TZ": zone, ALWAYS_CONFINED: "1"},
        "volumes": [
            {"type": "bind", "source": str(f), "target": _inside(f), "read_only": f != course}
            for f in (course, *outside)
        ],
    }
    services = {
        "baserate": service | {"entrypoint": ["baserate"]},
        "formgrader": service | {"command": _FORMGRADER, "ports": [f"127.0.0.1:{PORT}:{PORT}"]},
    }
    # Compose would name every course's images after the recipe's folder, and so mix them up.
    name = "baserate-" + "".join(c for c in course.name.lower() if c.isascii() and c.isalnum())
    name += f"-{zlib.crc32(os.fsencode(course)):08x}"
    # JSON is YAML. Compose reads a single $ as a variable.
    compose = json.dumps({"name": name, "services": services}, indent=2, ensure_ascii=False)
    kit_files = [*files_in(KIT / "exercises").values(), *files_in(KIT / "data").values()]
    return installation(kit_files, teaching=True) | {
        "Dockerfile": _DOCKERFILE,
        "compose.yaml": compose.replace("$", "$$") + "\n",
    }


def _inside(folder: PurePath) -> str:
    """Each folder keeps its path, so that the settings mean the same in and out."""
    drive = folder.drive.replace("\\", "/").strip("/:")
    return posixpath.join("/", drive, *folder.parts[1:])


def _require_same_meaning(course: Path, written: str, folder: Path) -> None:
    if posixpath.normpath(posixpath.join(_inside(course), written)) == _inside(folder):
        return
    try:
        advice = f'Write "{Path(os.path.relpath(folder, course)).as_posix()}" in its place'
    except ValueError:
        advice = "Move it to the course's drive, and give its path from the course"
    raise UserError(f"A container cannot find the solutions at {written}. {advice}.")
