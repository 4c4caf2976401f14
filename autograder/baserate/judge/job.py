"""The protocol of a judge: a Suite goes to it first, then each Job, and a Graded comes back.

While its debugger is open, it sends what that says as text, and gets the next command.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from baserate.exercise.catalog import Exercise, Task
from baserate.explanation import Example
from baserate.judge.suite import Suite
from baserate.results import SubmissionResult
from baserate.work.program import Position
from baserate.work.submission import Submission

# The hidden checks give points; with the visible ones a task has all of its points or none.
# To "memorise" is to grade an answer that knows only the visible checks' results.
Mode = Literal["hidden", "visible", "memorise"]


@dataclass
class FailedCheck:
    """For authors and instructors. It may quote a hidden input or a reference."""

    name: str
    rule: str
    example: Example
    # Every result of a visible check in which one was wrong.
    fingerprint: list[Any] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.example.lines())


@dataclass
class Graded:
    result: SubmissionResult
    # By task's id: the first visible check that failed, and the hidden one of each broken rule.
    visible: dict[str, FailedCheck] = field(default_factory=dict)
    hidden: dict[str, list[FailedCheck]] = field(default_factory=dict)
    # More about a fault of the grader, also never for a student.
    fault_detail: str = ""
    # The top-level statements that were not run, since they hung or crashed.
    left_out: frozenset[Position] = frozenset()


@dataclass
class Job:
    submission: Submission
    # Just one exercise, or just some of its tasks.
    exercise: str | None = None
    tasks: Collection[str] = ()
    mode: Mode = "hidden"
    # Whether a breakpoint in those tasks opens the debugger.
    may_pause: bool = False

    def tasks_in(self, suite: Suite) -> list[tuple[Exercise, Task]]:
        """Without any that the assignment drops, which is worth nothing."""
        return [
            (exercise, task)
            for exercise in suite.exercises
            if self.exercise in (None, exercise.name)
            for task in exercise.tasks
            if task.points and (task.name in self.tasks or not self.tasks)
        ]

    def could_not_grade(self, suite: Suite, reason: str) -> Graded:
        student, notes = self.submission.student, [reason, *self.submission.notes]
        return Graded(
            SubmissionResult(student, "could_not_grade", None, suite.max_points, [], notes)
        )
