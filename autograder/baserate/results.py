"""The one result that the terminal, JSON, gradebook, pages and sheets are all made from."""

from collections.abc import Iterable
from typing import Literal

import msgspec

Status = Literal["passed", "failed", "todo", "timeout", "crashed", "error", "waiting"]
Outcome = Literal["kept", "broken", "not_reached", "excused"]
State = Literal["graded", "not_submitted", "could_not_grade", "waiting"]

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "failed": "wrong",
    "todo": "to do",
    "timeout": "out of time",
    "crashed": "crashed",
    "error": "cannot run",
    "waiting": "waiting",  # For an earlier task. Only at home: the grader has a right one to use.
}
OUTCOME_WORDS: dict[Outcome, str] = {
    "kept": "kept",
    "broken": "broken",
    "not_reached": "not reached",
    "excused": "not held against you",
}
STATE_WORDS: dict[State, str] = {
    "graded": "graded",
    "not_submitted": "not submitted",
    "could_not_grade": "could not grade",
    "waiting": "not graded yet",
}


class RuleResult(msgspec.Struct):
    rule: str
    description: str
    outcome: Outcome
    points: float
    max_points: float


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
    rules: list[RuleResult] = []
    # As `module.task`: the other tasks that it called, and those replaced by right ones for it.
    calls: list[str] = []
    assumed_right: list[str] = []
    # The same for two answers that fail the same example with the same results, or the same error.
    symptom: str | None = None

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
    # For the student: errors at the top level of their modules.
    warnings: list[str] = []


def total(points: Iterable[float]) -> float:
    return round(float(sum(points)), 4)


def task_names(ids: Iterable[str]) -> str:
    return " and ".join(task.partition(".")[2] for task in ids)


def results_json(submissions: list[SubmissionResult], unmatched: list[str]) -> bytes:
    document = {"version": 1, "submissions": submissions, "unmatched": unmatched}
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"
