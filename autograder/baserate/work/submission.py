"""Finding the answers in a folder as a student really hands it in."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname

from baserate.exercise.catalog import Exercise
from baserate.work.candidates import (
    CONTAINED,
    COPY_MARKS,
    UNRELATED,
    Candidate,
    Module,
    best_candidate,
)
from baserate.work.choice import StudentCode
from baserate.work.contents import MODULE_ENDING, Contents
from baserate.work.notebooks import Notebook, read_notebook
from baserate.work.program import Program, Script, Source, importable_names
from baserate.work.reading import defined_names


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
    # For `%check`: the tasks that the kernel holds, by their ids.
    held: Mapping[str, Script] = field(default_factory=dict)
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
        shallowest_first = sorted(self.files, key=lambda path: (path.count("/"), path))
        files = {path: self._source(path) for path in shallowest_first}
        modules = {name: files[path] for name, path in (paths | self.answers).items()}
        return StudentCode(modules, files.values(), self.notebooks, [*known, exercise], self.held)

    def _source(self, path: str) -> Source:
        return Source(str(self.folder / path) if self.folder else path, self.files[path])

    def has_tasks_only_in_cells(self, exercises: Sequence[Exercise]) -> bool:
        return any(
            versions[0].script.is_notebook
            for exercise in exercises
            for task in exercise.tasks
            if (versions := self.student_code(exercise, exercises).versions(exercise, task.name))
        )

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
        if best := best_candidate(exercise, modules, homes):
            _take_as_answer(submission, exercise, best)
    if submission.notebooks:
        for exercise in exercises:
            _look_in_cells(submission, exercise, exercises)
    if missing := [e.module_file for e in exercises if e.name not in submission.found]:
        submission.notes.append(f"No answer file was found for {', '.join(missing)}.")
    return submission


def reference_submission(exercises: Sequence[Exercise]) -> Submission:
    files = {e.module_file: e.reference.read_bytes() for e in exercises}
    return Submission("reference", files, {e.name: e.module_file for e in exercises})


def _take_as_answer(submission: Submission, exercise: Exercise, best: Candidate) -> None:
    submission.answers[exercise.name] = best.module.path
    submission.found.add(exercise.name)
    is_clear = best.likeness < UNRELATED or 2 * len(best.written) > len(exercise.tasks)
    if best.is_attempt and is_clear:
        submission.attempted.add(exercise.name)


def _look_in_cells(submission: Submission, exercise: Exercise, known: Sequence[Exercise]) -> None:
    code, tasks = submission.student_code(exercise, known), {task.name for task in exercise.tasks}
    lessons = [notebook for notebook in submission.notebooks if exercise.name in notebook.lessons]
    written = (
        [] if code.only_version(exercise) else [t for t in tasks if code.versions(exercise, t)]
    )
    texts = ("\n".join(cell.text for cell in notebook.cells) for notebook in lessons)
    has_the_stubs = any(tasks <= defined_names(text.encode(errors="replace")) for text in texts)
    if written or has_the_stubs:
        submission.found.add(exercise.name)
    if written and (lessons or 2 * len(written) > len(tasks)):
        submission.attempted.add(exercise.name)
