"""What a check's mark says: its task, the rule that it tests, and its limits."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pytest

from baserate.exercise.catalog import Exercise

CHECK_SECONDS = 5.0
LARGE_CHECK_SECONDS = 10.0

# The parts that the engine knows by name. Any other is a further rule of the task's docstring.
VISIBLE, CORE, SCALE, FIGURES = "visible", "core", "scale", "figures"
UNROUNDED, UNCHANGED = "unrounded", "unchanged"
UNCHANGED_RULE = "It leaves its arguments unchanged."


@dataclass(frozen=True)
class Check:
    exercise: Exercise
    task: str
    part: str
    name: str
    behaviour: str
    large: bool
    seconds: float
    core: bool
    weight: int
    needs: tuple[str, ...]

    @property
    def task_id(self) -> str:
        return f"{self.exercise.name}.{self.task}"

    @property
    def is_visible(self) -> bool:
        return self.part == VISIBLE

    @property
    def position(self) -> tuple[str, int, int]:
        """Checks run in this order, and otherwise as they are written."""
        stages = {VISIBLE: 0, UNROUNDED: 2, SCALE: 4, FIGURES: 5}
        tasks = [task.name for task in self.exercise.tasks]
        stage = 1 if self.core else stages.get(self.part, 3)
        return self.exercise.folder.name, tasks.index(self.task), stage

    def as_unchanged(self) -> "Check":
        """The rule on arguments, which every hidden check tests beside its own."""
        return replace(self, part=UNCHANGED, behaviour=UNCHANGED_RULE, core=False)


def check(
    task: str | Sequence[str],
    part: str = VISIBLE,
    *,
    core: bool = False,
    weight: int = 1,
    needs: Sequence[str] = (),
    large: bool = False,
    seconds: float | None = None,
) -> pytest.MarkDecorator:
    """Mark a test as a check of `task`. Its docstring names the behaviour that it checks.

    In a hidden suite, `part` is "core" or the name of a further rule; `docs/authors.md` has the
    rest. Given several tasks, the test runs for each, and takes its name as `task`.
    """
    terms = {"part": part, "core": core or part == CORE, "weight": weight, "needs": tuple(needs)}
    terms |= {"large": large or part == SCALE, "seconds": seconds}
    if isinstance(task, str):
        return pytest.mark.check(task=task, **terms)
    each = [pytest.param(name, marks=pytest.mark.check(task=name, **terms)) for name in task]
    return pytest.mark.parametrize("task", each)


def read_mark(item: pytest.Function, exercise: Exercise) -> Check:
    mark: dict[str, Any] = dict(next(item.iter_markers("check")).kwargs)
    task, part, weight = mark["task"], mark["part"], mark["weight"]
    is_hidden = item.path.name == "test_hidden.py"
    behaviour = " ".join((inspect.getdoc(item.function) or "").split("\n\n")[0].split())
    for broken, complaint in [
        (all(task != known.name for known in exercise.tasks), f"exercise.toml has no {task!r}"),
        (is_hidden and part == VISIBLE, 'give it a part: "core", or the name of a further rule'),
        (not is_hidden and part != VISIBLE, "a visible check has no part"),
        (part == UNCHANGED, f'the rule "{UNCHANGED}" is judged in every check, and needs none'),
        (not isinstance(weight, int) or weight < 1, "its weight must be a whole number from 1"),
        (not behaviour, "it needs a docstring that names the behaviour it checks"),
        ("answer" not in item.fixturenames, "it must take the `answer` fixture"),
    ]:
        if broken:
            raise pytest.UsageError(f"{item.path}, {item.name}: {complaint}.")
    mark["seconds"] = mark["seconds"] or (LARGE_CHECK_SECONDS if mark["large"] else CHECK_SECONDS)
    return Check(exercise=exercise, name=item.name, behaviour=behaviour, **mark)
