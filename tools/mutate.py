"""Mutate each reference with cosmic-ray, and list the mutants that the hidden suite lets through.

    python tools/mutate.py [EXERCISE]...

A survivor that behaves as the reference does on every input that the docstrings allow belongs in
solutions/<exercise>/equivalent_mutants.toml, with the reason. Any other makes the exit status 1.
"""

import ast
import difflib
import sys
from collections.abc import Iterator

from cosmic_ray import plugins
from cosmic_ray.mutating import mutate_code

from baserate.authoring.build import must_be_graded
from baserate.authoring.mistakes import submission_with
from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, select
from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.storage import read_toml


def mutants(code: str) -> Iterator[tuple[str, str]]:
    """Each distinct mutant that compiles, and the lines that it changes."""
    seen = {ast.dump(ast.parse(code))}
    for name in plugins.operator_names():
        operator = plugins.get_operator(name)
        if operator.arguments():
            continue
        occurrence = 0
        while (mutant := mutate_code(code, operator(), occurrence)) is not None:
            occurrence += 1
            try:
                tree = ast.dump(ast.parse(mutant))
            except SyntaxError:
                continue
            if tree not in seen:
                seen.add(tree)
                difference = difflib.ndiff(code.splitlines(), mutant.splitlines())
                changed = [line[2:] for line in difference if line.startswith("+ ")]
                yield mutant, " ".join(" ".join(changed).split())


def run(exercise: Exercise, suite: Suite, pool: Pool) -> tuple[int, int, int]:
    listing = exercise.solution / "equivalent_mutants.toml"
    equivalent = read_toml(listing, dict[str, str]) if listing.exists() else {}
    code = exercise.reference.read_text("utf-8")
    jobs = [
        Job(submission_with(suite, exercise, mutant, change), exercise.name)
        for mutant, change in mutants(code)
    ]
    results = (must_be_graded(graded).result for _, graded in pool.grade_all(jobs))
    survivors = [result.student for result in results if result.points == result.max_points]
    unexplained = [change for change in survivors if change not in equivalent]
    for change in unexplained:
        print(f"  survived: {change}")
    for change in equivalent.keys() - set(survivors):
        print(f"  listed as equivalent, but is no survivor: {change}")
    return len(jobs), len(survivors) - len(unexplained), len(unexplained)


def main() -> int:
    solutions = find_solutions()
    suite = Suite(select(exercises_for(solutions), sys.argv[1:]), solutions, "mutation", True)
    rows = []
    with Pool(suite) as pool:
        for exercise in suite.exercises:
            rows.append(run(exercise, suite, pool))
            print(exercise.name, "{} mutants, {} equivalent, {} survived".format(*rows[-1]))
    totals = [sum(column) for column in zip(*rows, strict=True)]
    print("in all: {} mutants, {} equivalent, {} survived".format(*totals))
    return int(totals[2] > 0)


if __name__ == "__main__":
    sys.exit(main())
