import json
import os
import shutil

import pytest

from support import (
    HALF_RIGHT,
    SOLUTIONS,
    chance_level_after,
    edited,
    grade,
    reference,
    run,
    stub,
    tasks_of,
    write,
)

pytestmark = pytest.mark.slow

RIGHT = reference("pr_auc")
CURVE = RIGHT[RIGHT.index("def precision_recall_curve") : RIGHT.index("def average_precision")]
# Only the curve task is quadratic: average_precision goes on using a quick copy of it.
QUADRATIC = RIGHT.replace("precision_recall_curve", "quick_curve") + CURVE.replace(
    "np.cumsum(y_true[order])", "np.array([np.sum(y_true[scores >= score]) for score in ranked])"
)
# Right on the visible examples; otherwise tries every way to smuggle its input out.
SMUGGLER = chance_level_after("""
import os
if len(y_true) > 5:
    text = "SMUGGLED" + str(y_true.tolist())
    print(text)
    open("loot", "w").write(text)
    np.loot = text
    raise type("SMUGGLED", (Exception,), {})(text)
if os.path.exists("loot") or hasattr(np, "loot"):
    raise Exception("SMUGGLED")
""")
CLASS = {
    "right": {"deep/in/here/pr_auc.py": RIGHT},
    "half": {"pr_auc.py": HALF_RIGHT},
    "blank": {"pr_auc.py": stub("pr_auc")},
    "absent": {},
    "quadratic": {"pr_auc.py": QUADRATIC},
    "no_edge": {"pr_auc.py": edited("pr_auc", "positives == 0", "False")},
    "smuggler": {"pr_auc.py": SMUGGLER},
    "wrong_curve": {
        "pr_auc.py": edited("pr_auc", "np.argsort(scores)[::-1]", "np.argsort(scores)")
    },
    "homework": {"homework.py": RIGHT},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class") / "submissions"
    for student, files in CLASS.items():
        write(folder / student, files)
    return grade(folder)


def test_points(results):
    points = {student: entry["points"] for student, entry in results.items()}
    assert points == {
        "right": 10, "half": 5, "blank": 0, "absent": 0, "quadratic": 9.67, "no_edge": 9.84,
        "smuggler": 9, "wrong_curve": 6, "homework": 10,
    }  # fmt: skip
    assert results["absent"]["state"] == "not_submitted"
    assert {task["status"] for task in results["blank"]["tasks"]} == {"todo"}


def test_the_json_follows_the_contract(results):
    task = tasks_of(results["half"])["average_precision"]
    assert (task["exercise"], task["status"], task["max_points"]) == ("pr_auc", "failed", 5)
    assert "plain mean" in task["diagnosis"]
    assert "returned 0.75, expected 1.0" in task["message"]
    assert tasks_of(results["half"])["chance_level"]["diagnosis"] is None


def test_a_quadratic_answer_loses_only_the_scale_part_and_is_told(results):
    task = tasks_of(results["quadratic"])["precision_recall_curve"]
    assert (task["status"], task["points"]) == ("timeout", 3.67)
    assert "too slow on large" in task["diagnosis"]


def test_feedback_holds_nothing_of_a_hidden_input(results):
    assert "SMUGGLED" not in json.dumps(results["smuggler"])
    assert "share of positives" in tasks_of(results["smuggler"])["chance_level"]["message"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "no folder or zip"),
        (["class", "--exercise", "nope"], "no exercise named 'nope'"),
        (["class", "--solutions", "missing"], "no solutions folder"),
        (["class/ada"], "subfolder for each"),
        (["class/ada/pr_auc.py"], "zip"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, cause):
    write(tmp_path, {"class/ada/pr_auc.py": RIGHT})
    before = sorted(tmp_path.rglob("*"))
    home = {"XDG_STATE_HOME": str(tmp_path / "state")}
    output = run("baserate", "grade", *arguments, "--json", "out", cwd=tmp_path, status=2, env=home)
    assert cause in output and output.count("\n") == 1
    assert sorted(tmp_path.rglob("*")) == before


def test_four_versions_or_an_oversized_file_need_a_person(tmp_path):
    write(
        tmp_path / "c/many",
        {f"{n}/pr_auc.py": f"def chance_level(y): return {n}" for n in range(4)},
    )
    write(tmp_path / "c/huge", {"pr_auc.py": RIGHT + "#" * 2**20})
    results = grade(tmp_path / "c", status=1)
    assert {(r["state"], r["points"]) for r in results.values()} == {("could_not_grade", None)}
    assert "3/pr_auc.py has another chance_level" in results["many"]["notes"][0]
    assert "1 MB" in results["huge"]["notes"][0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("y.mean())", "y.mean() + 1)", "reference itself"),
        ("import numpy as np", "import no_such_library", "cannot be loaded"),
        ("y = rng.random(rows)", "y = 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_broken_check_is_nobodys_zero_and_a_regrade_notices_it(tmp_path, old, new, cause):
    solutions = tmp_path / "solutions"
    suite = shutil.copytree(SOLUTIONS / "03_pr_auc", solutions / "03_pr_auc") / "test_hidden.py"
    folder = write(tmp_path / "class", {"ada/pr_auc.py": RIGHT})
    if cause == "reference itself":
        assert grade(folder, "--solutions", solutions)["ada"]["points"] == 10
    suite.write_text(suite.read_text().replace(old, new))
    ada = grade(folder, "--solutions", solutions, status=1)["ada"]
    assert (ada["state"], ada["points"]) == ("could_not_grade", None)
    assert cause in ada["notes"][0]


@pytest.fixture
def plain_system(tmp_path):
    """The environment of a Python with no fork and no libseccomp."""
    code = """
import ctypes.util, os
del os.fork
find = ctypes.util.find_library
ctypes.util.find_library = lambda name: None if name == "seccomp" else find(name)
"""
    return {"PYTHONPATH": str(write(tmp_path / "site", {"sitecustomize.py": code}))}


def test_without_confinement_grading_needs_consent_and_keeps_its_limits(tmp_path, plain_system):
    child = "import subprocess, sys\nsubprocess.Popen([sys.executable, '-c', {!r}])"
    late_write = f"import time; time.sleep(4); open({str(tmp_path / 'survived')!r}, 'w')"
    faults = {
        "child": child.format(late_write) + "\nreturn 0",
        "exit": "import os; os._exit(0)",
        "loop": "while True: pass",
        "sklearn": "__import__('importlib').import_module('sklearn')",
    }
    folder = tmp_path / "class"
    for name, code in faults.items():
        write(folder / name, {"pr_auc.py": chance_level_after(code)})
    refusal = run("baserate", "grade", folder, status=2, env=plain_system)
    assert "libseccomp" in refusal and "--unconfined" in refusal

    results = grade(folder, "--unconfined", env=plain_system)
    statuses = {name: tasks_of(results[name])["chance_level"]["status"] for name in faults}
    assert statuses == {"child": "failed", "exit": "crashed", "loop": "timeout", "sklearn": "error"}
    assert {entry["points"] for entry in results.values()} == {9}
    assert not (tmp_path / "survived").exists()


def test_a_course_can_record_that_consent(tmp_path, plain_system):
    course = tmp_path / "course"
    run("baserate", "course", "init", course, "--exercise", "pr_auc")
    write(course / "submitted/ada/pr_auc", {"pr_auc.py": RIGHT})
    refusal = run("nbgrader", "autograde", "pr_auc", cwd=course, status=1, env=plain_system)
    assert "unconfined = true" in refusal
    settings = course / "baserate.toml"
    settings.write_text(settings.read_text().replace("unconfined = false", "unconfined = true"))
    assert "10 / 12" in run("baserate", "course", "grade", "pr_auc", cwd=course, env=plain_system)


def test_a_starved_answer_keeps_its_score(tmp_path):
    """Four judges on one core: each answer passes its limit on the clock, but not in CPU time."""
    busy = """
import time
while not hasattr(np, "spun") and time.process_time() < 0.9: pass
np.spun = True
"""
    for number in range(4):
        write(tmp_path / "class" / str(number), {"pr_auc.py": chance_level_after(busy)})
    solutions = tmp_path / "solutions"
    suite = shutil.copytree(SOLUTIONS / "03_pr_auc", solutions / "03_pr_auc") / "test_hidden.py"
    suite.write_text(suite.read_text().replace("core=True", "core=True, seconds=1.5"))
    one_core = [min(os.sched_getaffinity(0))]
    options = ["--jobs", 4, "--solutions", solutions]
    results = grade(
        tmp_path / "class", *options, preexec_fn=lambda: os.sched_setaffinity(0, one_core)
    )
    assert [entry["points"] for entry in results.values()] == [10] * 4
