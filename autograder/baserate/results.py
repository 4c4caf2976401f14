"""The one result that the terminal, JSON, gradebook, pages and sheets are all made from."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from baserate.explanation import Explanation

Status = Literal["passed", "failed", "todo", "timeout", "crashed", "error", "waiting"]
Outcome = Literal["kept", "broken", "not_reached", "excused"]
State = Literal["graded", "not_submitted", "could_not_grade", "waiting", "not_due", "excused"]

STATUS_WORDS: dict[Status, str] = {
    "passed": "passed",
    "failed": "wrong",
    "todo": "to do",
    "timeout": "out of time",
    "crashed": "crashed",
    "error": "cannot run",
    "waiting": "waiting",  # For an earlier task, where there is no right one to use in its place.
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
    "not_due": "not due yet",
    "excused": "excused",
}


class RuleResult(msgspec.Struct):
    rule: str
    description: str
    outcome: Outcome
    points: float
    max_points: float


class Origin(msgspec.Struct):
    """Which version of a task counts."""

    # As messages name it: "pr_auc.py" or "hw.ipynb, cell 7".
    place: str = ""
    # The paths of the modules and notebooks that it was chosen from, with its own first.
    graded: list[str] = []
    # For a notebook that was run only this far, the position of that cell in its script.
    last_cell: int | None = None
    # What to say of the choice, where there was one.
    note: str = ""


class TaskResult(msgspec.Struct):
    exercise: str
    task: str
    status: Status
    points: float
    max_points: float
    explanation: Explanation = msgspec.field(default_factory=Explanation)
    rules: list[RuleResult] = []
    # As `module.task`: the other tasks that it called, those replaced by right ones for it, and
    # those that must pass before it can be judged.
    calls: list[str] = []
    assumed_right: list[str] = []
    waiting_for: list[str] = []
    origin: Origin = msgspec.field(default_factory=Origin)
    fails_visible_checks: bool = False

    @property
    def id(self) -> str:
        return f"{self.exercise}.{self.task}"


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
    entries = [
        msgspec.structs.asdict(each) | {"tasks": list(map(_task_entry, each.tasks))}
        for each in submissions
    ]
    document = {"version": 1, "submissions": entries, "unmatched": unmatched}
    return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def _task_entry(task: TaskResult) -> dict[str, Any]:
    """As docs/reference.md has it, with the explanation as text."""
    entry = msgspec.structs.asdict(task)
    for part in ("explanation", "waiting_for", "origin", "fails_visible_checks"):
        del entry[part]
    entry["taken_from"] = task.origin.place
    for part in ("message", "diagnosis", "mistake", "symptom"):
        entry[part] = getattr(task.explanation, part)
    return entry
