"""`nbgrader generate_feedback` and `release_feedback`: the kit's page, not the notebook."""

import shutil
from typing import Any

from nbconvert.exporters import HTMLExporter
from nbgrader.converters import NbGraderException
from nbgrader.exchange.default import ExchangeReleaseFeedback
from nbgrader.utils import temp_attrs

from baserate.course.hooks.base import WithStandings
from baserate.pages.html import feedback_page
from baserate.standing.standing import Standing
from baserate.work.contents import EXCHANGE_FILES


def _has_a_page(standing: Standing) -> bool:
    return standing.may_have_feedback or standing.state == "excused"


class FeedbackExporter(WithStandings, HTMLExporter):
    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> Any:
        about = resources["nbgrader"]
        name = about["assignment"]
        if name not in self.course.settings.assignments or about["notebook"] != name:
            return super().from_filename(filename, resources, **options)
        standing = self.standing(name, about["student"])
        if standing.state == "waiting":
            raise NbGraderException(f"{about['student']} has new work in {name}: autograde first.")
        if not _has_a_page(standing):
            said = [
                f"{about['student']} gets no feedback yet: {standing.status}.",
                *standing.doubts,
            ]
            raise NbGraderException(" ".join(said))
        # nbgrader would leave the student's own folder closed to the rest of the staff.
        folder = self.course.path("feedback", name, about["student"]).parent
        folder.mkdir(parents=True, exist_ok=True)
        self.course.share(folder)
        return feedback_page(name, standing), {**resources, "output_extension": ".html"}


class ExchangeOnlyRelease(WithStandings, ExchangeReleaseFeedback):
    """nbgrader stops at the first student whose work did not come through the exchange."""

    def copy_files(self) -> None:
        name, outside, held = self.coursedir.assignment_id, [], []
        if name in self.course.settings.assignments:
            for student in self.course.submitters(name):
                if not (self.course.path("submitted", name, student) / EXCHANGE_FILES[1]).exists():
                    outside.append(student)
                elif not _has_a_page(self.standing(name, student)):
                    held.append(student)  # Their page may be from before the doubt arose.
                else:
                    self._name_after_their_notebook(name, student)
        if outside:
            message = "%d did not use the exchange. `baserate course feedback %s` has their pages."
            self.log.warning(message, len(outside), name)
        if held:
            self.log.warning("No feedback yet for %s: see their status.", ", ".join(held))
        excluded = ",".join([self.coursedir.student_id_exclude, *outside, *held])
        with temp_attrs(self.coursedir, student_id_exclude=excluded):
            super().copy_files()

    def _name_after_their_notebook(self, name: str, student: str) -> None:
        """Fetch Feedback asks for a page by the name of each notebook that was sent."""
        page = self.course.path("feedback", name, student) / f"{name}.html"
        sent = sorted(self.course.path("submitted", name, student).glob("*.ipynb"))
        others = {path.name for path in self.course.other_notebooks(name)}
        stems = [path.stem for path in sent if path.name not in others]
        if page.exists() and stems and name not in stems:
            shutil.copy(page, page.with_name(f"{stems[0]}.html"))
