"""A learner's commands, against pytest on an empty test."""

import shutil
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from timing import at_most, command, seconds

from baserate.catalog import Exercise, exercises_for, find_solutions, read_exercises
from baserate.storage import write_whole

REPEATS = 11


def feedback(top: Path) -> Iterator[str]:
    solutions = find_solutions()
    exercises = exercises_for(solutions)
    write_whole(top / "empty/test_empty.py", "def test_empty():\n    pass\n")
    seconds("baserate init fresh", top)
    solved = shutil.copytree(top / "fresh", top / "solved")
    for exercise in exercises:
        shutil.copy(exercise.reference, solved / "exercises" / exercise.folder.name)

    def paired(words: str, folder: Path, against: str = "") -> tuple[float, float]:
        """Medians of runs that take turns, so that a drift in the machine's speed hits both."""
        other = (against, folder) if against else ("pytest", top / "empty")
        runs = [(seconds(words, folder), seconds(*other)) for _ in range(REPEATS + 1)][1:]
        return statistics.median(a for a, _ in runs), statistics.median(b for _, b in runs)

    yield at_most("`pytest`, fresh workspace", *paired("pytest", top / "fresh"), 2)
    each = {e.name: paired(f"pytest exercises/{e.folder.name}", solved) for e in exercises[:11]}
    slowest = max(each, key=lambda name: each[name][0] / each[name][1])
    yield at_most(f"`pytest`, the slowest solved exercise of 01-11 ({slowest})", *each[slowest], 2)
    everything = paired("pytest", solved)
    yield at_most("`pytest`, all twelve solved", *everything, 8)
    yield at_most(
        "`baserate watch`, save to verdict, slowest of 01-11", _watch(solved), everything[1], 0.5
    )
    yield at_most("`%check` after one edit, slowest of 01-11", _check(solved), everything[1], 0.5)
    yield at_most("`baserate --help`", *paired("baserate --help", solved), 1)
    hint = "baserate hint pr_auc chance_level"
    yield at_most("`baserate hint` for a named task", *paired(hint, solved), 1)
    for words in ("baserate hint", "baserate status"):
        yield at_most(f"`{words}`, against `pytest`", *paired(words, top / "fresh", "pytest"), 1)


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
