"""A learner's commands, against pytest on an empty test."""

import random
import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from rows import Measure
from timing import REPEATS, command, empty_test, in_turns, seconds

from baserate.authoring.mistakes import read_mistakes
from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, read_exercises
from baserate.storage import write_whole


def feedback(top: Path, seed: int) -> Iterator[Measure]:
    exercises, empty, chance = exercises_for(find_solutions()), empty_test(top), random.Random(seed)
    seconds("baserate init fresh", top)
    solved, wrong = (shutil.copytree(top / "fresh", top / name) for name in ("solved", "wrong"))
    for exercise in exercises:
        answer = Path("exercises", exercise.folder.name, exercise.module_file)
        mistake = chance.choice([m for m in read_mistakes(exercise) if m.name != "too_slow"])
        shutil.copy(exercise.reference, solved / answer)
        write_whole(wrong / answer, mistake.apply(exercise.reference.read_text()))

    def paired(
        words: str, folder: Path, status: int = 0, beside: Path = empty
    ) -> tuple[float, float]:
        ours, other = in_turns(
            lambda: seconds(words, folder, status), lambda: seconds("pytest", beside)
        )
        return ours, other

    def slowest(folder: Path, status: int) -> tuple[float, float]:
        each = (paired(f"pytest exercises/{e.folder.name}", folder, status) for e in exercises[:11])
        return max(each, key=lambda pair: pair[0] / pair[1])

    yield Measure("`pytest`, fresh workspace", *paired("pytest", top / "fresh"), 2)
    yield Measure("`pytest` on one solved exercise, slowest of 01-11", *slowest(solved, 0), 2)
    yield Measure("`pytest` on one with a known mistake, slowest of 01-11", *slowest(wrong, 1), 2)
    everything, nothing = paired("pytest", solved)
    yield Measure("`pytest`, all twelve solved", everything, nothing, 8)
    yield Measure(
        "`baserate watch`, save to verdict, slowest of 01-11", _watch(solved), nothing, 0.5
    )
    yield Measure("`%check` after one edit, slowest of 01-11", _check(solved), nothing, 0.5)
    yield Measure("`baserate --help`", *paired("baserate --help", solved), 1)
    hint = "baserate hint pr_auc chance_level"
    yield Measure("`baserate hint` for a named task", *paired(hint, solved), 1)
    for words in ("baserate hint", "baserate status"):
        times = paired(words, top / "fresh", beside=top / "fresh")
        yield Measure(f"`{words}`, against `pytest`", *times, 1)


def _check(workspace: Path) -> float:
    from jupyter_client.manager import start_new_kernel

    def edit(exercise: Exercise) -> float:
        answer = exercise.folder / exercise.module_file
        write_whole(answer, answer.read_text() + "\n")
        started, line = time.perf_counter(), f"%check {exercise.name} {exercise.tasks[-1].name}"
        if kernel.execute(line, reply=True)["content"]["status"] != "ok":
            raise RuntimeError(f"{line} failed")
        return time.perf_counter() - started

    manager, kernel = start_new_kernel(cwd=str(workspace))
    try:
        exercises = read_exercises(workspace / "exercises")[:11]
        return max(statistics.median(edit(each) for _ in range(REPEATS)) for each in exercises)
    finally:
        manager.shutdown_kernel(now=True)


def _watch(workspace: Path) -> float:
    def await_verdict() -> None:
        assert watcher.stdout
        while not watcher.stdout.readline().startswith(b"Watching"):
            if watcher.poll() is not None:
                raise RuntimeError("baserate watch ended")

    def save(answer: Path) -> float:
        started = time.perf_counter()
        write_whole(answer, answer.read_text() + "\n")
        await_verdict()
        return time.perf_counter() - started

    with subprocess.Popen(
        command("baserate watch"), cwd=workspace, stdout=subprocess.PIPE
    ) as watcher:
        try:
            await_verdict()
            folders = sorted((workspace / "exercises").iterdir())[:11]
            answers = [folder / f"{folder.name[3:]}.py" for folder in folders]
            return max(statistics.median(save(a) for _ in range(REPEATS)) for a in answers)
        finally:
            watcher.kill()
