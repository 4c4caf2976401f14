"""Formgrader's marking page: why a score is held back, and a comment box on each code task.

nbgrader gives a box only to a solution cell. Making the tasks solution cells would change what
students are handed, and nbgrader refuses to add cells once work is graded. So the comment hangs on
the grade cell, and only the page that Formgrader draws calls it a solution.
"""

import html
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import from_dict
from nbgrader import api

from baserate.course.hooks.base import InCourse
from baserate.course.marking_notebook import safe_cell
from baserate.course.standings import read_standings
from baserate.errors import UserError


class CommentBoxes(InCourse, Preprocessor):
    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        # Only Formgrader gives a submission's id. Its server may hold courses without the kit.
        is_ours = "submission_id" in resources and "course" in self.config.Baserate
        if is_ours and resources["assignment_id"] == resources["notebook_id"]:
            try:
                remarks = self._prepare(
                    notebook, resources["assignment_id"], resources["submission_id"]
                )
            except UserError as error:
                remarks = [str(error)]
            if remarks:
                text = html.escape(" ".join(remarks))
                cell = safe_cell(f'<p class="alert alert-warning">{text}</p>', "held")
                notebook.cells.insert(0, from_dict(cell))
        return notebook, resources

    def _prepare(self, notebook: Any, name: str, submission_id: str) -> list[str]:
        """Returns why its score is not final, unless that is only for want of marks."""
        if name not in self.course.settings.assignments:
            return []
        with_comments, student = self._make_room(submission_id)
        for cell in notebook.cells:
            if cell.metadata.get("nbgrader", {}).get("grade_id") in with_comments:
                cell.metadata.nbgrader["solution"] = True
        (standing,) = read_standings(self.course, name, only=student)
        if standing.state == "graded" and not standing.doubts:
            return []
        return [f"Status: {standing.status}.", *standing.doubts]

    def _make_room(self, submission_id: str) -> tuple[set[str], str]:
        """Give every graded cell a comment, if only an empty one. Returns them, and the student."""
        with self.course.gradebook() as gradebook:
            submitted = gradebook.find_submission_notebook_by_id(submission_id)
            present = {comment.name for comment in submitted.comments}
            cells = submitted.notebook.grade_cells
            for cell in cells:
                if cell.name not in present:
                    gradebook.db.add(api.Comment(cell_id=cell.id, notebook_id=submission_id))
            gradebook.db.commit()
            return {cell.name for cell in cells}, submitted.student.id
