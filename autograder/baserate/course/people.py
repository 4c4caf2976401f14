"""The students in nbgrader's gradebook."""

from collections.abc import Iterable
from dataclasses import asdict

from nbgrader import api

from baserate.course.folders import Course
from baserate.lms.roster import Person


def read_people(gradebook: api.Gradebook) -> dict[str, Person]:
    student = api.Student
    columns = (student.first_name, student.last_name, student.email, student.lms_user_id)
    rows = gradebook.db.query(student.id, *columns)
    return {row.id: Person(*(value or "" for value in row)) for row in rows}


def add_people(course: Course, people: Iterable[Person]) -> None:
    """Add or update students. A blank erases nothing."""
    with course.gradebook() as gradebook:
        known = {student.id: student for student in gradebook.db.query(api.Student)}
        for person in people:
            student = known.get(person.id) or api.Student()
            for field, value in asdict(person).items():
                setattr(student, field, value or getattr(student, field))
            gradebook.db.add(student)
        gradebook.db.commit()
