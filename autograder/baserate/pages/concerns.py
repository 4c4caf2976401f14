"""Which of the students who handed in work need help, and why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from baserate.results import Status, TaskResult, total
from baserate.standing.standing import Standing
from baserate.wording import counted, series

LOW_SHARE = 0.7
_FAILURES: dict[Status, str] = {
    "error": "Code that cannot run",
    "crashed": "Code that crashes",
    "todo": "Not written",
    "timeout": "Out of time",
    "failed": "Wrong",
}


@dataclass
class Concern:
    standing: Standing
    # Of what is marked, and before any late penalty: neither says what a student can do.
    points: float
    max_points: float
    # With code in backticks.
    reasons: list[str]

    @property
    def share(self) -> float:
        return self.points / self.max_points


def whom_to_help(graded: Iterable[Standing]) -> list[Concern]:
    """The most urgent first."""
    return sorted(filter(None, map(_concern, graded)), key=lambda concern: concern.share)


def _concern(standing: Standing) -> Concern | None:
    marked = [item for item in standing.items if item.points is not None]
    short = [item for item in marked if (item.points or 0) < item.max_points]
    tasks = [item.result for item in short if item.result and item.result.status != "passed"]
    points = total(item.points or 0 for item in marked)
    concern = Concern(standing, points, total(item.max_points for item in marked), [])
    statuses, repeated = [task.status for task in tasks], _repeated(tasks)
    is_low = concern.share < LOW_SHARE
    is_stuck = "error" in statuses or "crashed" in statuses or statuses.count("todo") > 1
    if not (is_low or is_stuck or repeated):
        return None
    reasons = concern.reasons
    if is_low:
        reasons.append(f"A low score: {concern.share:.0%}.")
    reasons += _by_status(tasks)
    reasons += [
        f"The same mistake in {_names(same)}. {same[0].explanation.diagnosis}" for same in repeated
    ]
    if not repeated and (named := [task for task in tasks if task.explanation.mistake]):
        worst = max(named, key=lambda task: task.max_points - task.points)
        reasons.append(f"Start with `{worst.task}`. {worst.explanation.diagnosis}")
    if lost := total(item.max_points - (item.points or 0) for item in short if item.is_written):
        reasons.append(f"Lost {counted(lost, 'point')} on written answers.")
    if standing.doubts:
        reasons.append("The score may be wrong: look under Grading to finish first.")
    return concern


def _by_status(tasks: Sequence[TaskResult]) -> Iterator[str]:
    for status, words in _FAILURES.items():
        if found := [task for task in tasks if task.status == status]:
            example = found[0].explanation.example
            error = example.error if example and status in ("error", "crashed") else ""
            yield f"{words}: {_names(found)}. {error}".strip()


def _repeated(tasks: Sequence[TaskResult]) -> list[list[TaskResult]]:
    by_mistake = defaultdict(list)
    for task in tasks:
        if mistake := task.explanation.mistake:
            by_mistake[mistake].append(task)
    return [same for same in by_mistake.values() if len(same) > 1]


def _names(tasks: Sequence[TaskResult]) -> str:
    names = [f"`{task.task}`" for task in tasks]
    return series(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])
