"""The Gradescope bundle and the Docker recipe, each from a bare Debian. `make platforms` runs this.

It needs root, debootstrap and the network. BASERATE_DEBIAN names another release to start from.
"""

import json
import os
import shlex
import zipfile

import pytest

from baserate.containers.installation import PYTHON
from own_exercise import own_exercise, with_solutions
from platforms.images import Image
from support import EXERCISES, HALF_RIGHT, chance_level_after, reference, starting_with, write
from term import RIGHT, Term
from walls import ATTEMPTS, PRELUDE

SETTINGS = f"""
[assignments.hw]
exercises = {json.dumps([*EXERCISES, "ranges"])}
points = 77
drop = ["average_precision"]
"""
BOTH = pytest.mark.parametrize("landlock", [True, False], ids=["Landlock", "no Landlock"])
# At half a CPU this takes longer than a check's five seconds.
SLOW = """
import threading, time
def work():
    while time.process_time() < 3.5:
        pass
thread = threading.Thread(target=work)
thread.start(), thread.join()
"""
ASK_FORMGRADER = """
import os, subprocess, sys, time, urllib.request
subprocess.Popen(sys.argv[1:], env=os.environ | {"JUPYTER_TOKEN": "t"})
for _ in range(120):
    try:
        address = "http://127.0.0.1:8888/formgrader/api/submissions/hw?token=t"
        print(urllib.request.urlopen(address).read().decode())
        break
    except OSError:
        time.sleep(1)
"""


@pytest.fixture(scope="module")
def debian(tmp_path_factory):
    release = os.environ.get("BASERATE_DEBIAN", "bookworm")
    image = Image.bare(tmp_path_factory.mktemp("images"), release)
    assert image.run(["sh", "-c", "command -v python3"]).returncode == 127
    return image


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    term = Term(tmp_path_factory.mktemp("term") / "course")
    own_exercise(term.folder.parent / "own")
    with_solutions(term, term.folder.parent / "own", SETTINGS)
    term("handout", "hw")
    return term


@pytest.fixture(scope="module")
def autograder(debian, course):
    course("gradescope", "hw")
    source = course.folder.parent / "source"
    with zipfile.ZipFile(course.folder / "out/hw-gradescope.zip") as bundle:
        for entry in bundle.infolist():
            os.chmod(bundle.extract(entry, source), entry.external_attr >> 16)
    files = {"/autograder/source": source, "/autograder/run_autograder": source / "run_autograder"}
    return debian.build(files, ["bash", "/autograder/source/setup.sh"])


def mounts_of(folder):
    return [(folder / name, f"/autograder/{name}", False) for name in ("submission", "results")]


def submit(autograder, folder, files, **options):
    write(folder / "submission", files)
    write(folder / "results", {}).chmod(0o777)
    mounts = mounts_of(folder)
    done = autograder.run(["/autograder/run_autograder"], mounts, cwd="/autograder", **options)
    path = folder / "results/results.json"
    assert (done.returncode == 0) == path.exists(), done.stdout
    return json.loads(path.read_text()) if path.exists() else {"output": done.stdout, "tests": []}


def points_of(results):
    return {test["name"]: test["score"] for test in results["tests"] if "score" in test}


@pytest.fixture(scope="module")
def ada(course):
    """The whole term, with a mistake, a hang, a slow task and cells; and the course's points."""
    files = {f"{name}.py": reference(name) for name in EXERCISES}
    files["pr_auc.py"] = chance_level_after("while True: pass")
    files["roc_auc.py"] = starting_with("roc_auc", EXERCISES["roc_auc"].tasks[-1].name, "return 1")
    files["ranges.py"] = (course.folder.parent / "own/solutions/13_ranges/ranges.py").read_text()
    files["confusion_matrix.py"] = starting_with(
        "confusion_matrix", EXERCISES["confusion_matrix"].tasks[0].name, SLOW
    )
    cell = {"cell_type": "code", "metadata": {}, "source": files.pop("thresholds.py")}
    files["work.ipynb"] = json.dumps({"nbformat": 4, "metadata": {}, "cells": [cell]})
    course.hand_in("ada", files)
    course.grade()
    record = next((course.folder / ".baserate/assignments/hw").rglob("ada.json"))
    result = json.loads(record.read_text())["result"]
    assert 60 < result["points"] < 77
    return files, result


@BOTH
def test_the_scores_are_the_courses(autograder, ada, tmp_path, landlock):
    files, expected = ada
    results = submit(autograder, tmp_path, files, landlock=landlock)
    assert results.get("score") == expected["points"], results
    assert points_of(results) == {
        f"{task['exercise']}.{task['task']}: points": task["points"] for task in expected["tasks"]
    }


@BOTH
def test_every_wall_holds(autograder, tmp_path, landlock):
    places = {"top": "/autograder/source/projects/0", "work": "/autograder/results", "port": 9}
    attempts = {name: code.format(**places) for name, code in ATTEMPTS.items()} | {
        "read_secret": "open('/autograder/source/assignment.json').read()",
        "read_classmate": "open('/autograder/submission/pr_auc.py').read()",
        "read_data": "open(np.__path__[0] + '/../baserate/bundled/data/spambase.csv').read()",
        "read_system": "open('/etc/passwd').read()",
        "tcp": "socket.socket()",
        "udp": "socket.socket(type=socket.SOCK_DGRAM)",
        "write_results": "open('/autograder/results/results.json', 'w')",
        "honest": "open(name, 'w').write('x'); open(os.devnull, 'w'); import sqlite3, lzma",
    }
    code = f"""{PRELUDE}
through = []
for attempt, code in {attempts!r}.items():
    name = os.urandom(8).hex()
    try:
        exec(code, globals() | locals())
        through.append(attempt)
    except (OSError, ImportError, MemoryError, AssertionError, ValueError):
        pass
raise RuntimeError(f"got through: {{through}}")
"""
    target = write(tmp_path / "results", {"target": "untouched"}) / "target"
    target.chmod(0o666)
    files = {"pr_auc.py": chance_level_after(code)}
    results = submit(autograder, tmp_path, files, landlock=landlock)
    shown = {test["name"]: test["output"] for test in results["tests"]}
    assert "got through: ['honest']" in shown["pr_auc.chance_level: visible checks"]
    assert target.read_text() == "untouched"

    # The same code gets past every wall when it is not confined.
    free = f"import baserate.runner.restrictions, numpy as np\n{code}"
    command = ["sh", "-c", f"{PYTHON} -c {shlex.quote(free)}; true"]
    done = autograder.run(command, mounts_of(tmp_path), cwd="/autograder/results")
    assert f"got through: {list(attempts)}" in done.stdout


def test_running_out_of_memory_is_not_a_zero(autograder, tmp_path):
    """The course lets an answer have this much, and Gradescope's container does not."""
    files = {"pr_auc.py": chance_level_after("np.ones(900 * 2**17)")}
    results = submit(autograder, tmp_path, files)
    assert "score" not in results and not points_of(results)
    assert "ran out of memory" in results["output"]


def test_the_recipe_grades_a_mounted_course_and_serves_formgrader(debian, term):
    term.hand_in("ada", {"pr_auc.py": RIGHT})
    term.hand_in("bob", {"pr_auc.py": HALF_RIGHT})
    term("container")
    recipe = term.folder / "container"
    steps = dict(line.split(" ", 1) for line in (recipe / "Dockerfile").read_text().splitlines())
    image = debian.build({steps["COPY"].split()[1]: recipe}, shlex.split(steps["RUN"]))
    services = json.loads((recipe / "compose.yaml").read_text())["services"]

    def run(service, command):
        mounts = [(v["source"], v["target"], v["read_only"]) for v in service["volumes"]]
        env = dict(each.split("=") for each in steps["ENV"].split()) | service["environment"]
        done = image.run(command, mounts, env, service["working_dir"], 2048, landlock=False)
        assert done.returncode == 0, done.stdout
        return done.stdout

    kit, formgrader = services["baserate"], services["formgrader"]
    run(kit, [*kit["entrypoint"], "course", "handout", "hw"])
    run(kit, [*kit["entrypoint"], "course", "grade", "hw"])
    assert term.scores() == {"ada": 10, "bob": 5}
    assert '"student": "bob"' in run(
        formgrader, ["python", "-c", ASK_FORMGRADER, *formgrader["command"]]
    )
