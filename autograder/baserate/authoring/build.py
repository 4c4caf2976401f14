"""`baserate build`: the stub and `generated.json`, derived from the solutions folder."""

from collections.abc import Iterator

import msgspec

from baserate.authoring.mistakes import Mistake, read_mistakes, submission_with
from baserate.authoring.stubs import make_stub
from baserate.catalog import Exercise
from baserate.checks.compare import same
from baserate.errors import UserError
from baserate.generated import Generated, KnownMistake, generated_file, read_generated
from baserate.grading.job import Graded, Job, Mode
from baserate.grading.pool import Pool
from baserate.grading.suite import Suite
from baserate.storage import write_whole


def build(exercise: Exercise, suite: Suite, pool: Pool) -> Iterator[str]:
    """Write what is out of date, and say what was done."""
    stub_file = exercise.folder / exercise.module_file
    if not generated_file(exercise).exists():
        _write(exercise, Generated(1, "", []))
    old, new = read_generated(exercise), derive(exercise, suite, pool)
    if is_stale(old, new):
        _write(exercise, new)
        yield f"wrote {generated_file(exercise)}"
    current = stub_file.read_text("utf-8") if stub_file.exists() else old.stub
    if current not in (old.stub, new.stub):
        yield f"kept {stub_file}, which was edited; `baserate reset {exercise.name}` replaces it"
    elif current != new.stub or not stub_file.exists():
        write_whole(stub_file, new.stub)
        yield f"wrote {stub_file}"


def derive(exercise: Exercise, suite: Suite, pool: Pool) -> Generated:
    """Run each known mistake through the visible checks, and record the results it gives."""
    stub = make_stub(exercise.reference(suite.solutions))
    mistakes = [m for m in read_mistakes(exercise, suite.solutions) if m.diagnosis]
    jobs = [mistake_job(suite, exercise, mistake, "visible") for mistake in mistakes]
    known: dict[tuple[str, str], KnownMistake] = {}
    for mistake, future in zip(mistakes, [pool.submit(job) for job in jobs], strict=True):
        entry = known.setdefault(
            (mistake.task, mistake.name),
            KnownMistake(mistake.task, mistake.name, mistake.diagnosis or "", []),
        )
        failure = must_be_graded(future.result()).visible.get(f"{exercise.name}.{mistake.task}")
        if failure and failure.fingerprint:
            fingerprint = (failure.check, failure.fingerprint)
            if fingerprint not in entry.fingerprints:
                entry.fingerprints.append(fingerprint)
    return Generated(1, stub, list(known.values()))


def mistake_job(suite: Suite, exercise: Exercise, mistake: Mistake, mode: Mode = "grade") -> Job:
    code = mistake.apply(exercise.reference(suite.solutions).read_text("utf-8-sig"))
    submission = submission_with(suite, exercise, code, mistake.name)
    return Job(submission, exercise.name, mistake.task if mode == "visible" else None, mode)


def must_be_graded(graded: Graded) -> Graded:
    if graded.result.state != "graded":
        raise UserError(f"{graded.result.notes[0]}\n{graded.fault_detail}".strip())
    return graded


def is_stale(stored: Generated, fresh: Generated) -> bool:
    # The last digits of a result vary between machines.
    return not same(msgspec.to_builtins(stored), msgspec.to_builtins(fresh))


def _write(exercise: Exercise, generated: Generated) -> None:
    encode = msgspec.json.encode
    mistakes = b",\n".join(encode(mistake) for mistake in generated.mistakes)
    content = b'{"version":%d,\n"stub":%b,\n"mistakes":[\n%b\n]}\n'
    write_whole(generated_file(exercise), content % (1, encode(generated.stub), mistakes))
