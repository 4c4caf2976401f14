"""Reading a class list, and finding in it the person behind an upload."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from baserate.errors import UserError
from baserate.lms import exports
from baserate.lms.downloads import Upload
from baserate.lms.names import exact_keys, name_keys, name_words, pair_up, student_id
from baserate.lms.tables import CsvFile, Row, read_id, read_table
from baserate.portable import id_for_this_system

# Each in order of preference.
ID = ("id", "Username", "Login", "Login ID", "NetID", "Student ID", "Student number", "User ID")
FIRST_NAME = ("First name", "Given name", "Forename", "First")
LAST_NAME = ("Last name", "Surname", "Family name", "Last")
FULL_NAME = ("Full name", "Name", "Student name", "Student")
EMAIL = ("Email", "Email address", "Mail")
HEADINGS = (*ID, *FIRST_NAME, *LAST_NAME, *FULL_NAME, *EMAIL, "ID number", "Identifier")
# nbgrader puts ids into paths, glob patterns and regular expressions, and splits names at "+".
UNUSABLE_IN_ID = re.compile(r'^\.|[+*?\[\](){}|^$\\/:<>"`,\x00-\x1f]')


@dataclass(frozen=True)
class Person:
    id: str
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()


def read_roster(path: Path) -> list[Person]:
    table = read_table(path, HEADINGS)
    if exports.is_canvas(table):
        people = _canvas_people(table)
    else:
        people = _listed_people(_in_english(table))
    if not people:
        raise UserError(f"{path} lists no students.")
    people = [
        (row, replace(each, id=each.id and id_for_this_system(each.id))) for row, each in people
    ]
    lines: dict[str, int] = {}
    for row, person in people:
        place = f"{path}, line {row.line}"
        if not person.id:
            raise UserError(f"{place}: {person.name or person.email or 'this row'} has no id.")
        if found := UNUSABLE_IN_ID.search(person.id):
            raise UserError(
                f"{place}: nbgrader cannot hold the id '{person.id}' because of its "
                f"'{found[0]}'. Give this student another id."
            )
        first_line = lines.setdefault(exact_keys(person.id).pop(), row.line)
        if first_line != row.line:
            raise UserError(f"{place}: the id '{person.id}' is also on line {first_line}.")
    return [person for _, person in people]


def _canvas_people(table: CsvFile) -> list[tuple[Row, Person]]:
    user_id, login, email = table.column("ID"), table.column("SIS Login ID"), table.column(*EMAIL)
    people = []
    for row, name in exports.canvas_students(table):
        # In any language, the login of Canvas's test student is a long hexadecimal number.
        if "teststudent" in name_keys(name) or re.fullmatch("[0-9a-f]{40}", row[login]):
            continue
        id = UNUSABLE_IN_ID.sub("_", row[login]) or student_id(
            "".join(name_words(name)), read_id(row[user_id])
        )
        people.append((row, Person(id, *_split_name(name), row[email], read_id(row[user_id]))))
    return people


def _in_english(table: CsvFile) -> CsvFile:
    """A translated Moodle worksheet, under the headings that say who is who."""
    if not exports.is_translated_worksheet(table):
        return table
    identifier = exports.participant_column(table) or 0
    headings = [""] * len(table.header.cells)
    headings[identifier], grade = "Identifier", exports.grade_columns(table)[0]
    if name := exports.translated_name_column(identifier, grade):
        headings[name] = "Full name"
    for column in range(identifier + 1, grade):
        if any("@" in row[column] for row in table.rows):
            headings[column] = "Email address"
            break
    return replace(table, header=replace(table.header, cells=headings))


def _listed_people(table: CsvFile) -> list[tuple[Row, Person]]:
    first, last, full, email = (
        table.column(*headings) for headings in (FIRST_NAME, LAST_NAME, FULL_NAME, EMAIL)
    )
    user_id, identifier = table.column("lms_user_id"), table.column("Identifier")
    id_column = table.column(*ID)
    if id_column is None:
        # Moodle's exports have no usernames by default, and their ID numbers are optional.
        options = [c for c in (table.column("ID number"), email, identifier) if c is not None]
        if not options:
            raise UserError(
                f"{table.path} has no column of student ids. Head one 'id', 'Username' or 'Email'."
            )
        id_column = next((c for c in options if all(row[c] for row in table.rows)), options[-1])
    people = []
    for row in table.rows:
        if any(row.cells[len(table.header.cells) :]):
            raise UserError(
                f"{table.path}, line {row.line}: more cells than headings. "
                f"Put quotes around any text that holds {table.delimiter!r}."
            )
        if first is not None:  # Beside "First name", a column headed "Name" is the surname.
            names = row[first], row[last if last is not None else full]
        else:
            names = _split_name(row[full]) if last is None else (row[full], row[last])
        id = read_id(row[id_column])
        if id_column == identifier and (found := exports.PARTICIPANT.fullmatch(id)):
            # As in the download, whose file names cannot hold a slash.
            id = student_id(row[full] or found["word"].replace("/", ""), found["id"])
        elif id_column == email:  # Nobody chose this as an id, so it is made to serve as one.
            id = UNUSABLE_IN_ID.sub("_", id)
        people.append((row, Person(id, *names, row[email], read_id(row[user_id]))))
    return people


def _split_name(name: str) -> tuple[str, str]:
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()


def match_uploads(uploads: Sequence[Upload], roster: Sequence[Person]) -> dict[str, Person]:
    """The person behind each `Upload.student`. Unknown and ambiguous uploads are left out."""
    by_user_id = pair_up(
        [exact_keys(upload.lms_id if upload.lms == "canvas" else "") for upload in uploads],
        [exact_keys(person.lms_user_id) for person in roster],
    )
    by_id = pair_up(
        [exact_keys(u.student, u.name if u.lms == "folders" else "") for u in uploads],
        [exact_keys(person.id, person.email) for person in roster],
    )
    by_name = pair_up([name_keys(u.name) for u in uploads], [name_keys(p.name) for p in roster])
    matched: dict[str, Person] = {}
    taken: set[int] = set()
    for pairs in (by_user_id, by_id, by_name):
        for position, partner in pairs.items():
            upload = uploads[position]
            if partner is None or partner in taken or upload.student in matched:
                continue
            person = roster[partner]
            # Canvas's own IDs show that this is another person of the same name.
            if pairs is by_name and upload.lms == "canvas" and person.lms_user_id.isdecimal():
                continue
            matched[upload.student] = person
            taken.add(partner)
    return matched
