"""Reading the gradebook and the kit's records into one standing for each student."""

import json
import re
from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from typing import Any

from nbgrader import api

from baserate.course.enrolment import read_enrolment
from baserate.course.folders import Course
from baserate.course.given import given_documents
from baserate.course.gradebook import AssignmentGradebook, is_handed_in_again
from baserate.course.lateness import due_date, lateness_of, unknown_extensions
from baserate.course.people import read_people
from baserate.course.records import Decision, Record, Records
from baserate.course.sources import Sources
from baserate.exercise.questions import questions_of, task_cell
from baserate.lms.roster import Person
from baserate.results import State, TaskResult, total
from baserate.standing.holding import CourseFacts, LatenessHere, reasons_to_hold
from baserate.standing.standing import Item, Standing
from baserate.work.handed_in import Work
from baserate.work.written import grade_id, text_of

GIVEN_BY_HAND = "Given by your instructor"


def read_standings(course: Course, name: str, only: str | None = None) -> list[Standing]:
    """The one place that says where each student stands, or `only` one. It writes nothing."""
    with course.gradebook() as gradebook:
        people = {student: Person(student) for student in course.submitters(name)}
        people |= read_people(gradebook)
        reader = _Reader(course, name, gradebook, people)
        return [
            reader.standing(people[student])
            for student in sorted(people)
            if only in (None, student)
        ]


def read_term(course: Course) -> tuple[dict[str, Person], dict[str, list[Standing] | None]]:
    """Everyone, and each assignment's standings. None for one that is not handed out."""
    term = {
        name: read_standings(course, name)
        if course.path("release", name).exists() or course.submitters(name)
        else None
        for name in course.settings.assignments
    }
    not_theirs = {*term, *Sources(course).withdrawn}
    with course.gradebook() as gradebook:
        people = read_people(gradebook)
        for assignment in gradebook.assignments:
            if assignment.name not in not_theirs:
                term[assignment.name] = _in_nbgrader_alone(course, assignment, people)
    return {
        each.person.id: each.person for its in term.values() for each in its or []
    } | people, term


def _in_nbgrader_alone(
    course: Course, assignment: api.Assignment, people: Mapping[str, Person]
) -> list[Standing] | None:
    """An assignment of the instructor's own notebooks, of which the kit has no records."""
    if not assignment.notebooks:
        return None
    submitters, maximum = set(course.submitters(assignment.name)), assignment.max_score
    graded, standings = {each.student_id: each for each in assignment.submissions}, []
    for student in sorted({*people, *submitters}):
        state: State = "waiting" if student in submitters else "not_submitted"
        standings.append(standing := Standing(people.get(student, Person(student)), state, maximum))
        if student in graded and not is_handed_in_again(course, assignment.name, student):
            submission = graded[student]
            points = None if submission.needs_manual_grade else submission.score
            standing.state, standing.items = "graded", [Item(assignment.name, "", points, maximum)]
            standing.late_penalty = submission.late_submission_penalty
    return standings


def _cell(task: TaskResult) -> str:
    return task_cell(task.exercise, task.task)


class _Reader:
    def __init__(
        self, course: Course, name: str, gradebook: api.Gradebook, people: Collection[str]
    ) -> None:
        book, grade = AssignmentGradebook(course, name, gradebook), api.Grade
        self._submitters, self._exercises = set(course.submitters(name)), course.exercises(name)
        self._records, self._cells = Records(course, name), book.cells
        self._is_gradable = book.follows_settings and not self._records.imports.unfinished
        self._penalties = book.late_penalties(self._records.handed_in_at)
        self._course, self._name, self._book = course, name, book
        self._due, self._extensions = due_date(course, name, gradebook), book.extensions()
        self._stray_extensions = unknown_extensions(
            course.settings.assignment(name).extensions, people
        )
        scores = (grade.score, grade.auto_score, grade.manual_score, grade.extra_credit)
        self._grades = book.rows(grade, *scores, grade.needs_manual_grade)
        self._comments = book.rows(api.Comment, api.Comment.manual_comment)
        self._cell_names = dict(gradebook.db.query(api.BaseCell.id, api.BaseCell.name).all())
        self._left = enrolment.left if (enrolment := read_enrolment(course)) else set()
        self._handed_out = given_documents(course, name)
        released = course.notebook("release", name)
        cells = json.loads(released.read_bytes())["cells"] if released.exists() else []
        # In notebook order, each graded cell and the text before it, which is its question.
        self._questions = {
            grade_id(cell): re.sub(r"\A#+ .*\n", "", text_of(before)).strip()
            for before, cell in pairwise([{"source": ""}, *cells])
        }
        self._labels = {q.cell: q.label for each in self._exercises for q in questions_of(each)}
        self._order = {name: position for position, name in enumerate(self._questions)}
        stored = [cell.max_score for cell in self._cells.values()]
        self._max_points = total(stored if book.follows_settings else book.points.values())

    def standing(self, person: Person) -> Standing:
        standing = Standing(person, "waiting", self._max_points, has_left=person.id in self._left)
        work = self._records.read_work(person.id) if person.id in self._submitters else None
        decision = self._records.decisions.get(person.id)
        if decision and decision.points is None:
            standing.state = "excused"
        elif decision and self._still_holds(decision, work):
            standing.state = "graded"
            score = Item(GIVEN_BY_HAND, "", decision.points, self._max_points, mark=decision.points)
            standing.items, score.comment = [score], decision.reason
        else:
            self._add_results(standing, work)
        return standing

    def _still_holds(self, decision: Decision, work: Work | None) -> bool:
        is_the_same_work = decision.work_digest == (work.digest_with_documents() if work else "")
        return is_the_same_work and (not decision.points or decision.max_points == self._max_points)

    def _is_due(self, student: str) -> bool:
        if self._due is None:
            return True
        now, extra = (
            datetime.now(UTC).replace(tzinfo=None),
            self._extensions.get(student, timedelta()),
        )
        return not lateness_of(self._course, self._name, student, self._due, now, extra).is_excused

    def _add_results(self, standing: Standing, work: Work | None) -> None:
        person = standing.person
        record = self._records.get(person.id)
        if work is None:
            if record:
                standing.doubts = ["Their folder has gone from submitted/. Put it back."]
            elif not self._records.imports.unfinished:
                standing.state = "not_submitted" if self._is_due(person.id) else "not_due"
            return
        if not (record and self._is_gradable and self._records.is_current(record, work)):
            return
        standing.notes, standing.warnings = [*record.result.notes], record.result.warnings
        withheld = work.imported.notes_for_staff if work.imported else set()
        standing.notes_for_student = [note for note in standing.notes if note not in withheld]
        if record.result.state != "graded":
            standing.state = record.result.state
        elif self._book.has_scores_of(record.result, self._grades[person.id]):
            standing.state = "graded"
            standing.late_penalty = total(self._penalties[person.id].values())
            self._add_lateness(standing)
            self._add_items(standing, record)
            self._add_doubts(standing, record, work)

    def _add_lateness(self, standing: Standing) -> None:
        student, due = standing.person.id, self._due
        if due and (handed_in := self._records.handed_in_at(student)) and handed_in > due:
            extra = self._extensions.get(student, timedelta())
            lateness = lateness_of(self._course, self._name, student, due, handed_in, extra)
            # Late work with no penalty here may still get one in the LMS, so promise nothing.
            standing.lateness = lateness if standing.late_penalty or lateness.is_excused else None

    def _add_doubts(self, standing: Standing, record: Record, work: Work) -> None:
        settled = self._records.settled(standing.person.id, work)
        known = CourseFacts(self._handed_out, record.missing, settled, self._stray_extensions)
        if (decision := self._records.decisions.get(standing.person.id)) and decision.points:
            known = known._replace(earlier_score=decision.points)
        # An upgrade holds back no score that was final.
        if record.kit_version:
            known = known._replace(lateness=self._lateness_to_confirm(standing.person.id))
        standing.doubts = reasons_to_hold(standing, work, self._exercises, known)
        facts = work.imported and work.imported.worksheet
        if facts and facts.is_late and not standing.late_penalty:
            standing.notes.append("Moodle marks this late. No penalty was applied here.")

    def _lateness_to_confirm(self, student: str) -> LatenessHere | None:
        """None if the course takes nothing off for late work."""
        has_a_plugin = bool(self._course.config.Baserate.get("late_plugin"))
        percent = self._course.settings.late_policy(self._name).percent_per_day
        if self._due is None or not (percent or has_a_plugin):
            return None
        if (handed_in := self._records.handed_in_at(student)) is None:
            return LatenessHere(None)
        extra = self._extensions.get(student, timedelta())
        return LatenessHere(
            lateness_of(self._course, self._name, student, self._due, handed_in, extra)
        )

    def _add_items(self, standing: Standing, record: Record) -> None:
        student = standing.person.id
        results = {_cell(task): task for task in record.result.tasks}
        comments = {self._cell_names[r.cell_id]: r.manual_comment for r in self._comments[student]}
        for row in sorted(self._grades[student], key=self._position):
            cell, by_hand = self._cells[row.cell_id], row.manual_score is not None
            is_marked = by_hand or row.auto_score is not None
            item = Item(
                cell.name,
                self._questions.get(cell.name, cell.name),
                row.score if is_marked else None,
                cell.max_score,
                record.work.get(cell.name) or "",
                results.get(cell.name),
                comments.get(cell.name) or "",
                row.manual_score,
                extra_credit=(row.extra_credit or 0) if is_marked else 0,
                question_label=self._labels.get(cell.name, ""),
                is_unread=record.work.get(cell.name, "") is None,
                is_blank_answer=cell.name not in results and record.work.get(cell.name) == "",
                needs_another_look=is_marked and row.needs_manual_grade,
            )
            standing.items.append(item)

    def _position(self, row: Any) -> tuple[int, str]:
        name = self._cells[row.cell_id].name
        return self._order.get(name, len(self._order)), name
