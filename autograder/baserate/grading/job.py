"""What goes to a judge, and what comes back."""

from dataclasses import dataclass, field
from typing import Any

from baserate.grading.submission import Submission
from baserate.grading.suite import Suite
from baserate.results import SubmissionResult


@dataclass
class Failure:
    """A failed check in full. It may quote a hidden input, so it is for authors only."""

    check: str
    counterexample: str
    mistake: str | None
    fingerprint: list[Any]


@dataclass
class Graded:
    result: SubmissionResult
    # By task, the first check of each kind that failed.
    visible: dict[str, Failure] = field(default_factory=dict)
    hidden: dict[str, Failure] = field(default_factory=dict)
    # More about a fault of the grader, also for authors only.
    fault_detail: str = ""


@dataclass
class Job:
    submission: Submission
    # For authors: just one exercise, or one of its tasks.
    exercise: str | None = None
    task: str | None = None
    # For authors: run the visible checks and not the hidden ones.
    visible_only: bool = False

    def could_not_grade(self, suite: Suite, reason: str) -> Graded:
        student, notes = self.submission.student, [reason, *self.submission.notes]
        return Graded(
            SubmissionResult(student, "could_not_grade", None, suite.max_points, [], notes)
        )
