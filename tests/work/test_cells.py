"""An answer in a saved notebook is graded as the same answer in a module is."""

import json
import shutil
import textwrap
import zipfile

import pytest

from baserate.authoring.mistakes import read_alternatives, read_mistakes
from baserate.work.statements import needed_by
from notebooks import as_colab_saves, in_cells, lesson, plain, with_cells
from support import EXERCISES, HALF_RIGHT, grade, put_answers, reference, run, stub, tasks_of, write
from term import RIGHT, baserate

pytestmark = pytest.mark.slow

CHANCE, CURVE, AREA = (
    needed_by(t.name, RIGHT, ["np", "precision_recall_curve"]) for t in EXERCISES["pr_auc"].tasks
)
WRONG_CHANCE = "def chance_level(y_true):\n    return 0.5"
SHARE = "def share(y):\n    return y.mean()"
LESSON = lesson("pr_auc")


def notebook(*sources, **where):
    return {"hw.ipynb": with_cells(LESSON, CURVE, AREA, *sources, **where)}


def using(expression):
    return f"def chance_level(y_true):\n    return {expression}"


def shown_as_passed(text):
    parsed = json.loads(text)
    check = next(each for each in parsed["cells"] if "%check" in "".join(each["source"]))
    check["outputs"] = [{"data": {"text/plain": ["chance_level: passed"]}}]
    return json.dumps(parsed)


FULL_POINTS = {
    "with_the_lessons_imports": notebook(CHANCE),
    "beside_the_stub": notebook(CHANCE) | {"pr_auc.py": stub("pr_auc")},
    "saved_by_colab": {"Copy of hw.ipynb.json": as_colab_saves(notebook(CHANCE)["hw.ipynb"])},
    "own_notebook": {"Untitled.ipynb": plain(RIGHT)},
    "last_one": notebook(WRONG_CHANCE, CHANCE),
    "stub_below": notebook(CHANCE, stub("pr_auc")),
    "timed": notebook(f"# Quick?\n%%time\n{CHANCE}\nchance_level(is_five)"),
    "as_a_file": {"hw.ipynb": plain(f"%%writefile pr_auc.py\n{RIGHT}", "from pr_auc import *")},
    "helper_as_a_file": notebook(
        "%%writefile tools.py\ndef share(y):",
        "%%writefile -a tools.py\n    return y.mean()",
        "import tools\n" + using("tools.share(y_true)"),
    ),
    "among_noise": notebook(
        "from google.colab import drive\ndrive.mount('/content/drive')",
        f"!pip install numpy\nfiles = !ls\nnp.mean?\n{CHANCE}\nprint(chance_level(is_five)",
        "%%bash\ndef chance_level(y): exit 1",
        "while True:\n    pass",
        "def chance_level(y_true):\n    return (",
        "chance_level = chance_level(is_five)\nimport os; os._exit(1)",
        "from sklearn.metrics import precision_recall_curve",
    ),
    "below_an_empty_loop": notebook(f"for x in range(3):\n{CHANCE}"),
    "indented": notebook("  def chance_level(y):\r\n      return y.mean()"),
    "helper_mended_later": notebook(
        "def share(y): return 0", using("share(y_true)"), "def share(y): return y.mean()"
    ),
    "constants": notebook(
        "ONE = 3; ONE = ONE - 2\nTABLE = {}\nfor key in 'ab':\n    TABLE[key] = ONE",
        using("y_true.mean() * TABLE['a'] * ONE"),
        "while True:\n    TABLE['a'] = 0",
    ),
    "constant_mended_later": notebook("K = 2\n" + using("y_true.mean() * K"), "K = 1"),
    "deleted_again": notebook("sum = 0", "del sum", using("sum(y_true) / len(y_true)")),
    "timed_inside": notebook("def chance_level(y):\n    m = %time y.mean()\n    return m"),
    "with_prompts": notebook(">>> def chance_level(y):\n...     return y.mean()"),
    "class_in_pieces": notebook(
        "class Share:\n    def of(self, y): return self.top(y) / self.bottom(y)",
        "class Share(Share):\n    def top(self, y): return self.ones(y)",
        "setattr(Share, 'bottom', lambda self, y: len(y))",
        "def add_to(cls): return lambda f: setattr(cls, f.__name__, f)",
        "@add_to(Share)\ndef ones(self, y): return y.sum()",
        using("Share().of(y_true)"),
    ),
    "own_import_first": notebook(
        "def mean(y): return 0", "from numpy import mean\n" + using("mean(y_true)")
    ),
    "constant_below": notebook(using("SHARE(y_true)"), "SHARE = np.mean"),
    "later_variables": notebook(
        "N = 1\n" + using("sum(y_true) * N / len(y_true)"), "sum = 0", "N = 9"
    ),
    "a_library_function": notebook("chance_level = np.mean"),
    "partial": notebook("from functools import partial\nchance_level = partial(np.mean, axis=0)"),
    "wrapper": notebook(
        using("y_true.sum()"), "count = chance_level", using("count(y_true) / len(y_true)")
    ),
    "if_false": notebook(CHANCE, "if False:\n" + textwrap.indent(WRONG_CHANCE, "    ")),
    "if_main": notebook('if __name__ == "__main__":\n' + textwrap.indent(CHANCE, "    ")),
    "comprehension": notebook("v = is_five", using("np.mean([v for v in y_true])")),
    "run": notebook("%run helpers.py", using("share(y_true)")) | {"helpers.py": SHARE},
    "run_inside": notebook("%run -i ./helpers", using("share(y_true)"))
    | {"helpers.py": SHARE.replace("y.mean()", "np.mean(y)")},
    "pylab": notebook("%pylab inline", using("mean(y_true)")),
    "plots": notebook(CHANCE, "plt.plot([1, 2])\nplt.show()"),
    "shell_in_a_module": {"pr_auc.py": f"files = !ls\n%matplotlib inline\n{RIGHT}"},
    "exported": {"pr_auc.py": f"get_ipython().run_cell_magic('time', '', {RIGHT!r})"},
    "in_the_lessons_cell": {
        "hw.ipynb": notebook(using("share(y_true)"))["hw.ipynb"].replace(
            "%load_ext baserate", "share = lambda y: y.mean()"
        )
    },
    "mended_with_a_typo_below": notebook(WRONG_CHANCE, f"{CHANCE}\nprint(1"),
    "spoilt_in_a_cell_that_never_ran": notebook(CHANCE, f"{WRONG_CHANCE}\nprint(1"),
    "wrong_module": notebook(CHANCE) | {"pr_auc.py": f"import numpy as np\n{WRONG_CHANCE}"},
    "two_notebooks": notebook(WRONG_CHANCE) | {"hw (1).ipynb": notebook(CHANCE)["hw.ipynb"]},
    "three_modules": {
        "pr_auc (1).py": WRONG_CHANCE,
        "pr_auc (2).py": HALF_RIGHT,
        "pr_auc (3).py": RIGHT,
    },
    "built_on_a_wrong_version": {
        "pr_auc.py": f"import numpy as np\n{CHANCE}\n{CURVE}[::-1]\n{AREA}",
        "hw.ipynb": with_cells(LESSON, CURVE),
    },
    "built_on_the_module": {
        "pr_auc.py": f"import numpy as np\n{CURVE}",
        "hw.ipynb": with_cells(LESSON, CHANCE, AREA),
    },
    "alias_and_lambda": notebook("share = lambda y: np.mean(y)\nchance_level = share"),
    "star_import": notebook("from numpy import *", using("mean(y_true)")),
    "half_in_the_module": {
        "pr_auc.py": f"import numpy as np\ndef same(x): return x\n{AREA}\n"
        + using("same(y_true.mean())"),
        "hw.ipynb": with_cells(LESSON, "def same(x): return 0", CURVE + "\n    same(1)"),
    },
    "module_first": notebook(WRONG_CHANCE) | {"pr_auc.py": RIGHT},
    "broken_stub": notebook(CHANCE) | {"pr_auc.py": stub("pr_auc") + "oops ="},
    "pasted_data": notebook(CHANCE, f"ROWS = {[0] * 400_000}"),
}
FAULTY = {
    "raises": (notebook("\n\n" + using("[][0]")), "hw.ipynb, cell 6, line 4: return [][0]"),
    "syntax": (notebook("x = 1\n" + using("= 1")), "hw.ipynb, cell 6, line 3: return = 1"),
    "lessons_data": (notebook(using("is_five.mean()")), "is_five comes from the lesson's own cell"),
    "lessons_library": (notebook(using("roc_auc_score(y_true, y_true)")), "write this yourself"),
    "unclosed": (notebook(using("np.mean(y_true") + f"\n\n{CURVE}"), "'(' was never closed"),
    "misspelt": (notebook(CHANCE.replace("chance_level", "Chance_Levl")), "Chance_Levl, in hw"),
    "left_over": (
        notebook(CHANCE.replace("return", "raise NotImplementedError\n    return")),
        "cell 6, line 9: raise NotImplementedError",
    ),
}
UNCERTAIN = {
    "four_versions": {f"hw{n}.ipynb": notebook(using(n))["hw.ipynb"] for n in range(4)},
    "passed_in_the_kernel": {
        "hw.ipynb": shown_as_passed(notebook(using("by(y_true)"))["hw.ipynb"])
    },
    "deleted_since": {"hw.ipynb": shown_as_passed(notebook()["hw.ipynb"])},
    "runs_a_notebook": notebook("%run tools.ipynb", using("share(y_true)"))
    | {"tools.ipynb": plain(SHARE)},
    "imports_a_notebook": notebook(
        "import import_ipynb\nfrom tools import share", using("share(y_true)")
    )
    | {"tools.ipynb": plain(SHARE)},
    "cut_short": {"hw.ipynb": notebook(CHANCE)["hw.ipynb"][:-99]},
    "in_a_text_cell": {"hw.ipynb": plain(RIGHT).replace('"code"', '"markdown"')},
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells") / "class"
    faulty = {student: files for student, (files, _) in FAULTY.items()}
    for student, files in (FULL_POINTS | faulty | UNCERTAIN).items():
        write(folder / student, files)
    return grade(folder, status=1)


@pytest.mark.parametrize("student", FULL_POINTS)
def test_the_rest_of_a_notebook_costs_nothing(graded, student):
    assert (graded[student]["points"], graded[student]["max_points"]) == (10, 10)
    assert graded[student]["warnings"] == []


@pytest.mark.parametrize("student", FAULTY)
def test_a_fault_is_placed_and_costs_only_its_task(graded, student):
    task = tasks_of(graded[student])["chance_level"]
    assert graded[student]["points"] == 9
    assert FAULTY[student][1] in task["message"] and task["status"] != "todo"


@pytest.mark.parametrize("student", UNCERTAIN)
def test_what_cannot_be_read_for_sure_goes_to_a_person(graded, student):
    assert graded[student]["state"] == "could_not_grade"
    assert ".ipynb" in graded[student]["notes"][0]


def test_the_note_says_which_was_taken_only_where_there_was_a_choice(graded):
    assert graded["wrong_module"]["notes"] == [
        "chance_level is taken from hw.ipynb, cell 6, its best version. It is also in pr_auc.py."
    ]
    assert tasks_of(graded["three_modules"])["average_precision"]["taken_from"] == "pr_auc (3).py"
    assert "as it stands after hw.ipynb, cell 6" in graded["later_variables"]["notes"][0]
    assert graded["with_the_lessons_imports"]["notes"] == graded["last_one"]["notes"] == []


def test_known_answers_get_the_same_points_from_cells(tmp_path):
    """`tools/cells_as_modules.py` grades them all both ways, which takes too long for here."""
    for name, exercise in EXERCISES.items():
        mistake = read_mistakes(exercise)[0].apply(reference(name))
        alternative = next(iter(read_alternatives(exercise).values()))
        for kind, code in [("right", alternative), ("wrong", mistake)]:
            write(tmp_path / f"class/{kind}_modules", {f"{name}.py": code})
            saved = with_cells(lesson(name), *in_cells(code))
            write(tmp_path / f"class/{kind}_cells", {f"{name}.ipynb": saved})
    results = grade(tmp_path / "class")
    points = {who: [task["points"] for task in its["tasks"]] for who, its in results.items()}
    assert points["right_cells"] == points["right_modules"] and sum(points["right_cells"]) == 120
    assert points["wrong_cells"] == points["wrong_modules"] != points["right_cells"]


def test_the_lessons_helper_and_a_method_added_later(tmp_path):
    billed = reference("thresholds").replace("def cheapest_threshold(", "def bill(")
    own = [billed, "def cheapest_threshold(*arguments): return bill(*arguments)"]
    in_pieces = [
        reference("gaussian_nb").replace("def fit(", "def learn("),
        "def fit(self, X, y): return self.learn(X, y)",
        "GaussianNB.fit = fit",
        "GaussianNB = GaussianNB()",
    ]
    files = {
        "a.ipynb": with_cells(lesson("thresholds"), *own),
        "b.ipynb": with_cells(lesson("gaussian_nb"), *in_pieces),
    }
    write(tmp_path / "class/ada", files)
    write(
        tmp_path / "class/unmarked", {n: t.replace('"baserate":', '"x":') for n, t in files.items()}
    )
    assert [entry["points"] for entry in grade(tmp_path / "class").values()] == [20, 20]


def test_at_home_the_best_version_counts_and_cells_change_no_file(work):
    notes = write(work, {"notes.txt": "mine"}) / "notes.txt"
    harm = [
        f"open({str(notes)!r}, 'w')",
        f"!rm {notes}",
        f"%%bash\nrm {notes}",
        f"import os, shutil, sqlite3, threading\nos.remove({str(notes)!r})",
        f"os.system('rm {notes}')\nshutil.rmtree({str(work)!r})",
        f"sqlite3.connect({str(work / 'new.db')!r}).execute('create table t(a)')",
        f"thread = threading.Thread(target=os.remove, args=[{str(notes)!r}])",
        "thread.start(); thread.join()\nprint('under the cell already')",
    ]
    right = with_cells(LESSON, CURVE, AREA, using("sum(y_true) / len(y_true)"), *harm, "sum = 0")
    write(work / "exercises/03_pr_auc", {"pr_auc.ipynb": right, "pr_auc.py": WRONG_CHANCE})
    output = run("pytest", "-s", cwd=work)
    assert "3 of 42 tasks" in output and "It is also in pr_auc.py" in output
    assert "under the cell already" not in output
    (work / "exercises/03_pr_auc/pr_auc.py").unlink()
    assert "3 of 42 tasks" in run("pytest", "--pdb", cwd=work)
    assert notes.read_text() == "mine" and not (work / "new.db").exists()


def test_lessons_in_one_notebook_keep_their_own_helpers_and_share_their_tasks(tmp_path):
    curve = needed_by("roc_curve", reference("roc_auc"))
    helped = "def helper(y): return {}\ndef {}(y): return helper(y)"
    first = with_cells(
        lesson("confusion_matrix"),
        helped.format("max(np.mean(y == v) for v in set(y))", "majority_baseline"),
    )
    second = with_cells(lesson("roc_auc"), curve + "[::-1]")
    calls = "def helper(y):\n    rates = roc_curve(np.array([0, 1]), np.array([5, 6]))\n"
    calls += "    return y.mean() * rates[0][-1]"
    third = with_cells(LESSON, calls, using("helper(y_true)"))
    cells = [cell for text in (first, second, third) for cell in json.loads(text)["cells"]]
    write(tmp_path / "class/ada", {"hw.ipynb": json.dumps({"cells": cells})})
    tasks = tasks_of(grade(tmp_path / "class")["ada"])
    assert tasks["majority_baseline"]["points"] > 0 and tasks["roc_curve"]["points"] == 0
    assert tasks["chance_level"]["status"] == "passed"
    assert tasks["chance_level"]["assumed_right"] == ["roc_auc.roc_curve"]


def test_demos_that_never_end_cost_no_lesson_of_a_notebook_anything(tmp_path):
    endless = [f"while {n}: pass" for n in range(1, 6)]
    first = with_cells(lesson("roc_auc"), reference("roc_auc"), *endless)
    cells = json.loads(first)["cells"] + json.loads(with_cells(LESSON, RIGHT))["cells"]
    write(tmp_path / "class/ada", {"hw.ipynb": json.dumps({"cells": cells})})
    assert grade(tmp_path / "class")["ada"]["points"] == 20


def test_pytest_status_and_hints_read_the_saved_notebook(work, monkeypatch):
    write(work, {"exercises/03_pr_auc/pr_auc.ipynb": with_cells(LESSON, *in_cells(HALF_RIGHT)[1:])})
    output = run("pytest", cwd=work, status=1)
    assert "2 of 42 tasks" in output and "plain mean" in output
    assert "Next: fix average_precision in pr_auc.ipynb, cell 7" in output
    assert "baserate hint pr_auc average_precision" in output
    monkeypatch.chdir(work)
    assert "rectangle" in baserate("hint", "average_precision")


def test_a_misspelt_name_or_a_left_over_raise_in_a_module_is_not_to_do(work):
    module = "exercises/03_pr_auc/pr_auc.py"
    write(work, {module: RIGHT.replace("def average_precision", "def avg_precision")})
    assert "there is avg_precision, in pr_auc.py" in run("pytest", cwd=work, status=1)
    left = "raise NotImplementedError"
    write(work, {module: stub("pr_auc").replace(left, f"{left}\n    return y_true.mean()", 1)})
    output = run("pytest", cwd=work, status=1)
    assert "Delete that line" in output and "1 wrong, 2 to do" in output


def test_pack_says_what_it_found_and_what_is_blank(term, tmp_path, monkeypatch):
    folder = shutil.copytree(term.folder / "release/hw", tmp_path / "hw")
    monkeypatch.chdir(folder)
    said = baserate("pack")
    assert "Upload" not in said and "Not complete: 4 blank" in said

    emptied = with_cells(term.notebook(" "), CURVE, AREA, WRONG_CHANCE)
    answered = with_cells(term.notebook("", "Prevalence fell."), CURVE, AREA)
    write(folder, {"hw.ipynb": emptied, "pr_auc.py": f"import numpy as np\n{CHANCE}"})
    said = " ".join(baserate("pack").split())
    assert "chance_level pr_auc.py: passed precision_recall_curve hw.ipynb, cell 4: passed" in said
    assert "written question blank" in said and "chance_level is taken from pr_auc.py" in said
    assert "Upload" not in said

    write(folder, {"hw.ipynb": answered})
    said = baserate("pack")
    assert '"Prevalence fell."' in said and "Upload hw-answers.zip" in said
    term.grade({"ada_1_2_hw-answers.zip": (folder / "hw-answers.zip").read_bytes()})
    assert term.scores() == {"ada_1": "needs marking"}
    assert "np.argsort(scores)" in (term.folder / "autograded/ada_1/hw/hw.ipynb").read_text()


def test_pack_asks_for_nothing_that_is_not_graded(term, monkeypatch):
    term.configure('written_points = 0\ndrop = ["average_precision"]\n')
    monkeypatch.chdir(write(term.folder / "release/hw", {"pr_auc.py": f"{CHANCE}\n{CURVE}"}))
    assert "Nothing is blank" in baserate("pack")


def test_pack_finds_an_answer_typed_into_the_lesson(work, monkeypatch):
    readme = work / "exercises/03_pr_auc/README.md"
    readme.write_text(readme.read_text().replace("*Write your answer here.*", "Prevalence fell."))
    monkeypatch.chdir(work)
    assert baserate("pack").count("typed in README.md") == 1
    assert "exercises/03_pr_auc/README.md" in zipfile.ZipFile(work / "work-answers.zip").namelist()


def test_code_at_the_bottom_is_no_written_answer_and_text_there_is(term):
    solved = with_cells(term.notebook(""), CHANCE, CURVE, AREA, "print(1)", above=None)
    term.hand_in("sum", {"hw.ipynb": with_cells(solved, "30 / 40", above="%score")})
    term.hand_in("words", {"hw.ipynb": with_cells(solved, "It is rare, 3 in 40.", above="%score")})
    term.hand_in("code", {"hw.ipynb": solved})
    cells = json.loads(solved)["cells"] + [{"cell_type": "markdown", "source": "Prevalence fell."}]
    term.hand_in("text", {"hw.ipynb": json.dumps({"cells": cells})})
    term.hand_in("comment", {"hw.ipynb": solved.replace("%score", "# Rare.\\n%score")})
    term.grade()
    assert term.scores() == {"code": 10, "sum": 10} | dict.fromkeys(
        ["text", "comment", "words"], "needs marking"
    )


def test_one_lesson_is_packed_with_what_it_imports(work, monkeypatch):
    modules = {"pr_auc": f"import helpers\n{RIGHT}", "helpers": "", "roc_auc": reference("roc_auc")}
    monkeypatch.chdir(put_answers(work, modules))
    assert "roc_auc" not in baserate("pack", "pr_auc")
    names = zipfile.ZipFile(work / "pr_auc-answers.zip").namelist()
    assert [name.rpartition("/")[2] for name in names] == [
        "pr_auc.py",
        "helpers.py",
        "pr_auc.ipynb",
    ]
