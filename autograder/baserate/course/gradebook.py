"""One assignment's rows in nbgrader's gradebook. Only automatic scores are ever written."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import update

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
        scores: Mapping[str, float],
        changed: set[str],
    ) -> None:
        """Store a submission's scores in one transaction.

        A cell with no score is for a person to give. A manual mark stays; if the work that it was
        given for has `changed`, it is flagged for another look.
        """
        notebook_id = self._submitted_notebook(student, timestamp)
        grade = api.Grade
        rows = self._db.query(grade.id, grade.cell_id, grade.manual_score, grade.needs_manual_grade)
        changes = []
        for row in rows.filter(grade.cell_id.in_(self._own), grade.notebook_id == notebook_id):
            name, by_hand = self._own[row.cell_id], row.manual_score is not None
            flag = row.needs_manual_grade or name in changed if by_hand else name not in scores
            changes.append(
                {"id": row.id, "auto_score": scores.get(name), "needs_manual_grade": flag}
            )
        self._db.execute(update(grade), changes)
        self._db.commit()

    def _submitted_notebook(self, student: str, timestamp: datetime | None) -> str:
        """Its id. Gradebook.add_submission would commit empty rows, and is ten times slower."""
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        whose = {"assignment_id": self._assignment.id, "student_id": student}
        if submission_id := self._db.query(submission.id).filter_by(**whose).scalar():
            self._db.execute(update(submission), [{"id": submission_id, "timestamp": timestamp}])
            found = self._db.query(notebook.id).filter_by(notebook_id=self._notebook.id)
            return str(found.filter_by(assignment_id=submission_id).scalar())

        def add(table: Any, rows: list[dict[str, Any]]) -> None:
            if rows:
                self._db.execute(table.__table__.insert(), rows)

        if not self._db.query(api.Student.id).filter_by(id=student).scalar():
            add(api.Student, [{"id": student}])
        submission_id = api.new_uuid()
        add(submission, [{"id": submission_id, "timestamp": timestamp, **whose}])
        ids = {each: api.new_uuid() for each in self._assignment.notebooks}
        for each, new_id in ids.items():
            add(notebook, [{"id": new_id, "notebook_id": each.id, "assignment_id": submission_id}])
            for table, cells in (api.Grade, each.grade_cells), (api.Comment, each.solution_cells):
                add(
                    table,
                    [{"cell_id": c.id, "notebook_id": new_id} for c in cells + each.task_cells],
                )
        return str(ids[self._notebook])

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
