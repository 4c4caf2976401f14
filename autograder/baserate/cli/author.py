"""Commands for people who write exercises."""

import secrets
import textwrap
from pathlib import Path

from baserate.authoring import build as building
from baserate.authoring.mistakes import read_alternatives, read_mistakes
from baserate.authoring.scaffold import scaffold
from baserate.authoring.verify import problems_in
from baserate.errors import UserError
from baserate.exercise.assets import left_out
from baserate.exercise.catalog import exercises_for, find_solutions, select
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.runner.sandbox.system import why_not_confinable


def new(name: str) -> None:
    exercise = scaffold(Path.cwd(), name)
    build([name], [Path("solutions")])
    print(f"Next: edit exercises/{exercise.folder.name} and solutions/{exercise.folder.name},")
    print(f"      then run `baserate build {name}` and `baserate verify {name}`.")


def build(names: list[str], solutions: list[Path]) -> None:
    suite = _suite(names, solutions)
    with Pool(suite) as pool:
        done = [line for e in suite.exercises for line in building.build(e, suite, pool)]
    print("\n".join(done) or "Everything is up to date.")


def verify(names: list[str], solutions: list[Path], course: Path | None) -> int:
    failed = False
    if course:
        from baserate.course.folders import Course  # These need nbgrader, which an author may lack.
        from baserate.course.leaks import leaks_in

        opened = Course.open(course)
        solutions = solutions or opened.solutions
        names = names or [e.name for a in opened.settings.assignments for e in opened.exercises(a)]
        failed = _report("the course", list(leaks_in(opened)), "students receive nothing secret")
    suite = _suite(names, solutions)
    with Pool(suite) as pool:
        for exercise in suite.exercises:
            try:
                problems = list(problems_in(exercise, suite, pool))
                right = 1 + len(read_alternatives(exercise))
                mistakes = len(read_mistakes(exercise))
                summary = f"{right} right at 100%, the stub and a memoriser at 0, "
                summary += f"{mistakes} wrong, diagnosed and charged once"
                if unnamed := ", ".join(left_out(exercise)):
                    summary += f"\n  Named by no lesson or visible check, so kept back: {unnamed}"
            except UserError as error:
                problems, summary = [str(error)], ""
            failed |= _report(exercise.folder.name, problems, summary)
    return int(failed)


def _report(subject: str, problems: list[str], summary: str) -> bool:
    print(f"{subject:<22} {'FAILED' if problems else f'ok  {summary}'}", flush=True)
    for problem in problems:
        print("  - " + textwrap.indent(problem, "      ").lstrip())
    return bool(problems)


def _suite(names: list[str], solutions: list[Path]) -> Suite:
    """A new secret each time, since checks must hold for any. The code run is the author's own."""
    folders = find_solutions(solutions)
    exercises = select(exercises_for(folders), names)
    return Suite(exercises, folders, secrets.token_hex(16), confined=why_not_confinable() is None)
