"""The baseline: a stock nbgrader course whose one notebook runs the same hidden suites."""

from collections.abc import Sequence
from pathlib import Path

import nbformat
from timing import seconds

from baserate.exercise.catalog import Exercise
from baserate.exercise.lesson import notebook_text
from baserate.storage import write_whole

# At its best: the hidden suites only, in the kernel, with no diagnoses, lesson or sandbox.
_RUN_CHECKS = """\
from pathlib import Path
from baserate.exercise.catalog import exercises_for, select
from baserate.judge.session import run_pytest_alone
from baserate.judge.suite import Suite
from baserate.learner.practice import Practice
from baserate.work.workspace import Workspace

class Here(Workspace):
    def answer_file(self, exercise):
        return self.root / exercise.module_file

solutions = Path({solutions!r})
exercises = select(exercises_for([solutions]), {names!r})
suite = Suite(exercises, [], {secret!r}, confined=False)
checks = Practice(Here(Path.cwd(), exercises), suite, is_debugged=True)
run_pytest_alone(checks, solutions, *(str(exercise.hidden_checks) for exercise in exercises))
"""


def make_stock_course(
    course: Path, exercises: Sequence[Exercise], solutions: Path, secret: str
) -> None:
    names = [exercise.name for exercise in exercises]
    code = _RUN_CHECKS.format(solutions=str(solutions), names=names, secret=secret)
    cells = [nbformat.v4.new_code_cell(code)]
    for exercise in exercises:
        for task in exercise.tasks:
            marks = {"grade_id": f"{exercise.name}-{task.name}", "points": task.points}
            flags = {"grade": True, "locked": True, "solution": False, "schema_version": 3}
            points = f"float(checks.scores['{exercise.name}.{task.name}'].result().points)"
            cells.append(nbformat.v4.new_code_cell(points, metadata={"nbgrader": marks | flags}))
    write_whole(course / "source/hw/hw.ipynb", notebook_text(cells))
    write_whole(course / "nbgrader_config.py", "c.Execute.timeout = 300\n")
    seconds("nbgrader generate_assignment hw", course)
