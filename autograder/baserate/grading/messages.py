"""What a student is told of a task: nothing of a hidden input, and nothing of a reference."""

from typing import NamedTuple

from baserate.checks.patterns import GENERAL
from baserate.checks.rules import Check
from baserate.checks.scoring import Score
from baserate.checks.verdict import Verdict
from baserate.results import TaskResult, task_names

NOT_WRITTEN = "It is not written yet."


class Example(NamedTuple):
    """The first visible check that fails."""

    check: Check
    verdict: Verdict
    # The verdict with no part of a reference in the worker. In any other, the answer may have
    # copied the reference into whatever it gave.
    unaided: Verdict | None


def explained(score: Score, example: Example | None) -> TaskResult:
    result = score.result()
    lines = [
        f'It {verdict.summary} in the hidden check "{check.behaviour}"'
        for check, verdict in score.failures
    ]
    if result.status == "todo":
        lines = [NOT_WRITTEN]
    elif example:
        check, verdict, unaided = example
        shown = f'It {verdict.summary} in the visible check "{check.behaviour}"'
        if unaided and unaided.counterexample == verdict.counterexample:
            shown = unaided.counterexample
        lines = [*(lines if result.points else []), shown]
        # A general diagnosis with a blank in it is filled in from what the answer returned.
        if verdict.mistake and (verdict is unaided or "{" not in GENERAL.get(verdict.mistake, "")):
            result.diagnosis, result.mistake = verdict.diagnosis, verdict.mistake
    if result.assumed_right:
        names, several = task_names(result.assumed_right), len(result.assumed_right) > 1
        lines.append(
            f"It calls your {names}, which {'do' if several else 'does'} not pass. That has cost "
            f"nothing here: it was judged with {'right ones' if several else 'a right one'}."
        )
    result.message = "\n".join(lines)
    return result
