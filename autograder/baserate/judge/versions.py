"""A student may have several versions of a task. Up to three are judged, and the best counts.

A notebook's version is judged as it stands at the end, and then after the last cell for it.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from baserate.exercise.catalog import Exercise
from baserate.judge.scoring import Score
from baserate.judge.suite import Suite
from baserate.results import Origin
from baserate.runner.answer import Answer, Stops
from baserate.wording import series
from baserate.work.choice import MAX_VERSIONS, StudentCode, Version
from baserate.work.program import Script
from baserate.work.reading import defined_names
from baserate.work.submission import Submission


class _Choice(NamedTuple):
    # None for the script in which a task that seems to be written nowhere is looked for.
    script: Script | None
    last_cell: int | None = None


class Versions:
    def __init__(self, suite: Suite, submission: Submission) -> None:
        self._suite, self._submission = suite, submission
        self.stops = Stops()
        self._code: dict[str, StudentCode] = {}
        self._answers: dict[tuple[str, str, int | None], Answer] = {}
        # By task's id: the version that is being judged, or that was the best.
        self._chosen: dict[str, _Choice] = {}

    def usual_answer(self, exercise: Exercise) -> Answer:
        return self._answer(exercise, _Choice(None))

    def answer(self, exercise: Exercise, task: str) -> Answer:
        return self._answer(exercise, self._choice(exercise, task))

    @property
    def load_errors(self) -> list[str]:
        loads = (answer.loaded for answer in self._answers.values())
        return [error for loaded in loads if loaded for error in loaded.errors]

    def best(self, first: Score, judge_again: Callable[[], Score]) -> Score:
        """`first` is that of the present version. Others are tried until one is flawless."""
        exercise, task, best = first.exercise, first.task.name, first
        tried = chosen = self._choice(exercise, task)
        for choice in self._choices(exercise, task):
            if best.is_flawless:
                break
            if choice != tried:
                self._chosen[first.task_id] = choice
                if (score := judge_again()).merit > best.merit:
                    best, chosen = score, choice
        self._chosen[first.task_id] = chosen
        return best

    def has_several(self, exercise: Exercise, task: str) -> bool:
        """If so, another task may have called one that is not the best."""
        is_cut_short = self._choice(exercise, task).last_cell is not None
        return is_cut_short or len(self._scripts(exercise, task)) > 1

    def origin(self, exercise: Exercise, task: str) -> Origin:
        script, last_cell = self._choice(exercise, task)
        if script is None:
            return Origin()
        if last_cell is not None:
            place = script.sources[last_cell].place
        elif cells := self._last_cells(exercise, task, script):
            place = script.sources[cells[0]].place
        else:
            place = self._code_for(exercise).place_of(exercise, task, script)
        paths = [each.path for each in self._scripts(exercise, task) if each.path != script.path]
        note = self._note(exercise, task, script, place, last_cell)
        return Origin(place, [script.path, *paths], last_cell, note)

    def _note(
        self, exercise: Exercise, task: str, script: Script, place: str, last_cell: int | None
    ) -> str:
        sentences = []
        if last_cell is not None:
            sentences.append(f"{task} counts as it stands after {place}.")
            sentences.append("The cells below that make it worse.")
        if others := self._other_versions(exercise, task, script):
            places = [version.place for version in others]
            if len({place, *places}) <= len(others):  # Only their folders tell them apart.
                place, places = script.path, [version.script.path for version in others]
            sentences.append(f"{task} is taken from {place}, its best version.")
            sentences.append(f"It is also in {series(places)}.")
        return " ".join(sentences)

    def _other_versions(self, exercise: Exercise, task: str, script: Script) -> list[Version]:
        """Those that differ, and are surely meant as the task: not just a variable of its name."""
        if len(self._scripts(exercise, task)) < 2:
            return []
        versions = self._code_for(exercise).distinct_versions(exercise, task)[:MAX_VERSIONS]
        if len(versions) < 2:
            return []
        others = (each for each in versions if each.script.path != script.path)
        return [each for each in others if each.source and task in defined_names(each.source.code)]

    def _choice(self, exercise: Exercise, task: str) -> _Choice:
        if (task_id := f"{exercise.name}.{task}") not in self._chosen:
            self._chosen[task_id] = _Choice(next(iter(self._scripts(exercise, task)), None))
        return self._chosen[task_id]

    def _choices(self, exercise: Exercise, task: str) -> Iterator[_Choice]:
        for script in self._scripts(exercise, task):
            yield _Choice(script)
            # By now it has been run, which has shown the cells that are for this task.
            last_own = max((n for n, each in enumerate(script.sources) if each.is_own), default=0)
            for cell in dict.fromkeys(self._last_cells(exercise, task, script)):
                if cell < last_own:
                    yield _Choice(script, cell)

    def _last_cells(self, exercise: Exercise, task: str, script: Script) -> list[int]:
        loaded = self._answer(exercise, _Choice(script)).loaded
        return loaded.last_cells.get(task, []) if loaded else []

    def _scripts(self, exercise: Exercise, task: str) -> list[Script]:
        code = self._code_for(exercise)
        if module := code.only_version(exercise):
            return [module]
        return [version.script for version in code.versions(exercise, task)[:MAX_VERSIONS]]

    def _answer(self, exercise: Exercise, choice: _Choice) -> Answer:
        code = self._code_for(exercise)
        script = choice.script or code.usual_script(exercise)
        key = (exercise.name, script.path, choice.last_cell)
        if key not in self._answers:
            program = code.program(exercise, script.up_to(choice.last_cell))
            self._answers[key] = Answer(program, self._suite.references_for(program), self.stops)
        return self._answers[key]

    def _code_for(self, exercise: Exercise) -> StudentCode:
        if exercise.name not in self._code:
            self._code[exercise.name] = self._submission.student_code(exercise, self._suite.known)
        return self._code[exercise.name]
