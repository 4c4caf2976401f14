"""Reading the gradebook and the kit's records into one standing for each student."""

import json
from itertools import pairwise
from typing import Any

from nbgrader import api

from baserate.course.folders import Course
from baserate.course.gradebook import Ledger
from baserate.course.records import Record, Records
from baserate.course.release import ensure_generated, task_cell
from baserate.course.written import grade_id, text_of
from baserate.lms.roster import Person
from baserate.pages.standing import Item, Standing
from baserate.results import TaskResult, total


def read_people(gradebook: api.Gradebook) -> dict[str, Person]:
    student = api.Student
    columns = (student.first_name, student.last_name, student.email, student.lms_user_id)
    rows = gradebook.db.query(student.id, *columns)
    return {row.id: Person(*(value or "" for value in row)) for row in rows}


def read_standings(course: Course, name: str) -> list[Standing]:
    ensure_generated(course, name)
    with course.gradebook() as gradebook:
        reader = _Reader(course, name, gradebook)
        people = {student: Person(student) for student in reader.submitters}
        people |= read_people(gradebook)
        return [reader.standing(people[student]) for student in sorted(people)]


def _cell(task: TaskResult) -> str:
    return task_cell(task.exercise, task.task)


class _Reader:
    def __init__(self, course: Course, name: str, gradebook: api.Gradebook) -> None:
        ledger, grade = Ledger(course, name, gradebook), api.Grade
        self.submitters = set(course.submitters(name))
        self._records, self._cells = Records(course, name), ledger.cells
        self._points = ledger.points
        self._penalties = ledger.settle_late_penalties()
        self._grades = ledger.rows(
            grade, grade.score, grade.auto_score, grade.manual_score, grade.needs_manual_grade
        )
        self._comments = ledger.rows(api.Comment, api.Comment.manual_comment)
        self._cell_names = dict(gradebook.db.query(api.BaseCell.id, api.BaseCell.name).all())
        cells = json.loads(course.notebook("release", name).read_bytes())["cells"]
        # In notebook order, each graded cell and the text before it, which is its question.
        self._questions = {
            grade_id(cell): text_of(before).split("\n", 1)[-1].strip()
            for before, cell in pairwise([{"source": ""}, *cells])
        }
        self._order = {name: position for position, name in enumerate(self._questions)}
        self._max_points = total(cell.max_score for cell in self._cells.values())

    def standing(self, person: Person) -> Standing:
        standing = Standing(person, "waiting", self._max_points)
        record = self._records.get(person.id)
        if person.id not in self.submitters:
            if record is None:
                standing.state = "not_submitted"
                return standing
        elif record is None or record.work_digest != self._records.read_work(person.id).digest():
            return standing
        if any(task.max_points != self._points.get(_cell(task)) for task in record.result.tasks):
            return standing  # The points have changed since it was graded.
        standing.notes, standing.warnings = [*record.result.notes], record.result.warnings
        if record.result.state != "graded":
            standing.state = record.result.state
        elif self._grades[person.id]:
            standing.state, standing.late_penalty = "graded", self._penalties.get(person.id, 0)
            self._add_items(standing, record)
        return standing

    def _add_items(self, standing: Standing, record: Record) -> None:
        student = standing.person.id
        results = {_cell(task): task for task in record.result.tasks}
        comments = {self._cell_names[r.cell_id]: r.manual_comment for r in self._comments[student]}
        for row in sorted(self._grades[student], key=self._position):
            cell, by_hand = self._cells[row.cell_id], row.manual_score is not None
            item = Item(
                cell.name,
                self._questions.get(cell.name, cell.name),
                row.score if by_hand or row.auto_score is not None else None,
                cell.max_score,
                record.work.get(cell.name) or "",
                results.get(cell.name),
                comments.get(cell.name) or "",
                by_hand,
            )
            standing.items.append(item)
            if by_hand and row.needs_manual_grade:
                standing.notes.append(f"{cell.name} was changed after it was marked by hand.")

    def _position(self, row: Any) -> tuple[int, str]:
        name = self._cells[row.cell_id].name
        return self._order.get(name, len(self._order)), name
