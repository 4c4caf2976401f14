"""Who joined and who left between one roster and the next. Nobody is ever deleted."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from baserate.course.folders import Course
from baserate.course.intake import add_people
from baserate.course.standings import read_people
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


def read_enrolment(course: Course) -> Enrolment | None:
    return read_stored(course.state_folder / _FILE, Enrolment)


def enrol(course: Course, people: Sequence[Person]) -> Turnover:
    with course.gradebook() as gradebook:
        known = read_people(gradebook)
    # Where no roster has been kept, the gradebook stands for it.
    before, listed = read_enrolment(course) or Enrolment(listed=set(known)), {p.id for p in people}
    add_people(course, list(people))
    now = Enrolment(listed=listed, left=(before.left | before.listed) - listed)
    write_whole(course.state_folder / _FILE, msgspec.json.encode(now, order="sorted"))
    course.share(course.state_folder / _FILE)
    return Turnover(
        not before.listed,
        [person for person in people if person.id not in before.listed],
        [known.get(student, Person(student)) for student in sorted(before.listed - listed)],
    )
