"""A learner's notebook, in a real kernel."""

import json
import os
import re
import shutil

import pytest

from notebooks import kernel, lesson, with_cells
from support import HALF_RIGHT, chance_level_after, run, starting_with, stub, write
from term import RIGHT

pytestmark = pytest.mark.slow

CHECK = "%check pr_auc chance_level"
SHARE = "def chance_level(y):\n    return y.mean()"
HALF = "def chance_level(y):\n    return 0.5"


@pytest.fixture
def folder(work):
    return work / "exercises/03_pr_auc"


@pytest.fixture
def cell(folder):
    with kernel(folder, env=os.environ | {"JPY_SESSION_NAME": str(folder / "pr_auc.ipynb")}) as run:
        yield run


def test_check_follows_the_cells_as_they_are_run_saved_and_deleted(cell, folder):
    cell(HALF, "mine")
    assert "chance_level: wrong" in cell(CHECK), "before the top cell, and before any saving"
    cell(SHARE, "mine")
    assert cell(CHECK) == "chance_level: passed"
    assert "Save the notebook" in cell("%score pr_auc") and "Nothing was packed" in cell("%pack")

    saved = json.loads(with_cells(lesson("pr_auc"), SHARE, HALF))
    upper, lower = (each["id"] for each in saved["cells"][3:5])
    write(folder, {"pr_auc.ipynb": json.dumps(saved)})
    cell(SHARE, upper)
    assert re.search(r"wrong.*last definition \(pr_auc.ipynb, cell 5\)", cell(CHECK), re.DOTALL)
    cell(SHARE + " + 0", lower)
    assert "passed" in cell(CHECK)
    cell(HALF, "scratch")
    assert "wrong" in cell(CHECK) and "passed" in cell(CHECK, deleted=["scratch"])

    write(folder, {"pr_auc.py": RIGHT.replace("np.mean(y_true)", "0.25")})
    said = cell(CHECK)
    assert "chance_level is taken from pr_auc.py" in said and "pr_auc.py as saved at" in said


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
