"""The one result that the terminal, JSON, gradebook, pages and sheets are all made from."""

from collections.abc import Iterable
from typing import Literal

import msgspec

Status = Literal["passed", "failed", "todo", "timeout", "crashed", "error"]
State = Literal["graded", "not_submitted", "could_not_grade", "waiting"]

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "failed": "wrong",
    "todo": "to do",
    "timeout": "out of time",
    "crashed": "crashed",
    "error": "cannot run",
}
STATE_WORDS: dict[State, str] = {
    "graded": "graded",
    "not_submitted": "not submitted",
    "could_not_grade": "could not grade",
    "waiting": "not graded yet",
}


class TaskResult(msgspec.Struct):
    exercise: str
    task: str
    status: Status
    points: float
    max_points: float
    diagnosis: str | None = None
    mistake: str | None = None
    # What happened, in words that are safe to hand to the student.
    message: str = ""

    @property
    def explanation(self) -> str:
        return "\n".join(filter(None, [self.message, self.diagnosis]))


class SubmissionResult(msgspec.Struct):
    student: str
    state: State
    points: float | None
    max_points: float
    tasks: list[TaskResult] = []
    # What a person should look at.
    notes: list[str] = []


def total(points: Iterable[float]) -> float:
    return round(float(sum(points)), 4)


def results_json(submissions: list[SubmissionResult], unmatched: list[str]) -> bytes:
    document = {"version": 1, "submissions": submissions, "unmatched": unmatched}
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
