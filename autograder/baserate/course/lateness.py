"""Due dates and times of handing in."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime, timedelta

import dateutil.parser
import dateutil.tz
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.utils import parse_utc

from baserate.course.folders import Course
from baserate.course.settings import SETTINGS_FILE
from baserate.standing.lateness import Lateness
from baserate.storage import write_whole


def due_date(course: Course, name: str, gradebook: Gradebook) -> datetime | None:
    """In UTC. It is the gradebook's, unless `due` has been edited since it was last applied."""
    try:
        stored: datetime | None = gradebook.find_assignment(name).duedate
    except MissingEntry:
        stored = None
    due, path = course.settings.assignment(name).due_in_utc(), course.records_folder(name) / "due"
    if not path.exists():
        return due or stored
    return stored if path.read_text() == str(due) else due


def apply_due_date(course: Course, name: str, gradebook: Gradebook) -> None:
    due = due_date(course, name, gradebook)
    gradebook.update_or_create_assignment(name).duedate = due
    gradebook.db.commit()
    applied = str(course.settings.assignment(name).due_in_utc())
    write_whole(course.records_folder(name) / "due", applied)


def in_the_courses_zone(course: Course, name: str, utc: datetime) -> datetime:
    """That of the assignment's `due`, or else this computer's."""
    due = course.settings.assignment(name).due
    return utc.replace(tzinfo=UTC).astimezone(due.tzinfo if isinstance(due, datetime) else None)


def lateness_of(
    course: Course, name: str, student: str, due: datetime, handed_in: datetime, extra: timedelta
) -> Lateness:
    """From times in UTC, and the `extra` time that the student was given in nbgrader."""
    terms, policy = course.settings.assignment(name), course.settings.late_policy(name)
    return Lateness(
        in_the_courses_zone(course, name, due),
        in_the_courses_zone(course, name, handed_in),
        extra + timedelta(days=terms.extensions.get(student, 0)),
        timedelta(minutes=policy.grace_minutes),
        policy.percent_per_day,
    )


def unknown_extensions(extensions: Iterable[str], known: Collection[str]) -> list[str]:
    return [
        f"{SETTINGS_FILE} gives an extension to {student!r}, who is not in this course. "
        "Mend the id, or import a roster that has it."
        for student in sorted(extensions)
        if student not in known
    ]


def read_timestamp(text: str, exchange_zone: str) -> datetime:
    """In UTC. nbgrader writes a zone's abbreviation, such as PST, and then cannot read it."""
    moment, _, label = text.rpartition(" ")
    if " " not in moment:
        found: datetime = parse_utc(text)
        return found
    naive = dateutil.parser.parse(moment, ignoretz=True)
    # The label tells apart the two hours that share a time when the clocks go back.
    for fold in (0, 1):
        local = naive.replace(tzinfo=dateutil.tz.gettz(exchange_zone), fold=fold)
        if local.tzname() == label:
            return local.astimezone(UTC).replace(tzinfo=None)
    zone = dateutil.parser.parse(f"00:00 {label}").tzinfo if label[0] in "+-" else None
    if (zone := zone or dateutil.tz.gettz(label)) is None:
        raise ValueError(f"unknown time zone {label}")
    return naive.replace(tzinfo=zone).astimezone(UTC).replace(tzinfo=None)
