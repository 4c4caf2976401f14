"""A change in mid-term undoes nobody's work, and leaves no stale grade."""

import json
import zipfile

import pytest

from support import (
    HALF_RIGHT,
    auto_scores,
    edited,
    gradebook,
    mark,
    reference,
    run,
    write,
)
from term import HOMEWORK, RIGHT, WRITTEN, Term

pytestmark = pytest.mark.slow

PERSON = "needs a person"
BROKEN = RIGHT.replace("):", ")")
LATE = "[late]\npercent_per_day = 10\n"


def penalty(term, student="ada"):
    with gradebook(term.folder) as book:
        return book.find_submission("hw", student).late_submission_penalty


def test_a_repair_outlives_later_downloads_and_a_regrade_lists_what_moved(term):
    download = {"ada_1_501_pr_auc.py": BROKEN, "bob_2_502_hw.rar": "Rar!"}
    term.grade(download, status=1)
    assert term.scores()["bob_2"] == "could not grade"
    for student in ("ada_1", "bob_2"):
        term.hand_in(student, {"pr_auc.py": RIGHT})
    assert "Scores that moved:\n  ada_1: 0 -> 10 (" in term.grade()
    assert "moved" not in term.grade(download | {"eve_3_503_pr_auc.py": HALF_RIGHT})
    assert term.scores() == {"ada_1": 10, "bob_2": 10, "eve_3": 5}

    assert "may hold your repair" in term.grade({"ada_1_504_pr_auc.py": HALF_RIGHT})
    assert term.scores()["ada_1"] == PERSON
    assert [p.read_text() for p in term.folder.glob(".baserate/replaced/**/*.py")] == [RIGHT]


def test_another_weeks_download_changes_nothing(term):
    term.configure('[assignments.two]\nexercises = ["class_weights"]\n')
    term.grade({"ada_1_501_pr_auc.py": RIGHT})
    before = term.files()
    said = term.grade({"ada_1_601_class_weights.py": reference("class_weights")}, status=2)
    assert "Is it the download for two?" in said and term.files() == before


def test_a_resubmission_that_lacks_a_file_needs_a_person(term):
    term.grade({"ada_1_501_pr_auc.py": HALF_RIGHT, "ada_1_502_hw.ipynb": term.notebook("Rare.")})
    assert "earlier submission had the notebook" in term.grade({"ada_1_503_pr_auc-1.py": RIGHT})
    assert term.scores() == {"ada_1": PERSON}
    term("settle", "hw", "ada_1")
    assert term.scores() == {"ada_1": 10}


def test_a_mark_on_work_that_then_changes_is_kept_and_is_not_final(term):
    wrong_helper = edited("pr_auc", "def precision_recall_curve(", "def unused(")
    wrong_helper += "\ndef precision_recall_curve(y_true, scores):\n    return [1], [1], [1]\n"
    cases = {
        "fixed": ("pr_auc-average_precision", {"pr_auc.py": HALF_RIGHT}),
        "callee": ("pr_auc-average_precision", {"pr_auc.py": wrong_helper}),
        "reworded": (WRITTEN, {"hw.ipynb": term.notebook("First thoughts.")}),
        "unrelated": ("pr_auc-chance_level", {"pr_auc.py": HALF_RIGHT}),
    }
    for student, (_, files) in cases.items():
        term.hand_in(student, {"pr_auc.py": RIGHT} | files)
    term.grade()
    for student, (cell, _) in cases.items():
        mark(term.folder, student, cell, 0.5)
        term.hand_in(student, {"pr_auc.py": RIGHT})
    term.hand_in("reworded", {"hw.ipynb": term.notebook("Second thoughts.")})
    assert set(term.scores().values()) == {"not graded yet"}
    term.grade()
    assert term.scores() == dict.fromkeys(cases, PERSON) | {"unrelated": 9.5}
    term("settle", "hw", "fixed", "reworded")
    mark(term.folder, "callee", "pr_auc-average_precision", None)
    assert term.scores() == {"fixed": 5.5, "callee": 10, "reworded": 10.5, "unrelated": 9.5}


def test_an_ungradable_resubmission_clears_the_gradebooks_old_score(term):
    term.grade({"ada_1_501_pr_auc.py": RIGHT})
    term.grade({"ada_1_502_hw.rar": "Rar!"}, status=1)
    assert set(auto_scores(term.folder)["ada_1"].values()) == {None}


def test_new_points_never_put_a_score_above_its_maximum(term):
    term.hand_in("ada", {"pr_auc.py": RIGHT, "hw.ipynb": term.notebook("Rare.")})
    term.grade()
    mark(term.folder, "ada", WRITTEN, 2)
    term.configure("points = 5\nwritten_points = 1\n", init=False)
    assert term.scores() == {"ada": "not graded yet"}
    assert "above its maximum of 1" in term.grade() and term.scores() == {"ada": PERSON}
    assert "Change that mark" in term("settle", "hw", "ada", status=2)
    mark(term.folder, "ada", WRITTEN, 1)
    assert [term.rows()["ada"][key] for key in ("score", "max_score")] == ["6", "6"]


@pytest.mark.parametrize(
    ("base", "settings", "outcome"),
    [
        (HOMEWORK, 'drop = ["average_precision"]\n', ["6.5", "7"]),
        (HOMEWORK, "written_points = 0\n", ["8", "10"]),
        # Their answer to the old question may be meant for the new one, so it waits for a marker.
        (HOMEWORK.replace("pr_auc", "class_weights"), "", ["", "12"]),
    ],
)
def test_a_part_can_be_removed_and_comes_back_with_its_marks(term, base, settings, outcome):
    files = {"pr_auc.py": HALF_RIGHT, "class_weights.py": reference("class_weights")}
    term.hand_in("ada", files | {"hw.ipynb": term.notebook("Rare.")})
    term.grade()
    mark(term.folder, "ada", WRITTEN, 1.5, "Say why.")
    mark(term.folder, "ada", "pr_auc-average_precision", 3)
    term.configure(settings, base)
    assert "ada" in term("status", "hw") and term.rows()["ada"]["score"] in ("", outcome[0])
    term.grade()
    assert [term.rows()["ada"][key] for key in ("score", "max_score")] == outcome
    assert (term.folder / "release/hw/hw.ipynb").exists()
    term.configure()
    assert "earlier submission" not in term.grade()
    term("settle", "hw", "ada")
    assert term.scores() == {"ada": 9.5} and b"Say why." in term.feedback()["ada.html"]


def test_status_and_export_write_nothing(term):
    term.hand_in("ada", {"pr_auc.py": RIGHT, "timestamp.txt": "2027-03-02 00:00:00 UTC"})
    term.grade()
    term.configure(f"due = 2027-03-01T00:00:00Z\n{LATE}", init=False)
    before = term.files()
    assert "9 / 12" in term("status", "hw") and term.scores() == {"ada": 9}
    assert term.files() == before


def test_the_due_date_that_was_set_last_stands(term):
    term.configure(f"due = 2027-03-01T00:00:00Z\n{LATE}")
    term.hand_in("ada", {"pr_auc.py": RIGHT, "timestamp.txt": "2027-03-02 12:00:00 UTC"})
    term.grade()
    assert (term.scores(), penalty(term)) == ({"ada": 8}, 2)
    with gradebook(term.folder) as book:
        book.update_or_create_assignment("hw", duedate="2027-03-02 00:00:00")
    term.configure(f"due = 2027-03-01T00:00:00Z\n{LATE}")
    assert "The due date is Formgrader's" in term.grade()
    assert (term.scores(), penalty(term)) == ({"ada": 9}, 1)
    term.configure(LATE)
    assert (term.scores(), penalty(term)) == ({"ada": 10}, 0)


def test_an_extension_for_an_unknown_id_is_refused_and_holds_late_scores(term):
    term.hand_in("ada", {"pr_auc.py": RIGHT, "timestamp.txt": "2027-03-02 12:00:00 UTC"})
    term.grade()
    settings = f"due = 2027-03-01T00:00:00Z\nextensions = {{ adda = 2 }}\n{LATE}"
    assert "'adda', who is not in this course" in term.configure(settings, status=2)
    assert term.scores() == {"ada": PERSON}


def test_a_new_handout_has_the_edited_lesson_and_a_bad_edit_keeps_the_release(term):
    source = term.folder / "source/hw/hw.ipynb"
    notebook = json.loads(source.read_bytes())
    notebook["cells"][0]["source"] = "Bring a calculator."
    source.write_text(json.dumps(notebook))
    write(source.parent, {"README.md": "Room 12."})
    term("handout", "hw")
    with zipfile.ZipFile(term.folder / "out/hw-handout.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"Bring a calculator." in everything and b"Room 12." in everything

    released = (term.folder / "release/hw/hw.ipynb").read_bytes()
    notebook["cells"][0]["source"] = "### BEGIN SOLUTION"
    source.write_text(json.dumps(notebook))
    assert "could not generate" in term("handout", "hw", status=2)
    assert (term.folder / "release/hw/hw.ipynb").read_bytes() == released


def test_a_course_under_any_name_is_graded_and_a_killed_import_is_cleared(tmp_path):
    term = Term(tmp_path / "Курс ML [2027]" / "course")
    term.configure()
    write(term.folder, {".baserate/importing/x/pr_auc.py": ""})
    term.grade({"ada_1_501_pr_auc.py": RIGHT})
    assert not (term.folder / ".baserate/importing").exists()
    term.hand_in("bob", {"pr_auc.py": HALF_RIGHT})
    for step in ("autograde", "generate_feedback"):
        run("nbgrader", step, "hw", cwd=term.folder)
    assert term.scores() == {"ada_1": 10, "bob": 5}
    assert "5 / 12" in (term.folder / "feedback/bob/hw/hw.html").read_text()
