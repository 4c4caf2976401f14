"""`baserate build`: the stub and `generated.json`, derived from the solutions folder."""

import hashlib
from collections.abc import Iterator

import msgspec
from tqdm import tqdm

from baserate.authoring.mistakes import Mistake, read_mistakes, submission_with
from baserate.authoring.pairs import paired, to_name
from baserate.authoring.stubs import make_stub
from baserate.checks.compare import same
from baserate.errors import UserError
from baserate.exercise.built import Built, KnownMistake, built_file, read_built
from baserate.exercise.catalog import Exercise
from baserate.feedback.recognising import telling_digest
from baserate.judge.job import Graded, Job, Mode
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.storage import write_whole


def build(exercise: Exercise, suite: Suite, pool: Pool) -> Iterator[str]:
    """Write what is out of date, and say what was done."""
    stub_file = exercise.folder / exercise.module_file
    if not built_file(exercise).exists():
        _write(exercise, Built(1, "", []))
    old, new = read_built(exercise), derive(exercise, suite, pool)
    if is_stale(old, new) or not old.pairs_from:
        _add_pairs(exercise, suite, pool, new)
        _write(exercise, new)
        yield f"wrote {built_file(exercise)}"
    current = stub_file.read_text("utf-8") if stub_file.exists() else old.stub
    if current not in (old.stub, new.stub):
        yield f"kept {stub_file}, which was edited; `baserate reset {exercise.name}` replaces it"
    elif current != new.stub or not stub_file.exists():
        write_whole(stub_file, new.stub)
        yield f"wrote {stub_file}"


def derive(exercise: Exercise, suite: Suite, pool: Pool) -> Built:
    """Run each known mistake through the visible checks, and record the results it gives."""
    stub = make_stub(exercise.reference)
    mistakes = [m for m in read_mistakes(exercise) if m.diagnosis]
    jobs = [mistake_job(suite, exercise, mistake, "visible") for mistake in mistakes]
    known: dict[tuple[str, str], KnownMistake] = {}
    for mistake, future in zip(mistakes, [pool.submit(job) for job in jobs], strict=True):
        entry = known.setdefault(
            (mistake.task, mistake.name),
            KnownMistake(mistake.task, mistake.name, mistake.diagnosis or "", []),
        )
        failure = must_be_graded(future.result()).visible.get(f"{exercise.name}.{mistake.task}")
        if failure and failure.fingerprint:
            fingerprint = (failure.name, failure.fingerprint)
            if fingerprint not in entry.fingerprints:
                entry.fingerprints.append(fingerprint)
    # A change to the checks or the reference shows in the fingerprints.
    reference = exercise.reference.read_text("utf-8-sig")
    edits = repr([(each.task, each.name, _as_text(each, reference)) for each in mistakes])
    digest = hashlib.sha256(edits.encode()).hexdigest()[:16]
    return Built(1, stub, list(known.values()), digest)


def _as_text(mistake: Mistake, reference: str) -> object:
    edits = mistake.edits
    is_text = isinstance(edits, dict) and all(isinstance(new, str) for new in edits.values())
    return edits if is_text else mistake.apply(reference)


def _add_pairs(exercise: Exercise, suite: Suite, pool: Pool, built: Built) -> None:
    """There are thousands, so `verify` does not work them out again."""
    reference = exercise.reference.read_text("utf-8-sig")
    known = {(each.task, each.name): each for each in built.mistakes}
    mistakes = read_mistakes(exercise)
    by_results = [m for m in mistakes if m.diagnosis and known[m.task, m.name].fingerprints]
    runs = [
        (pair, pool.submit(_job(suite, exercise, pair[0], code, "visible")))
        for pair, code in paired(by_results, reference)
    ]
    found = []
    for pair, run in tqdm(runs, exercise.name, leave=False, unit=" pairs", disable=None):
        failure = must_be_graded(run.result()).visible.get(f"{exercise.name}.{pair[0].task}")
        if failure and (digest := telling_digest(failure.name, failure.fingerprint)):
            found.append((pair, digest))
    # Where one mistake hides the other, the results are those of the one alone.
    alone = {telling_digest(*each) for mistake in known.values() for each in mistake.fingerprints}
    for mistake, digest in to_name(each for each in found if each[1] not in alone):
        known[mistake.task, mistake.name].beside_another.append(digest)


def mistake_job(suite: Suite, exercise: Exercise, mistake: Mistake, mode: Mode = "hidden") -> Job:
    code = mistake.apply(exercise.reference.read_text("utf-8-sig"))
    return _job(suite, exercise, mistake, code, mode)


def _job(suite: Suite, exercise: Exercise, mistake: Mistake, code: str, mode: Mode) -> Job:
    submission = submission_with(suite, exercise, code, mistake.name)
    return Job(submission, exercise.name, [mistake.task] if mode == "visible" else [], mode)


def must_be_graded(graded: Graded) -> Graded:
    if graded.result.state != "graded":
        raise UserError(f"{graded.result.notes[0]}\n{graded.fault_detail}".strip())
    return graded


def is_stale(stored: Built, fresh: Built) -> bool:
    alone = [msgspec.structs.replace(each, beside_another=[]) for each in stored.mistakes]
    comparable = Built(1, stored.stub, alone, stored.pairs_from or fresh.pairs_from)
    # The last digits of a result vary between machines.
    return not same(msgspec.to_builtins(comparable), msgspec.to_builtins(fresh))


def _write(exercise: Exercise, built: Built) -> None:
    encode = msgspec.json.encode
    mistakes = b",\n".join(encode(mistake) for mistake in built.mistakes)
    content = b'{"version":%d,\n"pairs_from":%b,\n"stub":%b,\n"mistakes":[\n%b\n]}\n'
    fields = (1, encode(built.pairs_from), encode(built.stub), mistakes)
    write_whole(built_file(exercise), content % fields)
