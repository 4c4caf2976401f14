"""`baserate course settle`: a person has looked, and the marks stand as they are."""

from collections.abc import Iterator, Sequence

from baserate.course.folders import Course
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.records import Records
from baserate.course.standings import read_standings
from baserate.errors import UserError


def settle(course: Course, name: str, students: Sequence[str]) -> Iterator[str]:
    """Says where each student then stands. The caller holds the course's lock."""
    standings = {each.person.id: each for each in read_standings(course, name)}
    for student in students:
        if student not in standings:
            raise UserError(f"There is no student {student!r}. `status` lists the ids.")
        if standings[student].state != "graded":
            status = standings[student].status
            raise UserError(
                f"{student} has no score to settle: their status is {status!r}. "
                "`baserate course mark` gives one by hand."
            )
        if excess := standings[student].over_maximum:
            raise UserError(f"{student}: {excess[0]} Change that mark first.")
    records = Records(course, name)
    with course.gradebook() as gradebook:
        book = AssignmentGradebook(course, name, gradebook)
        for student in students:
            book.confirm_marks(student)
            records.settle(student, records.read_work(student), standings[student].doubts)
        book.store_lateness(records.handed_in_at)
    for each in read_standings(course, name):
        if each.person.id in students:
            yield f"{each.person.id}: {each.points_so_far:g} / {each.max_points:g}, {each.status}"
            yield from each.doubts
