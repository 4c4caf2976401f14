"""Grade every known answer under many secrets, and on a busy machine. Its points must never move.

python tools/steadiness.py [--secrets N] [EXERCISE]...
"""

import secrets
import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

from baserate.authoring.build import must_be_graded
from baserate.authoring.mistakes import read_alternatives, read_mistakes, submission_with
from baserate.exercise.catalog import exercises_for, find_solutions, select
from baserate.judge.job import Job
from baserate.judge.pool import Pool, default_jobs
from baserate.judge.suite import Suite


def known_answers(suite: Suite) -> Iterator[Job]:
    for exercise in suite.exercises:
        reference = exercise.reference.read_text("utf-8")
        answers = {"reference": reference} | read_alternatives(exercise)
        for number, mistake in enumerate(read_mistakes(exercise), 1):
            answers[f"mistake {number}, {mistake.name} in {mistake.task}"] = mistake.apply(
                reference
            )
        for label, code in answers.items():
            submission = submission_with(suite, exercise, code, f"{exercise.name}: {label}")
            yield Job(submission, exercise.name)


def points(suite: Suite, jobs: int | None) -> dict[str, list[float]]:
    with Pool(suite, jobs) as pool:
        graded = [must_be_graded(each) for _, each in pool.grade_all(known_answers(suite))]
    return {each.result.student: [task.points for task in each.result.tasks] for each in graded}


@contextmanager
def busy_machine() -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(default_jobs()):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while 1: pass"]))
            stack.callback(spinner.kill)
        yield


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="EXERCISE")
    parser.add_argument("--secrets", type=int, default=20, metavar="N")
    options, solutions = parser.parse_args(), find_solutions()
    exercises = select(exercises_for(solutions), options.names)
    suite = Suite(exercises, solutions, secrets.token_hex(8), confined=True)
    first, moved = points(suite, None), set[str]()

    def compare(label: str, found: dict[str, list[float]]) -> None:
        differing = [answer for answer in first if found[answer] != first[answer]]
        print(f"{label}: {len(first) - len(differing)} of {len(first)} the same", flush=True)
        for answer in differing:
            print(f"  {answer}: {found[answer]}, but {first[answer]} under {suite.secret}")
        moved.update(differing)

    for secret in (secrets.token_hex(8) for _ in range(options.secrets - 1)):
        compare(f"secret {secret}", points(replace(suite, secret=secret), None))
    with busy_machine():
        for jobs in (1, 8):
            compare(f"--jobs {jobs} on a busy machine", points(suite, jobs))
    return int(bool(moved))


if __name__ == "__main__":
    sys.exit(main())
