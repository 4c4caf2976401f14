"""`nbgrader autograde` and Formgrader's button: the kit grades its own notebooks."""

from fnmatch import fnmatch
from pathlib import Path

from nbgrader.apps import NbGraderAPI
from nbgrader.converters import Autograde, NbGraderException

from baserate.course.grader import grade_assignment
from baserate.course.hooks.base import InCourse
from baserate.errors import UserError


class KitAutograde(InCourse, Autograde):
    def start(self) -> None:
        try:
            # One Jupyter server may hold other courses, which do not have the kit.
            names = self.course.settings.assignments if "course" in self.config.Baserate else {}
            self._kit = [name for name in names if fnmatch(name, self.coursedir.assignment_id)]
            if self._kit:
                self.course.directories = self.coursedir
                with self.course.lock():
                    self._grade()
        except (UserError, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        if not self._kit:
            super().start()

    def init_notebooks(self) -> None:
        """The stock steps get only notebooks that the instructor wrote, never a lesson."""
        super().init_notebooks()
        for name in self._kit:
            theirs = {path.name for path in self.course.other_notebooks(name)}
            for student in self.course.submitters(name):
                folder = self._format_source(name, student)
                kept = [
                    path for path in self.assignments.pop(folder, []) if Path(path).name in theirs
                ]
                if kept:
                    self.assignments[folder] = kept

    def _grade(self) -> None:
        only_kit = self.coursedir.assignment_id in self._kit
        problems = []
        if not only_kit or self.course.other_notebooks(self._kit[0]):
            try:
                super().start()
            except NbGraderException as error:
                problems.append(str(error))
        for name in self._kit:
            students = [s for s in self.course.submitters(name) if self._is_selected(s)]
            if only_kit and not students:
                raise UserError(f"There is no such submission of {name}. Collect it first.")
            # Formgrader's button always forces, and would draw the inputs again for each student.
            redraws = self.force and not isinstance(self.parent, NbGraderAPI)
            grading = grade_assignment(self.course, name, students, self.force, redraws)
            results = grading.results
            for line in grading.moved:
                self.log.info("Moved: %s", line)
            for result in results:
                for note in result.notes:
                    self.log.warning("%s: %r", result.student, note)
                if result.state != "graded":
                    problems.append(f"Could not grade {result.student}: {result.notes[0]}")
            done = sum(result.state == "graded" for result in results)
            self.log.info("%s: %d graded, %d unchanged", name, done, len(students) - len(results))
        if problems:
            raise UserError("\n".join(problems))

    def _is_selected(self, student: str) -> bool:
        pattern, excluded = self.coursedir.student_id, self.coursedir.student_id_exclude.split(",")
        return (student == pattern or fnmatch(student, pattern)) and student not in excluded
