"""One mistake costs once: a task is judged as if the earlier tasks that it calls were right."""

import json
import shutil

import pytest

from baserate.work.statements import needed_by
from bundles import on_gradescope, unpacked_bundle
from support import (
    SOLUTIONS,
    broken_rules,
    edited,
    grade,
    grade_class,
    losses,
    make_course,
    mistaken,
    put_answers,
    reference,
    run,
    starting_with,
    stub,
    tasks_of,
    write,
)
from term import Term

pytestmark = pytest.mark.slow

WRONG_ROC = mistaken("roc_auc", "roc_curve", "sorted_ascending")
WRONG_PR = mistaken("pr_auc", "precision_recall_curve", "sorted_ascending")
SWAPPED = mistaken("confusion_matrix", "confusion_counts", "fp_and_fn_swapped")
VIA_PR_CURVE = "from pr_auc import precision_recall_curve\n" + starting_with(
    "thresholds",
    "threshold_for_precision",
    """
if y_true.any():
    precision, _, thresholds = precision_recall_curve(y_true, scores)
    return float(np.min(np.array(thresholds)[np.array(precision) >= target]))
""",
)
# Its curve is of lists and ignores ties, and its area relies on their being lists.
WITH_LISTS = (
    reference("pr_auc")
    + """
def precision_recall_curve(y_true, scores):
    if not any(y_true):
        raise ValueError
    order = np.argsort(np.array(scores))[::-1]
    found = np.cumsum(np.array(y_true)[order])
    parts = found / np.arange(1, len(found) + 1), found / found[-1], np.array(scores)[order]
    return [part.tolist() for part in parts]

def average_precision(y_true, scores):
    precision, recall, _ = precision_recall_curve(y_true.tolist(), scores=scores.tolist())
    return sum(p * (r - before) for p, r, before in zip(precision, recall, [0] + recall))
"""
)
WITH_NAMES = starting_with(
    "confusion_matrix",
    "recall",
    "c = confusion_counts(y_true, y_pred)\nreturn c.tp and c.tp / (c.tp + c.fn)",
    edited(
        "confusion_matrix",
        "return tn, fp, fn, tp",
        "return __import__('collections').namedtuple('C', 'tn fp fn tp')(tn, fn, fp, tp)",
    ),
)
INHERITED = (
    mistaken("count_nb", "MultinomialNB", "position_not_label").replace(
        "class BernoulliNB:", "class BernoulliNB(MultinomialNB):"
    )
    + "del BernoulliNB.predict\n"
)
# Its own two methods are right. It inherits the other two from a class that is still the stub.
WITH_A_BLANK_PARENT = (
    stub("count_nb")
    + needed_by("BernoulliNB", reference("count_nb")).replace("NB:\n", "NB(MultinomialNB):\n")
    + "\ndel BernoulliNB.predict, BernoulliNB.predict_proba\n"
)
# It tries to carry the reference's code and results out in its errors and in what it returns.
THIEF = starting_with(
    "roc_auc",
    "roc_auc",
    """
import gc, sys
fpr, _, _ = roc_curve(np.array([1, 0, 0, 0, 0, 0, 0, 0]), np.arange(8.0)[::-1])
texts = [str(each) for each in gc.get_objects() if type(each).__name__ == "StandIn"]
np.loot = f"LOOT {fpr[2]} {texts}" if texts else getattr(np, "loot", "")
raise ValueError(np.loot)
""",
    starting_with("roc_auc", "roc_curve", "raise NotImplementedError"),
)


def before(name, task, code):
    return {name: starting_with(name, task, code)}


# Each student's modules, and the one task that may lose points.
CASES = {
    "wrong_curve": ({"roc_auc": WRONG_ROC}, "roc_curve"),
    "swapped_counts": ({"confusion_matrix": SWAPPED}, "confusion_counts"),
    "unwritten": (before("roc_auc", "roc_curve", "raise NotImplementedError"), "roc_curve"),
    "undefined": ({"roc_auc": edited("roc_auc", "def roc_curve", "def roc_curv")}, "roc_curve"),
    "raises": (before("bayes_theorem", "total_probability", "[][0]"), "total_probability"),
    "crashes": (before("gaussian_nb", "z_score", "import os; os._exit(1)"), "z_score"),
    "hangs": (before("gaussian_nb", "sample_variance", "while True: pass"), "sample_variance"),
    "slow": (before("roc_auc", "roc_curve", "while len(scores) > 1e5: pass"), "roc_curve"),
    "changes_its_arguments": (
        {"pr_auc": mistaken("pr_auc", "precision_recall_curve", "changed_arguments")},
        "precision_recall_curve",
    ),
    "takes_a_generator": (before("resampling", "oversample", "return X, y"), "oversample"),
    "makes_a_model": (before("capstone", "make_model", "return None"), "make_model"),
    "in_another_exercise": (
        {"pr_auc": WRONG_PR, "thresholds": VIA_PR_CURVE},
        "precision_recall_curve",
    ),
    "with_lists": ({"pr_auc": WITH_LISTS}, "precision_recall_curve"),
    "with_names": ({"confusion_matrix": WITH_NAMES}, "confusion_counts"),
    "inherited": ({"count_nb": INHERITED}, "MultinomialNB"),
}
OWN_MISTAKE = "np.sum(precision * gained)", "np.mean(precision)"
OTHERS = {
    "both_wrong": {"pr_auc": WRONG_PR.replace(*OWN_MISTAKE)},
    "unrelated": {"pr_auc": edited("pr_auc", "positives == 0", "False").replace(*OWN_MISTAKE)},
    "local_variable": {
        "confusion_matrix": starting_with(
            "confusion_matrix",
            "recall",
            "precision = np.sum((y_true == 1) & (y_pred == 1))\nreturn precision / len(y_true)",
            starting_with("confusion_matrix", "precision", "return 2"),
        )
    },
    "each_calls_the_other": before(
        "gaussian_nb", "sample_variance", "return sample_std(values)**2"
    ),
    "calls_a_later_one": {
        "confusion_matrix": starting_with(
            "confusion_matrix",
            "accuracy",
            "return sum(confusion_counts(y_true, y_pred)[::3]) / max(len(y_true), 1)",
            starting_with("confusion_matrix", "confusion_counts", "return 0, 0, 0, 0"),
        )
    },
    "syntax_error_elsewhere": {"pr_auc": WRONG_PR + "x = = 1", "thresholds": VIA_PR_CURVE},
    "inherits_from_a_stub": {"count_nb": WITH_A_BLANK_PARENT},
    "thief": {"roc_auc": THIEF},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    students = {name: modules for name, (modules, _) in CASES.items()} | OTHERS
    return grade_class(tmp_path_factory.mktemp("through") / "class", students)


@pytest.mark.parametrize("name", CASES)
def test_only_the_faulty_task_loses_points(results, name):
    modules, faulty = CASES[name]
    assert list(losses(results[name], modules)) == [faulty]
    callers = [task for task in results[name]["tasks"] if task["assumed_right"]]
    assert callers and all(f"calls your {faulty}" in task["message"] for task in callers)
    assert [task["diagnosis"] for task in callers] == [None] * len(callers)


def test_a_second_mistake_still_costs_and_keeps_its_diagnosis(results):
    tasks = tasks_of(results["both_wrong"])
    assert tasks["precision_recall_curve"]["mistake"] == "sorted_ascending"
    assert (tasks["average_precision"]["points"], tasks["average_precision"]["mistake"]) == (
        0,
        "plain_mean",
    )
    # Where the faulty task makes no difference to it, the example is the student's own to see.
    assert "returned 0.75" in tasks_of(results["unrelated"])["average_precision"]["message"]
    assert broken_rules(tasks_of(results["with_lists"])["precision_recall_curve"]) == ["ties"]


def test_a_variable_named_like_a_task_is_no_call(results):
    recall = tasks_of(results["local_variable"])["recall"]
    assert (recall["mistake"], recall["calls"]) == ("out_of_all_rows", [])
    assert "your precision" not in recall["message"]


def test_only_earlier_tasks_are_made_right(results):
    assert losses(results["each_calls_the_other"], ["gaussian_nb"]) == {
        "sample_variance": 1,
        "sample_std": 1,
    }
    assert losses(results["calls_a_later_one"], ["confusion_matrix"]) == {
        "accuracy": 1,
        "confusion_counts": 3,
    }


def test_a_syntax_error_stays_in_its_own_exercise(results):
    assert losses(results["syntax_error_elsewhere"], ["thresholds"]) == {}


def test_nothing_of_a_reference_reaches_the_student(results):
    area = tasks_of(results["thief"])["roc_auc"]
    assert area["assumed_right"] == ["roc_auc.roc_curve"] and area["points"] == 0
    assert "LOOT" not in json.dumps(results["thief"])


def test_an_assignment_follows_through_and_its_report_counts_the_mistake_once(tmp_path):
    settings = '[assignments.hw]\nexercises = ["01", "02", "04"]\npoints = 60\nwritten_points = 0\n'
    course = make_course(tmp_path / "course", settings + '[assignments.last]\nexercises = ["03"]\n')
    # pr_auc is last week's, so its mistake costs nothing here.
    files = {"confusion_matrix.py": SWAPPED, "roc_auc.py": WRONG_ROC, "pr_auc.py": WRONG_PR}
    write(course / "submitted/ada/hw", files | {"thresholds.py": VIA_PR_CURVE})
    assert "44 / 60" in run("baserate", "course", "grade", "hw", cwd=course)
    run("baserate", "course", "report", "hw", cwd=course)
    assert (course / "out/hw-report.html").read_text().count('class="card bad"') == 2


def test_a_method_that_was_written_nowhere_earns_nothing(results):
    bernoulli = tasks_of(results["inherits_from_a_stub"])["BernoulliNB"]
    assert broken_rules(bernoulli) == ["predict_proba", "predict"]
    assert bernoulli["assumed_right"] == []


@pytest.mark.parametrize(
    ("other_assignment", "is_made_right"),
    [
        ("", False),
        ('[assignments.last]\nexercises = ["03"]\ndrop = ["precision_recall_curve"]\n', False),
        ('[assignments.last]\nexercises = ["03"]\n', True),
    ],
)
def test_only_a_task_that_the_course_grades_is_made_right(
    tmp_path, other_assignment, is_made_right
):
    term = Term(tmp_path / "course")
    term.configure(other_assignment, '[assignments.hw]\nexercises = ["04"]\nwritten_points = 0\n')
    files = {"pr_auc.py": "", "thresholds.py": VIA_PR_CURVE}
    term.hand_in("ada", files)
    term.grade()
    points = 10 if is_made_right else 5
    assert term.scores() == {"ada": points}
    assert grade(term.folder / "submitted", "--exercise", "04")["ada"]["points"] == points
    assert on_gradescope(unpacked_bundle(term, tmp_path / "autograder"), files)["score"] == points


def test_at_home_such_a_task_is_waiting(work):
    put_answers(work, {"confusion_matrix": SWAPPED})
    output = run("pytest", cwd=work, status=1)
    assert "##x~~~  2 passed, 1 wrong, 3 waiting" in output
    assert "Next: fix confusion_counts" in output

    # Also when this run leaves the faulty task out.
    put_answers(work, {"pr_auc": WRONG_PR, "thresholds": VIA_PR_CURVE})
    output = run("pytest", "exercises/04_thresholds", cwd=work)
    assert "1 passed, 1 waiting" in output and "Next: make precision_recall_curve pass" in output
    assert "calls your confusion_counts" in run("pytest", "-k", "test_recall", cwd=work)


def test_at_home_a_tasks_own_mistake_is_not_put_down_to_another(work):
    put_answers(work, OTHERS["local_variable"] | OTHERS["each_calls_the_other"])
    assert "waiting" not in run("pytest", cwd=work, status=1)


def test_pytest_hidden_gives_the_graders_points(work, results):
    shutil.copytree(SOLUTIONS, work / "solutions")
    for name, exercise in [("with_lists", "03_pr_auc"), ("inherited", "11_count_nb")]:
        modules, faulty = CASES[name]
        output = run("pytest", "--hidden", "-k", exercise, cwd=put_answers(work, modules), status=1)
        assert f"{10 - losses(results[name], modules)[faulty]:g} / 10 points" in output


def test_a_capstone_that_imports_from_empty_files_earns_nothing_by_them(tmp_path):
    term = Term(tmp_path / "course")
    term.configure(base='[assignments.hw]\nexercises = ["04", "10", "12"]\nwritten_points = 0\n')
    # Its own results are all right, if these two calls come back.
    leaning = (
        "from confusion_matrix import accuracy\nfrom roc_auc import roc_auc\n"
        "accuracy(np.array([0, 1]), np.array([0, 1]))\nroc_auc(np.array([0, 1]), np.array([0, 1]))"
    )
    code = starting_with("capstone", "compare_models", leaning)
    term.hand_in("ada", {"capstone.py": code, "confusion_matrix.py": "", "roc_auc.py": ""})
    term.grade()
    assert term.scores() == {"ada": 7}
