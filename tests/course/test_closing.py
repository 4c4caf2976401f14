"""A simulated term of four weeks, taken to final totals from the terminal."""

import json
import zipfile

import pytest
from openpyxl import load_workbook

from baserate.course.folders import Course
from baserate.course.leaks import leaks_in
from baserate.course.team.reading import read_workbook
from notebooks import plain
from screens import all_screens_agree, formgrader, read_csv
from support import HALF_RIGHT, SOLUTIONS, mark, run, stub, write
from term import RIGHT, WRITTEN, Term, baserate, zipped

pytestmark = pytest.mark.slow

WEEKS = """
[late]
percent_per_day = 10
[assignments.hw]
exercises = ["pr_auc"]
due = 2020-03-01T12:00:00Z
extensions = { bob = 1 }
[assignments.canvas]
exercises = ["pr_auc"]
written_points = 0
due = 2020-03-08T12:00:00Z
extensions = { ada = 2 }
[assignments.moodle]
exercises = ["pr_auc"]
written_points = 0
due = 2020-03-15T12:00:00Z
[assignments.last]
exercises = ["pr_auc"]
written_points = 0
due = 2099-01-01
"""
ROSTER = "id,Name,Email,lms_user_id\nada,Ada L,ada@x.org,1\nbob,Bob M,bob@x.org,2\n"
ROSTER += "kim1,Kim Lee,k1@x.org,3\nkim2,Kim Lee,k2@x.org,4\n"
CANVAS = "Student,ID,SIS Login ID,Section,canvas (9)\n  Points Possible,,,,10\n"
CANVAS += '"L, Ada",1,ada,A,{}\n"M, Bob",2,bob,A,{}\n"Lee, Kim",3,kim1,A,{}\n'
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,Last modified (submission)
Participant 7,Ada L,ada@x.org,Submitted for grading - 1 day 1 hour late,,10,Yes,"16 March 2020, 1:00 PM"
Participant 8,Kim Lee,k2@x.org,Submitted for grading,,10,Yes,"14 March 2020, 1:00 PM"
Participant 9,Kim Lee,k1@x.org,No submission,,10,Yes,-
"""  # noqa: E501


def fill(term, name, sheet):
    said = term("export", name, "--sheet", term.beside("sheet.csv", sheet))
    return said, (term.folder / "out/sheet-filled.csv").read_text()


def first_week(term):
    """Through the exchange: late work, extra credit on code that is replaced, and stray prose."""
    late = {"timestamp.txt": "2020-03-03 11:00:00 UTC"}
    term.hand_in("ada", {"pr_auc.py": RIGHT, "hw.ipynb": term.notebook("Rare.")} | late)
    term.hand_in("bob", {"pr_auc.py": HALF_RIGHT, "hw.ipynb": term.notebook("")} | late)
    fresh = plain("Prevalence fell.").replace('"code"', '"markdown"')
    term.hand_in("kim1", {"pr_auc.py": RIGHT, "mine.ipynb": fresh})
    term.hand_in("kim2", {"pr_auc.py": "#" * 2**21})
    term.grade(status=1)
    mark(term.folder, "bob", "pr_auc-chance_level", None, extra_credit=1)
    term("mark", "hw", "ada", 1.5, "--part", "written-answer", "--reason", "Say why.")
    term("mark", "hw", "kim1", 2, "--part", WRITTEN, "--reason", "Right.")
    assert "course mark" in term("settle", "hw", "kim2", status=2)
    assert "maximum of 12" in term("mark", "hw", "kim2", 13, "--reason", "x", status=2)
    term("mark", "hw", "kim2", 7, "--reason", "Marked on paper.")
    term.hand_in("bob", {"pr_auc.py": RIGHT.replace("np.mean(y_true)", "y_true.mean()")})
    term.grade(status=1)
    assert all_screens_agree(term)["bob"]["status"] == "needs a person"
    pages = term.feedback()
    assert "bob.html" not in pages and b"Marked on paper." in pages["kim2.html"]
    term("settle", "hw", "bob")


def second_week(term):
    """Through Canvas: a late joiner, an excuse, and a regrade after the sheet was imported."""
    files = {
        "ada_1_5_pr_auc.py": HALF_RIGHT,
        "eve_55_6_pr_auc.py": RIGHT,
        "bob_2_7_pr_auc.py": RIGHT,
    }
    said = term("grade", "canvas", term.beside("canvas.zip", zipped(files)))
    assert "The extension for ada does nothing" in said
    said = term("roster", term.beside("roster.csv", ROSTER + "eve,Eve N,eve@x.org,55\n"))
    assert "Joined eve_55 to eve" in said
    term("excuse", "canvas", "kim1")
    assert fill(term, "canvas", CANVAS.format("", "", ""))[1] == CANVAS.format(5, 10, "EX")
    term("grade", "canvas", term.beside("canvas.zip", zipped({"ada_1_8_pr_auc.py": RIGHT})))
    said, sheet = fill(term, "canvas", CANVAS.format("5.00", 9, "EX"))
    assert sheet == CANVAS.format(10, 9, "EX") and "kept '9'" in said


def third_week(term):
    """Through Moodle, where two students have one name."""
    folder = "{}_assignsubmission_file/pr_auc.py"
    files = {folder.format("Ada L_7"): RIGHT, folder.format("Kim Lee_8"): HALF_RIGHT}
    term("grade", "moodle", term.beside("moodle.zip", zipped(files)))
    assert "Joined Kim_Lee_8 to kim2" in fill(term, "moodle", MOODLE)[0]


def fourth_week(term):
    """Not yet due, and with a folder under a misspelt id."""
    write(term.folder / "submitted/bobb/last", {"pr_auc.py": RIGHT})
    assert "not due yet" in term("grade", "last")
    assert "Gave 0 to 0 students" in term("close", "last")
    assert "no student 'rob'" in term("join", "bobb", "rob", status=2)
    term("join", "bobb", "bob")
    assert "Both have work in" in term("join", "ada", "bob", status=2)
    term.configure(base=WEEKS.replace("2099", "2020"))


def test_four_weeks_end_with_every_total_final(tmp_path):
    term = Term(tmp_path / "course")
    term.configure(base=WEEKS)
    term("roster", term.beside("roster.csv", ROSTER))
    term("handout", "hw")
    for week in (first_week, second_week, third_week, fourth_week):
        week(term)
    for name in ("hw", "canvas", "moodle", "last"):
        assert f"Every score in {name} is final" in term("close", name)
    for name in ("hw", "canvas", "moodle", "last"):
        all_screens_agree(term, name)
    totals = read_csv(term.folder / "out/totals.csv")
    assert {who: float(row["total (out of 42)"]) for who, row in totals.items()} == pytest.approx(
        {
            "ada": 11.5 * 0.8 + 10 + 10 * 0.8 + 0,
            "bob": 11 * 0.9 + 10 + 0 + 10,
            "eve": 0 + 10 + 0 + 0,
            "kim1": 12 + 0 + 0,
            "kim2": 7 + 0 + 5 + 0,
        }
    )
    assert totals["kim1"]["percent"] == f"{100 * 12 / 32:g}"

    write(term.folder / "submitted/eve/last", {"pr_auc.py": RIGHT})
    assert all_screens_agree(term, "last")["eve"]["status"] == "not graded yet", "a zero lapses"


def test_a_later_worksheet_never_makes_a_score_final_for_work_that_was_not_downloaded(term):
    term.configure("due = 2020-03-15T12:00:00Z\n[late]\npercent_per_day = 10\n")
    term("roster", term.beside("roster.csv", ROSTER))
    term.grade({"Ada L_7_assignsubmission_file/pr_auc.py": RIGHT})
    term("close", "hw")
    assert "kim2's zero is taken back" in term.fill(MOODLE)[0]
    assert term.scores() == {"ada": 8, "bob": 0, "kim1": 0, "kim2": "not submitted"}
    term.fill(MOODLE.replace("1 day 1", "3 days 1").replace("16 March", "18 March"))
    assert term.scores()["ada"] == "needs a person"
    assert "ada: 8 / 12, graded" in term("settle", "hw", "ada")


def test_next_years_course_has_the_lessons_and_nothing_of_the_students(term, tmp_path):
    term.configure("due = 2020-03-01\npoints = 30\n[assignments.hw.extensions]\nada = 1\n")
    lesson = term.folder / "source/hw/hw.ipynb"
    lesson.write_text(lesson.read_text().replace("precision", "PRECISION (edited)", 1))
    term.hand_in("ada", {"pr_auc.py": RIGHT})
    term.grade()
    baserate("course", "init", new := tmp_path / "next", "--from", term.folder)
    settings = (new / "baserate.toml").read_text()
    assert "points = 30" in settings and str(SOLUTIONS) in settings
    assert "ada" not in settings and "due" not in settings
    assert (new / ".baserate/secret").read_text() != (term.folder / ".baserate/secret").read_text()
    Term(new)("handout", "hw")
    assert "(edited)" in (new / "release/hw/hw.ipynb").read_text() and Term(new).rows() == {}
    assert "empty folder" in baserate("course", "init", new, "--from", term.folder, status=2)


def test_a_handout_has_its_terms_and_its_own_steps_and_the_bundle_is_no_leak(term):
    term.configure("due = 2027-03-01T17:00:00Z\n")
    term("handout", "hw")
    readme = zipfile.ZipFile(term.folder / "out/hw-handout.zip").read("hw/README.md").decode()
    assert "worth 12 points, and is due on Mon 1 Mar 2027, 17:00 UTC" in readme
    assert "Assignment List" not in readme
    assert "pack" not in (term.folder / "release/hw/README.md").read_text()
    term.hand_in("ada", {"pr_auc.py": RIGHT, "README.md": readme, "hw.ipynb": term.notebook("")})
    term.grade()
    assert term.scores() == {"ada": 10}
    assert "1 written question: 2 points" in term("gradescope", "hw")
    assert list(leaks_in(Course.open(term.folder))) == []
    assert "40 minutes" in run("baserate", "course", "gradescope", "hw", "--minutes", 120, status=2)


def test_any_prose_of_the_students_own_reaches_the_marker(term):
    sentence = "The share of positives fell, so the two figures cannot be compared at all."
    term("handout", "hw")
    colab = json.loads((term.folder / "out/hw-colab.ipynb").read_text())
    texts = [("".join(c["source"]), c["cell_type"] == "code") for c in colab["cells"]]
    download = '"""hw.ipynb\n\nAutomatically generated by Colab.\n"""\n'
    download += "\n".join(text if is_code else f'"""{text}\n"""' for text, is_code in texts)
    text_cell = plain(sentence).replace('"code"', '"markdown"')
    with_prose = {
        "second_notebook": {"hw.ipynb": term.notebook(""), "more.ipynb": text_cell},
        "comment": {"pr_auc.py": f"# {sentence}\n{RIGHT}"},
        "comment_in_a_cell": {"mine.ipynb": plain(f"x = 1  # {sentence}")},
        "string": {"pr_auc.py": f'{RIGHT}ANSWER = "{sentence}"'},
        "colab": {"hw.py": download.replace("YOUR ANSWER HERE", sentence)},
    }
    without = {
        "stub": {"pr_auc.py": stub("pr_auc"), "hw.ipynb": term.notebook("")},
        "untouched_colab": {"hw.py": download, "hw-colab.ipynb": json.dumps(colab)},
        "old_attempt": {"pr_auc.py": stub("pr_auc") + "# total = sum(one for one in ones)\n" * 3},
    }
    for student, files in (with_prose | without).items():
        term.hand_in(student, files)
    term.grade()
    assert term.scores() == dict.fromkeys(with_prose, "needs marking") | dict.fromkeys(without, 0)
    for student in with_prose:
        assert sentence in (term.folder / f"autograded/{student}/hw/hw.ipynb").read_text()
    assert "5 answers, 5 to mark" in term("workbooks", "hw")


def test_a_drop_is_shown_from_the_score_before_it_and_a_typo_is_named_in_formgrader(term):
    term.hand_in("ada", {"pr_auc.py": RIGHT})
    term.grade()
    term.configure('drop = ["chance_level"]\n')
    assert "ada: 10 -> 9 (" in term.grade()
    api = formgrader(term)
    term.configure("pionts = 3\n", init=False)
    assert "pionts" in api.get_submissions("hw")[0]["display_timestamp"]


def test_a_stray_cell_in_the_far_corner_of_a_workbook_changes_nothing(term):
    term.hand_in("ada", {"pr_auc.py": RIGHT, "hw.ipynb": term.notebook("Rare.")})
    term.grade()
    term("workbooks", "hw")
    (path,) = (term.folder / "out/hw-workbooks").glob("*.xlsx")
    before, book = read_workbook(path).rows, load_workbook(path)
    for sheet in book:
        sheet["XFD1048576"] = "x"
    book.save(path)
    assert (
        [row for row in read_workbook(path).rows if row.key] == [r for r in before if r.key] != []
    )
