"""One assignment's rows in nbgrader's gradebook. Grading writes only automatic scores."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import update

from baserate.course.folders import Course
from baserate.course.lateness import due_date
from baserate.course.release import cell_points
from baserate.exercise.questions import task_cell
from baserate.results import SubmissionResult

HandedIn = Callable[[str], datetime | None]


def is_handed_in_again(course: Course, name: str, student: str) -> bool:
    new, old = (
        course.path(s, name, student) / "timestamp.txt" for s in ("submitted", "autograded")
    )
    return new.is_file() and old.is_file() and new.read_bytes() != old.read_bytes()


class HandMark(NamedTuple):
    """What a person gave."""

    mark: float | None
    comment: str


class AssignmentGradebook:
    """Opening one writes nothing."""

    def __init__(self, course: Course, name: str, gradebook: api.Gradebook) -> None:
        self._course, self._name, self._gradebook = course, name, gradebook
        self._db = gradebook.db
        self._db().expire_on_commit = False
        found = self._db.query(api.Assignment).filter_by(name=name).one_or_none()
        self._assignment = found or api.Assignment(name=name)
        notebooks = self._assignment.notebooks
        self._notebook: Any = next((each for each in notebooks if each.name == name), None)
        # Every cell with points, in this notebook and any that the instructor added.
        self.cells = {c.id: c for each in notebooks for c in each.grade_cells + each.task_cells}
        self._own = {c.id: c.name for c in self.cells.values() if c.notebook is self._notebook}
        self.points = {
            c: value for c, value in cell_points(course.exercises(name)).items() if value
        }

    @property
    def follows_settings(self) -> bool:
        """Whether the gradebook has the cells and points that baserate.toml asks for."""
        exercises = {exercise.name for exercise in self._course.available}
        stored = {name: self.cells[cell].max_score for cell, name in self._own.items()}
        return self.points == {n: p for n, p in stored.items() if n.partition("-")[0] in exercises}

    def scores(self) -> dict[str, dict[str, float | None]]:
        """What is stored for each student, by cell. Any late penalty is one more, below zero."""
        grade, scores = api.Grade, defaultdict[str, dict[str, float | None]](dict)
        for student, rows in self.rows(
            grade, grade.score, grade.auto_score, grade.manual_score
        ).items():
            for row in rows:
                is_given = (row.auto_score, row.manual_score) != (None, None)
                scores[student][self.cells[row.cell_id].name] = row.score if is_given else None
        for submission, notebook in self._notebooks():
            if penalty := notebook.late_submission_penalty:
                its = scores[submission.student_id]
                its["late penalty"] = (its.get("late penalty") or 0) - penalty
        return scores

    def students_with_rows(self) -> set[str]:
        rows = self._db.query(api.SubmittedAssignment.student_id)
        return {student for (student,) in rows.filter_by(assignment_id=self._assignment.id)}

    def has_scores_of(self, result: SubmissionResult, rows: Iterable[Any]) -> bool:
        """Whether a student's `rows` hold this result, which a kill or a removal can undo."""
        stored = {self.cells[row.cell_id].name: row.auto_score for row in rows}
        return all(stored.get(task_cell(t.exercise, t.task)) == t.points for t in result.tasks)

    def save(self, student: str, scores: Mapping[str, float], changed: set[str]) -> None:
        """Store a submission's scores in one transaction.

        A cell with no score is for a person to give. A mark, extra credit or a comment stays; if
        the work that it was given for has `changed`, it is flagged for another look.
        """
        notebook_id = self._submitted_notebook(student)
        grade = api.Grade
        given = (grade.manual_score, grade.extra_credit, grade.auto_score, grade.needs_manual_grade)
        rows = self._db.query(grade.id, grade.cell_id, *given)
        commented = self._commented_on(notebook_id) if changed else set()
        changes = []
        for row in rows.filter(grade.cell_id.in_(self._own), grade.notebook_id == notebook_id):
            name = self._own[row.cell_id]
            was_scored = row.manual_score is not None or row.auto_score is not None
            is_looked_at = row.manual_score is not None or row.extra_credit or name in commented
            needs_a_look = (was_scored and row.needs_manual_grade) or (
                is_looked_at and name in changed
            )
            flag = bool(needs_a_look) or (row.manual_score is None and name not in scores)
            changes.append(
                {"id": row.id, "auto_score": scores.get(name), "needs_manual_grade": flag}
            )
        self._db.execute(update(grade), changes)
        self._db.commit()

    def _commented_on(self, notebook_id: str) -> set[str]:
        comment, cell = api.Comment, api.BaseCell
        rows = self._db.query(cell.name).join(comment, comment.cell_id == cell.id)
        rows = rows.filter(comment.notebook_id == notebook_id, comment.manual_comment != "")
        return {name for (name,) in rows}

    def mark(self, student: str, cell: str, points: float, reason: str) -> None:
        """As a person would in Formgrader."""
        notebook = self._gradebook.find_submission_notebook(self._name, self._name, student)
        grade = next(each for each in notebook.grades if each.name == cell)
        grade.manual_score, grade.needs_manual_grade = points, False
        comment = next((each for each in notebook.comments if each.name == cell), None)
        comment = comment or api.Comment(cell_id=grade.cell_id, notebook_id=notebook.id)
        comment.manual_comment = reason
        self._db.add(comment)
        self._db.commit()

    def give(
        self, student: str, cell: str, before: HandMark, after: HandMark, is_seen: bool
    ) -> bool:
        """False if it no longer has `before`, as Formgrader takes no lock. The caller commits."""
        grade, comment = api.Grade, api.Comment
        notebook_id = self._submitted_notebook(student)
        # An answer is two cells of one name: one has the grade, and the other the comment.
        cells = [*self._notebook.grade_cells, *self._notebook.solution_cells]
        ids = [each.id for each in cells if each.name == cell]
        its_grade = (grade.notebook_id == notebook_id) & grade.cell_id.in_(ids)
        its_comment = (comment.notebook_id == notebook_id) & comment.cell_id.in_(ids)
        mark = self._db.query(grade.manual_score).filter(its_grade).scalar()
        text = self._db.query(comment.manual_comment).filter(its_comment).scalar()
        if before != (mark, text or ""):
            return False
        marked = {"manual_score": after.mark} | ({"needs_manual_grade": False} if is_seen else {})
        commented = {"manual_comment": after.comment or None}
        for table, row, values in (grade, its_grade, marked), (comment, its_comment, commented):
            self._db.query(table).filter(row).update(values, synchronize_session=False)
        return True

    def confirm_marks(self, student: str) -> None:
        """A person has looked at the changed work, and their marks stand."""
        for notebook in self._gradebook.find_submission(self._name, student).notebooks:
            for grade in notebook.grades:
                grade.needs_manual_grade &= (grade.manual_score, grade.auto_score) == (None, None)
        self._db.commit()

    def _submitted_notebook(self, student: str) -> str:
        """Its id. Gradebook.add_submission would commit empty rows, and is ten times slower."""
        submission, notebook = api.SubmittedAssignment, api.SubmittedNotebook
        whose = {"assignment_id": self._assignment.id, "student_id": student}
        if submission_id := self._db.query(submission.id).filter_by(**whose).scalar():
            found = self._db.query(notebook.id).filter_by(notebook_id=self._notebook.id)
            return str(found.filter_by(assignment_id=submission_id).scalar())

        def add(table: Any, rows: list[dict[str, Any]]) -> None:
            if rows:
                self._db.execute(table.__table__.insert(), rows)

        if not self._db.query(api.Student.id).filter_by(id=student).scalar():
            add(api.Student, [{"id": student}])
        submission_id = api.new_uuid()
        add(submission, [{"id": submission_id, **whose}])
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

    def late_penalties(self, handed_in_at: HandedIn) -> dict[str, dict[str, float]]:
        """By student and notebook. Worked out afresh: they follow marks, dates and extensions."""
        penalties = defaultdict[str, dict[str, float]](dict)
        if (due := due_date(self._course, self._name, self._gradebook)) is None:
            return penalties
        step = AssignLatePenalties(config=self._course.config)
        step.assignment_id = self._name
        step.init_plugin()
        grades = self.rows(api.Grade, api.Grade.score)
        for submission, notebook in self._notebooks():
            student = submission.student_id
            late = (handed_in_at(student) or due) - due - (submission.extension or timedelta())
            if (seconds := late.total_seconds()) > 0:
                score = sum(row.score for row in grades[student] if row.notebook_id == notebook.id)
                penalty = step.plugin_inst.late_submission_penalty(student, score, seconds)
                penalties[student][notebook.id] = min(max(penalty or 0, 0), score)
        return penalties

    def extensions(self) -> dict[str, timedelta]:
        """Those given in nbgrader, which come on top of any in baserate.toml."""
        submission = api.SubmittedAssignment
        rows = self._db.query(submission.student_id, submission.extension)
        return {s: days for s, days in rows.filter_by(assignment_id=self._assignment.id) if days}

    def store_lateness(self, handed_in_at: HandedIn) -> None:
        """Copy the times and penalties into the gradebook, for nbgrader's own tools."""
        penalties = self.late_penalties(handed_in_at)
        for submission, notebook in self._notebooks():
            # nbgrader takes work for graded if it has the time that the gradebook has.
            if not is_handed_in_again(self._course, self._name, submission.student_id):
                submission.timestamp = handed_in_at(submission.student_id)
            notebook.late_submission_penalty = penalties[submission.student_id].get(notebook.id)
        self._db.commit()

    def _notebooks(self) -> list[Any]:
        pairs = self._db.query(api.SubmittedAssignment, api.SubmittedNotebook)
        pairs = pairs.join(api.SubmittedAssignment.notebooks)
        return list(pairs.filter(api.SubmittedAssignment.assignment_id == self._assignment.id))
