"""Workbooks go out, and marks come back, with no wrong grade and nothing lost."""

import csv
import shutil
from datetime import datetime

import pytest
from openpyxl import load_workbook

from baserate.course.folders import Course
from baserate.course.leaks import leaks_in
from baserate.course.team.model_answers import read_model_answer
from baserate.exercise.questions import questions_of
from marking import editing, fill_in, rows_of
from support import EXERCISES, gradebook, mark
from term import HOMEWORK, RIGHT, WRITTEN

UNMARKED = "needs marking"
ANSWERS = {
    "ada": "Prevalence fell.",
    "bob": '=HYPERLINK("http://example.com")',
    "cy": "bell\x07 _x0041_ ![](data:image/png;base64,AAAA)",
    "dee": "\N{GRINNING FACE}" * 19_000,
    "eve": "",
}


@pytest.fixture(scope="module")
def graded_once(handed_out, tmp_path_factory):
    term = handed_out.copy(tmp_path_factory.mktemp("team") / "course")
    for student, answer in ANSWERS.items():
        term.hand_in(student, {"pr_auc.py": RIGHT, "hw.ipynb": term.notebook(answer)})
    term.grade()
    return term


@pytest.fixture
def term(graded_once, tmp_path):
    return graded_once.copy(tmp_path / "course")


def exported(term, *markers):
    term("workbooks", "hw", *markers)
    names = [f"hw-{marker}.xlsx" for marker in markers] or ["hw.xlsx"]
    paths = [term.folder / "out/hw-workbooks" / name for name in names]
    return paths if markers[1:] else paths[0]


def stored(term, student):
    with gradebook(term.folder) as book:
        where = (WRITTEN, "hw", "hw", student)
        return book.find_grade(*where).manual_score, book.find_comment(*where).manual_comment


def test_every_question_has_a_rubric():
    for exercise in EXERCISES.values():
        model = read_model_answer(*questions_of(exercise))
        assert model.text and model.rubric.count("Half the points") == 2


def test_a_workbook_shows_the_rubric_keeps_text_as_text_and_stays_secret(term):
    path = exported(term)
    sheet = load_workbook(path)["pr_auc"]
    top = " ".join(str(cell.value) for row in sheet["A1:F2"] for cell in row)
    assert "A colleague says" in top and "has not shown" in top and "Half the points" in top
    rows = rows_of(sheet)
    assert list(rows) == ["ada", "bob", "cy", "dee"]
    assert (rows["bob"]["Answer"].value, rows["bob"]["Answer"].data_type) == (ANSWERS["bob"], "s")
    assert rows["cy"]["Answer"].value == "bell\ufffd _x005F_x0041_ [picture]"
    assert "Formgrader" in rows["cy"]["Note"].value and "Longer" in rows["dee"]["Note"].value
    assert len(rows["dee"]["Answer"].value.encode("utf-16-le")) < 2 * 32_767

    assert path.stat().st_mode & 0o077 == 0
    release = term.folder / "release/hw"
    assert "model answers" in term("workbooks", "hw", "--output", release, status=2)
    shutil.copy(path, release)
    assert "hw.xlsx holds lines of" in "".join(leaks_in(Course.open(term.folder)))


def test_marks_survive_a_rearranged_workbook_and_a_second_import(term):
    path = fill_in(exported(term), ada=("1,5", "Say *why*."), bob=" 2 ", cy=0, dee=1)
    with editing(path, renamed := path.with_name("done.xlsx")) as book:
        rows = [[cell.value for cell in row] for row in book["pr_auc"].iter_rows(min_row=3)]
        book.remove(book["pr_auc"])
        book.create_sheet("notes").append(["Student", "to ask about"])
        sheet = book.create_sheet("mine")
        for row in [
            ["Week 1"],
            rows[0],
            *reversed(rows[1:-1]),
            ["Mean", None, 1.2, None, None, None],
        ]:
            sheet.append(["seen", *reversed(row)])
        sheet.row_dimensions[3].hidden = True
    assert "3 imported, 0 already in, 0 refused.\nStill to mark: 1" in term("marks", "hw", renamed)
    assert "0 imported, 3 already in, 0 refused" in term("marks", "hw", renamed)
    assert term.scores() == {"ada": 11.5, "bob": 12, "cy": 10, "dee": UNMARKED, "eve": 10}
    assert b"Say <em>why</em>." in term.feedback()["ada.html"]


def test_a_bad_row_is_refused_with_its_cause_and_the_others_go_in(term):
    path = exported(term)
    for bad, cause in [
        (2.5, "not from 0 to 2"),
        (-1, "not from 0 to 2"),
        ("nan", "not a number"),
        (True, "not a number"),
        (datetime(2027, 5, 1), "date"),
        ("=1+1", "formula with no result"),
        ("#DIV/0!", "gives #DIV/0!"),
    ]:
        said = term("marks", "hw", fill_in(path, ada=(bad, "Hm."), bob=1), status=1)
        assert "row 4 (ada): the " in said and cause in said
    with editing(fill_in(path, ada=None, cy=1, dee=2)) as book:
        rows = rows_of(book["pr_auc"])
        rows["cy"]["Key"].value, rows["dee"]["Key"].value = rows["dee"]["Key"].value, None
        rows["ada"]["Answer"].value, rows["ada"]["Mark"].value = ANSWERS["bob"], 2
        rows["ada"]["Answer"].data_type, rows["ada"]["Mark"].number_format = "s", "General"
    said = term("marks", "hw", path, term.beside("old.ods", "no workbook"), status=1)
    assert "Answer is bob's" in said
    assert "Key is dee's" in said and "Key is gone" in said and "Save it as .xlsx" in said
    assert [stored(term, student)[0] for student in ANSWERS] == [None, 1, None, None, None]


def test_a_changed_answer_or_a_mark_in_formgrader_is_never_overwritten(term):
    path = fill_in(exported(term), ada=2, bob=2, cy=2, dee=2)
    term.hand_in("ada", {"hw.ipynb": term.notebook("Second thoughts.")})
    mark(term.folder, "bob", WRITTEN, 0.5)
    mark(term.folder, "cy", WRITTEN, None, "See me.")
    said = term("marks", "hw", path, status=1)
    assert "not graded yet" in said and said.count("in Formgrader since the export") == 2
    term.grade()
    mark(term.folder, "dee", WRITTEN, 1)
    said = term("marks", "hw", path, status=1)
    assert "(ada): the answer has changed" in said and "4 refused" in said
    assert term.scores() == {"ada": UNMARKED, "bob": 10.5, "cy": UNMARKED, "dee": 11, "eve": 10}

    # A mark whose answer has changed goes out blank, and giving it again makes it final.
    term.hand_in("bob", {"hw.ipynb": term.notebook("Better.")})
    term.grade()
    again = exported(term, "ann")
    rows = rows_of(load_workbook(again)["pr_auc"])
    assert [rows[student]["Mark"].value for student in ("bob", "dee")] == [None, 1]
    assert "1 imported" in term("marks", "hw", fill_in(again, bob=0.5))
    assert term.scores()["bob"] == 10.5 and stored(term, "cy") == (None, "See me.")


def test_markers_must_agree_and_each_can_correct_their_own(term):
    ann = fill_in(exported(term, "ann"), ada=1, bob=(1, "Thin."), cy=1)
    ben = fill_in(exported(term, "ben"), ada=2, bob=(1, "Why?"))
    assert term("marks", "hw", ann, ben, status=1).count("markers disagree") == 2
    assert [stored(term, "ada"), stored(term, "bob")] == [(None, None), (1, "Thin.\n\nWhy?")]
    assert "markers disagree" in term("marks", "hw", fill_in(ben, ada=None, cy=2), status=1)
    somebodys_copy = fill_in(ann, ann.with_name("cat.xlsx"), ada=None, cy=0)
    assert "markers disagree" in term("marks", "hw", somebodys_copy, status=1)

    term("marks", "hw", ann)
    second = fill_in(ann, ann.with_name("Ann v2.xlsx"), cy=1.5)
    assert "(cy): 1 -> 1.5" in term("marks", "hw", second)
    assert "corrected since" in term("marks", "hw", ann, status=1)
    assert stored(term, "cy") == (1.5, None)


def test_exporting_again_keeps_unimported_marks_and_each_markers_share(term):
    def shares():
        return [list(rows_of(load_workbook(path)["pr_auc"])) for path in paths]

    paths = exported(term, "ann", "ben")
    assert shares() == [["ada", "cy"], ["bob", "dee"]]
    before = fill_in(paths[1], bob=(None, "Unsure.")).read_bytes()
    assert "not imported" in term("workbooks", "hw", "ann", "ben", status=2)
    assert paths[1].read_bytes() == before
    term("marks", "hw", *paths)
    term.hand_in("abe", {"hw.ipynb": term.notebook("Late.")})
    term.grade()
    exported(term, "ben", "ann")
    assert shares() == [["abe", "ada", "cy"], ["bob", "dee"]]
    assert "0 imported, 0 already in, 0 refused" in term("marks", "hw", *paths)


@pytest.mark.filterwarnings("ignore:Object of type")  # From nbgrader's add_submission.
def test_totals_take_in_an_assignment_of_the_instructors_own(term):
    with gradebook(term.folder) as book:
        book.add_assignment("essay")
        book.add_notebook("essay", "essay")
        book.add_grade_cell("q", "essay", "essay", max_score=5, cell_type="markdown")
        book.add_submission("essay", "ada")
        book.add_submission("essay", "eve")
        grade = book.find_grade("q", "essay", "essay", "eve")
        grade.manual_score, grade.needs_manual_grade = 4, False
        book.db.commit()
    term("totals")
    totals = (term.folder / "out/totals.csv").read_text("utf-8")
    assert "eve,,,,,10,4,14," in totals and f"ada,,,,,{UNMARKED},{UNMARKED},not final" in totals


def test_totals_show_what_is_not_final_and_who_left(term):
    term.configure(base=HOMEWORK + '[assignments.later]\nexercises = ["roc_auc"]\n')
    mark(term.folder, "ada", WRITTEN, 1.5)
    term("roster", term.beside("roster.csv", "id\n" + "\n".join(ANSWERS)))
    second = term.beside("roster.csv", "id,name\nbob,\ncy,\ndee,\neve,\nzoe,=Zoe Z\n")
    said = term("roster", second)
    assert "Added:\n  zoe  =Zoe Z\nLeft, with work and marks kept:\n  ada\n" in said
    assert "0 added, 0 left" in term("roster", second)

    assert "2 final totals, 4 not final" in term("totals")
    with (term.folder / "out/totals.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row[0]: row[2:8] for row in csv.reader(file)}
    assert rows["student_id"][3:] == ["hw (out of 12)", "later", "total (out of 12)"]
    assert rows["ada"][2:] == ["left", "11.5", "not handed out", "11.5"]
    assert rows["bob"][3:] == [UNMARKED, "not handed out", "not final"]
    assert rows["zoe"] == ["'=Zoe", "", "", "not submitted", "not handed out", "not final"]
    term("totals", "--output", path := term.folder / "out/totals.xlsx")
    scores = [cell.value for cell in load_workbook(path).active["F"][1:]]
    assert scores == [11.5, UNMARKED, UNMARKED, UNMARKED, 10, "not submitted"]
