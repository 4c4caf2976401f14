"""What goes to a judge, and what comes back."""

from dataclasses import dataclass, field
from typing import Any, Literal

from baserate.judge.suite import Suite
from baserate.results import SubmissionResult
from baserate.work.submission import Submission

# Authors may run only the visible checks, or grade an answer that knows only their results.
# A preview is what a student may see of work that they can still change.
Mode = Literal["grade", "visible", "memorise", "preview"]


@dataclass
class Failure:
    """A failed check in full. It may quote a hidden input or a reference: never for a student."""

    check: str
    rule: str
    counterexample: str
    mistake: str | None
    fingerprint: list[Any]


@dataclass
class Graded:
    result: SubmissionResult
    # By task's id: the first visible check that failed, and the hidden one of each broken rule.
    visible: dict[str, Failure] = field(default_factory=dict)
    hidden: dict[str, list[Failure]] = field(default_factory=dict)
    # More about a fault of the grader, also never for a student.
    fault_detail: str = ""


@dataclass
class Job:
    submission: Submission
    # Just one exercise, or one of its tasks.
    exercise: str | None = None
    task: str | None = None
    mode: Mode = "grade"

    def could_not_grade(self, suite: Suite, reason: str) -> Graded:
        student, notes = self.submission.student, [reason, *self.submission.notes]
        return Graded(
            SubmissionResult(student, "could_not_grade", None, suite.max_points, [], notes)
        )
