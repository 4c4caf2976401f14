"""A comment box on each code task in Formgrader, for the reason behind an override.

nbgrader gives one only to a solution cell. Making the tasks solution cells would change what
students are handed, and nbgrader refuses to add cells once work is graded. So the comment hangs on
the grade cell, and only the page that Formgrader draws calls it a solution.
"""

from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbgrader import api

from baserate.course.hooks.base import InCourse


class CommentBoxes(InCourse, Preprocessor):
    def preprocess(self, notebook: Any, resources: Any) -> tuple[Any, Any]:
        # Only Formgrader gives a submission's id. Its server may hold courses without the kit.
        if "submission_id" in resources and "course" in self.config.Baserate:
            name = resources["assignment_id"]
            if name == resources["notebook_id"] and name in self.course.settings.assignments:
                with_comments = self._make_room(resources["submission_id"])
                for cell in notebook.cells:
                    if cell.metadata.get("nbgrader", {}).get("grade_id") in with_comments:
                        cell.metadata.nbgrader["solution"] = True
        return notebook, resources

    def _make_room(self, submission_id: str) -> set[str]:
        """Give every graded cell a comment, if only an empty one. Returns their names."""
        with self.course.gradebook() as gradebook:
            submitted = gradebook.find_submission_notebook_by_id(submission_id)
            present = {comment.name for comment in submitted.comments}
            cells = submitted.notebook.grade_cells
            for cell in cells:
                if cell.name not in present:
                    gradebook.db.add(api.Comment(cell_id=cell.id, notebook_id=submission_id))
            gradebook.db.commit()
            return {cell.name for cell in cells}
