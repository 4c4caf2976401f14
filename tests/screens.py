"""Every place that shows a student's score or status, held against the export."""

import csv
import re
from contextlib import chdir

from nbgrader.apps import NbGraderAPI

from baserate.course.folders import Course

# As Formgrader draws them: whether it is autograded, and whether it needs manual grading.
IN_FORMGRADER = {
    "graded": (True, False),
    "excused": (True, False),
    "needs marking": (True, True),
    "needs a person": (True, True),
    "not graded yet": (False, False),
    "could not grade": (False, False),
}


def formgrader(term):
    course = Course.open(term.folder)
    return NbGraderAPI(course.directories, config=course.config)


def read_csv(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def all_screens_agree(term, name="hw"):
    """Returns the export's rows."""
    term("export", name)
    term("totals")
    term("report", name)
    rows, totals = (read_csv(term.folder / f"out/{f}.csv") for f in (f"{name}-grades", "totals"))
    report = " ".join((term.folder / f"out/{name}-report.html").read_text().split())
    with chdir(term.folder):
        api = formgrader(term)
        listed = {row["student"]: row for row in api.get_submissions(name)}
        notebooks = {row["student"]: row for row in api.get_notebook_submissions(name, name)}
        students = {row["id"]: row for row in api.get_students()}
        for student, row in rows.items():
            in_totals = next(v for k, v in totals[student].items() if k.startswith(f"{name} "))
            assert in_totals == (row["score"] or row["status"])
            total = next(v for k, v in totals[student].items() if k.startswith("total"))
            if total != "not final":
                assert students[student]["score"] == float(total)
                assert api.get_student(student)["score"] == float(total)
            in_report = re.search(rf"<tr><td>[^\n]*?>{student}<.*?<td>(.*?)<", report)
            if totals[student]["roster"] == "left":
                assert f">{student}<" not in report
            else:
                assert in_report[1] == row["status"]
            if student in listed:
                own = next(r for r in api.get_student_submissions(student) if r["name"] == name)
                views = [listed[student], own, api.get_submission(name, student)]
                for view in views:
                    flags = view["autograded"], view["needs_manual_grade"]
                    assert flags == IN_FORMGRADER[row["status"]], (student, row["status"])
                parts = api.get_student_notebook_submissions(student, name)
                parts += [notebooks[student]] if student in notebooks else []
                for view in [*views, *parts] if row["score"] else []:
                    assert view["score"] == float(row["score"]), student
                for view in parts:
                    assert view["needs_manual_grade"] == (
                        row["status"] not in ("graded", "excused")
                    )
    return rows
