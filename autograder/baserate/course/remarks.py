"""Settings that do not do what an instructor would expect of them."""

from collections.abc import Iterator, Sequence

from baserate.course.folders import Course
from baserate.course.lateness import due_date, unknown_extensions
from baserate.course.records import Records
from baserate.course.settings import SETTINGS_FILE
from baserate.standing.standing import Standing
from baserate.work.unread import listed


def remarks_on_settings(course: Course, name: str, standings: Sequence[Standing]) -> Iterator[str]:
    terms, records = course.settings.assignment(name), Records(course, name)
    yield from unknown_extensions(terms.extensions, {each.person.id for each in standings})
    with course.gradebook() as gradebook:
        due = due_date(course, name, gradebook)
    if terms.due and due != terms.due_in_utc():
        stands = f"{due} UTC" if due else "none"
        yield f"The due date is Formgrader's ({stands}), set after the one in {SETTINGS_FILE}."

    has_a_penalty = bool(course.settings.late_policy(name).percent_per_day)
    if due is None:
        if has_a_penalty or terms.extensions:
            yield f"{name} has no due date, so the late policy and extensions do nothing."
        return
    imports = records.imports.students
    timeless = [
        student
        for student in course.submitters(name)
        if not (student in imports and imports[student].lms == "moodle")
        and records.handed_in_at(student) is None
    ]
    if extended := [student for student in timeless if student in terms.extensions]:
        yield (
            f"The extension for {listed(extended)} does nothing: their work came with no time. "
            "With Canvas, give it in Canvas."
        )
    if has_a_penalty and timeless:
        yield (
            f"The late policy does nothing for {listed(timeless)}: their work came with no time. "
            "With Canvas, set the late policy in Canvas."
        )
