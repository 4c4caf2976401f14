"""One mistake costs once: what becomes of a check that fails while it calls a faulty earlier task.

With references it is judged again, with a right version of that task. Without, it waits for it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from baserate.exercise.catalog import Exercise, Task
from baserate.judge.scoring import Score
from baserate.judge.suite import Suite
from baserate.judge.verdict import Verdict
from baserate.results import TaskResult
from baserate.runner.protocol import StandIn
from baserate.work.statements import needed_by

# Gives the result of an earlier task of the same student.
ResultOf = Callable[[Exercise, Task], TaskResult]


class FollowThrough:
    def __init__(
        self, suite: Suite, result_of: ResultOf, has_versions: Callable[[Exercise, str], bool]
    ) -> None:
        self._suite, self._result_of, self._has_versions = suite, result_of, has_versions
        self._tasks = {f"{e.name}.{task.name}": (e, task) for e in suite.known for task in e.tasks}

    def judge(self, score: Score, attempt: Callable[[Mapping[str, StandIn]], Verdict]) -> Verdict:
        # What hung once would hang again in each check.
        replaced = set(score.held_up_by)
        attempts: list[tuple[Verdict, set[str]]] = []
        while True:
            verdict = attempt(self.stand_ins(replaced, score))
            attempts.append((verdict, replaced))
            for task, form in verdict.called.items():
                score.called[task] = score.called.get(task) or form
            faulty = [] if verdict.is_flawless else self._faulty_among(verdict.called, score)
            if replaced.issuperset(faulty):
                return _best(attempts, score)
            if not self._suite.has_references:
                return Verdict("waiting", waiting_for=faulty, printed=verdict.printed)
            replaced = replaced.union(faulty)
            if verdict.status == "timeout":
                score.held_up_by.update(faulty)

    def stand_ins(self, tasks: Iterable[str], score: Score) -> dict[str, StandIn]:
        stand_ins = {}
        for task_id in tasks:
            exercise, task = self._tasks[task_id]
            code = _definition(exercise.reference, task.name)
            stand_ins[task_id] = StandIn(code, score.called.get(task_id))
        return stand_ins

    def _faulty_among(self, called: Iterable[str], score: Score) -> list[str]:
        """The earlier tasks that do not pass, but for any that calls this one back.

        Only those count that are graded: a fault in another would otherwise cost nothing at all.
        """
        order, faulty = list(self._tasks), []
        for task_id in order[: order.index(score.task_id)]:
            if task_id in called and task_id in self._suite.graded_tasks:
                exercise, task = self._tasks[task_id]
                result = self._result_of(exercise, task)
                # The version that was called need not be the one that passed.
                is_in_doubt = self._suite.has_references and self._has_versions(exercise, task.name)
                if (result.status != "passed" or is_in_doubt) and score.task_id not in result.calls:
                    faulty.append(task_id)
        return faulty


def _best(attempts: list[tuple[Verdict, set[str]]], score: Score) -> Verdict:
    """Of equal ones the last, which had the most right tasks to build on."""
    best, replaced = max(reversed(attempts), key=lambda attempt: attempt[0].merit)
    score.assumed_right |= replaced & best.called.keys()
    first, first_replaced = attempts[0]
    if best.failure and best is not first and not first_replaced:
        best.failure = replace(best.failure, without_stand_ins=first.failure)
    return best


@cache
def _definition(reference: Path, task: str) -> str:
    """No more of the reference than this task needs."""
    return needed_by(task, reference.read_bytes())
