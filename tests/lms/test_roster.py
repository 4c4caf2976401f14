from pathlib import Path

import pytest

from baserate.errors import UserError
from baserate.lms.downloads import Upload
from baserate.lms.names import student_id
from baserate.lms.roster import Person, match_uploads, read_roster

ROSTERS = {
    "id,first_name,last_name,email,lms_user_id\nada,Ada,King,a@u.edu,12.0": (
        "ada",
        "a@u.edu",
        "12",
    ),
    "Class list\nSurname;First name;Student ID\nKing;Ada;007": ("007", "", ""),
    "Name;Username\nKing, Ada;ada": ("ada", "", ""),
    "ID,Last name,First name,Section\n7,King,Ada,A": ("7", "", ""),
    "First name,Last name,ID number,Email address\nAda,King,,a@u.edu": ("a@u.edu", "a@u.edu", ""),
    "Identifier,Full name,Grade\nParticipant 57,Ada King,": ("Ada_King_57", "", ""),
    "LastName,FirstName,ID,SIS Login ID,Section\nKing,Ada,12,,A": ("kingada_12", "", "12"),
    "Student,ID,SIS Login ID,Section,A (1)\n,,,,Manual Posting\n  Points Possible,,,,10\n"
    '"King, Ada",12,ada,A,\n"Student, Test",13,9f3c,A,': ("ada", "", "12"),
}


@pytest.mark.parametrize("text", ROSTERS)
def test_roster_shapes(saved, text):
    id, email, user_id = ROSTERS[text]
    assert read_roster(saved(text)) == [Person(id, "Ada", "King", email, user_id)]


@pytest.mark.parametrize("id", ["a+b", "a[1]", "UNI\\ada", "a/b", "a*", ".."])
def test_unusable_ids_are_refused_by_name_and_line(saved, id):
    with pytest.raises(UserError) as error:
        read_roster(saved(f"id\nbob\n\n{id}\n"))
    assert f"line 4: nbgrader cannot hold the id '{id}'" in str(error.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id\nada\nAda", "line 3: the id 'Ada' is also on line 2"),
        ("id,name\n,Ada King", "line 2: Ada King has no id"),
        ("name,id\nKing, Ada,ada", "line 2: more cells than headings"),
        ("name\nAda", "no column of student ids"),
        ("id,name", "no students"),
    ],
)
def test_faulty_rosters(saved, text, message):
    with pytest.raises(UserError, match=message):
        read_roster(saved(text))


CLASS = [
    Person("ada", "Ada", "King", lms_user_id="12"),
    Person("jose", "José Luis", "de la Peña-Ruiz"),
    Person("li1", "Wei", "Li"),
    Person("li2", "Wei", "Li"),
]


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ([("canvas", "lovelaceada", "12")], ["ada"]),
        ([("canvas", "delapeñaruizjoséluis", "13")], ["jose"]),
        ([("canvas", "kingada", "99")], [None]),
        ([("moodle", "Ada King", "99")], ["ada"]),
        ([("moodle", "Participant", "12")], [None]),
        ([("moodle", "Wei Li", "1")], [None]),
        ([("moodle", "Ada King", "1"), ("moodle", "Ada King", "2")], [None, None]),
        ([("folders", "LI2", "")], ["li2"]),
    ],
)
def test_matching_never_guesses(uploads, expected):
    uploads = [
        Upload(student_id(name, id), name, lms, id, False, Path(), (), None)
        for lms, name, id in uploads
    ]
    matched = {student: person.id for student, person in match_uploads(uploads, CLASS).items()}
    assert [matched.get(upload.student) for upload in uploads] == expected
