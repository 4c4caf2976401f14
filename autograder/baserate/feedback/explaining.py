"""What a student is told of a task: nothing of a hidden input, and nothing of a reference."""

from typing import NamedTuple

from baserate.checks.rules import VISIBLE, Check
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict
from baserate.results import TaskResult, task_names

NOT_WRITTEN = "It is not written yet."


class Example(NamedTuple):
    """A failure on a public input."""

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
        is_its_own = unaided is not None and unaided.counterexample == verdict.counterexample
        shown = unaided if unaided and is_its_own else verdict
        text = shown.counterexample if is_its_own else _what_the_check_gave(check, verdict)
        lines = [*(lines if result.points or check.part != VISIBLE else []), text]
        if shown.diagnosis and (is_its_own or not shown.diagnosis_quotes_the_answer):
            result.diagnosis, result.mistake = shown.diagnosis, shown.mistake
        result.symptom = shown.symptom if is_its_own else None
    if result.assumed_right:
        names, several = task_names(result.assumed_right), len(result.assumed_right) > 1
        lines.append(
            f"It calls your {names}, which {'do' if several else 'does'} not pass. That has cost "
            f"nothing here: it was judged with {'right ones' if several else 'a right one'}."
        )
    result.message = "\n".join(lines)
    return result


def _what_the_check_gave(check: Check, verdict: Verdict) -> str:
    if verdict.call is None:
        return f'It {verdict.summary} in the check "{check.behaviour}"'
    return "\n".join(
        [verdict.call.text(), verdict.summary, verdict.due or f"The rule: {check.behaviour}"]
    )
