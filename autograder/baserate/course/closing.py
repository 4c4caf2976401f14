"""What an instructor rules by hand, so that a term can end. The caller holds the course's lock."""

from collections.abc import Sequence

from baserate.course.folders import Course
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.records import Decision, Records
from baserate.course.standings import read_standings
from baserate.errors import UserError
from baserate.standing.standing import Item, Standing

_MISSING = "Nothing was handed in."


def standing_of(course: Course, name: str, student: str) -> Standing:
    if not (found := read_standings(course, name, only=student)):
        raise UserError(f"There is no student {student!r}. `status` lists the ids.")
    return found[0]


def give_score(course: Course, name: str, student: str, points: float, reason: str) -> None:
    """For the whole assignment. No late penalty is taken from it."""
    maximum, records = standing_of(course, name, student).max_points, Records(course, name)
    _require_within(points, maximum)
    has_work = student in course.submitters(name)
    digest = records.read_work(student).digest_with_documents() if has_work else ""
    records.decisions[student] = Decision(points, reason, digest, maximum)
    records.save_decisions()


def give_mark(
    course: Course, name: str, student: str, part: str, points: float, reason: str
) -> None:
    standing = standing_of(course, name, student)
    if student in Records(course, name).decisions and not any(i.result for i in standing.items):
        raise UserError(f"You have ruled on the whole for {student}. Run `reopen` first.")
    if not any(item.result for item in standing.items):
        raise UserError(
            f"{student} has no graded parts. Leave out --part to give a score for the whole."
        )
    items = [item for item in standing.items if item.result or item.is_written]
    chosen = [item for item in items if part in _names_of(item)]
    if len(chosen) != 1:
        known = ", ".join(item.name for item in items)
        raise UserError(f"No single part is named {part!r}. Choose from: {known}.")
    _require_within(points, chosen[0].max_points)
    with course.gradebook() as gradebook:
        book = AssignmentGradebook(course, name, gradebook)
        book.mark(student, chosen[0].name, points, reason)
        book.store_lateness(Records(course, name).handed_in_at)


def excuse(course: Course, name: str, students: Sequence[str]) -> None:
    records = Records(course, name)
    for student in students:
        records.decisions[standing_of(course, name, student).person.id] = Decision(None)
    records.save_decisions()


def reopen(course: Course, name: str, students: Sequence[str]) -> None:
    records = Records(course, name)
    for student in students:
        if records.decisions.pop(student, None) is None:
            raise UserError(f"{student} has no excuse, zero or whole score in {name} to take back.")
    records.save_decisions()


def give_zeros(course: Course, name: str) -> list[str]:
    """To those whose work is missing. A zero holds only until some work comes in."""
    records, standings = Records(course, name), read_standings(course, name)
    if not course.submitters(name):
        raise UserError(f"Nobody's work is here yet. Grade {name} first.")
    missing = [each.person.id for each in standings if each.state == "not_submitted"]
    records.decisions.update(dict.fromkeys(missing, Decision(0, _MISSING)))
    records.save_decisions()
    return missing


def _names_of(item: Item) -> set[str]:
    """Such as pr_auc-chance_level and chance_level."""
    return {item.name, item.name.partition("-")[2]}


def _require_within(points: float, maximum: float) -> None:
    if points > maximum:
        raise UserError(f"{points:g} is above the maximum of {maximum:g}.")
