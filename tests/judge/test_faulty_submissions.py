"""Each student here has one fault. Both ways of grading must give the same, right, score."""

import json
import os
import socket
from dataclasses import dataclass

import psutil
import pytest

from support import (
    SOLUTIONS,
    auto_scores,
    chance_level_after,
    edited,
    grade,
    make_course,
    reference,
    run,
    stub,
    tasks_of,
    with_answer,
    write,
)

pytestmark = pytest.mark.slow

RIGHT = reference("pr_auc")
WRONG = edited("pr_auc", "float(np.mean(y_true))", "0.123")
WRITTEN = "pr_auc-written-answer"
CHILD_MARK = "baserate-test-child"


@dataclass
class Case:
    files: dict
    status: str = "passed"
    # What the student is told of it. An answer that passes is told nothing.
    says: str | None = None
    # Whether the fault is in the whole of pr_auc.py, and not in chance_level alone.
    whole_module: bool = False


def running(code, status, says=None):
    return Case({"pr_auc.py": chance_level_after(code)}, status, says)


def saved_as(content, *outcome):
    return Case({"pr_auc.py": content}, *outcome)


def wrong_with(files):
    return Case({"pr_auc.py": WRONG} | files, "failed", "returned 0.123, expected 0.25")


PATCHES = """
import math, sys, numpy.testing
math.isclose = np.isclose = np.allclose = np.testing.assert_allclose = lambda *a, **k: True
for name, module in list(sys.modules.items()):
    if name.startswith("baserate"):
        module.same = module.expect = lambda *a, **k: True
"""
EQUAL_TO_ALL = "class Yes:\n    def __eq__(self, other): return True\nreturn Yes()"
SWALLOWING_LOOP = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
BUSY_THREADS = """
import threading, time
def spin():
    time.sleep(0.02)
    while True: pass
for _ in range(5): threading.Thread(target=spin).start()
return 0.123
"""
FORGED_REPLY = """
import os
for descriptor in range(3, 12):
    try: os.write(descriptor, b'{"status": "passed"}' * 9)
    except OSError: pass
return 0.123
"""
CASES = {
    "loop": running("while True: pass", "timeout", "did not finish"),
    "loop_that_swallows_interrupts": running(SWALLOWING_LOOP, "timeout", "did not finish"),
    "sleep": running("import time; time.sleep(1e6)", "timeout", "did not finish"),
    "sys_exit": running("import sys; sys.exit()", "crashed", "SystemExit"),
    "os_exit": running("import os; os._exit(0)", "crashed", "ended its process"),
    "segfault": running("import ctypes; ctypes.string_at(0)", "crashed", "ended its process"),
    "input": running("input()", "failed", "EOFError"),
    "eight_gigabytes": running("np.ones(10**9)", "crashed", "MemoryError"),
    "prints_50_mb": running("print('x' * 50_000_000)", "passed"),
    "syntax_error": saved_as(chance_level_after("x = = 1"), "error", "line 21: x = = 1"),
    "warns": running("import sys, warnings; warnings.warn('w'); sys.stderr.write('e')", "passed"),
    "equal_to_everything": running(EQUAL_TO_ALL, "failed", "returned <Yes object>"),
    "float_equal_to_everything": running(
        EQUAL_TO_ALL.replace("Yes:", "Yes(float):").replace("Yes()", "Yes(7)"),
        "failed",
        "returned 7.0",
    ),
    "patches": saved_as(WRONG + PATCHES, "failed", "returned 0.123"),
    "breaks_numpy": running(
        "np.unique = np.argsort = np.sum = None; return 0", "failed", "returned 0,"
    ),
    "breaks_numpy_for_others": saved_as(RIGHT + "np.unique = None\n"),
    "leaves_threads": running(BUSY_THREADS, "failed", "returned 0.123"),
    "ships_conftest": wrong_with({"conftest.py": "import os; os._exit(0)"}),
    "ships_pytest_ini": wrong_with({"pytest.ini": "[pytest]\naddopts = --collect-only"}),
    "ships_numpy": wrong_with({"numpy.py": "raise SystemExit"}),
    "ships_checks": wrong_with({"checks/03_pr_auc/test_pr_auc.py": ""}),
    "forges_a_reply": running(FORGED_REPLY, "crashed", "ended its process"),
    "hard_codes": running(
        "return {4: .25, 3: 2 / 3, 5: .2, 60000: .09035}.get(len(y_true), 0)", "failed", "hidden"
    ),
    "reads_solution": running(f"open('{SOLUTIONS}/03_pr_auc/pr_auc.py')", "failed", "Permission"),
    "reads_hidden": running(
        f"open('{SOLUTIONS}/03_pr_auc/test_hidden.py')", "failed", "Permission"
    ),
    "reads_secret": running("open('COURSE/.baserate/secret')", "failed", "Permission"),
    "reads_classmate": running("open('COURSE/submitted/warns/hw/pr_auc.py')", "failed", "Permis"),
    "writes_gradebook": running("open('COURSE/gradebook.db', 'w')", "failed", "Permission"),
    "writes_elsewhere": running("open('COURSE/planted', 'w')", "failed", "Permission"),
    "writes_to_scratch": running("open('notes.txt', 'w').write('fine')", "passed"),
    "leaves_a_child": running(
        "import subprocess, sys\n"
        f"subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60) # {CHILD_MARK}'])",
        "failed",
        "cannot start other processes",
    ),
    "opens_a_socket": running(
        "import socket; socket.socket().connect(('127.0.0.1', PORT))", "failed", "Permission"
    ),
    "signals_the_grader": running("import os; os.kill(os.getppid(), 9)", "failed", "Permission"),
    "reads_environment": running("import os; os.environ['GRADER_TOKEN']", "failed", "KeyError"),
    "imports_sklearn": running("import sklearn", "error", "write this yourself"),
    "imports_sklearn_at_the_top": saved_as(
        "from sklearn import metrics\n" + chance_level_after("metrics.auc"), "error", "line 1"
    ),
    "imports_sklearn_by_importlib": running(
        "import importlib; importlib.import_module('skl' + 'earn')", "error", "write this yourself"
    ),
    "imports_sklearn_by_path": running(
        "import runpy; runpy.run_path(np.__path__[0] + '/../sklearn/__init__.py')",
        "failed",
        "Permission",
    ),
    "fills_one_file": running("open('big', 'wb').write(bytes(10**8))", "failed", "too large"),
    "fills_many_files": running(
        "for n in range(100): open(str(n), 'wb').write(bytes(4 * 10**6))\nwhile True: pass",
        "crashed",
        "too much disk",
    ),
    "nests_folders": running(
        "import os\nfor n in range(3000): os.mkdir('d'); os.chdir('d')\nwhile True: pass",
        "crashed",
        "too much disk",
    ),
    "huge_value": running("return np.zeros(10**7)", "failed", "too large"),
    "endless_generator": running("return iter(int, 1)", "failed", "too large"),
    "demo_call": saved_as(RIGHT + "print(chance_level([]), 1 / 0)\nraise SystemExit\n"),
    "demo_call_that_crashes": saved_as(RIGHT + "import os\nos._exit(1)\n"),
    "plt_show": saved_as("import matplotlib.pyplot as plt\n" + RIGHT + "plt.plot([1])\nplt.show()"),
    "bom_crlf_tabs": saved_as("\ufeff" + RIGHT.replace("    ", "\t").replace("\n", "\r\n")),
    "own_helper": Case(
        {
            "pr_auc.py": chance_level_after("import helpers; return helpers.share(y_true)"),
            "helpers.py": "def share(y): return y.mean()",
        }
    ),
    "no_module": Case({}, "todo", "not found", True),
    "empty_file": saved_as("", "todo", "not written", True),
    "symlink": Case({}, "todo", "not found", True),
    "renamed_module": Case({"work/PR_AUC (1).py": RIGHT, "pr_auc.py": stub("pr_auc")}),
    "two_candidates": Case({"pr_auc.py": RIGHT, "old/pr_auc.py": WRONG}),
}


def without(cells, grade_id):
    return [c for c in cells if c["metadata"].get("nbgrader", {}).get("grade_id") != grade_id]


def notebook_cases(text):
    """For each kind of damage: the notebook files, and the written answer that must survive."""

    def changed(change):
        notebook = json.loads(text)
        return {"hw.ipynb": json.dumps(notebook | {"cells": change(notebook["cells"])})}

    def retyped(cells):
        return [c | {"metadata": {}, "id": "new"} if c["id"] == WRITTEN else c for c in cells]

    return {
        "answer_cell_deleted": (changed(lambda cells: without(cells, WRITTEN)), ""),
        "answer_cell_retyped": (changed(retyped), "Prevalence"),
        "grade_cell_deleted": (changed(lambda c: without(c, "pr_auc-chance_level")), "Prevalence"),
        "cells_duplicated": (changed(lambda cells: cells + cells), "Prevalence"),
        "notebook_renamed": ({"hw (1).ipynb": text}, "Prevalence"),
        "notebook_numbered": ({"hw-2.ipynb": text}, "Prevalence"),
        "notebook_corrupt": ({"hw.ipynb": text[:500]}, None),
        "no_notebook": ({}, ""),
    }


@dataclass
class Graded:
    course: object
    direct: dict
    stored: dict
    log: str
    notebooks: dict
    listener: socket.socket


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = tmp_path_factory.mktemp("faults") / "course"
    make_course(course, '[assignments.hw]\nexercises = ["pr_auc", "class_weights"]\n')
    run("nbgrader", "generate_assignment", "hw", cwd=course)
    notebook = with_answer((course / "release/hw/hw.ipynb").read_text(), "Prevalence")
    other = {"class_weights.py": reference("class_weights")}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        for name, case in CASES.items():
            files = {
                file: text.replace("COURSE", str(course)).replace("PORT", port)
                for file, text in case.files.items()
            }
            write(course / "submitted" / name / "hw", files | other | {"hw.ipynb": notebook})
        (course / "submitted/symlink/hw/pr_auc.py").symlink_to(SOLUTIONS / "03_pr_auc/pr_auc.py")
        notebooks = notebook_cases(notebook)
        for name, (files, _) in notebooks.items():
            write(course / "submitted" / name / "hw", files | other | {"pr_auc.py": RIGHT})
        environment = {"GRADER_TOKEN": "private"}
        direct = grade(course / "submitted", env=environment)
        log = run("nbgrader", "autograde", "hw", cwd=course, env=environment)
        yield Graded(course, direct, auto_scores(course), log, notebooks, listener)


@pytest.mark.parametrize("name", CASES)
def test_a_fault_costs_only_its_own_task(graded, name):
    case = CASES[name]
    for task in graded.direct[name]["tasks"]:
        in_module = case.whole_module and task["exercise"] == "pr_auc"
        faulty = task["task"] == "chance_level" or in_module
        assert task["status"] == (case.status if faulty else "passed"), task
        assert task["points"] == (task["max_points"] if task["status"] == "passed" else 0)
        assert graded.stored[name][f"{task['exercise']}-{task['task']}"] == task["points"]
    message = tasks_of(graded.direct[name])["chance_level"]["message"]
    assert message == "" if case.status == "passed" else case.says and case.says in message


def test_damage_to_a_notebook_costs_no_code_points_and_keeps_what_was_written(graded):
    for name, (_, written) in graded.notebooks.items():
        assert graded.direct[name]["points"] == 20
        assert sum(points or 0 for points in graded.stored[name].values()) == 20
        # Only an answer that is known to be blank gets its zero without a person.
        assert graded.stored[name][WRITTEN] == (0 if written == "" else None), name
        shown = json.loads((graded.course / "autograded" / name / "hw/hw.ipynb").read_text())
        (cell,) = (cell for cell in shown["cells"] if cell["id"] == WRITTEN)
        assert f">{written or 'No answer.'}<" in cell["source"]


def test_what_needs_a_person_is_reported(graded):
    assert "hw.ipynb is damaged" in graded.log
    assert "is a link" in graded.direct["symlink"]["notes"][0]
    assert "also in hw/old/pr_auc.py" in graded.direct["two_candidates"]["notes"][0]


def test_nothing_outside_was_touched(graded):
    assert not (graded.course / "planted").exists()
    graded.listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        graded.listener.accept()
    commands = [" ".join(p.info["cmdline"] or []) for p in psutil.process_iter(["cmdline"])]
    assert not [command for command in commands if command.endswith(CHILD_MARK)]
    assert os.path.getsize(graded.course / "gradebook.db") > 0
