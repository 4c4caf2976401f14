"""Finding the answers in a folder as a student really hands it in."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import dirname

from baserate.answers.loading import Program, Source, program_for
from baserate.catalog import Exercise
from baserate.generated import read_generated

MAX_FILE_BYTES = 2**20
MAX_TOTAL_BYTES = 2**24
MAX_ENTRIES = 5000
MAX_DEPTH = 20
_NOT_THEIRS = frozenset({"__MACOSX", "__pycache__", "site-packages", "node_modules", "venv"})
# What browsers, file managers and Canvas add to a second copy of a file.
_COPY_MARKS = r"(?:\s*\(\d+\)|[- _]\d+|[- _]+copy|\.py)*"


@dataclass
class Submission:
    student: str
    # Every Python file, by its path within the submission.
    files: dict[str, bytes] = field(default_factory=dict)
    # For each exercise, the path of its answer.
    answers: dict[str, str] = field(default_factory=dict)
    # The exercises that have a file here, even if there are two and neither can be chosen.
    found: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    # Why a person must step in before this can have a grade.
    obstacle: str | None = None

    def program(self, exercise: Exercise, known: Sequence[Exercise]) -> Program:
        beside = dirname(self.answers[exercise.name])
        nearest_last = sorted(
            self.files, key=lambda path: (dirname(path) == beside, -path.count("/"))
        )
        paths = {_stem(path): path for path in nearest_last} | self.answers
        sources = {name: Source(path, self.files[path]) for name, path in paths.items()}
        return program_for(exercise, sources, known)

    def digest(self) -> str:
        state = (sorted(self.files.items()), sorted(self.answers.items()), self.notes)
        return hashlib.sha256(repr((state, self.obstacle)).encode()).hexdigest()


def submitted_files(
    folder: Path, suffix: str | tuple[str, ...], notes: list[str]
) -> Iterator[tuple[str, Path]]:
    """The files that end in `suffix`, shallowest first. Links are noted and never followed."""
    folders, seen = [("", str(folder))], 0
    for prefix, parent in folders:
        for entry in sorted(os.scandir(parent), key=lambda entry: entry.name):
            name, seen = prefix + readable_name(entry.name), seen + 1
            if seen > MAX_ENTRIES or prefix.count("/") > MAX_DEPTH:
                raise OSError(f"over {MAX_ENTRIES} files, or folders over {MAX_DEPTH} deep")
            if entry.name.startswith(".") or entry.name in _NOT_THEIRS:
                continue
            if entry.is_symlink():
                notes.append(f"{name} is a link, so it was not read.")
            elif entry.is_dir() and not os.path.exists(f"{entry.path}/pyvenv.cfg"):
                folders.append((f"{name}/", entry.path))
            elif entry.is_file() and name.lower().endswith(suffix):
                yield name, Path(entry.path)


def read_submission(student: str, folder: Path, exercises: Sequence[Exercise]) -> Submission:
    submission, size = Submission(student), 0
    try:
        for name, path in submitted_files(folder, ".py", submission.notes):
            if path.name.startswith("test_"):
                continue
            size += (own_size := path.stat().st_size)
            if own_size > MAX_FILE_BYTES or size > MAX_TOTAL_BYTES:
                raise OSError(f"{name} passes the limit of 1 MB a Python file and 16 MB in all")
            submission.files[name] = path.read_bytes()
    except OSError as error:
        return Submission(student, obstacle=f"The submission cannot be read: {error}.")
    for exercise in exercises:
        _choose_answer(submission, exercise)
    if missing := [e.module_file for e in exercises if e.name not in submission.found]:
        submission.notes.append(f"No answer file was found for {', '.join(missing)}.")
    return submission


def reference_submission(exercises: Sequence[Exercise], solutions: Path) -> Submission:
    files = {e.module_file: e.reference(solutions).read_bytes() for e in exercises}
    return Submission("reference", files, {e.name: e.module_file for e in exercises})


def readable_name(name: str) -> str:
    """A file name may hold bytes that are not text, which JSON cannot."""
    return os.fsencode(name).decode(errors="replace")


def _stem(path: str) -> str:
    return path.rpartition("/")[2][: -len(".py")]


def _defines_every_task(submission: Submission, path: str, exercise: Exercise) -> bool:
    """An answer saved under an unrelated name, such as homework.py."""
    defined = set(re.findall(rb"^(?:def|class) +(\w+)", submission.files[path], re.MULTILINE))
    return all(task.name.encode() in defined for task in exercise.tasks)


def _choose_answer(submission: Submission, exercise: Exercise) -> None:
    words = "[-_ ]?".join(exercise.name.split("_"))
    renamed = re.compile(rf"(?:copy of |\d+[-_ ])?{words}{_COPY_MARKS}", re.IGNORECASE)
    contained = re.compile(rf"(?:.*[\W_])?{words}(?:[\W_].*)?", re.IGNORECASE)
    stems = {path: _stem(path) for path in submission.files}
    found = [path for path, stem in stems.items() if renamed.fullmatch(stem)]
    found += [path for path, stem in stems.items() if contained.fullmatch(stem)]
    found = found or [path for path in stems if _defines_every_task(submission, path, exercise)]
    if not found:
        return
    submission.found.add(exercise.name)
    if len(set(found)) == 1:
        submission.answers[exercise.name] = found[0]
        return

    # An untouched stub or a second copy of the same text is no rival.
    untouched = read_generated(exercise).stub.encode().split()
    attempts: dict[tuple[bytes, ...], str] = {}
    for path in sorted(found, key=lambda path: stems[path] != exercise.name):
        text = submission.files[path].removeprefix(b"\xef\xbb\xbf").split()
        defines_a_task = any(
            task.name.encode() in submission.files[path] for task in exercise.tasks
        )
        if text and text != untouched and (defines_a_task or stems[path] == exercise.name):
            attempts.setdefault(tuple(text), path)

    def rank(path: str) -> tuple[bool, int]:
        return stems[path] != exercise.name, path.count("/")

    best, *rivals = sorted(attempts.values(), key=rank) or found[:1]
    if rivals and (rank(rivals[0]) == rank(best) or stems[best] != exercise.name):
        submission.obstacle = (
            f"{best} and {rivals[0]} could each be the answer to {exercise.name}. "
            "Remove one and grade again."
        )
        return
    submission.answers[exercise.name] = best
    if rivals:
        submission.notes.append(f"{best} was graded; {', '.join(rivals)} differs and was not.")
