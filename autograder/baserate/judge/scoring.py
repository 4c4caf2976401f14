"""Which of a task's checks still need to run, and what their verdicts are worth."""

import math
from collections.abc import Sequence

from baserate.checks.rules import FIGURES, SCALE, UNCHANGED, UNCHANGED_RULE, UNROUNDED, Check
from baserate.errors import GraderFault
from baserate.exercise.catalog import Exercise, Task
from baserate.explanation import Explanation
from baserate.feedback.failure import Failure
from baserate.judge.verdict import Verdict
from baserate.results import Outcome, RuleResult, Status, TaskResult, total
from baserate.runner.protocol import Form

# Shares of a task, at most. The core is worth what the further rules leave, so at least half.
ALL_RULES, ONE_RULE = 0.5, 0.2


class Score:
    def __init__(self, exercise: Exercise, task: Task, checks: Sequence[Check]) -> None:
        self.exercise, self.task = exercise, task
        self._parts: dict[str, list[Check]] = {}
        for check in checks:
            if not check.is_visible:
                self._parts.setdefault(check.part, []).append(check)
        self._core = [part for part, its in self._parts.items() if its[0].core]
        self._judged: set[str] = set()
        self._lost: set[str] = set()
        self._visible_passes = 0
        self._too_slow = self._hung = self._visible_ended = False
        # The first verdict that was not a pass, and every failure that costs points.
        self._first: Verdict | None = None
        self.failures: list[Failure] = []
        # The other tasks that it called; those that were replaced; those that held it up.
        self.called: dict[str, Form] = {}
        self.assumed_right: set[str] = set()
        self.held_up_by: set[str] = set()

    @property
    def task_id(self) -> str:
        return f"{self.exercise.name}.{self.task.name}"

    @property
    def is_flawless(self) -> bool:
        return self._first is None

    @property
    def merit(self) -> tuple[float, bool, int]:
        """What makes one version of a task better than another."""
        result = self.result()
        return result.points, result.status != "todo", self._visible_passes

    def kept(self, part: str) -> bool:
        """Whether an earlier part held, as far as it was judged."""
        if part not in self._parts:
            raise GraderFault(f"{self.task.name} has no part named {part!r}.")
        return part not in self._lost

    def accepts_rounding(self, check: Check) -> bool:
        """Rounding is charged by a rule of its own, if the task has one."""
        if check.is_visible or check.part == UNROUNDED or UNROUNDED not in self._parts:
            return False
        return self._is_unproven(UNROUNDED)

    def needs(self, check: Check) -> bool:
        """No check runs that cannot change the score, so a hang is not paid for twice."""
        if check.is_visible:
            return not self._visible_ended and not (check.large and self._first)
        if check.part in self._lost or (check.large and self._too_slow):
            return False
        if check.core:
            return not self._hung or self._earns_points()
        # Real data mixes all the rules, so it would charge for a broken one again.
        if check.part == FIGURES and self._lost - {UNCHANGED}:
            return False
        return self._earns_points() and all(map(self.kept, check.needs))

    def add(self, check: Check, verdict: Verdict) -> None:
        if verdict.status != "passed":
            self._first = self._first or verdict
            if verdict.failure:
                self.failures.append(verdict.failure)
        if check.is_visible:
            if self.is_flawless:
                self._visible_passes += 1
            self._visible_ended |= verdict.status not in ("passed", "failed")
            return
        self._judged.add(check.part)
        if verdict.status != "passed":
            self._hung |= verdict.status == "timeout"
            is_too_slow = check.large and verdict.is_out_of_resources
            self._too_slow |= is_too_slow
            self._lost.add(SCALE if is_too_slow and SCALE in self._parts else check.part)
        if verdict.could_change:
            self._judged.add(UNCHANGED)
        if verdict.change and UNCHANGED not in self._lost:
            self._lost.add(UNCHANGED)
            self._first = self._first or Verdict("failed")
            self.failures.append(verdict.change)

    def result(self, explanation: Explanation | None = None) -> TaskResult:
        """The points, with the status of the first check that did not pass."""
        rules = self._rules()
        points = total(rule.points for rule in rules) if self._first else self.task.points
        first = self._first or Verdict("passed")
        status: Status = "failed" if first.status == "todo" and points else first.status
        return TaskResult(
            self.exercise.name,
            self.task.name,
            status,
            points,
            self.task.points,
            explanation or Explanation(),
            rules,
            calls=sorted(self.called),
            assumed_right=sorted(self.assumed_right),
            waiting_for=first.waiting_for,
        )

    def _is_unproven(self, part: str) -> bool:
        return part in self._lost or part not in self._judged

    def _earns_points(self) -> bool:
        return not all(map(self._is_unproven, self._core))

    def _rules(self) -> list[RuleResult]:
        if not self._core:
            return []
        texts = {part: " ".join(c.behaviour for c in its) for part, its in self._parts.items()}
        weights = {part: max(c.weight for c in its) for part, its in self._parts.items()}
        if UNCHANGED in self._judged:
            texts[UNCHANGED], weights[UNCHANGED] = UNCHANGED_RULE, 1
        further = {part: weight for part, weight in weights.items() if part not in self._core}
        shares = _shares(self.task.points, further, self._core)
        rules = []
        for part, text in texts.items():
            worth, outcome = shares[part], self._outcome(part)
            earned = worth if outcome in ("kept", "excused") else 0.0
            rules.append(RuleResult(part, text, outcome, earned, worth))
        return rules

    def _outcome(self, part: str) -> Outcome:
        if part in self._lost:
            return "broken"
        if not self._earns_points() or (part in self._core and part not in self._judged):
            return "not_reached"
        return "kept" if part in self._judged else "excused"


def _shares(points: float, weights: dict[str, int], core: list[str]) -> dict[str, float]:
    unit = points * min(ONE_RULE, ALL_RULES / max(sum(weights.values()), 1))
    shares = {part: _rounded_down(weight * unit) for part, weight in weights.items()}
    shares |= dict.fromkeys(core[1:], _rounded_down((points - sum(shares.values())) / len(core)))
    return shares | {core[0]: round(points - sum(shares.values()), 4)}


def _rounded_down(points: float) -> float:
    """To hundredths, as pages show them, unless that leaves nothing."""
    return math.floor(points * 100 + 1e-6) / 100 or math.floor(points * 10_000) / 10_000
