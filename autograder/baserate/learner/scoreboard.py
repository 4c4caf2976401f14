"""What a learner reads after a run: the scoreboard, one failure and the next step."""

import shutil
import textwrap
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from baserate.console import shown_path
from baserate.exercise.catalog import Exercise, Task
from baserate.exercise.questions import questions_of
from baserate.results import STATUS_WORDS, Status, TaskResult, total
from baserate.work.workspace import Workspace

_MARKS: dict[Status, tuple[str, int]] = {
    "passed": ("#", 32),
    "todo": (".", 2),
    "waiting": ("~", 33),
}
_HAND_IN = "To hand in, run `baserate pack`."
_WRONG_MARK = ("x", 31)
_LESS_URGENT: dict[Status, int] = {"todo": 1, "waiting": 2}


class Scoreboard:
    def __init__(
        self, workspace: Workspace, results: Sequence[TaskResult], warnings: Sequence[str]
    ) -> None:
        self._workspace, self._warnings = workspace, warnings
        self._tasks = {f"{e.name}.{t.name}": (e, t) for e in workspace.exercises for t in e.tasks}
        order = list(self._tasks)
        self._results = sorted(results, key=lambda result: order.index(result.id))

    def text(self, colour: bool, *, failure: bool = True, focus: Collection[str] = ()) -> str:
        """`focus` names the exercises just worked on, whose tasks then come first."""
        lines = [*self._table(colour), ""]
        for warning in dict.fromkeys([*self._warnings, *self._notes()]):
            headline, _, details = warning.partition("\n")
            lines += [_paint(headline, 33, colour), *_indented(details), ""]
        result = self.first_unsolved(focus) or self.first_unsolved()
        if failure and result and result.status != "todo":
            lines += [*self._failure(result, colour), ""]
        return "\n".join([*lines, self._next_step(result)])

    def first_unsolved(self, among: Collection[str] = ()) -> TaskResult | None:
        """Later tasks build on earlier ones, so the earliest failure is the most useful."""
        unsolved = [
            result
            for result in self._results
            if result.status != "passed" and (not among or result.exercise in among)
        ]
        return min(unsolved, key=lambda result: _LESS_URGENT.get(result.status, 0), default=None)

    def task_of(self, result: TaskResult) -> tuple[Exercise, Task]:
        return self._tasks[result.id]

    def _by_exercise(self) -> list[tuple[Exercise, list[TaskResult]]]:
        groups = groupby(self._results, key=lambda result: self.task_of(result)[0])
        return [(exercise, list(results)) for exercise, results in groups]

    def _table(self, colour: bool) -> Iterator[str]:
        rows = self._by_exercise()
        width = max((len(exercise.name) for exercise, _ in rows), default=0)
        longest = max((len(exercise.tasks) for exercise, _ in rows), default=0)
        # The visible checks cannot tell what the grader will give, so they show no points.
        has_points = any(result.rules for result in self._results)
        for exercise, results in rows:
            marks = "".join(_paint(*_mark(result), colour) for result in results)
            marks += " " * (longest - len(results))
            counts = [
                f"{count} {word}"
                for status, word in STATUS_WORDS.items()
                if (count := sum(result.status == status for result in results))
            ]
            points = f"{_points(results):>10}  " if has_points else ""
            title = f"{exercise.number} {exercise.name:<{width}}"
            yield f"{title}  {marks}  {points}{', '.join(counts)}"
        if has_points:
            yield f"{_points(self._results)} points on the hidden checks"
        else:
            passed = sum(result.status == "passed" for result in self._results)
            yield f"{passed} of {len(self._results)} tasks pass the visible checks"

    def _notes(self) -> Iterator[str]:
        """On where the code was taken from."""
        workspace = self._workspace
        for exercise, results in self._by_exercise():
            yield from (result.origin.note for result in results if result.origin.note)
            is_missing = exercise.name not in workspace.submission.answers
            if is_missing and all(result.status == "todo" for result in results):
                file = shown_path(workspace.answer_file(exercise))
                yield f"{file} is missing. `baserate reset {exercise.name}` makes a new one."

    def _failure(self, result: TaskResult, colour: bool) -> Iterator[str]:
        exercise, task = self.task_of(result)
        word = _paint(STATUS_WORDS[result.status], _mark(result)[1], colour)
        yield f"{exercise.number} {exercise.name}   {_paint(task.name, 1, colour)}   {word}"
        yield from _indented(result.explanation.text)
        if result.explanation.printed:
            yield "    Your code printed:"
            yield from (f"    | {line}" for line in result.explanation.printed)
        if result.status == "failed" and task.hints:
            yield f"    More help: baserate hint {exercise.name} {task.name}"

    def _next_step(self, result: TaskResult | None) -> str:
        if result is None:
            if len(self._results) < len(self._tasks):
                return "All of these pass. Next: run plain `pytest` to see what is left."
            asked = sum(len(questions_of(each)) for each in self._workspace.exercises)
            if not asked:
                return f"Every task passes. {_HAND_IN}"
            questions = "questions" if asked > 1 else "question"
            return f"Every task passes. Next: the written {questions}. {_HAND_IN}"
        if result.waiting_for:
            exercise, task = self._tasks[result.waiting_for[0]]
            return f"Next: make {task.name} pass, in {self._place(exercise, task)}"
        exercise, task = self.task_of(result)
        place = self._place(exercise, task)
        if result.status == "error":
            return f"Next: make {place} run"
        if result.status != "todo":
            return f"Next: fix {task.name} in {place}"
        step = f"Next: write {task.name} in {place}"
        if task == exercise.tasks[0]:
            step += f"\n      Its lesson: {shown_path(self._workspace.lesson(exercise))}"
        return step

    def _place(self, exercise: Exercise, task: Task) -> str:
        places = (r.origin.place for r in self._results if r.id == f"{exercise.name}.{task.name}")
        if (place := next(places, "")) not in ("", exercise.module_file):
            return place
        return shown_path(self._workspace.answer_file(exercise))


def _mark(result: TaskResult) -> tuple[str, int]:
    return _MARKS.get(result.status, _WRONG_MARK)


def _points(results: Sequence[TaskResult]) -> str:
    earned = total(result.points for result in results)
    return f"{earned:g} / {total(result.max_points for result in results):g}"


def _indented(text: str) -> Iterator[str]:
    width = min(shutil.get_terminal_size().columns, 100)
    for line in text.splitlines():
        yield textwrap.fill(line, width, initial_indent="    ", subsequent_indent="    ")


def _paint(text: str, code: int, colour: bool) -> str:
    return f"\x1b[{code}m{text}\x1b[0m" if colour else text
