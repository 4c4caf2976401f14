"""`nbgrader generate_feedback`: the kit's page, in place of a copy of the notebook."""

from typing import Any

from nbconvert.exporters import HTMLExporter
from nbgrader.converters import NbGraderException

from baserate.course.hooks.base import WithStandings
from baserate.pages.html import feedback_page


class FeedbackExporter(WithStandings, HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        about = resources["nbgrader"]
        name = about["assignment"]
        if name not in self.course.settings.assignments or about["notebook"] != name:
            return super().from_filename(filename, resources, **options)
        standing = self.standing(name, about["student"])
        if standing.state != "graded":
            raise NbGraderException(f"{about['student']} has new work in {name}: autograde first.")
        return feedback_page(name, standing), {**resources, "output_extension": ".html"}
