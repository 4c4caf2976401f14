"""What passes at home passes the grader, and what the grader refuses is refused at home first."""

import shutil

import nbformat
import pytest
from nbclient import NotebookClient

from support import (
    EXERCISES,
    edited,
    grade,
    grade_class,
    losses,
    put_answers,
    run,
    starting_with,
    tasks_of,
    write,
)

pytestmark = pytest.mark.slow

FALLBACK = """
try:
    from numpy import trapezoid
except ImportError:
    from numpy import trapz as trapezoid
SIZES = {}
for size in range(3):
    SIZES[size] = size
print("a demo line")
"""
WITH_FALLBACK = FALLBACK + edited(
    "roc_auc", "np.sum(np.diff(fpr) * heights)", "trapezoid(tpr, fpr) * SIZES[1]"
)
IN_PARALLEL = "def logged(X):\n    return np.log1p(X)\n" + edited(
    "capstone", "FunctionTransformer(np.log1p)", "FunctionTransformer(logged)"
).replace('"decision_function")', '"decision_function", n_jobs=-1)')
DISPLAYS = """
for name, values in scores.items():
    metrics.PrecisionRecallDisplay.from_predictions(y_true, values)
    metrics.RocCurveDisplay.from_predictions(y_true, values).ax_.set_title(name)
    metrics.ConfusionMatrixDisplay.from_predictions(y_true, values >= threshold)
"""
AXES = """
import matplotlib.pyplot as plt
with plt.style.context("ggplot"):
    figure, (left, middle, right) = plt.subplots(1, 3)
    (line,) = left.plot(priors)
    plt.show()
"""
THREADS = """
import threading
from concurrent.futures import ThreadPoolExecutor
meeting = threading.Barrier(40, timeout=9)
with ThreadPoolExecutor(40) as pool:
    list(pool.map(lambda _: (np.ones(999), meeting.wait()), range(40)))
"""
PANDAS_PLOTS = "import pandas as pd\npd.Series([1, 2]).plot()\npd.DataFrame({'a': [1]}).hist()"
REAL_PLOT = "import matplotlib.pyplot as plt\nassert plt.plot([1])[0].get_ydata()[0] == 1\n"
# One workspace and one student can hold all of these, since each is in its own exercise.
HARMLESS = {
    "confusion_matrix": edited("confusion_matrix", "import numpy", "import os, tqdm, numpy"),
    "roc_auc": WITH_FALLBACK,
    "pr_auc": starting_with("pr_auc", "precision_recall_curve", PANDAS_PLOTS),
    "thresholds": "from numpy import no_such_name, argsort\n"
    + edited("thresholds", "np.argsort", "argsort"),
    "stratified_folds": starting_with(
        "stratified_folds", "kfold", "open('log', 'w').close()\nopen('log').close()"
    ),
    "class_weights": "from fractions import Fraction\n"
    + edited(
        "class_weights",
        "np.array([weight_of[label] for label in y.tolist()])",
        "list(map({c: Fraction(w) for c, w in weight_of.items()}.get, y.tolist()))",
    ),
    "categorical_nb": "import warnings\nwarnings.simplefilter('error')\n"
    + starting_with("categorical_nb", "class_score", "np.log(0)"),
    "gaussian_nb": starting_with("gaussian_nb", "z_score", THREADS),
    "bayes_theorem": starting_with("bayes_theorem", "posterior", AXES) + "print(1 / 0)\n",
    "capstone": starting_with("capstone", "compare_models", DISPLAYS, IN_PARALLEL),
}
POOL = "import multiprocessing\nwith multiprocessing.Pool(2) as pool: pool.map(abs, [1])"
EXECUTOR = """
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor() as pool: pool.submit(abs, 1).result()
"""
KENDALL = "import pandas as pd\npd.Series([1, 2]).corr(pd.Series([1, 2]), method='kendall')"
# By exercise: what its first task does, and the words that it is refused in.
REFUSED = {
    "confusion_matrix": (POOL, "An answer cannot start other processes"),
    "roc_auc": (EXECUTOR, "An answer cannot start other processes"),
    "pr_auc": ("import os; os.system('true')", "An answer cannot start other processes"),
    "stratified_folds": ("import socket; socket.socket()", "An answer cannot use the network"),
    "class_weights": ("open('pytest.ini').read()", "An answer cannot read pytest.ini"),
    "resampling": (
        "import importlib; importlib.import_module('scipy')",
        "scipy cannot be imported",
    ),
    "bayes_theorem": (KENDALL, "scipy cannot be imported"),
    "categorical_nb": ("input()", "nobody is there to answer input()"),
    "gaussian_nb": ("return dict.fromkeys(range(20_000))", "returned something far too large"),
}
ODD_RESULTS = [
    "pd.DataFrame({'a': [[1], [2, 3]], 'b': [1, 2]})",
    "pd.DataFrame({'a': [{1: 2}, None], 'b': [{3}, print]}, index=[(1, 2), (3, 4)])",
    "[pd.DataFrame(), np.empty((0, 3)), {(1, 2): {frozenset()}}]",
    "(np.array([[1], [2, 3]], dtype=object), 10**200, 1j)",
    "[[np.zeros((2, 2)), np.zeros((2, 3))]] * 70",
    "{float('nan'): b'x', None: np.datetime64('2027-01-01')}",
]


def test_harmless_extras_cost_nothing_in_either_place(work, tmp_path):
    output = run("pytest", cwd=put_answers(work, HARMLESS))
    tasks = sum(len(EXERCISES[name].tasks) for name in HARMLESS)
    assert f"{tasks} of 42 tasks pass" in output
    entry = grade_class(tmp_path / "class", {"ada": HARMLESS})["ada"]
    assert losses(entry, HARMLESS) == {}
    # The errors at the top level cost nothing, but are told.
    for told in ("tqdm cannot be imported", "no_such_name", "print(1 / 0)"):
        assert told in output and told in "".join(entry["warnings"])


def test_what_the_grader_refuses_pytest_refuses_in_the_same_words(work, tmp_path):
    first = {name: EXERCISES[name].tasks[0].name for name in REFUSED}
    modules = {name: starting_with(name, first[name], code) for name, (code, _) in REFUSED.items()}
    at_home = run("pytest", "-v", cwd=put_answers(work, modules), status=1)
    tasks = tasks_of(grade_class(tmp_path / "class", {"ada": modules})["ada"])
    for name, (_, words) in REFUSED.items():
        assert words in tasks[first[name]]["message"]
        assert tasks[first[name]]["message"] in at_home


@pytest.mark.exhaustive
def test_no_result_however_odd_leaves_a_student_ungraded(work, tmp_path):
    students = {}
    for number, result in enumerate(ODD_RESULTS):
        odd = f"import numpy as np, pandas as pd\ndef odd(*args, **kwargs): return {result}\n"
        odd += "class Odd:\n    __init__ = lambda *args, **kwargs: None\n"
        odd += "    fit = lambda self, X, y: self\n    classes_ = odd()\n"
        odd += "    predict = predict_proba = predict_joint_log_proba = odd\n"
        students[str(number)] = {
            name: odd
            + "".join(f"{t.name} = {'odd' if t.name.islower() else 'Odd'}\n" for t in e.tasks)
            for name, e in EXERCISES.items()
        }
    results = grade_class(tmp_path / "class", students)
    assert {(entry["state"], entry["points"]) for entry in results.values()} == {("graded", 0)}
    assert "Traceback" not in run("pytest", cwd=put_answers(work, students["0"]), status=1)


def test_a_lessons_cells_load_an_answer_as_the_checks_do(work):
    modules = {"roc_auc": PANDAS_PLOTS + WITH_FALLBACK + "1 / 0\n", "capstone": IN_PARALLEL}
    cells = [
        "%load_ext baserate\nimport numpy as np, pandas as pd\nX = np.arange(200.0)[:, None]",
        "%check roc_auc roc_auc",
        "%%needs roc_auc roc_auc\nprint(roc_auc(np.array([0, 1]), np.array([1, 2])))",
        "%%needs capstone SpamDetector\nprint(any(SpamDetector(1).fit(X, X[:, 0] % 2).predict(X)))",
        "pd.Series([1, 2]).plot();",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
    where = {"metadata": {"path": str(put_answers(work, modules))}}
    NotebookClient(notebook, resources=where).execute()
    _, (checked,), area, flagged, (plot,) = (cell.outputs for cell in notebook.cells)
    assert "roc_auc: passed" in checked.data["text/plain"]
    assert "ZeroDivisionError" in checked.data["text/plain"]
    assert "".join(piece.text for piece in area + flagged) == "1.0\nTrue\n"
    assert "image/png" in plot.data


@pytest.fixture(scope="module")
def own_exercise(tmp_path_factory):
    """It allows matplotlib, and passes its values by keyword."""
    folder = tmp_path_factory.mktemp("own")
    run("baserate", "new", "ranges", cwd=folder)
    for path in [*folder.glob("*/*/test_*.py"), *folder.glob("*/*/exercise.toml")]:
        text = path.read_text().replace("spread(", "spread(values=")
        text = text.replace("def test_spread(values=", "def test_spread(")
        path.write_text(text.replace('"pandas"]', '"pandas", "matplotlib"]'))
    return folder


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        (
            REAL_PLOT + PANDAS_PLOTS,
            None,
        ),
        ("values.shape", None),
        ("values.sort()", "unchanged"),
    ],
)
def test_an_authors_exercise_is_the_same_in_both_places(own_exercise, tmp_path, code, rule):
    own = shutil.copytree(own_exercise, tmp_path / "own")
    answer = starting_with("", "spread", code, (own / "solutions/13_ranges/ranges.py").read_text())
    write(own, {"exercises/13_ranges/ranges.py": answer, "class/ada/ranges.py": answer})
    output = run("pytest", cwd=own, status=int(bool(rule)))
    assert ("changed its argument values" in output) == bool(rule)
    (task,) = grade(own / "class", cwd=own)["ada"]["tasks"]
    assert [each["rule"] for each in task["rules"] if not each["points"]] == [rule] * bool(rule)
