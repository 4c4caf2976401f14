"""Grading an assignment into the gradebook: for the kit's command, nbgrader's and Formgrader."""

import json
from collections.abc import Iterator, Sequence

from baserate.course.folders import Course
from baserate.course.gradebook import Ledger
from baserate.course.marking_notebook import marking_notebook
from baserate.course.records import EXCHANGE_FILES, Record, Records, Work
from baserate.course.release import ensure_generated, task_cell
from baserate.course.written import AnswerFinder
from baserate.grading.batch import grade_each
from baserate.grading.excerpts import Excerpts
from baserate.grading.submission import Submission
from baserate.results import SubmissionResult
from baserate.storage import write_whole

_SHOWN_CODE_CHARACTERS = 20_000


def grade_assignment(
    course: Course, name: str, students: Sequence[str], force: bool, jobs: int | None = None
) -> list[SubmissionResult]:
    """Grade those whose grade is missing or out of date. The caller holds the course's lock."""
    ensure_generated(course, name)
    with course.gradebook() as gradebook:
        return Grader(course, name, Ledger(course, name, gradebook)).run(students, force, jobs)


class Grader:
    def __init__(self, course: Course, name: str, ledger: Ledger) -> None:
        self._course, self._name, self._ledger = course, name, ledger
        self._suite, self._records = course.suite(name), Records(course, name)
        self._released = json.loads(course.notebook("release", name).read_bytes())
        self._answers = AnswerFinder(self._released["cells"])

    def run(self, students: Sequence[str], force: bool, jobs: int | None) -> list[SubmissionResult]:
        stored = self._ledger.students_with_rows()
        due = [s for s in students if force or s not in stored or not self._is_current(s)]
        in_progress: dict[str, Work] = {}

        def submissions() -> Iterator[Submission]:
            for student in due:
                work = in_progress[student] = self._records.read_work(student)
                yield work.submission

        results = []
        for submission, result in grade_each(self._suite, submissions(), len(due), jobs):
            self._save(in_progress.pop(submission.student), result)
            results.append(result)
        self._ledger.settle_late_penalties()
        return results

    def _is_current(self, student: str) -> bool:
        record = self._records.get(student)
        return (
            record is not None
            and record.result.state == "graded"
            and record.suite_digest == self._suite.digest
            and record.work_digest == self._records.read_work(student).digest()
            and self._course.notebook("autograded", self._name, student).exists()
        )

    def _save(self, work: Work, result: SubmissionResult) -> None:
        student = result.student
        notebook = self._course.notebook("autograded", self._name, student)
        previous = self._records.get(student)
        record = Record(1, work.digest(), self._suite.digest, result, {})
        if result.state != "graded":
            if not self._is_current(student):  # A fault in a forced regrade takes no grade away.
                record.work = previous.work if previous else {}
                notebook.unlink(missing_ok=True)
                (notebook.parent / "timestamp.txt").unlink(missing_ok=True)
                self._records.put(student, record)
            return

        answers = self._answers.find(work.notebooks, result.notes)
        record.work = self._code_by_task(work.submission) | answers
        scores: dict[str, float] = {name: 0 for name, text in answers.items() if text == ""}
        scores |= {name: 0 for name, points in self._ledger.points.items() if not points}
        scores |= {task_cell(task.exercise, task.task): task.points for task in result.tasks}
        before = previous.work if previous else record.work
        changed = {name for name, text in record.work.items() if before.get(name) != text}
        self._ledger.save(student, work.timestamp, scores, changed)

        for name in EXCHANGE_FILES:
            (notebook.parent / name).unlink(missing_ok=True)
        for name, content in work.exchange_files.items():
            write_whole(notebook.parent / name, content)
        write_whole(notebook, marking_notebook(self._released, record, self._ledger.points))
        self._records.put(student, record)

    def _code_by_task(self, submission: Submission) -> dict[str, str | None]:
        code: dict[str, str | None] = {}
        for exercise in self._suite.exercises:
            excerpts = Excerpts(
                submission.files.get(submission.answers.get(exercise.name, ""), b"")
            )
            tasks = frozenset(task.name for task in exercise.tasks)
            for task in tasks:
                shown = excerpts.code_of(task, tasks)[:_SHOWN_CODE_CHARACTERS]
                code[task_cell(exercise.name, task)] = shown
        return code
