"""The one place where an Explanation is put together."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import replace

from baserate.checks.call_log import Comparison
from baserate.explanation import Explanation
from baserate.feedback.diagnosing import Diagnosis, diagnose, plain_diagnosis
from baserate.feedback.examples import example_of, example_without_the_answer
from baserate.feedback.failure import Failure
from baserate.feedback.recognising import fingerprint
from baserate.results import task_names
from baserate.runner.limits import PRINTED_BYTES
from baserate.runner.protocol import NoResult

_NOT_WRITTEN = "It is not written yet."
_TWO_MISTAKES = "The results point to two mistakes. Mend this one first."
_PRINTED_LINES = 20


def explain_failure(failure: Failure, tries_edits: bool = True) -> Explanation:
    """Of one check, whose input it quotes."""
    if failure.status == "todo":
        return explain_unwritten()
    own = failure.without_stand_ins
    if own and example_of(own) == example_of(failure):
        failure = own  # The right tasks made no difference, so the answer's own words can be shown.
    is_secret = bool(failure.stand_ins) and failure.check.is_visible
    diagnosis = diagnose(failure, tries_edits and not is_secret)
    # An error on a later example, which can be explained, says more than an unnamed result.
    is_named = diagnosis and diagnosis.mistake
    has_advice = isinstance(failure.error, NoResult) and failure.error.advice
    if failure.mismatch and has_advice and not is_named:
        failure = replace(failure, mismatch=None)
        diagnosis = diagnose(failure, tries_edits=False)
    compose = _without_the_answers_words if is_secret else _in_full
    return compose(failure, diagnosis)


def explain_loss(
    hidden: Sequence[Failure], public: Explanation | None, needs_every_rule: bool
) -> Explanation:
    """Of a task in grading. It holds nothing of a hidden input, and nothing of a reference."""
    findings = [
        f'It {each.summary} in the hidden check "{each.check.behaviour}"' for each in hidden
    ]
    explanation = public or Explanation()
    if needs_every_rule or public is None:
        explanation.findings[:0] = findings
        explanation.rule = ""  # One of the findings states it, or a stricter one.
    if not explanation.diagnosis and (diagnosis := plain_diagnosis(hidden[0])):
        _add_diagnosis(explanation, diagnosis)
    return explanation


def explain_unwritten(missing_file: str = "") -> Explanation:
    if missing_file:
        return Explanation([f"{missing_file} was not found in the submission."])
    return Explanation([_NOT_WRITTEN])


def explain_waiting(tasks: Sequence[str]) -> Explanation:
    names = task_names(tasks)
    return Explanation([f"It calls your {names}, which must pass before it can be judged."])


def remark_on_stand_ins(tasks: Sequence[str]) -> str:
    verb, right = ("do", "right ones") if len(tasks) > 1 else ("does", "a right one")
    return (
        f"It calls your {task_names(tasks)}, which {verb} not pass. That has cost nothing here: "
        f"it was judged with {right}."
    )


def first_printed_lines(printed: str) -> list[str]:
    lines = printed.splitlines()
    shown = [line[:200] for line in lines[:_PRINTED_LINES]]
    if len(printed.encode()) >= PRINTED_BYTES:
        shown.append("... and much more")
    elif len(lines) > len(shown):
        shown.append(f"... and {len(lines) - len(shown):,} more lines")
    return shown


def _in_full(failure: Failure, diagnosis: Diagnosis | None) -> Explanation:
    explanation = Explanation(example=example_of(failure), symptom=_symptom(failure))
    if diagnosis:
        _add_diagnosis(explanation, diagnosis)
    if failure.mismatch and not explanation.mistake:
        explanation.rule = failure.check.behaviour
    return explanation


def _without_the_answers_words(failure: Failure, diagnosis: Diagnosis | None) -> Explanation:
    explanation = Explanation(example=example_without_the_answer(failure))
    if explanation.example is None:
        explanation.findings = [f'It {failure.summary} in the check "{failure.check.behaviour}"']
    if diagnosis and not diagnosis.quotes_the_answer:
        _add_diagnosis(explanation, diagnosis)
    return explanation


def _add_diagnosis(explanation: Explanation, diagnosis: Diagnosis) -> None:
    explanation.mistake, explanation.diagnosis = diagnosis.mistake, diagnosis.text
    if diagnosis.is_one_of_two:
        explanation.remarks.append(_TWO_MISTAKES)


def _symptom(failure: Failure) -> str | None:
    log = failure.log
    facts: tuple[object, ...]
    if not failure.check.is_visible:
        return None
    if isinstance(failure.cause, Comparison):
        facts = (fingerprint(log.comparisons),)
    elif isinstance(failure.cause, NoResult):
        facts = (len(log.calls), failure.cause.kind, tuple(failure.cause.classes[:1]))
    else:
        facts = (len(log.calls), re.sub(r"[-\d.]+", "", failure.complaint or failure.summary))
    text = repr((failure.check.name, *facts))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
