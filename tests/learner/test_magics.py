"""A learner's notebook, in a real kernel."""

import re
import shutil

import pytest

from baserate.work.statements import needed_by
from notebooks import kernel, lesson, with_cells
from support import (
    HALF_RIGHT,
    chance_level_after,
    put_answers,
    reference,
    run,
    starting_with,
    stub,
    write,
)
from term import RIGHT

pytestmark = pytest.mark.slow

TASKS = ["chance_level", "precision_recall_curve", "average_precision"]
CHECK = "%check pr_auc chance_level"
SHARE = "def chance_level(y):\n    return y.mean()"
HALF = "def chance_level(y):\n    return 0.5"


@pytest.fixture
def folder(work):
    return work / "exercises/03_pr_auc"


@pytest.fixture
def cell(folder):
    with kernel(folder) as run:
        yield run


def test_check_judges_what_the_kernel_holds_and_else_the_module(cell, folder):
    cell(HALF)
    assert re.search(r"wrong.*from cell \[1\]", cell(CHECK), re.DOTALL), "before the top cell"
    cell(SHARE)
    write(folder, {"pr_auc.ipynb": with_cells(lesson("pr_auc"), HALF)})
    assert cell(CHECK) == "chance_level: passed", "saving changes nothing in the kernel"
    cell("del chance_level")
    assert re.search(r"to do.*in pr_auc.ipynb, cell 4. Run that", cell(CHECK), re.DOTALL)
    cell("chance_level = 0.3")
    assert "is now a value of the type `float`" in cell(CHECK)

    cell("K = 1\ndef chance_level(y):\n    return y.mean() * K")
    assert "passed" in cell(CHECK)
    cell("K = 2")
    write(folder, {"pr_auc.py": RIGHT})
    assert re.search(r"wrong.*pr_auc.py has another", cell(CHECK), re.DOTALL)
    cell(stub("pr_auc"))
    assert cell(CHECK) == "chance_level: passed"
    write(folder, {"pr_auc.py": RIGHT.replace("np.mean(y_true)", "0.25")})
    assert "pr_auc.py as saved at" in cell(CHECK)


def test_a_live_function_goes_to_the_checks_with_what_it_needs(cell, folder, work):
    write(work, {"helpers.py": "def share(y): return y.mean()"})
    put_answers(work, {"roc_auc": reference("roc_auc")})
    cell("%load_ext baserate\nimport functools, numpy as np, pandas as pd")
    body = "def chance_level(y):\n    "
    for code in [
        "chance_level = np.mean",
        "chance_level = functools.partial(np.mean, axis=0)",
        f"import helpers\n{body}return helpers.share(y)",
        f"from helpers import share\n{body}return share(y)",
        f"{body}import helpers\n    return helpers.share(y)",
        f"from roc_auc import roc_auc\n{body}return y.mean() * roc_auc(*[np.arange(2)] * 2)",
        f"{body}m = %time pd.Series(y).mean()\n    display(m)\n    return m",
        f"@functools.cache\ndef one(n): return one(n - 1) if n else 1\n"
        f"{body}return y.mean() * one(2)",
        "class Box: pass\nBox.get = lambda self, y: y.mean()\nchance_level = Box().get",
        f"import matplotlib.pyplot as plt\n{body}plt.plot(y)\n    return y.mean()",
        f"from sklearn import metrics\n{body}return metrics if y is None else y.mean()",
    ]:
        assert "Error" not in cell(code)
        assert cell(CHECK).startswith("chance_level: passed"), code

    cell(f"{body}return metrics.accuracy_score(y, y)")
    assert "write this yourself" in cell(CHECK)
    cell(f"\n{body}return y[99]")
    assert re.search(r"cell \[\d+\], line 2: return y\[99\]", cell(CHECK))
    cell(f"{body}return y.sum() / (len(y) + 1)")
    assert "Look at cell [" in cell(CHECK)
    cell(f"lock = __import__('threading').Lock()\n{body}with lock: return y.mean()")
    assert "cannot be copied" in cell(CHECK)


def test_a_live_task_waits_for_a_faulty_one_and_may_call_the_modules(cell, folder):
    curve, area = (needed_by(t, RIGHT, ["precision_recall_curve"]) for t in TASKS[1:])
    cell(f"{curve}[::-1]\n{area}")
    assert "average_precision: waiting" in cell("%check average_precision")
    cell("del precision_recall_curve")
    write(folder, {"pr_auc.py": curve})
    assert cell("%check average_precision") == "average_precision: passed"
    assert cell("from pr_auc import *\nprint(average_precision(*[np.arange(2)] * 2))") == "1.0\n"
    assert "passed" in cell("%check average_precision")
    assert "Error" not in cell("import importlib, pr_auc\nimportlib.reload(pr_auc)")
    cell("from sklearn.metrics import precision_recall_curve")
    write(folder, {"pr_auc.py": ""})
    assert "`precision_recall_curve` is now the one from `sklearn" in cell("%score pr_auc")


def test_pack_says_that_it_could_not_save_and_what_passes_only_here(folder):
    with kernel(folder) as cell:
        cell("K = 1\n" + (uses_k := "def chance_level(y):\n    return y.mean() * K"))
        write(folder, {"pr_auc.ipynb": with_cells(lesson("pr_auc"), uses_k)})
        said = cell("%pack pr_auc")
    assert "`chance_level` passes only in this kernel" in said and "'K' is not defined" in said
    assert "could not be saved" in said and "Upload" not in said


def test_printing_debugging_stopping_and_crashing(cell, folder):
    def check(code, **options):
        write(folder, {"pr_auc.py": chance_level_after(code)})
        return cell(CHECK, **options)

    assert "got [0 0 0 1]" in check("print('got', y_true)")
    assert cell(CHECK).count("got [0 0 0 1]") == 1
    said = check("clue = 41 + 1\nif len(y_true) == 4: breakpoint()", typed=["p clue", "c"])
    assert "(Pdb)" in said and "42" in said and said.endswith("passed")
    assert cell(CHECK, typed=["q"]).endswith("Stopped. Nothing was judged.")
    endless = "open('running', 'w').close()\nsum(range(10**11))"
    said = check(endless, stop_when=lambda: any(folder.parent.rglob("running")))
    assert said == "Stopped. Nothing was judged." and not (folder / "running").exists()
    assert "chance_level: crashed" in check("import os; os._exit(0)")
    assert check("pass") == "chance_level: passed"
    assert cell("import numpy as np\nprint(chance_level(np.array([0, 1])))") == "0.5\n"


def test_hints_the_score_and_packing_need_no_terminal(cell, folder):
    assert "Next: write `chance_level`" in cell("%score")
    write(folder, {"pr_auc.py": HALF_RIGHT})
    assert "%hint pr_auc average_precision" in cell("%check average_precision")
    assert [cell("%hint").count("Hint ") for _ in range(2)] == [1, 2]
    assert "Flag ten rows" in cell("%hint chance_level")
    write(folder, {"pr_auc.py": RIGHT})
    assert "Next: answer the written question" in cell("%score pr_auc")
    write(folder, {"pr_auc.ipynb": lesson("pr_auc").replace("*Write your answer here.*", "No.")})
    assert "Next: go on to lesson 04" in cell("%score pr_auc")
    assert re.search(r'written question +"No."', cell("%pack"))
    assert (folder.parents[1] / "work-answers.zip").exists()


def test_a_lessons_cell_says_where_it_was_stopped_and_leaves_the_learners_names(cell, folder):
    sign = folder / "running"
    slow = f"while len(y_true) > 99: open({str(sign)!r}, 'w').close()"
    write(folder, {"pr_auc.py": starting_with("pr_auc", "chance_level", slow)})
    assert "first code cell" in cell("%%needs pr_auc chance_level\nnp.ones(3)")
    cell("import numpy as np\ndef mine(): return 'mine'")
    lesson_cell = "%%needs pr_auc chance_level\nmine = 1\nchance_level(np.ones(100))"
    said = cell(lesson_cell, stop_when=sign.exists)
    assert "Stopped while your code" in said and "line 21: while len(y_true) > 99" in said
    assert cell("%%needs pr_auc chance_level\nprint(mine())") == "mine\n"


def test_a_modules_demo_lines_leave_nothing_in_the_notebook_or_its_folder(cell, folder):
    demo = "import matplotlib.pyplot as plt\nopen('log', 'a').write('x')\nplt.plot([1])\nplt.show()"
    write(folder, {"pr_auc.py": f"{RIGHT}{demo}\nplt.plot([2])"})
    assert cell(CHECK) == "chance_level: passed"
    assert not (folder / "log").exists() and not (folder.parents[1] / "log").exists()


def test_validate_names_a_blank_question_and_the_hidden_checks(term, tmp_path):
    home = shutil.copytree(term.folder / "for_students", tmp_path / "home")
    shutil.copytree(term.folder / "release/hw", home / "hw")
    for answer, expected in [
        ("", "The written question of lesson 03, pr_auc, is blank"),
        ("Prevalence fell.", "Grading also runs hidden checks"),
    ]:
        notebook = with_cells(term.notebook(answer), RIGHT, above="%score")
        write(home, {"hw/hw.ipynb": notebook, "hw/pr_auc.py": stub("pr_auc")})
        said = run("nbgrader", "validate", "hw/hw.ipynb", cwd=home)
        assert expected in said and "passes all the tests" not in said
