"""The built package, in a new environment outside the checkout."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile

import pytest

from support import HALF_RIGHT, ROOT, SOLUTIONS, make_course, reference, run, write

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("uv", "build", "--out-dir", folder, ROOT)
    return folder


def environment(folder, requirement):
    """Install into a new virtual environment, and return a way to run its commands."""
    run("uv", "venv", "--python", sys.executable, folder)
    run("uv", "pip", "install", "--python", folder, requirement)

    def command(name, *arguments, cwd):
        path = {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            [name, *arguments], cwd=cwd, env=os.environ | path, capture_output=True, text=True
        )
        return done.stdout + done.stderr

    return command


def test_the_archives_hold_one_package_and_no_secret(dist):
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    assert {name.split("/")[0].split("-")[0] for name in files} == {"baserate"}
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        files |= {entry.name: sdist.extractfile(entry).read() for entry in sdist if entry.isfile()}
    secrets = {path.read_bytes() for path in SOLUTIONS.rglob("*") if path.is_file()}
    assert not secrets & set(files.values())
    assert not [name for name in files if name.endswith(("test_hidden.py", "secret", "written.md"))]


def test_the_wheel_serves_a_learner_and_then_an_instructor(dist, tmp_path):
    wheel = next(dist.glob("*.whl"))
    command = environment(tmp_path / "env", wheel)
    installed = run("uv", "pip", "list", "--python", tmp_path / "env")
    assert "nbgrader" not in installed and "jupyterlab" not in installed
    command("baserate", "init", "work", cwd=tmp_path)
    assert "0 of 42 tasks" in command("pytest", cwd=tmp_path / "work")
    data = "from baserate.datasets import *; print(load_table('spambase').shape)"
    assert "(4601, 58)" in command("python", "-c", data, cwd=tmp_path)
    assert "[teach]" in command("baserate", "course", "init", "course", cwd=tmp_path)

    write(tmp_path, {"class/ada/pr_auc.py": HALF_RIGHT})
    assert "no solutions folder" in command("baserate", "grade", "class", cwd=tmp_path)
    shutil.copytree(SOLUTIONS, tmp_path / "solutions")
    assert "5 / 10" in command("baserate", "grade", "class", cwd=tmp_path)
    run("uv", "pip", "install", "--python", tmp_path / "env", f"{wheel}[teach]")
    assert "24 graded" in command("baserate", "demo", cwd=tmp_path)


def test_a_handout_works_on_a_students_own_computer(tmp_path):
    course = make_course(tmp_path / "course")
    run("baserate", "course", "handout", "hw", cwd=course)
    shutil.unpack_archive(course / "out/hw-handout.zip", tmp_path / "laptop")
    command, work = (
        environment(tmp_path / "env", tmp_path / "laptop/baserate-kit"),
        tmp_path / "laptop/hw",
    )
    write(work, {"pr_auc.py": reference("pr_auc")})
    assert "3 of 3 tasks" in command("pytest", cwd=work)
    data = "from baserate.datasets import *; print(len(load_arrays('mnist_five_scores')))"
    assert command("python", "-c", data, cwd=work) == "7\n"
    command("baserate", "pack", cwd=work)
    with zipfile.ZipFile(tmp_path / "canvas.zip", "w") as download:
        download.write(work / "hw-answers.zip", "ada_1_2_hw-answers.zip")
    assert "10 / 12" in run("baserate", "course", "grade", "hw", "../canvas.zip", cwd=course)
