"""`nbgrader export`."""

from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from baserate.course.hooks.base import WithStandings
from baserate.lms.tables import csv_text
from baserate.storage import write_whole


class QuotedExport(WithStandings, CsvExportPlugin):
    """nbgrader's columns and a status, properly quoted, with the kit's ungraded work left blank."""

    def export(self, gradebook: Any) -> None:
        rows: list[list[Any]] = [_EXPORT_COLUMNS.split()]
        students = [s for s in gradebook.students if _is_chosen(s.id, self.student)]
        for assignment in gradebook.assignments:
            if _is_chosen(assignment.name, self.assignment):
                submissions = {each.student_id: each for each in assignment.submissions}
                rows += [self._row(assignment, s, submissions.get(s.id)) for s in students]
        write_whole(Path(self.to or "grades.csv"), csv_text(rows))
        self.log.info("Exported grades to %s", self.to or "grades.csv")

    def _row(self, assignment: Any, student: Any, submission: Any) -> list[Any]:
        scores: list[float | None] = [0.0, 0.0, 0.0]
        status = "graded" if submission else "not submitted"
        if assignment.name in self.course.settings.assignments:
            scores = [None, None, None]
            if assignment.notebooks:
                standing = self.standing(assignment.name, student.id)
                status, points, penalty = standing.status, standing.points, standing.late_penalty
                if points is not None:
                    scores = [round(points + penalty, 4), penalty, points]
        elif submission:
            raw, penalty = submission.score, submission.late_submission_penalty
            scores = [raw, penalty, max(0.0, raw - penalty)]
        times = [assignment.duedate, submission and submission.timestamp]
        who = [student.id, student.last_name, student.first_name, student.email]
        shown = [str(time or "") for time in times]
        return [assignment.name, *shown, *who, *scores, assignment.max_score, status]


_EXPORT_COLUMNS = """assignment duedate timestamp student_id last_name first_name email
    raw_score late_submission_penalty score max_score status"""


def _is_chosen(name: str, chosen: list[Any]) -> bool:
    return not chosen or name in map(str, chosen)
