import pytest

from baserate.errors import UserError
from baserate.lms.roster import Person
from baserate.lms.sheets import Mark, fill_sheet

CANVAS = (
    "Student,ID,SIS Login ID,Section,PR-AUC (77)\r\n"
    "    Points Possible,,,,10.00\r\n"
    '"King, Ada",12,ada,"A",{}\r\n'
    '"Li, Wei",13,li1,A,{}\r\n'
    '"Li, Wei",14,li2,A,{}\r\n'
)
BLANK = (
    "Student,ID,SIS Login ID,Section,PR-AUC (77),Bayes (78),Final Score (2026)\r\n"
    "    Points Possible,,,,10.00,20.00,(read only)\r\n"
    '"King, Ada",12,ada,"A",,,0\r\n'
    '"Li, Wei",13,li1,A,,,0\r\n'
)
MOODLE = (
    "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade\n"
    "Participant 5,Ada King,a@u.edu,Submitted,Team A,{},100.00\n"
    "Participant 6,Wei Li,w@u.edu,Submitted,Team B,{},100.00\n"
    "Participant 7,Bo Ek,b@u.edu,Submitted,Team B,{},100.00\n"
)
GERMAN = (
    "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung\n"
    'Teilnehmer/in5,Ada King,Abgegeben,Team A,{},"10,00"\n'
    'Teilnehmer/in6,Wei Li,Abgegeben,Team B,{},"10,00"\n'
)


def mark(id, lms="", lms_id="", points=7.5, **details):
    return Mark(Person(id, **details), lms, lms_id, points, 10)


@pytest.mark.parametrize(
    ("sheet", "given", "cells"),
    [
        (CANVAS, mark("ada", "canvas", "14"), ("", "", "7.5")),
        (CANVAS.replace(",14,", ",14.0,"), mark("x", lms_user_id="14"), ("", "", "7.5")),
        (CANVAS, mark("LI1", points=0), ("", "0", "")),
        (CANVAS, mark("x", first_name="Ada", last_name="King", points=10), ("10", "", "")),
        (CANVAS, mark("x", first_name="Wei", last_name="Li"), ("", "", "")),
        (CANVAS, mark("x", "canvas", "99", first_name="Ada", last_name="King"), ("", "", "")),
        (CANVAS, mark("ada", points=None), ("", "", "")),
        (CANVAS.replace(",", ";").replace(".", ","), mark("ada"), ("7,5", "", "")),
        (MOODLE, mark("Wei_Li_6", "moodle", "6"), ("", "75", "")),
        (MOODLE, mark("Participant_6", "moodle", "6"), ("", "75", "")),
        (MOODLE, mark("x", email="B@u.edu", lms_user_id="5"), ("", "", "75")),
        (MOODLE, mark("Team_B_5", "moodle", "5"), ("", "75", "75")),
        (MOODLE, mark("Team_C_5", "moodle", "5"), ("", "", "")),
        (GERMAN, mark("Ada_King_5", "moodle", "5"), ('"7,5"', "")),
        (GERMAN, mark("Team_B_5", "moodle", "5"), ("", '"7,5"')),
    ],
)
def test_a_mark_reaches_its_row_and_nothing_else_changes(saved, sheet, given, cells):
    result = fill_sheet(saved(sheet.format("", "", "")), [given], "pr_auc")
    assert result.content.decode() == sheet.format(*cells)
    assert result.filled == sum(map(bool, cells))
    assert result.filled or len(result.notes) == 1


def test_existing_grades_are_kept(saved):
    sheet = CANVAS.format("EX", "3.00", "7.50")
    result = fill_sheet(saved(sheet), [mark("ada"), mark("li1"), mark("li2")], "pr_auc")
    assert (result.content.decode(), result.filled) == (sheet, 1)
    assert result.notes == [
        "King, Ada (line 3): kept 'EX'. Clear the cell to replace it with 7.5.",
        "Li, Wei (line 4): kept '3.00'. Clear the cell to replace it with 7.5.",
    ]


def test_two_marks_for_one_row_fill_nothing(saved):
    result = fill_sheet(saved(BLANK), [mark("ada"), mark("ADA", points=1)], "pr_auc")
    assert result.filled == 0
    assert all("ambiguous" in note for note in result.notes)


@pytest.mark.parametrize("label", ["Points Possible", "Mögliche Punkte"])
@pytest.mark.parametrize("column", ["bayes", "Bayes (78)"])
def test_a_chosen_column_is_scaled(saved, column, label):
    sheet = saved(BLANK.replace("Points Possible", label))
    result = fill_sheet(sheet, [mark("ada"), mark("li1")], "pr_auc", column)
    assert b'ada,"A",15\r\n' in result.content
    assert result.notes == ["Scaled from 10 points to the sheet's 20."]


def test_a_sheet_with_no_maximum_is_not_scaled(saved):
    sheet = saved("Student,ID,Section,Lab (3)\nAda,12,A,")
    result = fill_sheet(sheet, [mark("Ada", "folders")], "lab")
    assert result.content.endswith(b"A,7.5")
    assert "no maximum" in result.notes[0]


@pytest.mark.parametrize(
    ("sheet", "column", "message"),
    [
        (BLANK, None, r"--column: 'PR-AUC \(77\)', 'Bayes \(78\)'\.$"),
        (BLANK, "ID", "no single column is headed 'ID'"),
        (BLANK.replace("20.00", '"1,000"'), "Bayes", "'1,000' is not a plain number"),
        ('Identifier,Grade,Scale\nParticipant 5,,"Fail\nPass"', None, "scale"),
        ('ID,Bewertung,Skala\nTeilnehmer/in5,,"Nein\nJa"', None, "--column"),
        ('ID,Bewertung,Skala\nTeilnehmer/in5,,"Nein\nJa"', "Bewertung", "scale"),
        ("name,score\nAda,", None, "neither a Canvas"),
    ],
)
def test_sheets_that_cannot_be_filled(saved, sheet, column, message):
    with pytest.raises(UserError, match=message):
        fill_sheet(saved(sheet), [mark("ada")], "other", column)
