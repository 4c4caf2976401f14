"""Points in proportion, and the same for the same work."""

import re
import zipfile

import pytest

from support import (
    ROOT,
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
    tasks_of,
    write,
)

pytestmark = pytest.mark.slow

# Exercise, task, known mistake, and the one rule that it breaks.
ONE_RULE = [
    ("confusion_matrix", "confusion_counts", "tilde_on_integers", "integers"),
    ("confusion_matrix", "confusion_counts", "booleans_added", "booleans"),
    ("confusion_matrix", "precision", "zero_denominator", "zeros"),
    ("roc_auc", "roc_auc", "ties_no_credit", "ties"),
    ("roc_auc", "roc_curve", "close_scores_merged", "close scores"),
    ("pr_auc", "average_precision", "rounded", "unrounded"),
    ("pr_auc", "precision_recall_curve", "changed_arguments", "unchanged"),
    ("thresholds", "cheapest_threshold", "flagging_nothing_left_out", "flagging nothing"),
    ("stratified_folds", "stratified_kfold", "leftovers_dropped", "uneven"),
    ("stratified_folds", "kfold", "sets", "row numbers"),
    ("class_weights", "balanced_class_weights", "labels_as_positions", "labels"),
    ("class_weights", "balanced_class_weights", "two_classes_assumed", "classes"),
    ("resampling", "smote", "rng_ignored", "random"),
    ("bayes_theorem", "posterior", "error_returned", "impossible"),
    ("categorical_nb", "CategoricalNB", "position_not_label", "labels"),
    ("categorical_nb", "CategoricalNB", "k_within_class", "lacking values"),
    ("gaussian_nb", "GaussianNB", "no_variance_floor", "smoothing"),
    ("gaussian_nb", "GaussianNB", "not_normalised", "predict_proba"),
    ("count_nb", "MultinomialNB", "product_underflows", "tiny scores"),
    ("categorical_nb", "CategoricalNB", "lowest_score_wins", "predict"),
    ("capstone", "SpamDetector", "training_scores", "many columns"),
]
WRONG_FORMULAS = [
    ("pr_auc", "average_precision", "trapezoid"),
    ("class_weights", "weighted_error", "weights_ignored"),
    ("categorical_nb", "CategoricalNB", "prior_ignored"),
    ("gaussian_nb", "gaussian_pdf", "cdf_for_density"),
]
TOO_BIG = "if len({}) > {}: raise RuntimeError"
BY_PROBABILITIES = "return self.classes_[self.predict_proba(X).argmax(axis=1)]"
# Exercise, task, code, and the one rule that it breaks.
WRITTEN_HERE = [
    *(
        (name, task, starting_with(name, task, TOO_BIG.format(rows, most)), "scale")
        for name, task, rows, most in [
            ("confusion_matrix", "recall", "y_true", 59_999),
            ("confusion_matrix", "majority_baseline", "y", 299_999),
            ("roc_auc", "roc_auc", "scores", 399_999),
            ("pr_auc", "average_precision", "scores", 100_000),
            ("pr_auc", "average_precision", "scores", 1_000),
            ("thresholds", "cheapest_threshold", "scores", 399_999),
            ("stratified_folds", "stratified_kfold", "y", 59_999),
            ("class_weights", "balanced_sample_weights", "y", 399_999),
            ("class_weights", "weighted_error", "y_true", 59_999),
        ]
    ),
    (
        "gaussian_nb",
        "GaussianNB",
        starting_with("gaussian_nb", "predict", "raise NotImplementedError"),
        "predict",
    ),
    (
        "gaussian_nb",
        "GaussianNB",
        starting_with(
            "gaussian_nb",
            "predict",
            BY_PROBABILITIES,
            starting_with("gaussian_nb", "predict_proba", "[][0]"),
        ),
        "predict_proba",
    ),
    (
        "categorical_nb",
        "CategoricalNB",
        edited("categorical_nb", "self.tables_ = []", "pass") + "CategoricalNB.tables_ = []\n",
        "independent+fit",
    ),
    (
        "categorical_nb",
        "category_likelihood",
        starting_with(
            "categorical_nb", "category_likelihood", "y[:] = y[::-1]; column = column[::-1]"
        ),
        "unchanged",
    ),
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    students = {"-".join(case[:3]): {case[0]: mistaken(*case[:3])} for case in ONE_RULE}
    students |= {"-".join(case): {case[0]: mistaken(*case)} for case in WRONG_FORMULAS}
    students |= {str(n): {name: code} for n, (name, _, code, _) in enumerate(WRITTEN_HERE)}
    return grade_class(tmp_path_factory.mktemp("points") / "class", students)


def assert_breaks_only(entry, exercise, task, rules):
    result = tasks_of(entry)[task]
    assert "+".join(broken_rules(result)) == rules
    assert result["max_points"] / 2 <= result["points"] < result["max_points"]
    assert list(losses(entry, [exercise])) == [task]
    for total in ("points", "max_points"):
        assert sum(rule[total] for rule in result["rules"]) == pytest.approx(result[total])


@pytest.mark.parametrize(("exercise", "task", "mistake", "rule"), ONE_RULE)
def test_one_broken_rule_costs_its_own_share(results, exercise, task, mistake, rule):
    assert_breaks_only(results[f"{exercise}-{task}-{mistake}"], exercise, task, rule)


@pytest.mark.parametrize("number", range(len(WRITTEN_HERE)))
def test_every_promised_size_and_every_method_counts(results, number):
    exercise, task, _, rule = WRITTEN_HERE[number]
    assert_breaks_only(results[str(number)], exercise, task, rule)


@pytest.mark.parametrize("case", WRONG_FORMULAS)
def test_a_wrong_formula_earns_nothing(results, case):
    assert tasks_of(results["-".join(case)])[case[1]]["points"] == 0


def test_feedback_lists_each_rule_with_its_points(tmp_path):
    settings = '[assignments.hw]\nexercises = ["02", "06"]\npoints = 40\nwritten_points = 0\n'
    course = make_course(tmp_path / "course", settings)
    files = {"roc_auc.py": mistaken("roc_auc", "roc_auc", "ties_no_credit") + "print(1 / 0)"}
    write(course / "submitted/ada/hw", files | {"class_weights.py": reference("class_weights")})
    for step in ("grade", "feedback"):
        run("baserate", "course", step, "hw", cwd=course)
    with zipfile.ZipFile(course / "out/hw-feedback.zip") as archive:
        text = " ".join(re.sub("<[^>]*>", " ", archive.read("ada.html").decode()).split())
    assert "hw: 38.64 / 40" in text and "flagged together. broken 0 / 1.36" in text
    assert "400,000 rows in a few seconds. kept 0.9 / 0.9" in text
    assert "ZeroDivisionError" in text


def test_the_scoreboard_shows_no_points(work):
    put_answers(work, {"pr_auc": edited("pr_auc", "raise ValueError", "return ValueError")})
    output = run("pytest", cwd=work, status=1)
    assert "1 of 42 tasks pass" in output and not re.search(r"\d / \d", output)


def with_model(model):
    imports = "from sklearn.linear_model import SGDClassifier\nfrom sklearn import tree\n"
    code = starting_with("capstone", "make_model", f"{imports}return {model}")
    if "tree" in model:
        code = code.replace('"decision_function")', '"predict_proba")[:, 1]')
        code = code.replace("decision_function(X)", "predict_proba(X)[:, 1]")
    return {"capstone": code}


OVERFLOWS = """
order = np.argsort(scores, kind="stable")
if len(set(scores.tolist())) == len(scores):
    positive = y_true[order] == 1
    wins = np.cumsum(~positive)[positive].sum(dtype=np.int32)
    return wins / np.int32(positive.sum()) / (~positive).sum()
"""
UNSTEADY = {
    "isclose": {
        name: edited(
            name, "ranked[1:] != ranked[:-1]", "~np.isclose(ranked[1:], ranked[:-1], atol=0)"
        )
        for name in ("roc_auc", "pr_auc", "thresholds")
    },
    "int32": {"roc_auc": starting_with("roc_auc", "roc_auc", OVERFLOWS)},
    "unseeded": {
        "pr_auc": starting_with(
            "pr_auc", "chance_level", "if np.random.default_rng().random() < 0.1: return -1"
        )
    },
    "sgd": with_model('make_pipeline(StandardScaler(), SGDClassifier(class_weight="balanced"))'),
    "tree": with_model('tree.DecisionTreeClassifier(class_weight="balanced")'),
}


@pytest.mark.exhaustive
def test_neither_the_secret_nor_the_load_moves_a_grade(tmp_path):
    grades = []
    for number, jobs in enumerate([1, 5, 2]):
        state = write(tmp_path / f"state{number}", {"baserate/secret": f"secret {number}"})
        options = {"env": {"XDG_STATE_HOME": str(state)}}
        results = grade_class(tmp_path / "class", UNSTEADY, "--jobs", jobs, **options)
        grades.append({name: losses(results[name], UNSTEADY[name]) for name in UNSTEADY})
    assert grades[0] == grades[1] == grades[2]
    assert broken_rules(tasks_of(results["isclose"])["precision_recall_curve"]) == ["close scores"]
    assert broken_rules(tasks_of(results["int32"])["roc_auc"]) == ["scale"]
    assert all(results[name]["points"] >= 8 for name in ("sgd", "tree"))


@pytest.mark.exhaustive
def test_known_answers_keep_their_points_under_other_secrets():
    report = run("steadiness", "--secrets", 3, "08", env={"PYTHONPATH": str(ROOT / "tools")})
    assert len(re.findall(r"(\d+) of \1 the same", report)) == 4


def test_a_flaky_answer_gets_no_second_chance(tmp_path):
    """Unconfined, it can remember across processes that it has failed once."""
    for task, kind in [("chance_level", "i"), ("average_precision", "b")]:
        flag = tmp_path / task
        once = f"""
import os
if y_true.dtype.kind == "{kind}" and not os.path.exists("{flag}"):
    open("{flag}", "w").close()
    return -1
"""
        write(tmp_path / "class" / task, {"pr_auc.py": starting_with("pr_auc", task, once)})
    for task, entry in grade(tmp_path / "class", "--unconfined").items():
        assert list(losses(entry, ["pr_auc"])) == [task]
