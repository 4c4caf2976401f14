"""Grading an assignment into the gradebook: for the kit's command, nbgrader's and Formgrader."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nbgrader.api import Grade

from baserate import __version__
from baserate.course.applying import apply_settings
from baserate.course.changes import (
    changed_cells,
    missing_parts,
    moved_scores,
    parts_of,
    take_scores_set_aside,
)
from baserate.course.folders import Course
from baserate.course.given import given_texts, remember_release
from baserate.course.gradebook import AssignmentGradebook
from baserate.course.lateness import apply_due_date
from baserate.course.marking_notebook import marking_notebook
from baserate.course.records import Record, Records
from baserate.errors import UserError
from baserate.exercise.questions import task_cell
from baserate.judge.batch import grade_each
from baserate.results import Origin, SubmissionResult
from baserate.storage import write_whole
from baserate.work.contents import EXCHANGE_FILES
from baserate.work.excerpts import code_of
from baserate.work.handed_in import Work
from baserate.work.submission import Submission
from baserate.work.written import AnswerFinder

_SHOWN_CODE_CHARACTERS = 20_000


@dataclass
class Grading:
    results: list[SubmissionResult]
    # A line for each student whose stored score is no longer what it was.
    moved: list[str]


def grade_assignment(
    course: Course,
    name: str,
    students: Sequence[str],
    force: bool,
    redraws: bool,
    jobs: int | None = None,
) -> Grading:
    """Grade those whose grade is missing or out of date. The caller holds the course's lock."""
    course.require_confinement()
    if download := Records(course, name).imports.unfinished:
        raise UserError(f"The import of {download} was cut short. Grade that download again.")
    with course.gradebook() as gradebook:
        book = AssignmentGradebook(course, name, gradebook)
        before, is_ready = book.scores(), book.follows_settings
    if not is_ready or not course.notebook("release", name).exists():
        apply_settings(course, name, generate=True)
    remember_release(course, name)
    with course.gradebook() as gradebook:
        apply_due_date(course, name, gradebook)
        book = AssignmentGradebook(course, name, gradebook)
        results = Grader(course, name, book).run(students, force, redraws, jobs)
        before |= take_scores_set_aside(course, name, students)
        return Grading(results, list(moved_scores(before, book.scores())))


class Grader:
    def __init__(self, course: Course, name: str, book: AssignmentGradebook) -> None:
        self._course, self._name, self._book = course, name, book
        self._records = Records(course, name)
        self._suite, self._stored = self._records.suite, book.students_with_rows()
        self._grades = book.rows(Grade, Grade.auto_score)
        self._released = json.loads(course.notebook("release", name).read_bytes())
        self._answers = AnswerFinder(self._released["cells"], given_texts(course, name))

    def run(
        self, students: Sequence[str], force: bool, redraws: bool, jobs: int | None
    ) -> list[SubmissionResult]:
        ungraded = [student for student in students if force or not self._is_done(student)]
        in_progress: dict[str, Work] = {}

        def submissions() -> Iterator[Submission]:
            for student in ungraded:
                work = in_progress[student] = self._records.read_work(student)
                yield work.submission

        results = []
        suite = replace(self._suite, redraws=redraws)
        for submission, result in grade_each(suite, submissions(), len(ungraded), jobs):
            self._save(in_progress.pop(submission.student), result)
            results.append(result)
        self._book.store_lateness(self._records.handed_in_at)
        return results

    def _is_done(self, student: str) -> bool:
        """Its grade is current, was saved whole, and came from this kit and these libraries."""
        record = self._records.get(student)
        return (
            record is not None
            and record.result.state == "graded"
            and record.suite_digest == self._suite.digest
            and self._book.has_scores_of(record.result, self._grades[student])
            and self._course.notebook("autograded", self._name, student).exists()
            and self._records.is_current(record, self._records.read_work(student))
        )

    def _save(self, work: Work, result: SubmissionResult) -> None:
        student, suite = result.student, self._suite
        notebook = self._course.notebook("autograded", self._name, student)
        previous = self._records.get(student)
        record = Record(2, work.digest(), suite.digest, suite.checks_digest, result)
        record.kit_version = __version__
        record.parts = parts_of(work, suite.exercises)
        record.missing = missing_parts(previous, record, suite.exercises) if previous else []
        if result.state != "graded":
            if not self._is_done(student):  # A fault in a forced regrade takes no grade away.
                record.work = previous.work if previous else {}
                notebook.unlink(missing_ok=True)
                (notebook.parent / "timestamp.txt").unlink(missing_ok=True)
                if student in self._stored:
                    self._book.save(student, {}, changed=set(self._book.points))
                self._records.put(student, record)
            return

        answers = self._answers.find(work.contents.notebooks, result.notes)
        answers = self._answers.with_prose_from_elsewhere(answers, work.contents)
        record.work = self._code_by_task(work, result) | answers
        scores: dict[str, float] = {name: 0 for name, text in answers.items() if text == ""}
        scores |= {task_cell(task.exercise, task.task): task.points for task in result.tasks}
        # Until the record is written, nothing says that these scores belong to the old one.
        notebook.unlink(missing_ok=True)
        self._book.save(student, scores, changed_cells(previous or record, record))

        for name in EXCHANGE_FILES:
            (notebook.parent / name).unlink(missing_ok=True)
        for name, content in work.contents.exchange_files.items():
            write_whole(notebook.parent / name, content)
        self._records.put(student, record)
        write_whole(notebook, marking_notebook(self._released, record, self._book.points))

    def _code_by_task(self, work: Work, result: SubmissionResult) -> dict[str, str | None]:
        """Of the version that counts."""
        exercises, shown = self._suite.exercises, dict[str, str | None]()
        origins = {task.id: task.origin for task in result.tasks}
        for exercise in exercises:
            code = work.submission.student_code(exercise, exercises)
            for task in exercise.tasks:
                origin = origins.get(f"{exercise.name}.{task.name}", Origin())
                text = code_of(task.name, code.script_of(exercise, task.name, origin))
                shown[task_cell(exercise.name, task.name)] = text[:_SHOWN_CODE_CHARACTERS]
        return shown
