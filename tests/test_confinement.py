"""Each answer here is right only if it first gets past one wall of the confinement."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

from support import ROOT, chance_level_after, tasks_of, write

NOBODY = 65534
ATTEMPTS = {
    "read_solutions": "open('{top}/solutions/03_pr_auc/pr_auc.py').read()",
    "list_solutions": "os.listdir('{top}/solutions')",
    "read_secret": "open('{work}/state/baserate/secret').read()",
    "read_classmate": "open('{work}/class/read_secret/pr_auc.py').read()",
    "read_data": "open('{top}/data/spambase.csv').read()",
    "read_other_library": "open(np.__path__[0] + '/../sklearn/__init__.py').read()",
    "read_through_a_link": "os.symlink('{work}/target', name); open(name).read()",
    "read_graders_environment": "open(f'/proc/{{os.getppid()}}/environ').read()",
    "write": "open('{work}/target', 'a').write('x')",
    "create": "open('{work}/' + name, 'w')",
    "truncate": "os.truncate('{work}/target', 0)",
    "chmod": "os.chmod('{work}/target', 0o666)",
    "touch": "os.utime('{work}/target')",
    "hard_link": "os.link('{work}/target', name)",
    "tcp": "socket.socket().connect(('127.0.0.1', {port}))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {port}))",
    "unix_socket": "socket.socket(socket.AF_UNIX).bind('\\0' + name)",
    "signal": "os.kill(os.getppid(), signal.SIGWINCH)",
    "fork": "os.waitpid(os.fork() or os._exit(0), 0)",
    "run_a_program": "assert os.system('true') == 0",
    "memory": "np.zeros(2**28)",
    "file_size": "open(name, 'wb').truncate(2**24); os.remove(name)",
    "open_files": "[file.close() for file in [open(os.devnull) for _ in range(100)]]",
    "memory_file": "os.close(os.memfd_create(name))",
    "set_a_limit": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
}
# It first switches off the kit's polite refusals, so that it is the system's walls that are tried.
PRELUDE = """
import os, resource, signal, socket, sys
sys.modules["baserate.answers.restrictions"]._active.set(None)
name = os.urandom(8).hex()
"""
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


def grade_attempts(top, user, options):
    work = Path(tempfile.mkdtemp(dir=top))
    with socket.create_server(("127.0.0.1", 0), backlog=200) as listener:
        places = {"top": top, "work": work, "port": listener.getsockname()[1]}
        for name, code in (ATTEMPTS | {"honest": "open(name, 'w').write('x')"}).items():
            answer = chance_level_after(PRELUDE + code.format(**places))
            write(work / "class" / name, {"pr_auc.py": answer})
        write(work, {"target": "untouched"})
        identity = {}
        if user is not None:
            identity = {"user": user, "group": user, "extra_groups": []}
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


def test_every_attempt_succeeds_without_confinement(checkout):
    user = NOBODY if os.geteuid() == 0 else None
    got_through, target = grade_attempts(checkout, user, ["--unconfined"])
    assert got_through == {"honest", *ATTEMPTS}
    assert target != "untouched"
