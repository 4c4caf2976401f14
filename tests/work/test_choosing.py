"""Which file, and which definition, is a submission's answer. Nothing is run."""

import pytest

from baserate.work.contents import Contents
from baserate.work.submission import find_answers
from notebooks import plain
from support import EXERCISES, HALF_RIGHT, reference, stub

EXERCISE, RIGHT, STUB = EXERCISES["pr_auc"], reference("pr_auc"), stub("pr_auc")


def found(files):
    modules = {path: text.encode() for path, text in files.items() if ".py" in path}
    notebooks = {path: text.encode() for path, text in files.items() if ".ipynb" in path}
    return find_answers("ada", Contents(modules, notebooks), [EXERCISE])


def places(submission):
    choices = submission.student_code(EXERCISE, []).choices(EXERCISE)
    return [choice.place for choice in choices.values()]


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


def test_the_exact_name_wins_and_the_other_attempt_is_mentioned():
    submission = found({"pr_auc_old.py": RIGHT, "pr_auc.py": HALF_RIGHT})
    assert submission.answers == {"pr_auc": "pr_auc.py"}
    assert submission.notes == ["pr_auc.py was graded; pr_auc_old.py differs and was not."]


def test_two_equal_attempts_go_to_a_person():
    submission = found({"pr_auc (1).py": RIGHT, "pr_auc (2).py": HALF_RIGHT})
    assert not submission.answers and "could each be the answer" in submission.obstacle


def test_a_program_has_the_modules_that_it_imports_and_no_others():
    files = {"pr_auc.py": "import tools\n" + RIGHT, "tools-1.py": "import more", "more.py": ""}
    program = found(files | {"unused.py": ""}).program(EXERCISE, [])
    assert set(program.sources) == {"pr_auc", "tools", "more"}


def test_a_written_module_comes_before_a_cell():
    submission = found({"pr_auc.py": RIGHT, "hw.ipynb": plain(chance(0))})
    assert places(submission) == ["pr_auc.py"] * 3 and not submission.in_cells
    assert "differs, and does not count" in submission.notes[0]


def test_a_stub_gives_way_to_the_last_cell_that_can_be_read():
    cells = plain(chance(0), chance(1), chance("("), STUB)
    submission = found({"pr_auc.py": STUB, "hw.ipynb": cells})
    assert places(submission) == ["hw.ipynb, cell 2"]
    assert submission.in_cells == ["pr_auc.chance_level"]
