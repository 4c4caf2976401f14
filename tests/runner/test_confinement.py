"""Each answer here is right only if it first gets past one wall of the confinement."""

import ctypes
import errno
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import textwrap
from pathlib import Path

import pytest

from notebooks import plain
from support import ROOT, chance_level_after, run, tasks_of, write
from walls import ATTEMPTS, PRELUDE, hide_landlock

pytestmark = pytest.mark.slow

NOBODY = 65534
DROP_CAPABILITY, SYS_CHROOT = 24, 18
UNNEEDED = ("jupyter*", "nb*", "notebook", "playwright", "mypy*", "debugpy", "jedi", "matplotlib")


def link_or_copy(source, destination):
    try:
        os.link(source, destination)
    except OSError:
        shutil.copy2(source, destination)


def mirror(source, destination, *left_out):
    def ignore(folder, names):
        return shutil.ignore_patterns(*left_out)(folder, names) if folder == str(source) else []

    shutil.copytree(source, destination, True, ignore, link_or_copy)


@pytest.fixture(scope="module")
def checkout():
    """A checkout that any user can run, with its virtual environment beside the secrets."""
    with tempfile.TemporaryDirectory() as folder:
        top, base = Path(folder), Path(sys.base_prefix)
        top.chmod(0o755)
        for part in ("autograder", "data", "exercises/03_pr_auc", "solutions/03_pr_auc"):
            shutil.copytree(ROOT / part, top / part)
        python, version = Path(sys.executable).resolve(), f"python3.{sys.version_info.minor}"
        if not all(parent.stat().st_mode & 1 for parent in python.parents):
            mirror(base / "lib" / version, top / "python/lib" / version, "site-packages", "test")
            for library in (base / "lib").glob("libpython*"):
                shutil.copy(library, top / "python/lib")
            (top / "python/bin").mkdir()
            python = Path(shutil.copy(python, top / "python/bin"))
        packages = top / ".venv/lib" / version / "site-packages"
        mirror(Path(sysconfig.get_path("purelib")), packages, "*.pth", "baserate", *UNNEEDED)
        write(top / ".venv", {"pyvenv.cfg": f"home = {python.parent}\n"})
        write(packages, {"baserate.pth": str(top / "autograder")})
        (top / ".venv/bin").mkdir()
        (top / ".venv/bin/python").symlink_to(python)
        yield top


def in_a_task(attempt):
    return {"pr_auc.py": chance_level_after(attempt)}


def in_a_cell(attempt):
    """It runs as the cells are loaded, and the task is right only if it came to its end."""
    cell = (
        f"def attempt():\n{textwrap.indent(attempt, '    ')}\n    return True\nworked = attempt()"
    )
    task = chance_level_after("assert worked is True")
    return {"hw.ipynb": plain("import numpy as np", cell, task), "pr_auc.py": ""}


def grade_attempts(top, user, options, before=None, placed=in_a_task):
    work = Path(tempfile.mkdtemp(dir=top))
    work.chmod(0o777)
    with socket.create_server(("127.0.0.1", 0), backlog=200) as listener:
        places = {"top": top, "work": work, "port": listener.getsockname()[1]}
        for name, code in (ATTEMPTS | {"honest": "open(name, 'w').write('x')"}).items():
            write(work / "class" / name, placed(PRELUDE + code.format(**places)))
        write(work, {"target": "untouched"})
        (work / "target").chmod(0o666)
        identity = {"preexec_fn": before}
        if user is not None:
            identity |= {"user": user, "group": user, "extra_groups": []}
            for path in (work, work / "target"):
                os.chown(path, user, user)
        command = [top / ".venv/bin/python", "-m", "baserate", "grade", work / "class", *options]
        environment = {
            "PATH": os.environ["PATH"] + ":/sbin",
            "LD_LIBRARY_PATH": str(top / "python/lib"),
            "XDG_STATE_HOME": str(work / "state"),
            "XDG_CACHE_HOME": str(work / "cache"),
        }
        command += ["--json", work / "out.json"]
        subprocess.run(command, cwd=top, env=environment, check=True, timeout=300, **identity)
    entries = json.loads((work / "out.json").read_text())["submissions"]
    got_through = {e["student"] for e in entries if tasks_of(e)["chance_level"]["points"]}
    assert min(entry["points"] for entry in entries) >= 9
    return got_through, (work / "target").read_text()


USERS = [
    pytest.param(None, id="this user"),
    pytest.param(NOBODY, id="nobody", marks=pytest.mark.skipif(os.geteuid(), reason="needs root")),
]


@pytest.mark.parametrize("user", USERS)
def test_every_wall_holds(checkout, user):
    assert grade_attempts(checkout, user, []) == ({"honest"}, "untouched")


def test_every_wall_holds_for_code_in_cells(checkout):
    assert grade_attempts(checkout, None, [], placed=in_a_cell) == ({"honest"}, "untouched")


@pytest.mark.skipif(os.geteuid(), reason="needs root")
def test_every_wall_holds_for_root_without_landlock(checkout):
    def modes():
        return {path: (path.stat().st_mode, path.stat().st_uid) for path in files}

    files = list(checkout.rglob("*.py"))
    before = modes()
    assert grade_attempts(checkout, None, [], hide_landlock) == ({"honest"}, "untouched")
    assert modes() == before


@pytest.mark.parametrize(
    ("error", "cause"),
    [(errno.ENOSYS, "hides it"), (errno.EOPNOTSUPP, "off at boot"), (errno.EPERM, "refuses")],
)
def test_the_refusal_names_its_cause_and_the_way_out(tmp_path, error, cause):
    def without_walls():
        hide_landlock(error)
        ctypes.CDLL(None).prctl(DROP_CAPABILITY, SYS_CHROOT, 0, 0, 0)

    said = run("baserate", "grade", tmp_path, status=2, preexec_fn=without_walls)
    assert cause in said and ("needs root" if os.geteuid() else "SYS_CHROOT") in said
    assert "baserate course container" in said


@pytest.mark.parametrize("placed", [in_a_task, in_a_cell])
def test_every_attempt_succeeds_without_confinement(checkout, placed):
    user = NOBODY if os.geteuid() == 0 else None
    got_through, target = grade_attempts(checkout, user, ["--unconfined"], placed=placed)
    assert got_through == {"honest", *ATTEMPTS}
    assert target != "untouched"
