"""What was handed in and not read. It matters only where it might have earned points."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath

from baserate.exercise.catalog import Exercise
from baserate.results import TaskResult
from baserate.work.choice import StudentCode
from baserate.work.contents import Contents
from baserate.work.notebooks import DAMAGED, raw_cells, source_of
from baserate.work.program import Program, Source
from baserate.work.reading import defined_names, encoding_problem
from baserate.work.submission import Submission

_TEXT = re.compile(r"\.(txt|md|markdown|rst|tex|json|py|ya?ml|sh)$", re.IGNORECASE)
_RUNS_A_NOTEBOOK = re.compile(
    rb"^\s*(%run\b.*\.ipynb|(from|import) +(import_ipynb|ipynb|importnb|nbimporter)\b)",
    re.MULTILINE,
)
_KITS_OWN = re.compile(r"(^|/)(generated\.json|picture\.png|test_\w+\.py|feedback/.*)$")


def unread_code(
    contents: Contents,
    submission: Submission,
    exercises: Sequence[Exercise],
    results: Sequence[TaskResult],
) -> list[str]:
    """The reasons to think that points were lost for code that is there."""
    reasons: list[str] = []
    for exercise in exercises:
        lost = [r for r in results if r.exercise == exercise.name and r.points < r.max_points]
        if not lost:
            continue
        code = submission.student_code(exercise, exercises)
        for program in code.programs(exercise):
            reasons += _left_unread_by(program, submission)
        reasons += _versions_not_graded(code, exercise, lost)
        reasons += _passed_in_a_kernel(submission, lost)
        untouched = {result.task for result in lost if result.status == "todo"}
        reasons += _written_where_no_code_is_read(contents, submission, untouched)
        if len(untouched) == len(exercise.tasks):
            programs = (submission.program(each, exercises) for each in exercises)
            loaded = {script.path for program in programs for script in program.scripts()}
            if places := _could_hold_code(contents, loaded):
                reasons.append(f"No answer to {exercise.name} was found. Look in {listed(places)}.")
    return list(dict.fromkeys(reasons))


def unread_prose(contents: Contents, handed_out: Iterable[bytes]) -> list[str]:
    """The documents that hold anything which the student was not given."""
    given = {line.strip() for content in handed_out for line in content.splitlines()}
    return [
        name
        for name, content in contents.documents.items()
        if not _KITS_OWN.search(name)
        and not given.issuperset(
            map(bytes.strip, content.removeprefix(b"\xef\xbb\xbf").splitlines())
        )
    ]


def listed(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def _left_unread_by(program: Program, submission: Submission) -> Iterator[str]:
    for source in program.sources():
        if problem := encoding_problem(source.code, source.filename):
            yield problem
    stems = {PurePosixPath(notebook.path).stem for notebook in submission.notebooks}
    # Python takes a module of that name first.
    stems -= {*program.modules, *program.allowed_imports, *sys.stdlib_module_names}
    for script in program.scripts():
        for source in script.sources:
            if _RUNS_A_NOTEBOOK.search(source.code) or stems & _modules_imported_by(source):
                yield f"{source.place} imports a notebook, which grading does not do."


def _modules_imported_by(source: Source) -> set[str]:
    return set(re.findall(r"^\s*(?:from|import) +(\w+)", source.text, re.MULTILINE))


def _versions_not_graded(
    code: StudentCode, exercise: Exercise, lost: list[TaskResult]
) -> Iterator[str]:
    if code.only_version(exercise):
        return
    tasks_by_path = defaultdict(list)
    for result in lost:
        for version in code.distinct_versions(exercise, result.task):
            if version.script.path not in result.origin.graded:
                tasks_by_path[version.script.path].append(result.task)
    for path, tasks in tasks_by_path.items():
        yield f"{path} has another {min(tasks)}, which was not graded."


def _passed_in_a_kernel(submission: Submission, lost: list[TaskResult]) -> Iterator[str]:
    for notebook in submission.notebooks:
        for result in lost:
            if result.fails_visible_checks and result.task in notebook.shown_as_passed:
                yield (
                    f"{notebook.path} shows that {result.task} passed `%check`, "
                    "but as it was handed in, it does not."
                )


def _written_where_no_code_is_read(
    contents: Contents, submission: Submission, untouched: set[str]
) -> Iterator[str]:
    if not untouched:
        return
    texts = {
        name: _not_read_as_code(name, content, submission)
        for name, content in contents.notebooks.items()
    }
    for name, content in (texts | contents.documents).items():
        if not _KITS_OWN.search(name) and (written := defined_names(content) & untouched):
            yield f"{min(written)} is written in {name}, but not in a .py file or a cell that runs."


def _could_hold_code(contents: Contents, loaded: set[str]) -> list[str]:
    """Files that cannot be searched, and modules whose functions go by other names."""
    opaque = [n for n in contents.documents if not _TEXT.search(n) and not _KITS_OWN.search(n)]
    spare = [path for path in contents.modules.keys() - loaded if _has_work(contents.modules[path])]
    return opaque + sorted(spare)


def _has_work(code: bytes) -> bool:
    return bool(defined_names(code)) and b"raise NotImplementedError" not in code


def _not_read_as_code(path: str, content: bytes, submission: Submission) -> bytes:
    """A notebook's text cells and other languages; all of one that is damaged."""
    notebooks = (notebook for notebook in submission.notebooks if notebook.path == path)
    read = {cell.text for notebook in notebooks for cell in notebook.readable if cell.code}
    try:
        texts = (source_of(cell) for cell in raw_cells(content))
        return "\n".join(text for text in texts if text not in read).encode(errors="replace")
    except DAMAGED:
        return content.replace(b"\\n", b"\n")
