"""One mistake costs once: a check that fails is judged as if the earlier tasks were right."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from baserate.exercise.catalog import Exercise, Task
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.results import TaskResult
from baserate.runner.calls import StandIn
from baserate.work.statements import needed_by


class FollowThrough:
    """`result_of` gives the result of an earlier task of the same learner."""

    def __init__(
        self, known: Sequence[Exercise], result_of: Callable[[Exercise, Task], TaskResult]
    ) -> None:
        in_order = sorted(known, key=lambda exercise: exercise.folder.name)
        self._tasks = {f"{e.name}.{task.name}": (e, task) for e in in_order for task in e.tasks}
        self._result_of = result_of

    def faulty_among(self, called: Iterable[str], score: Score) -> list[str]:
        """The earlier tasks that do not pass, but for any that calls this one back."""
        own, order = f"{score.exercise.name}.{score.task.name}", list(self._tasks)
        earlier = [task for task in order[: order.index(own)] if task in called]
        results = {task: self._result_of(*self._tasks[task]) for task in earlier}
        return [
            t for t, found in results.items() if found.status != "passed" and own not in found.calls
        ]

    def judge(self, score: Score, attempt: Callable[[Mapping[str, StandIn]], Verdict]) -> Verdict:
        """Run a check, and again only if it failed while calling a faulty task."""
        # What hung once would hang again in each check.
        replaced = set(score.held_up_by)
        best: tuple[Verdict, set[str]] | None = None
        while True:
            verdict = attempt({task: self._stand_in(task, score) for task in replaced})
            for task, form in verdict.called.items():
                score.called[task] = score.called.get(task) or form
            if best is None or verdict.merit >= best[0].merit:
                best = verdict, replaced & verdict.called.keys()
            faulty = set() if verdict.is_flawless else set(self.faulty_among(verdict.called, score))
            if faulty <= replaced:
                score.assumed_right |= best[1]
                return best[0]
            replaced |= faulty
            if verdict.status == "timeout":
                score.held_up_by |= faulty

    def stand_ins(self, score: Score) -> dict[str, StandIn]:
        """Those with which a task was judged."""
        return {task: self._stand_in(task, score) for task in score.assumed_right}

    def _stand_in(self, task_id: str, score: Score) -> StandIn:
        exercise, task = self._tasks[task_id]
        code = _definition(exercise.reference, task.name)
        return StandIn(code, score.called.get(task_id))


@cache
def _definition(reference: Path, task: str) -> str:
    """No more of the reference than this task needs."""
    return needed_by(task, reference.read_bytes())
