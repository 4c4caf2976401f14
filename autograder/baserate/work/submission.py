"""Finding the answers in a folder as a student really hands it in."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname

from baserate.exercise.catalog import Exercise
from baserate.work.candidates import (
    CONTAINED,
    COPY_MARKS,
    EXACT,
    UNRELATED,
    Candidate,
    Module,
    candidates_for,
)
from baserate.work.choice import StudentCode
from baserate.work.contents import MODULE_ENDING, Contents
from baserate.work.notebooks import Notebook, read_notebook
from baserate.work.program import Program, Source, importable_names


@dataclass
class Submission:
    student: str
    # Every Python file, by its path within the submission.
    files: dict[str, bytes] = field(default_factory=dict)
    # For each exercise, the path of its answer.
    answers: dict[str, str] = field(default_factory=dict)
    # The exercises that have a file here, and those of them that were clearly worked on.
    found: set[str] = field(default_factory=set)
    attempted: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    # Why a person must step in before this can have a grade.
    obstacle: str | None = None
    notebooks: list[Notebook] = field(default_factory=list)
    # As `module.task`, those that are taken from cells.
    in_cells: list[str] = field(default_factory=list)
    # At home, the folder that the paths start from. A debugger opens a file by its full name.
    folder: Path | None = None

    def program(self, exercise: Exercise, known: Sequence[Exercise]) -> Program:
        return self.student_code(exercise, known).program(exercise)

    def student_code(self, exercise: Exercise, known: Sequence[Exercise]) -> StudentCode:
        beside = dirname(self.answers.get(exercise.name, ""))
        nearest_last = sorted(
            self.files, key=lambda path: (dirname(path) == beside, -path.count("/"))
        )
        stems = {path: MODULE_ENDING.sub("", path) for path in nearest_last}
        # helpers-1.py serves as helpers, unless there is a helpers.py.
        unmarked = [(path, re.sub(rf"(?<=\w){COPY_MARKS}$", "", s)) for path, s in stems.items()]
        named = [*unmarked, *stems.items()]
        paths = {name: path for path, stem in named for name in importable_names(stem.split("/"))}
        sources = {name: self._source(p) for name, p in (paths | self.answers).items()}
        return StudentCode(sources, self.notebooks, [*known, exercise])

    def _source(self, path: str) -> Source:
        return Source(str(self.folder / path) if self.folder else path, self.files[path])

    def digest(self) -> str:
        state = (sorted(self.files.items()), sorted(self.answers.items()), self.notes)
        return hashlib.sha256(repr((state, self.obstacle, self.notebooks)).encode()).hexdigest()


def find_answers(student: str, contents: Contents, exercises: Sequence[Exercise]) -> Submission:
    if contents.obstacle:
        return Submission(student, obstacle=contents.obstacle)
    submission = Submission(student, contents.modules, notes=[*contents.notes])
    notebooks = (read_notebook(*each) for each in contents.notebooks.items())
    submission.notebooks = list(filter(None, notebooks))
    modules = [Module(path, code) for path, code in contents.modules.items()]
    homes = {m.path: {e.name for e in exercises if m.likeness(e) <= CONTAINED} for m in modules}
    for exercise in exercises:
        if candidates := candidates_for(exercise, modules, homes):
            _choose_answer(submission, exercise, candidates)
    for exercise in exercises:
        _look_in_cells(submission, exercise, exercises)
    if missing := [e.module_file for e in exercises if e.name not in submission.found]:
        submission.notes.append(f"No answer file was found for {', '.join(missing)}.")
    return submission


def reference_submission(exercises: Sequence[Exercise]) -> Submission:
    files = {e.module_file: e.reference.read_bytes() for e in exercises}
    return Submission("reference", files, {e.name: e.module_file for e in exercises})


def _look_in_cells(submission: Submission, exercise: Exercise, known: Sequence[Exercise]) -> None:
    choices = submission.student_code(exercise, known).choices_with_cells(exercise)
    submission.notes += [choice.note for choice in choices.values() if choice.note]
    taken = [task for task, choice in choices.items() if choice.excerpt]
    submission.in_cells += [f"{exercise.name}.{task}" for task in taken]
    has_lesson = any(exercise.name in notebook.lessons for notebook in submission.notebooks)
    tasks = [task.name for task in exercise.tasks]
    if choices or (
        has_lesson and any(n.definitions.keys() >= {*tasks} for n in submission.notebooks)
    ):
        submission.found.add(exercise.name)
    if taken and (has_lesson or 2 * len(taken) > len(exercise.tasks)):
        submission.attempted.add(exercise.name)


def _choose_answer(submission: Submission, exercise: Exercise, candidates: list[Candidate]) -> None:
    best, *others = candidates
    submission.found.add(exercise.name)
    is_clear = best.likeness < UNRELATED or 2 * len(best.written) > len(exercise.tasks)
    if best.is_attempt and is_clear:
        submission.attempted.add(exercise.name)
    path = submission.answers[exercise.name] = best.module.path
    if not others:
        return
    imported = {source.filename for source in submission.program(exercise, []).sources.values()}
    rivals = [each for each in others if each.is_attempt and each.module.path not in imported]
    if not rivals:
        return
    # Only a name tells two attempts apart: being the exact one, or having the exercise in it.
    is_the_only_one_named = best.likeness != UNRELATED and rivals[0].likeness == UNRELATED
    stands_out = best.likeness == EXACT or is_the_only_one_named
    if stands_out and best.rank != rivals[0].rank:
        differing = ", ".join(each.module.path for each in rivals)
        submission.notes.append(f"{path} was graded; {differing} differs and was not.")
        return
    del submission.answers[exercise.name]
    submission.obstacle = (
        f"{path} and {rivals[0].module.path} could each be the answer to {exercise.name}. "
        "Remove one and grade again."
    )
