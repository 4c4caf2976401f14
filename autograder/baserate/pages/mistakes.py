"""A class's failures, grouped into the mistakes behind them."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from baserate.lms.roster import Person
from baserate.pages.anonymous import AnonymousExample, anonymous_example
from baserate.results import TaskResult
from baserate.standing.standing import Standing

_EXAMPLES_TRIED = 10
Case = tuple[Person, TaskResult, str]


@dataclass
class CommonMistake:
    exercise: str
    task: str
    is_named: bool
    people: list[Person]
    points_lost: float
    example: AnonymousExample


def common_mistakes(graded: Iterable[Standing]) -> list[CommonMistake]:
    """The commonest first. A failure with no name counts once two students share it."""
    groups: dict[tuple[str, str, bool, str], list[Case]] = defaultdict(list)
    for standing in graded:
        for item in standing.items:
            if (result := item.result) and result.status not in ("passed", "todo"):
                said = result.explanation
                likeness = said.mistake or said.symptom or said.message
                key = (result.exercise, result.task, bool(said.mistake), likeness)
                groups[key].append((standing.person, result, item.work))
    mistakes = [
        CommonMistake(
            exercise,
            task,
            is_named,
            [person for person, _, _ in cases],
            sum(result.max_points - result.points for _, result, _ in cases),
            _best_example(cases),
        )
        for (exercise, task, is_named, _), cases in groups.items()
        if is_named or len(cases) > 1
    ]
    return sorted(mistakes, key=lambda each: (-len(each.people), -each.points_lost))


def _best_example(cases: list[Case]) -> AnonymousExample:
    """The answer with least else wrong, and then the shortest, that needs no name taken out."""
    ranked = sorted(cases, key=lambda case: (-case[1].points, len(case[2])))
    examples = (anonymous_example(*case) for case in ranked[:_EXAMPLES_TRIED])
    return min(examples, key=lambda example: (not example.code, example.held_a_name))
