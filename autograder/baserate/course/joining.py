"""Making one student of two ids. The caller holds the course's lock."""

import shutil
from contextlib import suppress

from nbgrader import api

from baserate.course.folders import Course
from baserate.course.people import read_people
from baserate.course.records import Records
from baserate.errors import UserError

_STEPS = ("submitted", "autograded", "feedback")


def join_ids(course: Course, spare: str, student: str) -> None:
    """The gradebook changes last, so a join that was cut short can be run again."""
    with course.gradebook() as gradebook:
        known = read_people(gradebook)
        names = {*course.settings.assignments, *(each.name for each in gradebook.assignments)}
        if student not in known:
            raise UserError(f"There is no student {student!r}. Import a roster that has them.")
        has_work = [name for name in sorted(names) if spare in course.submitters(name)]
        if spare == student or (spare not in known and not has_work):
            raise UserError(f"There is no other student {spare!r}. `status` lists the ids.")
        submissions = gradebook.db.query(api.SubmittedAssignment)
        theirs = {each.name for each in submissions.filter_by(student_id=student)}
        moving = submissions.filter_by(student_id=spare).all()
        twice = [name for name in has_work if student in course.submitters(name)]
        twice += [each.name for each in moving if each.name in theirs]
        if twice:
            raise UserError(
                f"Both have work in {twice[0]}, and only one can count. Nothing was changed. "
                f"Give {student} their score there with `baserate course mark`, and excuse {spare}."
            )
        for name in names:
            _move_files(course, name, spare, student)
        for each in moving:
            each.student_id = student
        gradebook.db.flush()
        if spare in known:
            kept = gradebook.find_student(student)
            kept.lms_user_id = kept.lms_user_id or known[spare].lms_user_id or None
            gradebook.db.query(api.Student).filter_by(id=spare).delete()
        gradebook.db.commit()


def _move_files(course: Course, name: str, spare: str, student: str) -> None:
    for step in _STEPS:
        old, new = course.path(step, name, spare), course.path(step, name, student)
        if old.is_dir() and not new.exists():
            new.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(old, new)
            with suppress(OSError):  # It may still hold other assignments.
                old.parent.rmdir()
    if name in course.settings.assignments:
        Records(course, name).move(spare, student)
