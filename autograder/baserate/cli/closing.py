"""`baserate course mark`, `excuse`, `close`, `reopen` and `join`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from baserate.course import closing
from baserate.course.folders import Course
from baserate.course.joining import join_ids
from baserate.course.standings import read_standings
from baserate.errors import UserError
from baserate.pages.terminal import printable, standings_table
from baserate.wording import counted


def mark(
    assignment: str, student: str, points: float, part: str | None, reason: str, course: Path
) -> None:
    if not reason.strip():
        raise UserError("Give a reason. The student sees it with the score.")
    with (opened := Course.open(course)).lock():
        if part:
            closing.give_mark(opened, assignment, student, part, points, reason)
        else:
            closing.give_score(opened, assignment, student, points, reason)
    _show(opened, assignment, [student])


def excuse(assignment: str, students: list[str], course: Path) -> None:
    with (opened := Course.open(course)).lock():
        closing.excuse(opened, assignment, students)
    _show(opened, assignment, students)


def reopen(assignment: str, students: list[str], course: Path) -> None:
    with (opened := Course.open(course)).lock():
        closing.reopen(opened, assignment, students)
    _show(opened, assignment, students)


def close(assignment: str, course: Path) -> None:
    with (opened := Course.open(course)).lock():
        missing = closing.give_zeros(opened, assignment)
    print(printable(f"Gave 0 to {counted(len(missing), 'student')}. {', '.join(missing)}").strip())
    standings = read_standings(opened, assignment)
    left = Counter(s.status for s in standings if s.points is None and s.state != "excused")
    if left:
        print(f"Not final yet: {', '.join(f'{n} {status}' for status, n in left.items())}.")
    else:
        print(f"Every score in {assignment} is final.")


def join(spare: str, student: str, course: Path) -> None:
    with (opened := Course.open(course)).lock():
        join_ids(opened, spare, student)
    print(printable(f"The work and marks of {spare} are now {student}'s."))


def _show(course: Course, assignment: str, students: Sequence[str]) -> None:
    print(standings_table([closing.standing_of(course, assignment, each) for each in students]))
