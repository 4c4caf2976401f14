"""Simulated students, assembled from each exercise's known right and wrong answers."""

import random
from collections.abc import Iterator, Sequence

from baserate.authoring.mistakes import read_alternatives, read_mistakes
from baserate.exercise.built import read_built
from baserate.exercise.catalog import Exercise

# For each exercise: NumPy as in the reference, a known mistake, another right answer, or nothing.
SHARES = (0.5, 0.3, 0.15, 0.05)


def simulated_class(
    exercises: Sequence[Exercise], size: int, seed: int
) -> Iterator[tuple[str, dict[str, str]]]:
    """Each student's id and files. No two files are the same."""
    chance = random.Random(seed)
    pools = {exercise.module_file: _answers(exercise, chance) for exercise in exercises}
    for number in range(1, size + 1):
        student = f"simulated{number:0{len(str(size))}}"
        files = {}
        for file, kinds in pools.items():
            code = chance.choice(chance.choices(kinds, SHARES)[0] or kinds[0])
            lines = [line for line in code.splitlines() if not line.endswith(" SOLUTION")]
            files[file] = "\n".join([*lines, "", f'AUTHOR = "{student}"', ""])
        yield student, files


def _answers(exercise: Exercise, chance: random.Random) -> list[list[str]]:
    reference = exercise.reference.read_text("utf-8-sig")
    mistakes = [m for m in read_mistakes(exercise) if m.name != "too_slow"]
    wrong = [mistake.apply(reference) for mistake in mistakes]
    # In a class, one or two mistakes are far more common than the rest.
    wrong += chance.sample(wrong, min(2, len(wrong))) * len(wrong)
    alternatives = list(read_alternatives(exercise).values())
    return [[reference], wrong, alternatives, [read_built(exercise).stub]]
