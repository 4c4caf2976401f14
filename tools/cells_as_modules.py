"""Grade every known answer from a module and from its lesson's cells, and list what differs.

python tools/cells_as_modules.py [EXERCISE]...
"""

import ast
import sys
from collections.abc import Iterator

from nbformat.v4 import new_code_cell

from baserate.authoring.mistakes import read_alternatives, read_mistakes, submission_with
from baserate.exercise.catalog import Exercise, exercises_for, find_solutions, select
from baserate.exercise.lesson import checked_task, notebook_text, read_lesson
from baserate.judge.job import Job
from baserate.judge.pool import Pool
from baserate.judge.suite import Suite
from baserate.work.notebooks import read_notebook
from baserate.work.submission import Submission


def known_answers(exercise: Exercise, suite: Suite) -> Iterator[tuple[str, str]]:
    reference = exercise.reference.read_text("utf-8-sig")
    yield "reference", reference
    yield from read_alternatives(exercise).items()
    for mistake in read_mistakes(exercise):
        yield mistake.name, mistake.apply(reference)


def in_cells(exercise: Exercise, label: str, code: str) -> Submission:
    """The lesson's notebook alone, with a cell for each of the module's statements."""
    lines, cells = code.splitlines(), read_lesson(exercise)
    ends = [node.end_lineno for node in ast.parse(code).body]
    at = next(position for position, cell in enumerate(cells) if checked_task(cell))
    cells[at:at] = [
        new_code_cell("\n".join(lines[a:b])) for a, b in zip([0, *ends], ends, strict=False)
    ]
    notebook = read_notebook("lesson.ipynb", notebook_text(cells).encode())
    return Submission(label, notebooks=[notebook] if notebook else [])


def main() -> int:
    solutions, compared, differing = find_solutions(), 0, 0
    suite = Suite(select(exercises_for(solutions), sys.argv[1:]), solutions, "any", True)
    with Pool(suite, None) as pool:
        for exercise in suite.exercises:
            runs = [
                [pool.submit(Job(submission, exercise.name)) for submission in pair]
                for each in known_answers(exercise, suite)
                for pair in [
                    (submission_with(suite, exercise, *each[::-1]), in_cells(exercise, *each))
                ]
            ]
            for pair in runs:
                results = [run.result().result for run in pair]
                module, cells = (
                    [
                        (task.task, task.status, task.points, task.explanation.diagnosis)
                        for task in result.tasks
                    ]
                    for result in results
                )
                compared += 1
                if module != cells or not module:
                    differing += 1
                    print(exercise.name, results[0].student, module, cells, sep="\n  ", flush=True)
    print(f"{compared} answers compared, {differing} differ.")
    return int(bool(differing))


if __name__ == "__main__":
    sys.exit(main())
