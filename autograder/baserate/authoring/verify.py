"""`baserate verify`: evidence that an exercise gives right grades and true diagnoses."""

from collections.abc import Iterator
from concurrent.futures import Future
from itertools import chain

from baserate.authoring.build import derive, is_stale, mistake_job, must_be_graded
from baserate.authoring.mistakes import Mistake, read_alternatives, read_mistakes, submission_with
from baserate.exercise.assets import missing_pictures
from baserate.exercise.built import built_file, read_built
from baserate.exercise.catalog import Exercise
from baserate.exercise.lesson import read_lesson
from baserate.exercise.questions import questions_of
from baserate.feedback.errors.advice import PREFIX as SEEN
from baserate.feedback.trying_edits import PREFIX as TRIED
from baserate.judge.job import Graded, Job, Mode
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.work.statements import needed_by


def problems_in(exercise: Exercise, suite: Suite, pool: Pool) -> Iterator[str]:
    def start(label: str, code: str, mode: Mode = "hidden") -> Future[Graded]:
        submission = submission_with(suite, exercise, code, label)
        return pool.submit(Job(submission, exercise.name, mode=mode))

    read_lesson(exercise)
    for name in missing_pictures(exercise):
        yield f"{exercise.lesson} shows {name}, which is missing"
    for question in questions_of(exercise):
        if not question.model_answer.is_file():
            yield f"{question.model_answer}, the model answer to its {question.label}, is missing"
    stored, fresh = read_built(exercise), derive(exercise, suite, pool)
    if is_stale(stored, fresh):
        yield f"{built_file(exercise)} is stale: run `baserate build {exercise.name}`"
        return
    stub_file = exercise.folder / exercise.module_file
    if not stub_file.exists() or stub_file.read_text("utf-8") != fresh.stub:
        yield f"{stub_file} is not the generated stub: `baserate reset {exercise.name}` restores it"

    reference = exercise.reference.read_text("utf-8-sig")
    right = {"the reference": reference} | read_alternatives(exercise)
    modes: list[Mode] = ["visible", "hidden"]
    runs = [start(label, code, mode) for label, code in right.items() for mode in modes]
    stub, memoriser = start("the stub", fresh.stub), start("a memoriser", reference, "memorise")
    mistakes = read_mistakes(exercise)
    wrong = [pool.submit(mistake_job(suite, exercise, m)) for m in mistakes]

    for run in runs:
        graded = must_be_graded(run.result())
        for failure in chain(graded.visible.values(), *graded.hidden.values()):
            yield f"{graded.result.student} fails {failure.name}:\n{failure.text}"
    for task in must_be_graded(stub.result()).result.tasks:
        if task.status != "todo":
            yield f"the stub's {task.task} is {task.status}, not to do: check its markers"
    for task in must_be_graded(memoriser.result()).result.tasks:
        if task.points:
            yield (
                f"an answer that only repeats the visible examples earns {task.points:g} in "
                f"{task.task}: give its core check inputs of its own"
            )
    for mistake, run in zip(mistakes, wrong, strict=True):
        edited = _edited_tasks(exercise, reference, mistake.apply(reference))
        for problem in _misjudged(mistake, edited, must_be_graded(run.result())):
            yield f"the mistake {mistake.name} in {mistake.task} {problem}"


def _edited_tasks(exercise: Exercise, reference: str, wrong: str) -> set[str]:
    """The tasks whose own code differs. That takes in their helpers, but no earlier task."""
    names = [task.name for task in exercise.tasks]
    return {
        name
        for position, name in enumerate(names)
        if len({needed_by(name, code, names[:position]) for code in (reference, wrong)}) > 1
    }


def _is_read_off(mistake: str | None) -> bool:
    """It tells what was seen or tried in the running code, so it is true of any answer."""
    return (mistake or "").startswith((SEEN, TRIED))


def _misjudged(mistake: Mistake, edited: set[str], graded: Graded) -> Iterator[str]:
    for task in graded.result.tasks:
        named = task.explanation.mistake
        if task.task != mistake.task:
            if task.task not in edited and task.status != "passed":
                yield f"also costs points in {task.task}, which it does not edit"
            if named not in (None, mistake.name) and not _is_read_off(named):
                yield f"makes {task.task} get the false diagnosis {named}"
            continue
        shown = graded.visible.get(f"{task.exercise}.{task.task}")
        if task.status == "passed":
            yield "passes the hidden suite"
        elif named == mistake.name:
            continue
        elif shown is None:
            yield "passes the visible checks: add an example that shows it"
        elif shown.fingerprint:
            yield (
                f"is diagnosed as {named or 'nothing'}: "
                f"add an example to {shown.name} that tells it apart"
            )
        else:
            yield (
                f"is diagnosed as {named or 'nothing'}. {shown.name} fails with no "
                f"`expect` mismatch, so only `mistake=` or `blame` can name it:\n"
                f"{shown.text}"
            )
