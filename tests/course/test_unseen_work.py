"""A zero is final only if nothing was handed in. The rest is read, or goes to a person."""

import json
import re

import pytest

from support import EXERCISES, HALF_RIGHT, chance_level_after, grade, mark, stub, write
from term import RIGHT, WRITTEN, zipped

PERSON = "needs a person"
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAA"
    "DUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
HELPER = "def one():\n    return 1\n"
DEMO = "from pr_auc import average_precision\nprint(average_precision([0, 1], [0, 1]))\n"
LOOP = "for each in (1, 2):\n    unused = each\n{}return np.mean(y_true)"
READABLE = {
    "stub_beside": {"pr_auc.py": stub("pr_auc"), "homework.py": RIGHT},
    "demo_beside": {"plot_pr_auc.py": DEMO, "homework.py": RIGHT},
    "as_text": {"pr_auc.py.txt": RIGHT},
    "from_colab": {"pr_auc.py": f"!pip install numpy\n%matplotlib inline\n{RIGHT}"},
    "package": {
        "pr_auc.py": chance_level_after("from utils.stats import one; assert one()"),
        "utils/stats.py": HELPER,
    },
    "archive": {"answers.zip": zipped({"hw/pr_auc.py": RIGHT})},
}
UNCERTAIN = {
    "indented": {
        **{f"{n}/pr_auc.py": chance_level_after(f"return {n}") for n in range(2)},
        "a/pr_auc.py": chance_level_after(LOOP.format("") + " * 2"),
        "b/pr_auc.py": chance_level_after(LOOP.format("    ") + " * 2"),
    },
    "code_as_pdf": {"pr_auc.pdf": b"%PDF-1.4"},
    "code_in_word": {"pr_auc.py": stub("pr_auc"), "my code.docx": zipped({"word/x.xml": ""})},
}
ENCODED = {
    "utf16": {"pr_auc.py": RIGHT.encode("utf-16")},
    "cp1252": {"pr_auc.py": f'NAME = "Zoë"\n{RIGHT}'.encode("cp1252", "replace")},
}
BLANK = {"empty": {"pr_auc.py": stub("pr_auc")}}


@pytest.fixture(scope="module")
def graded(handed_out, tmp_path_factory):
    term = handed_out.copy(tmp_path_factory.mktemp("unseen") / "course")
    lesson = (term.folder / "release/hw/README.md").read_text()
    pasted = {"attachments": {"image.png": {"image/png": PIXEL}}}
    rich = "**Rare** $p^2$ ![](attachment:image.png) <script>x</script> [a](javascript:x)"
    written = {
        "as_json": {"hw.ipynb.json": term.notebook("Saved by a browser.")},
        "two_cells": {"hw.ipynb": term.notebook("It begins here", "and it ends here.")},
        "rich": {"hw.ipynb": term.notebook(rich, **pasted)},
        "pdf": {"answers.pdf": b"%PDF-1.4"},
        "text": {"answers.txt": "Prevalence fell."},
        "readme": {"README.md": f"{lesson}\nPrevalence fell.\n"},
        "lesson_as_given": {"README.md": lesson},
    }
    students = {name: {"pr_auc.py": RIGHT} | files for name, files in written.items()}
    for student, files in (students | READABLE | UNCERTAIN | ENCODED | BLANK).items():
        term.hand_in(student, files)
    term.said = term.grade(status=None)
    term.final, term.pages = term.scores(), term.feedback()
    return term


@pytest.mark.parametrize("student", [*READABLE, "lesson_as_given"])
def test_work_that_can_be_read_is_graded(graded, student):
    assert graded.final[student] == 10


def test_an_untouched_stub_is_a_final_zero(graded):
    assert graded.final["empty"] == 0


@pytest.mark.parametrize(
    ("student", "reason"),
    [
        ("pdf", "answers.pdf"),
        ("text", "answers.txt"),
        ("readme", "README.md"),
        ("indented", "b/pr_auc.py"),
        ("code_as_pdf", "pr_auc.pdf"),
        ("code_in_word", "my code.docx"),
        ("utf16", "UTF-8"),
        ("cp1252", "UTF-8"),
    ],
)
def test_work_that_cannot_be_read_goes_to_a_person_with_the_reason(graded, student, reason):
    assert graded.final[student] == PERSON
    assert re.search(f"^{student}: .*{reason}", graded.said, re.MULTILINE)
    assert "SyntaxError" not in graded.said


def test_one_command_settles_it_until_the_work_changes(graded, tmp_path):
    term = graded.copy(tmp_path / "course")
    assert "pdf: 10 / 12, graded" in term("settle", "hw", "pdf")
    mark(term.folder, "text", WRITTEN, 2)
    assert [term.scores()[student] for student in ("pdf", "text", "readme")] == [10, 12, PERSON]
    term.hand_in("pdf", {"answers.pdf": b"%PDF-1.4 and more"})
    assert term.scores()["pdf"] == PERSON
    assert "no student 'nobody'" in term("settle", "hw", "nobody", status=2)


def test_a_written_answer_reaches_the_marker_whole_and_safe(graded):
    def shown(student):
        notebook = json.loads((graded.folder / f"autograded/{student}/hw/hw.ipynb").read_bytes())
        return "".join("".join(cell["source"]) for cell in notebook["cells"])

    assert {graded.final[s] for s in ("as_json", "two_cells", "rich")} == {"needs marking"}
    assert "Saved by a browser." in shown("as_json")
    assert "It begins here" in shown("two_cells") and "and it ends here." in shown("two_cells")
    for page in shown("rich"), graded.pages["rich.html"].decode():
        assert "<strong>Rare</strong>" in page and "<msup>" in page and PIXEL in page
        assert "<script>x" not in page and 'href="javascript' not in page


def test_canvas_renames_files_and_all_of_them_are_read(term):
    term.grade(
        {
            "ada_1_503_pr_auc-1.py": chance_level_after("from helpers import one; assert one()"),
            "ada_1_504_helpers-1.py": HELPER,
            "bob_2_505_exercise-1.py": RIGHT,
            "bob_2_506_exercise-2.py": HELPER,
            "eve_3_507_exercise-1.py": HELPER,
            "eve_3_508_exercise-2.py": RIGHT,
        }
    )
    assert term.scores() == {"ada_1": 10, "bob_2": 10, "eve_3": 10}


def test_a_plain_folder_is_read_alike_and_packed_stubs_change_nobodys_maximum(tmp_path):
    stubs = {f"{name}.py": stub(name) for name in EXERCISES}
    students = {
        "ada": stubs | {"pr_auc.py": HALF_RIGHT},
        "bob": READABLE["archive"],
        "eve": UNCERTAIN["code_as_pdf"],
    }
    for student, files in students.items():
        write(tmp_path / "class" / student, files)
    results = grade(tmp_path / "class", status=1)
    assert [(results[s]["points"], results[s]["max_points"]) for s in students] == [
        (5, 10),
        (10, 10),
        (None, 10),
    ]
