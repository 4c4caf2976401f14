"""A lesson with more than one written question, added after the first was marked."""

import json

import pytest
from openpyxl import load_workbook

from marking import editing, rows_of
from notebooks import as_colab_saves
from support import mark, write
from term import Term, baserate

SECRET, PUBLIC = "solutions/13_ranges/", "exercises/13_ranges/"
REGION = '<!-- #region tags=["written"] -->\n*Write your answer here.*\n<!-- #endregion -->\n'
# The last begins with the words of the one before it.
MORE = f"\nWhy?\n\n{REGION}\nWhy? Name\na better one.\n\n{REGION}"


def add_questions(own):
    lesson, manifest = own / PUBLIC / "README.md", own / PUBLIC / "exercise.toml"
    lesson.write_text(lesson.read_text() + MORE)
    assert "It has 3, not 1" in baserate("verify", status=None)
    manifest.write_text(manifest.read_text().replace("questions = 1", "questions = 3"))


def answered(notebook, *answers):
    parsed = json.loads(notebook.read_text())
    blanks = [cell for cell in parsed["cells"] if "-written-answer" in cell["id"]]
    for cell, answer in zip(blanks, answers, strict=True):
        cell["source"] = answer or cell["source"]
    return json.dumps(parsed)


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    baserate("new", "ranges")
    return tmp_path


def test_each_answer_is_found_marked_and_returned_and_the_first_keeps_its_mark(own):
    term, code = Term(own / "course"), (own / SECRET / "ranges.py").read_text()
    settings = "[assignments.hw]\nexercises = ['ranges']\n"
    write(term.folder, {"baserate.toml": f"version = 1\nsolutions = '../solutions'\n{settings}"})
    baserate("course", "init", term.folder)
    term("handout", "hw")
    term.hand_in("ada", {"ranges.py": code, "hw.ipynb": term.notebook("Outliers.")})
    term.grade()
    mark(term.folder, "ada", "ranges-written-answer", 2)
    source = term.folder / "source/hw/hw.ipynb"
    source.write_text(source.read_text().replace("some values", "a few values"))

    add_questions(own)
    write(own, {SECRET + "written-2.md": "Because.", SECRET + "written-3.md": "The IQR."})
    term("handout", "hw")
    colab = answered(term.folder / "out/hw-colab.ipynb", "One.", None, "Three.")
    without_ids = json.loads(answered(term.folder / "release/hw/hw.ipynb", "I.", "II.", "III."))
    for cell in without_ids["cells"]:
        cell["id"], cell["metadata"] = None, {}
    term.hand_in("bob", {"ranges.py": code, "hw.ipynb": as_colab_saves(colab)})
    term.hand_in("cy", {"ranges.py": code, "hw.ipynb": json.dumps(without_ids)})
    term.grade()
    term("workbooks", "hw")
    path = term.folder / "out/hw-workbooks/hw.xlsx"
    last = load_workbook(path)["ranges 3"]
    assert (last["B1"].value, last["B2"].value) == ("Why? Name a better one.", "The IQR.")
    with editing(path) as book:
        found = [{s: row["Answer"].value for s, row in rows_of(each).items()} for each in book]
        for sheet, points in zip(book, (2, 1, 0.5), strict=True):
            for row in rows_of(sheet).values():
                row["Mark"].value = points
    assert found == [
        {"ada": "Outliers.", "bob": "One.", "cy": "I."},
        {"cy": "II."},
        {"bob": "Three.", "cy": "III."},
    ]
    assert "5 imported" in term("marks", "hw", path)
    assert term.scores() == {"ada": 12, "bob": 12.5, "cy": 13.5}
    assert b"Written question 3" in term.feedback()["cy.html"]


def test_verify_wants_each_model_answer_and_pack_names_each_blank(own):
    add_questions(own)
    write(own, {SECRET + "written.md": "With no rubric.", SECRET + "written-2.md": "Because."})
    said = baserate("verify", status=1)
    assert "written-3.md, the model answer" in said and said.count("is missing") == 1
    baserate("init", "work")
    notebook = own / "work" / PUBLIC / "ranges.ipynb"
    notebook.write_text(answered(notebook, "One.", None, "Three."))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(own / "work")
        said = " ".join(baserate("pack", status=None).split())
    assert '1 "One." written question 2 blank in its answer cell' in said and '3 "Th' in said
