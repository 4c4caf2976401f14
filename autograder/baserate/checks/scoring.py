"""Which of a task's checks still need to run, and what their verdicts are worth."""

from collections.abc import Sequence

from baserate.catalog import Exercise, Task
from baserate.checks.patterns import GENERAL
from baserate.checks.verdict import Check, Part, Verdict
from baserate.results import TaskResult

# Each of these parts that a task has is worth this share of it. The core is worth the rest.
EXTRA_PARTS: tuple[Part, ...] = ("edges", "scale", "figures")
EXTRA_SHARE = 0.2


class Score:
    def __init__(self, exercise: Exercise, task: Task, checks: Sequence[Check]) -> None:
        self.exercise, self.task = exercise, task
        self._parts = {check.part for check in checks}
        self._lost: set[Part] = set()
        self._too_slow = False
        self.failures: list[tuple[Check, Verdict]] = []

    @property
    def has_hidden_checks(self) -> bool:
        return "core" in self._parts

    def needs(self, check: Check) -> bool:
        """A lost part's other checks cannot change the score, so a hang is not paid for twice."""
        if "core" in self._lost or (check.large and self._too_slow):
            return False
        return check.part == "visible" or check.part not in self._lost

    def add(self, check: Check, verdict: Verdict) -> None:
        if verdict.status == "passed":
            return
        self.failures.append((check, verdict))
        if check.large and verdict.out_of_resources:
            self._too_slow = True
            self._lost.add("scale" if "scale" in self._parts else check.part)
            verdict.mistake, verdict.diagnosis = "too_slow", GENERAL["too_slow"]
        elif check.part == "visible" and verdict.status != "failed":
            self._lost.update(["visible", "core"])
        else:
            self._lost.add(check.part)

    def result(self) -> TaskResult:
        """The points, with the first failure's status and diagnosis but no message."""
        share = 1 - EXTRA_SHARE * len(self._lost & self._parts & set(EXTRA_PARTS))
        if "core" in self._lost or (self._lost and not self.has_hidden_checks):
            share = 0
        first = self.failures[0][1] if self.failures else Verdict("passed")
        return TaskResult(
            self.exercise.name,
            self.task.name,
            "failed" if first.status == "todo" and share else first.status,
            round(self.task.points * share, 4),
            self.task.points,
            first.diagnosis,
            first.mistake,
        )
