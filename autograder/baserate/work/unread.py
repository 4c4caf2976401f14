"""What was handed in and not read. It matters only where it might have earned points."""

import re
from collections.abc import Iterable, Iterator, Sequence

from baserate.exercise.catalog import Exercise
from baserate.results import TaskResult
from baserate.work.candidates import Module
from baserate.work.contents import Contents
from baserate.work.notebooks import DAMAGED, raw_cells, source_of
from baserate.work.statements import defined_names, encoding_problem
from baserate.work.submission import Submission

_TEXT = re.compile(r"\.(txt|md|markdown|rst|tex|json|py|ya?ml|sh)$", re.IGNORECASE)
_KITS_OWN = re.compile(r"(^|/)(generated\.json|picture\.png|test_\w+\.py|feedback/.*)$")


def unread_code(
    contents: Contents,
    submission: Submission,
    exercises: Sequence[Exercise],
    results: Sequence[TaskResult],
) -> list[str]:
    """The reasons to think that points were lost for code that is there."""
    programs = {e.name: submission.program(e, exercises).sources.values() for e in exercises}
    loaded = {source.filename for sources in programs.values() for source in sources}
    reasons: list[str] = []
    for exercise in exercises:
        lost = [r for r in results if r.exercise == exercise.name and r.points < r.max_points]
        if not lost:
            continue
        for source in programs[exercise.name]:
            reasons += filter(None, [encoding_problem(source.code, source.filename)])
        reasons += _other_versions(contents, submission, exercise, lost, loaded)
        choices = submission.student_code(exercise, exercises).choices_with_cells(exercise)
        for result in lost:
            if result.task in choices and (rival := choices[result.task].rival):
                reasons.append(f"{rival} has another {result.task}, which was not graded.")
        untouched = [result for result in lost if result.status == "todo"]
        if len(untouched) == len(exercise.tasks) and (places := _could_hold_code(contents, loaded)):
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


def _other_versions(
    contents: Contents,
    submission: Submission,
    exercise: Exercise,
    lost: list[TaskResult],
    loaded: set[str],
) -> Iterator[str]:
    graded = submission.answers.get(exercise.name, "")
    answer = Module(graded, contents.modules.get(graded, b""))
    wanting, untouched = {r.task for r in lost}, {r.task for r in lost if r.status == "todo"}
    for path, code in contents.modules.items():
        module = Module(path, code)
        # A module that is in use was read, unless it has a task that the answer does not take up.
        tasks = module.written(exercise) & (untouched if path in loaded else wanting)
        is_helper = path in submission.answers.values() and len(tasks) < len(exercise.tasks)
        if tasks and path != graded and not is_helper and not module.is_same_as(answer):
            yield f"{path} has another {min(tasks)}, which was not graded."
    texts = {
        name: _not_read_as_code(name, content, submission) if untouched else b""
        for name, content in contents.notebooks.items()
    }
    for name, content in (texts | contents.documents).items():
        if not _KITS_OWN.search(name) and (written := defined_names(content) & untouched):
            yield f"{min(written)} is written in {name}, but not in a .py file or a code cell."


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
