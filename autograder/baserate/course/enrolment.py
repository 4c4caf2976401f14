"""Who joined and who left between one roster and the next. No work is ever deleted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from baserate.course.folders import Course
from baserate.course.joining import join_ids
from baserate.course.people import add_people, read_people
from baserate.errors import UserError
from baserate.lms.roster import Person
from baserate.storage import read_stored, write_whole

_FILE = "roster.json"


class Enrolment(msgspec.Struct):
    version: Literal[1] = 1
    listed: set[str] = set()
    left: set[str] = set()


class Turnover(NamedTuple):
    is_first: bool
    added: list[Person]
    left: list[Person]
    # A line for each pair of ids that the LMS shows to be one person.
    joined: list[str]


def read_enrolment(course: Course) -> Enrolment | None:
    return read_stored(course.state_folder / _FILE, Enrolment)


def enrol(course: Course, people: Sequence[Person]) -> Turnover:
    with course.gradebook() as gradebook:
        known = read_people(gradebook)
    # Where no roster has been kept, the gradebook stands for it.
    before, listed = read_enrolment(course) or Enrolment(listed=set(known)), {p.id for p in people}
    add_people(course, list(people))
    by_user_id = {person.lms_user_id: person.id for person in people if person.lms_user_id}
    same = {
        person.id: by_user_id[person.lms_user_id]
        for person in known.values()
        if person.id not in listed and person.lms_user_id in by_user_id
    }
    joined = [join_if_possible(course, spare, student) for spare, student in same.items()]
    before.listed -= same.keys()
    now = Enrolment(listed=listed, left=(before.left | before.listed) - listed)
    write_whole(course.state_folder / _FILE, msgspec.json.encode(now, order="sorted"))
    course.share(course.state_folder / _FILE)
    return Turnover(
        not before.listed,
        [person for person in people if person.id not in before.listed],
        [known.get(student, Person(student)) for student in sorted(before.listed - listed)],
        joined,
    )


def join_if_possible(course: Course, spare: str, student: str) -> str:
    try:
        join_ids(course, spare, student)
    except UserError as error:
        return f"{spare} and {student} are one person, but could not be joined. {error}"
    return f"Joined {spare} to {student}: the LMS shows that they are one person."
