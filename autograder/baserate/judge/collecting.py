"""The pytest plug-in that finds the checks among the tests, for a learner's run and for a judge."""

import inspect
from collections.abc import Sequence
from typing import Any

import pytest

from baserate.checks import fixtures
from baserate.checks.fixtures import CHECK, SECRET
from baserate.checks.rules import read_mark
from baserate.datasets import look_also_in
from baserate.exercise.catalog import Exercise, Task
from baserate.judge.scoring import Score


class Collector:
    """A subclass says what is done when pytest comes to call a check."""

    def __init__(self, exercises: Sequence[Exercise], secret: str) -> None:
        self._by_folder = {exercise.folder.name: exercise for exercise in exercises}
        self._secret = secret
        # By task's id, in the order that they run in.
        self.items: dict[str, list[pytest.Function]] = {}
        look_also_in(exercises)

    def call_check(self, item: pytest.Function, arguments: dict[str, Any]) -> None:
        """Called in place of each check, with its fixtures."""
        raise NotImplementedError

    def new_score(self, exercise: Exercise, task: Task) -> Score:
        items = self.items.get(f"{exercise.name}.{task.name}", [])
        return Score(exercise, task, [item.stash[CHECK] for item in items])

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "check: a check of one task of an exercise")
        config.stash[SECRET] = self._secret
        config.pluginmanager.register(fixtures)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        checks = []
        for item in items:
            exercise = self._by_folder.get(item.path.parent.name)
            if exercise and isinstance(item, pytest.Function) and item.get_closest_marker("check"):
                item.stash[CHECK] = read_mark(item, exercise)
                checks.append(item)
        checks.sort(key=lambda item: item.stash[CHECK].position)
        items[:] = [*checks, *(item for item in items if CHECK not in item.stash)]
        for item in checks:
            self.items.setdefault(item.stash[CHECK].task_id, []).append(item)

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if CHECK not in pyfuncitem.stash:
            return None
        names = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: value for name, value in pyfuncitem.funcargs.items() if name in names}
        self.call_check(pyfuncitem, arguments)
        return True
