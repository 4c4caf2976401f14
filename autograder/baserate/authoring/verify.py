"""`baserate verify`: evidence that an exercise gives right grades and true diagnoses."""

from collections.abc import Iterator
from concurrent.futures import Future

from baserate.authoring.build import derive, is_stale, mistake_job, must_be_graded
from baserate.authoring.mistakes import Mistake, read_alternatives, read_mistakes, submission_with
from baserate.catalog import Exercise
from baserate.generated import generated_file, read_generated
from baserate.grading.job import Graded, Job
from baserate.grading.pool import Pool
from baserate.grading.suite import Suite
from baserate.learner.notebook import read_lesson


def problems_in(exercise: Exercise, suite: Suite, pool: Pool) -> Iterator[str]:
    def start(label: str, code: str, visible_only: bool = False) -> Future[Graded]:
        submission = submission_with(suite, exercise, code, label)
        return pool.submit(Job(submission, exercise.name, visible_only=visible_only))

    read_lesson(exercise)
    model_answer = suite.solutions / exercise.folder.name / "written.md"
    if exercise.manifest.written_points and not model_answer.is_file():
        yield f"{model_answer}, the written question's model answer, is missing"
    stored, fresh = read_generated(exercise), derive(exercise, suite, pool)
    if is_stale(stored, fresh):
        yield f"{generated_file(exercise)} is stale: run `baserate build {exercise.name}`"
        return
    stub_file = exercise.folder / exercise.module_file
    if not stub_file.exists() or stub_file.read_text("utf-8") != fresh.stub:
        yield f"{stub_file} is not the generated stub: `baserate reset {exercise.name}` restores it"

    right = {"the reference": exercise.reference(suite.solutions).read_text("utf-8-sig")}
    right |= read_alternatives(exercise, suite.solutions)
    runs = [start(label, code, only) for label, code in right.items() for only in (True, False)]
    stub = start("the stub", fresh.stub)
    mistakes = read_mistakes(exercise, suite.solutions)
    wrong = [pool.submit(mistake_job(suite, exercise, m, visible_only=False)) for m in mistakes]

    for run in runs:
        graded = must_be_graded(run.result())
        for failure in (graded.visible | graded.hidden).values():
            yield f"{graded.result.student} fails {failure.check}:\n{failure.counterexample}"
    for task in must_be_graded(stub.result()).result.tasks:
        if task.status != "todo":
            yield f"the stub's {task.task} is {task.status}, not to do: check its markers"
    for mistake, run in zip(mistakes, wrong, strict=True):
        for problem in _misjudged(mistake, must_be_graded(run.result())):
            yield f"the mistake {mistake.name} in {mistake.task} {problem}"


def _misjudged(mistake: Mistake, graded: Graded) -> Iterator[str]:
    for task in graded.result.tasks:
        if task.task != mistake.task:
            if task.mistake not in (None, mistake.name):
                yield f"makes {task.task} get the false diagnosis {task.mistake}"
            continue
        shown = graded.visible.get(task.task)
        if task.status == "passed":
            yield "passes the hidden suite"
        elif task.mistake == mistake.name:
            continue
        elif shown is None:
            yield "passes the visible checks: add an example that shows it"
        elif shown.fingerprint:
            yield (
                f"is diagnosed as {task.mistake or 'nothing'}: "
                f"add an example to {shown.check} that tells it apart"
            )
        else:
            yield (
                f"is diagnosed as {task.mistake or 'nothing'}. {shown.check} fails with no "
                f"`expect` mismatch, so only `mistake=` or `blame` can name it:\n"
                f"{shown.counterexample}"
            )
