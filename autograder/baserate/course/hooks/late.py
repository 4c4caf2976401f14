"""The late policy of baserate.toml, as an nbgrader plug-in in front of the course's own."""

from typing import Any

from nbgrader.plugins import LateSubmissionPlugin
from traitlets.utils.importstring import import_item

from baserate.course.hooks.base import InCourse


class LatePenalty(InCourse, LateSubmissionPlugin):
    def late_submission_penalty(self, student_id: str, score: float, seconds: float) -> Any:
        name, settings = self.parent.assignment_id, self.course.settings
        if name in settings.assignments:
            seconds = settings.seconds_late(name, student_id, seconds)
            share = settings.late_share(name, seconds) if seconds else 0
            if share is not None:
                return round(score * share, 4)
        earlier = self.config.Baserate.late_plugin or LateSubmissionPlugin
        plugin = import_item(earlier) if isinstance(earlier, str) else earlier
        return plugin(parent=self.parent).late_submission_penalty(student_id, score, seconds)
