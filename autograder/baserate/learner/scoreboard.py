"""What a learner reads after a run: the scoreboard, one failure and the next step."""

import shutil
import textwrap
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

from baserate.checks.rules import Check
from baserate.console import shown_path
from baserate.exercise.catalog import Exercise, select
from baserate.exercise.questions import questions_of
from baserate.judge.scoring import Score
from baserate.judge.verdict import WRONG_RESULT, Verdict
from baserate.results import STATUS_WORDS, Status, total
from baserate.work.workspace import Workspace

_MARKS: dict[Status, tuple[str, int]] = {
    "passed": ("#", 32),
    "todo": (".", 2),
    "waiting": ("~", 33),
}
_WRONG_MARK = ("x", 31)
_LESS_URGENT: dict[Status, int] = {"todo": 1, "waiting": 2}
_PRINTED_LINES = 20


def explain(check: Check, verdict: Verdict) -> str:
    needs_the_rule = verdict.summary == WRONG_RESULT and not verdict.complaint
    rule = f"The rule: {check.behaviour}" if needs_the_rule and not verdict.mistake else ""
    return "\n".join(filter(None, [verdict.counterexample, rule, verdict.diagnosis]))


def shortened(printed: str) -> list[str]:
    lines = printed.splitlines()
    more = [f"... and {len(lines) - _PRINTED_LINES:,} more lines"] * (len(lines) > _PRINTED_LINES)
    return [line[:200] for line in lines[:_PRINTED_LINES]] + more


@dataclass
class Scoreboard:
    workspace: Workspace
    scores: list[Score]
    printed: Mapping[Check, str]
    warnings: list[str]

    def text(self, colour: bool, *, failure: bool = True, focus: Collection[str] = ()) -> str:
        """`focus` names the exercises just worked on, whose tasks then come first."""
        lines = [*self._table(colour), ""]
        for warning in self.warnings:
            headline, _, details = warning.partition("\n")
            lines += [_paint(headline, 33, colour), *_indented(details), ""]
        score = self.first_unsolved(focus) or self.first_unsolved()
        if failure and score and _status(score) != "todo":
            lines += [*self._failure(score, colour), ""]
        return "\n".join([*lines, self._next_step(score)])

    def first_unsolved(self, among: Collection[str] = ()) -> Score | None:
        """Later tasks build on earlier ones, so the earliest failure is the most useful."""
        unsolved = [
            score
            for score in self._ordered()
            if _status(score) != "passed" and (not among or score.exercise.name in among)
        ]
        return min(unsolved, key=lambda score: _LESS_URGENT.get(_status(score), 0), default=None)

    def _ordered(self) -> list[Score]:
        return sorted(
            self.scores, key=lambda s: (s.exercise.folder.name, s.exercise.tasks.index(s.task))
        )

    def _table(self, colour: bool) -> Iterator[str]:
        width = max((len(score.exercise.name) for score in self.scores), default=0)
        longest = max((len(score.exercise.tasks) for score in self.scores), default=0)
        # The visible checks cannot tell what the grader will give, so they show no points.
        hidden = any(score.has_hidden_checks for score in self.scores)
        for exercise, group in groupby(self._ordered(), key=lambda score: score.exercise):
            scores = list(group)
            marks = "".join(_paint(*_MARKS.get(_status(s), _WRONG_MARK), colour) for s in scores)
            counts = [
                f"{count} {word}"
                for status, word in STATUS_WORDS.items()
                if (count := sum(_status(score) == status for score in scores))
            ]
            marks += " " * (longest - len(scores))
            points = f"{_points(scores):>10}  " if hidden else ""
            title = f"{exercise.number} {exercise.name:<{width}}"
            yield f"{title}  {marks}  {points}{', '.join(counts)}"
        if hidden:
            yield f"{_points(self.scores)} points on the hidden checks"
        else:
            passed = sum(_status(score) == "passed" for score in self.scores)
            yield f"{passed} of {len(self.scores)} tasks pass the visible checks"

    def _failure(self, score: Score, colour: bool) -> Iterator[str]:
        check, verdict = score.failures[0]
        exercise = score.exercise
        word = _paint(
            STATUS_WORDS[_status(score)], _MARKS.get(_status(score), _WRONG_MARK)[1], colour
        )
        yield f"{exercise.number} {exercise.name}   {_paint(check.task, 1, colour)}   {word}"
        yield from _indented(explain(check, verdict))
        if printed := shortened(self.printed.get(check, "")):
            yield "    Your code printed:"
            yield from (f"    | {line}" for line in printed)
        if verdict.status == "failed" and score.task.hints:
            yield f"    More help: baserate hint {exercise.name} {check.task}"

    def _next_step(self, score: Score | None) -> str:
        if score is None:
            if len(self.scores) < sum(len(e.tasks) for e in self.workspace.exercises):
                return "All of these pass. Next: run plain `pytest` to see what is left."
            asked = sum(len(questions_of(each)) for each in self.workspace.exercises)
            next_step = f" Next: the written question{'s' * (asked > 1)}." if asked else ""
            return f"Every task passes.{next_step}"
        if _status(score) == "waiting":
            module, _, task = next(iter(score.failures[0][1].called)).partition(".")
            (earlier,) = select(self.workspace.exercises, [module])
            return f"Next: make {task} pass, in {self._place(earlier, task)}"
        file = self._place(score.exercise, score.task.name)
        if _status(score) == "error":
            return f"Next: make {file} run"
        if _status(score) != "todo":
            return f"Next: fix {score.task.name} in {file}"
        step = f"Next: write {score.task.name} in {file}"
        if score.task == score.exercise.tasks[0]:
            step += f"\n      Its lesson: {shown_path(self.workspace.lesson(score.exercise))}"
        return step

    def _place(self, exercise: Exercise, task: str) -> str:
        choice = self.workspace.student_code(exercise).choices_with_cells(exercise).get(task)
        module = shown_path(self.workspace.answer_file(exercise))
        return choice.place if choice and choice.excerpt else module


def _status(score: Score) -> Status:
    return score.result().status


def _points(scores: list[Score]) -> str:
    earned = total(score.result().points for score in scores)
    return f"{earned:g} / {total(score.task.points for score in scores):g}"


def _indented(text: str) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 100)
    for line in text.splitlines():
        yield textwrap.fill(line, width, initial_indent="    ", subsequent_indent="    ")


def _paint(text: str, code: int, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text
