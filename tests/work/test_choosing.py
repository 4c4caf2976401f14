"""Which files and cells may hold a submission's answer. Nothing is run."""

import pytest

from baserate.work.contents import Contents
from baserate.work.submission import find_answers
from notebooks import lesson, plain
from support import EXERCISES, reference, stub

EXERCISE, RIGHT, STUB = EXERCISES["pr_auc"], reference("pr_auc"), stub("pr_auc")


def found(files):
    modules = {path: text.encode() for path, text in files.items() if ".py" in path}
    notebooks = {path: text.encode() for path, text in files.items() if ".ipynb" in path}
    return find_answers("ada", Contents(modules, notebooks), [EXERCISE])


def places(submission):
    versions = submission.student_code(EXERCISE, []).distinct_versions(EXERCISE, "chance_level")
    return [version.place for version in versions]


def chance(value):
    return f"def chance_level(y):\n    return {value}"


@pytest.mark.parametrize(
    ("chosen", "others"),
    [
        ("deep/down/PR-AUC (1).py", {}),
        ("homework.py", {"notes.py": "def helper(): return 1"}),
        ("pr_auc-1.py", {"pr_auc.py": STUB}),
        ("ada_pr_auc.py", {"pr_auc_demo.py": "print(1)"}),
        ("pr_auc.py", {"backup/pr_auc.py": RIGHT + "# A copy."}),
    ],
)
def test_the_one_attempt_is_chosen_without_remark(chosen, others):
    submission = found(others | {chosen: RIGHT})
    assert (submission.answers, submission.notes) == ({"pr_auc": chosen}, [])
    assert len(places(submission)) == 1


def test_the_exact_name_comes_first_and_then_other_modules_and_notebooks():
    files = {"hw.ipynb": plain(chance(0)), "pr_auc_old.py": chance(1), "pr_auc.py": chance(2)}
    assert places(found(files)) == ["pr_auc.py", "pr_auc_old.py", "hw.ipynb, cell 1"]


def test_a_program_has_the_modules_that_it_imports_and_no_others():
    files = {"pr_auc.py": "import tools\n" + RIGHT, "tools-1.py": "import more", "more.py": ""}
    program = found(files | {"unused.py": ""}).program(EXERCISE, [])
    assert set(program.modules) == {"tools", "more"}


@pytest.mark.parametrize(
    "cell",
    [
        STUB,
        "print(chance_level([1]))",
        "from pr_auc import chance_level",
        "from sklearn.metrics import chance_level",
        "def other():\n    chance_level = 1",
    ],
)
def test_a_cell_that_only_names_a_task_is_no_version_of_it(cell):
    assert places(found({"pr_auc.py": STUB, "hw.ipynb": plain(cell)})) == []


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("has_marks", [True, False])
def test_no_untouched_lesson_seems_to_hold_an_answer(name, has_marks):
    text = lesson(name) if has_marks else lesson(name).replace('"baserate":', '"other":')
    submission = find_answers("ada", Contents({}, {"hw.ipynb": text.encode()}), [EXERCISES[name]])
    assert not submission.found
