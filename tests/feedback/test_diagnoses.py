"""Mistakes that no exercise lists, as the grader explains them."""

import pytest

from support import (
    chance_level_after,
    edited,
    grade_class,
    mistaken,
    put_answers,
    reference,
    run,
    starting_with,
    tasks_of,
)

pytestmark = pytest.mark.slow

ERRORS = {
    "np.ones((2, 3)) @ np.ones((4, 3))": "They would with `.T` on `np.ones((4, 3))`",
    "table = np.ones((2, 3))\ntable / table.sum(axis=1)": "`[:, None]` or `keepdims=True`",
    "rows = np.where(y_true == 0)\nnp.random.default_rng().choice(rows, 2, False)": "Take `[0]`",
    "rows = list(y_true).sort()\nrows[0]": "`sort` changes its object in place",
    "y_true[len(y_true)]": "`y_true` has 4 items, at positions 0 to 3",
    "y_true[: len(y_true) / 2]": "`len(y_true) / 2` is the float 2.0",
    "[y_true.sum / 2 for _ in y_true]": "`y_true.sum` is the function itself",
    "{1: 2}[y_true[0]]": "has no key 0: its keys are [1]",
    "import math\nmath.log(y_true[0])": "`y_true[0]` is the integer 0",
    "for a, b in {1: 2}: pass": "gives only its keys",
    "return y_tru": "Did you mean `y_true`?",
    "if y_true == 1 & y_true == 0: pass": "Put each comparison in brackets",
    "return np.log(y_true.mean() - 1)": 'line 21, NumPy reports "invalid value encountered in log"',
}
WEIGHTS = "len(y) / (len(classes) * counts)"
OTHERS = {
    "two_mistakes": (
        "balanced_class_weights",
        edited("class_weights", WEIGHTS, "len(y) / counts").replace(
            "zip(classes.tolist(),", "zip(range(len(counts)),"
        ),
        "class_count_left_out",
        "number of classes is missing",
    ),
    "one_edit": (
        "precision_from_rates",
        "def precision_from_rates(t, f, p):\n    return t * p / (t * p + f * 1 - p)",
        "edit:brackets",
        "line 2. With one more pair of brackets in `t * p + f * 1 - p`",
    ),
    "curve": (
        "precision_recall_curve",
        edited("pr_auc", "np.argsort(scores)[::-1]", "np.argsort(np.sin(9 * scores))"),
        None,
        "first goes wrong at point 1: as (precision, recall, thresholds)",
    ),
    "stage": (
        "GaussianNB",
        reference("gaussian_nb") + "\nclass GaussianNB(GaussianNB):\n"
        "    def predict_joint_log_proba(self, X):\n"
        "        return super().predict_joint_log_proba(X) + np.shape(X)[1] * np.log([3, 7])",
        "likelihoods_stage",
        "its density at 4 is 0.176",
    ),
    "slow": (
        "kfold",
        starting_with(
            "stratified_folds",
            "kfold",
            "seen = list(range(n_samples))\n[r for r in range(n_samples) if r not in seen]",
        ),
        "too_slow",
        "`r not in seen` searches `seen`",
    ),
}
MODULES = {
    "balanced_class_weights": "class_weights",
    "precision_from_rates": "bayes_theorem",
    "precision_recall_curve": "pr_auc",
    "GaussianNB": "gaussian_nb",
    "kfold": "stratified_folds",
}
# It passes every visible check, and repeats the longest input that it has ever been given.
TELLTALE = """
global longest
longest = max(globals().get("longest", []), list(y_true), key=len)
if len(y_true) > 6: raise KeyError(len(longest))
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {f"error{n}": {"pr_auc": chance_level_after(code)} for n, code in enumerate(ERRORS)}
    students |= {name: {MODULES[task]: code} for name, (task, code, *_) in OTHERS.items()}
    students["telltale"] = {"pr_auc": chance_level_after(TELLTALE)}
    students["hidden"] = {
        "pr_auc": starting_with(
            "pr_auc", "average_precision", "scores = scores[:6]\ny_true = y_true[:6]"
        )
    }
    floored = mistaken("class_weights", "balanced_class_weights", "floor_division")
    students["floored"] = {"class_weights": floored}
    students["cut"] = {"class_weights": edited("class_weights", WEIGHTS, f"np.floor({WEIGHTS})")}
    results = grade_class(tmp_path_factory.mktemp("diagnoses") / "class", students)
    return {student: tasks_of(entry) for student, entry in results.items()}


@pytest.mark.parametrize(("number", "said"), list(enumerate(ERRORS.values())))
def test_an_error_is_explained_by_its_values(graded, number, said):
    task = graded[f"error{number}"]["chance_level"]
    assert said in task["diagnosis"] and task["message"].endswith("expected 0.25")


def test_the_failing_lines_variables_are_shown(graded):
    assert (
        "table: array of floats with shape (2, 3), [[1.0"
        in graded["error1"]["chance_level"]["message"]
    )


@pytest.mark.parametrize("student", OTHERS)
def test_an_unlisted_mistake_is_named_or_placed(graded, student):
    task, _, mistake, said = OTHERS[student]
    assert (
        graded[student][task]["mistake"] == mistake and said in graded[student][task]["diagnosis"]
    )


def test_an_operator_is_quoted_only_if_the_code_has_it(graded):
    floored, cut = (graded[name]["balanced_class_weights"] for name in ("floored", "cut"))
    assert floored["mistake"] == cut["mistake"] == "floor_division"
    assert "//" in floored["diagnosis"] and "//" not in cut["diagnosis"]


def test_a_hidden_failure_gets_a_smallest_example_from_a_worker_that_saw_nothing_else(graded):
    call, result = graded["hidden"]["average_precision"]["message"].split("\n")[-2:]
    assert call.startswith("average_precision([") and call.count(",") == 13 and "expected" in result
    assert "raised KeyError: 7\n" in graded["telltale"]["chance_level"]["message"]


def test_slowness_is_found_at_home(work):
    output = run("pytest", cwd=put_answers(work, {"stratified_folds": OTHERS["slow"][1]}), status=1)
    assert "out of time" in output and "`r not in seen` searches" in " ".join(output.split())
