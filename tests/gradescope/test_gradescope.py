"""The bundle, graded in place. tests/platforms/containers.py installs it as Gradescope does."""

import json
import shutil
import subprocess
import sys

import pytest

from baserate.course.settings import read_settings
from baserate.gradescope import __main__ as entry
from baserate.gradescope import autograder
from bundles import on_gradescope, unpacked_bundle
from own_exercise import own_exercise, with_solutions
from support import HALF_RIGHT, SOLUTIONS, chance_level_after, mistaken, reference, write
from term import HOMEWORK, RIGHT, Term

pytestmark = pytest.mark.slow


def shown_at_once(results):
    tests = [test for test in results["tests"] if test["visibility"] == "visible"]
    assert not any("score" in test for test in tests)
    return {name: value for name, value in results.items() if name != "score"} | {"tests": tests}


@pytest.fixture
def top(term, tmp_path):
    return unpacked_bundle(term, tmp_path / "autograder")


def test_what_is_shown_at_once_does_not_depend_on_the_hidden_checks(top):
    # It passes its visible checks, and the task that calls it fails its own.
    calling = HALF_RIGHT.replace(
        "    return float(np.mean(precision",
        "    chance_level(y_true)\n    return float(np.mean(precision",
    )
    assert calling != HALF_RIGHT
    right = "return float(np.mean(y_true))"
    honest, fitted = (
        on_gradescope(
            top, {"pr_auc.py": calling.replace(right, f"{right} if len(y_true) < {n} else 0")}
        )
        for n in (10**9, 9)
    )
    assert (honest["score"], fitted["score"]) == (5, 4)
    assert shown_at_once(honest) == shown_at_once(fitted)
    *passed, failed = shown_at_once(fitted)["tests"]
    assert {test["status"] for test in passed} == {"passed"} and "expected" in failed["output"]


def test_unread_work_has_no_score(top):
    results = on_gradescope(top, {"answers.pdf": "%PDF"})
    assert "score" not in results and "answers.pdf" in results["output"]


def test_a_task_that_calls_a_faulty_one_waits_as_it_does_at_home(top):
    wrong_curve = mistaken("pr_auc", "precision_recall_curve", "sorted_ascending")
    results = on_gradescope(top, {"pr_auc.py": wrong_curve})
    assert "which must pass before it can be judged" in shown_at_once(results)["tests"][2]["output"]
    assert results["score"] == 6


def test_a_broken_hidden_check_has_no_score_and_its_cause_waits(top):
    hidden = top / "source/projects/0/solutions/03_pr_auc/test_hidden.py"
    hidden.write_text(hidden.read_text().replace("mnist", "lost_data"))
    results = on_gradescope(top, {"pr_auc.py": RIGHT})
    assert not any("score" in each for each in (results, *results["tests"]))
    assert "lost_data" in str(results) and "lost_data" not in str(shown_at_once(results))


def test_running_out_of_time_has_no_score(top, monkeypatch):
    monkeypatch.setattr(autograder, "_SHARE_OF_TIME", 0.002)
    results = on_gradescope(top, {"pr_auc.py": chance_level_after("while True: pass")})
    assert "score" not in results and "out of time" in results["output"]


def test_an_own_exercise_brings_its_files_and_the_courses_points(tmp_path):
    ranges, term = own_exercise(tmp_path / "own"), Term(tmp_path / "course")
    terms = 'exercises = ["pr_auc", "ranges"]\npoints = 30\ndrop = ["average_precision"]\n'
    with_solutions(term, tmp_path / "own", f"[assignments.hw]\n{terms}")
    top = unpacked_bundle(term, tmp_path / "autograder", "--until-published")
    (tmp_path / "own").rename(tmp_path / "gone")
    names = {path.name for path in top.rglob("*")}
    assert "ruler.svg" in names and "salaries.csv" not in names
    results = on_gradescope(top, {"pr_auc.py": HALF_RIGHT, "ranges.py": ranges})
    assert results["score"] == 30
    assert {test["visibility"] for test in results["tests"]} == {"visible", "after_published"}


def test_the_grading_side_needs_no_teaching_library():
    code = "import sys, baserate.gradescope.__main__, baserate.judge.serve; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"nbgrader", "jupyterlab", "nh3"} & set(imported)


def test_the_recipe_mounts_each_folder_where_the_settings_expect_it(term, monkeypatch):
    term("container")
    service = json.loads((term.folder / "container/compose.yaml").read_text())["services"]
    mounts = {each["target"]: each["read_only"] for each in service["baserate"]["volumes"]}
    assert mounts[str(SOLUTIONS)] and not mounts[str(term.folder)]

    monkeypatch.setenv("HOME", str(SOLUTIONS.parent))
    write(term.folder, {"baserate.toml": 'version = 1\nsolutions = "~/solutions"\n'})
    assert 'Write "../' in term("container", status=2)


def test_without_a_score_there_are_no_results_for_gradescope_to_record(top, monkeypatch, capsys):
    monkeypatch.setattr(entry, "_STEP_SECONDS", 0)
    for files, is_scored in [
        ({"pr_auc.py": reference("pr_auc")}, True),
        ({"a.pdf": "%PDF"}, False),
    ]:
        shutil.rmtree(top / "submission", ignore_errors=True)
        write(top / "submission", files)
        assert (entry.main(top) == 0) == (top / "results/results.json").exists() == is_scored
    assert "Look in a.pdf" in capsys.readouterr().out


def test_a_container_confines_answers_whatever_its_host_does_and_has_a_name_of_its_own(
    term, tmp_path, monkeypatch
):
    term.configure(base=f"unconfined = true\n{HOMEWORK}")
    other, recipes = term.copy(tmp_path / "elsewhere" / term.folder.name), []
    for each in (term, other):
        each("container")
        recipes.append(json.loads((each.folder / "container/compose.yaml").read_text()))
    assert recipes[0]["name"] != recipes[1]["name"] and read_settings(term.folder).unconfined
    for name, value in recipes[0]["services"]["formgrader"]["environment"].items():
        monkeypatch.setenv(name, value)
    assert not read_settings(term.folder).unconfined
