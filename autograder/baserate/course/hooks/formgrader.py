"""Formgrader's pages: totals that agree with the kit's, and names that stay text."""

import html
from collections.abc import Callable
from functools import wraps
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader.apps import NbGraderAPI

from baserate.course.gradebook import AssignmentGradebook
from baserate.course.hooks.base import InCourse
from baserate.course.records import Records


class EscapeNames(Preprocessor):
    """The marking page's template writes these without escaping them."""

    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        for key in ("first_name", "last_name", "student"):
            if isinstance(resources.get(key), str):
                resources[key] = html.escape(resources[key])
        return notebook, resources


def show_late_penalties() -> None:
    """Formgrader's lists of submissions leave them out, and no setting changes that."""
    for name in ("get_submission", "get_submissions", "get_student_submissions"):
        if not hasattr(method := getattr(NbGraderAPI, name), "__wrapped__"):
            setattr(NbGraderAPI, name, _after_penalties(method))


def _after_penalties(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def listing(api: NbGraderAPI, *args: Any, **kwargs: Any) -> Any:
        found = method(api, *args, **kwargs)
        # One Jupyter server may hold other courses, which do not have the kit.
        if "course" in api.config.Baserate:
            _deduct(api, found if isinstance(found, list) else [found])
        return found

    return listing


def _deduct(api: NbGraderAPI, rows: list[dict[str, Any]]) -> None:
    place = InCourse()
    place.config = api.config
    course, rows = place.course, [row for row in rows if row.get("id")]
    for name in {row["name"] for row in rows} & course.settings.assignments.keys():
        with course.gradebook() as gradebook:
            book = AssignmentGradebook(course, name, gradebook)
            penalties = book.late_penalties(Records(course, name).handed_in_at)
        for row in rows:
            if row["name"] == name and (penalty := sum(penalties[row["student"]].values())):
                row["score"] -= penalty
                row["display_timestamp"] = f"{row.get('display_timestamp')} (late: -{penalty:g})"
