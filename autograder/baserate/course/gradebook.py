"""One assignment's rows in nbgrader's gradebook. Only automatic scores are ever written."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from baserate.course.folders import Course
from baserate.course.release import cell_points, store_terms
from baserate.errors import UserError


class Ledger:
    def __init__(self, course: Course, name: str, gradebook: api.Gradebook) -> None:
        self._course, self._name, self._gradebook = course, name, gradebook
        self._db = gradebook.db
        store_terms(course, name, gradebook)
        self._db().expire_on_commit = False
        self._assignment = gradebook.find_assignment(name)
        notebooks = self._assignment.notebooks
        self._notebook: Any = next((each for each in notebooks if each.name == name), None)
        # Every cell with points, in this notebook and any that the instructor added.
        self.cells = {c.id: c for each in notebooks for c in each.grade_cells + each.task_cells}
        self._own = {c.id: c.name for c in self.cells.values() if c.notebook is self._notebook}
        self.points = cell_points(course.exercises(name))
        missing = {cell for cell, value in self.points.items() if value} - set(self._own.values())
        dropped = {cell.partition("-")[0] for cell in self._own.values() if cell not in self.points}
        if missing or dropped & {exercise.name for exercise in course.available}:
            raise UserError(
                f"The gradebook's {name} does not match baserate.toml. Run `baserate course init`, "
                f"then `nbgrader generate_assignment {name} --force`."
            )

    def students_with_rows(self) -> set[str]:
        rows = self._db.query(api.SubmittedAssignment.student_id)
        return {student for (student,) in rows.filter_by(assignment_id=self._assignment.id)}

    def save(
        self,
        student: str,
        timestamp: datetime | None,
        scores: Mapping[str, float | None],
        changed: set[str],
    ) -> None:
        """Store a submission's scores in one transaction.

        A score of None is for a person to give. A manual mark stays; if the work that it was
        given for has `changed`, it is flagged for another look.
        """
        submission = self._submission(student)
        submission.timestamp = timestamp
        notebook = next(n for n in submission.notebooks if n.notebook_id == self._notebook.id)
        grades = self._db.query(api.Grade).filter(
            api.Grade.cell_id.in_(self._own), api.Grade.notebook_id == notebook.id
        )
        for grade in grades:
            name = self._own[grade.cell_id]
            grade.auto_score = scores.get(name)
            if grade.manual_score is None:
                grade.needs_manual_grade = grade.auto_score is None
            elif name in changed:
                grade.needs_manual_grade = True
        self._db.commit()

    def _submission(self, student: str) -> Any:
        rows = self._db.query(api.SubmittedAssignment)
        found = rows.filter_by(assignment_id=self._assignment.id, student_id=student).one_or_none()
        if found is None:
            self._gradebook.update_or_create_student(student)
            return self._gradebook.add_submission(self._name, student)
        return found

    def rows(self, table: Any, *columns: Any) -> dict[str, list[Any]]:
        """The class's rows of Grade or Comment, by student, in one query."""
        submission = api.SubmittedAssignment
        query = (
            self._db.query(submission.student_id, table.notebook_id, table.cell_id, *columns)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.assignment_id == submission.id)
            .join(table, table.notebook_id == api.SubmittedNotebook.id)
            .filter(submission.assignment_id == self._assignment.id)
        )
        by_student = defaultdict(list)
        for row in query:
            by_student[row.student_id].append(row)
        return by_student

    def settle_late_penalties(self) -> dict[str, float]:
        """Work out penalties afresh, since they follow manual marks and extensions too."""
        step = AssignLatePenalties(config=self._course.config)
        step.assignment_id = self._name
        step.init_plugin()
        grades = self.rows(api.Grade, api.Grade.score)
        penalties: dict[str, float] = defaultdict(float)
        notebooks = (
            self._db.query(api.SubmittedAssignment, api.SubmittedNotebook)
            .join(api.SubmittedAssignment.notebooks)
            .filter(api.SubmittedAssignment.assignment_id == self._assignment.id)
        )
        for submission, notebook in notebooks.all():
            student, penalty = submission.student_id, None
            if self._assignment.duedate and (late := submission.total_seconds_late):
                score = sum(row.score for row in grades[student] if row.notebook_id == notebook.id)
                penalty = step.plugin_inst.late_submission_penalty(student, score, late)
                penalty = min(max(penalty or 0, 0), score)
                penalties[student] += penalty
            notebook.late_submission_penalty = penalty
        self._db.commit()
        return penalties
