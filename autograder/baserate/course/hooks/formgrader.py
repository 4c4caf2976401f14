"""Formgrader's pages: each student's Standing in every list, and names that stay text."""

import html
from collections.abc import Callable
from functools import cache, wraps
from inspect import signature
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader.api import Grade
from nbgrader.apps import NbGraderAPI
from traitlets.config import Config

from baserate.course.gradebook import AssignmentGradebook
from baserate.course.hooks.base import InCourse
from baserate.course.records import Records
from baserate.course.standings import read_standings
from baserate.errors import UserError
from baserate.results import total
from baserate.standing.standing import Standing

Row = dict[str, Any]
# Is given the rows of a listing, and the assignment that it was asked about.
Draw = Callable[["_Standings", list[Row], str | None], None]


class _Standings(InCourse):
    """Those of one listing, which may be about `only` one student."""

    def __init__(self, config: Config, only: str | None) -> None:
        self.config, self._only = config, only
        self._read, self.penalties = cache(self._by_student), cache(self._penalties)

    def of(self, name: str, student: str) -> Standing | None:
        """None in an assignment that is not the kit's."""
        return self._read(name).get(student) if name in self.course.settings.assignments else None

    def stored_scores(self, name: str) -> dict[str, float]:
        with self.course.gradebook() as gradebook:
            rows = AssignmentGradebook(self.course, name, gradebook).rows(Grade, Grade.score)
        return {student: sum(row.score for row in its) for student, its in rows.items()}

    def _by_student(self, name: str) -> dict[str, Standing]:
        return {each.person.id: each for each in read_standings(self.course, name, self._only)}

    def _penalties(self, name: str) -> dict[str, dict[str, float]]:
        with self.course.gradebook() as gradebook:
            book = AssignmentGradebook(self.course, name, gradebook)
            return book.late_penalties(Records(self.course, name).handed_in_at)


class EscapeNames(Preprocessor):
    """The marking page's template writes these without escaping them."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        for key in ("first_name", "last_name", "student"):
            if isinstance(resources.get(key), str):
                resources[key] = html.escape(resources[key])
        return notebook, resources


def show_standings() -> None:
    """A gradebook has no term for a held score, and its sums leave late penalties out."""
    for name, draw in _LISTINGS.items():
        if not hasattr(method := getattr(NbGraderAPI, name), "__wrapped__"):
            setattr(NbGraderAPI, name, _drawn(method, draw))


def _drawn(method: Callable[..., Any], draw: Draw) -> Callable[..., Any]:
    @wraps(method)
    def listing(api: NbGraderAPI, *args: Any, **kwargs: Any) -> Any:
        # One Jupyter server may hold other courses. And the listings call one another.
        if "course" not in api.config.Baserate or vars(api).get("is_listing"):
            return method(api, *args, **kwargs)
        api.is_listing = True
        try:
            found = method(api, *args, **kwargs)
        finally:
            api.is_listing = False
        rows = found if isinstance(found, list) else list(filter(None, [found]))
        asked = signature(method).bind(api, *args, **kwargs).arguments
        try:
            draw(_Standings(api.config, asked.get("student_id")), rows, asked.get("assignment_id"))
        except UserError as error:  # Formgrader would show "Loading" for ever.
            for row in rows:
                row.update(autograded=False, needs_manual_grade=True)
                _remark(row, str(error))
        return found

    return listing


def _draw_submissions(standings: _Standings, rows: list[Row], _: str | None) -> None:
    for row in rows:
        if standing := standings.of(row["name"], row["student"]):
            _draw_score(row, standing)
            row["autograded"] = standing.state in ("graded", "excused")
            if standing.late_penalty:
                _remark(row, f"late: -{standing.penalty_as_shown:g}")
            if standing.state in ("could_not_grade", "excused") or standing.doubts:
                reasons = standing.doubts or standing.notes[:1]
                _remark(row, " ".join([f"{standing.status}.", *reasons]))


def _draw_notebooks(standings: _Standings, rows: list[Row], name: str | None) -> None:
    for row in rows:
        if name and (standing := standings.of(name, row["student"])):
            if standings.course.other_notebooks(name):
                row["score"] -= standings.penalties(name)[row["student"]].get(row["id"], 0)
            else:
                _draw_score(row, standing)
                row["needs_manual_grade"] |= standing.state not in ("graded", "excused")


def _draw_students(standings: _Standings, rows: list[Row], _: str | None) -> None:
    """Each total has the kit's assignments as they stand, in place of the gradebook's sums."""
    for name in standings.course.settings.assignments:
        stored = standings.stored_scores(name)
        for row in rows:
            if standing := standings.of(name, row["id"]):
                difference = standing.points_so_far - stored.get(row["id"], 0)
                row["score"] = total([row["score"], difference])


def _draw_score(row: Row, standing: Standing) -> None:
    row["score"], row["max_score"] = standing.points_so_far, standing.max_points
    row["needs_manual_grade"] = standing.state == "graded" and standing.points is None


def _remark(row: Row, text: str) -> None:
    """Beside the time, which is the one text that the list of submissions shows as it is."""
    row["display_timestamp"] = f"{row.get('display_timestamp') or ''} ({text})".strip()
    row["timestamp"] = row.get("timestamp") or ""


_LISTINGS: dict[str, Draw] = {
    **dict.fromkeys(
        ["get_submission", "get_submissions", "get_student_submissions"], _draw_submissions
    ),
    **dict.fromkeys(
        ["get_notebook_submissions", "get_student_notebook_submissions"], _draw_notebooks
    ),
    **dict.fromkeys(["get_student", "get_students"], _draw_students),
}
