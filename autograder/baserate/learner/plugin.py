"""The pytest plug-in. Only a workspace's own pytest settings load it; it has no entry point."""

import gc
import os
from pathlib import Path

import pytest

from baserate.errors import UserError
from baserate.learner.workspace import Workspace, workspace_at


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hidden", action="store_true", help="also run the suites in solutions/")


def pytest_configure(config: pytest.Config) -> None:
    # A run is mostly imports, which make objects but no garbage, and tiny arrays, which gain
    # nothing from threads. Both settings must come before NumPy is imported.
    gc.set_threshold(200_000)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from baserate.learner.practice import Practice
    from baserate.learner.terminal import Terminal

    try:
        workspace = workspace_at(config.rootpath)
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    if config.option.hidden:
        config.args += _hidden_suites(config, workspace)
    config.pluginmanager.register(practice := Practice(workspace))
    config.pluginmanager.register(Terminal(practice))


def pytest_sessionfinish() -> None:
    gc.freeze()  # Or pytest and Python search every library's objects for garbage as they exit.


def _hidden_suites(config: pytest.Config, workspace: Workspace) -> list[str]:
    solutions = config.rootpath / "solutions"
    if not solutions.is_dir():
        raise pytest.UsageError(f"--hidden needs the solutions folder, and {solutions} is missing.")
    asked = [Path(argument.partition("::")[0]).resolve() for argument in config.args]
    return [
        str(exercise.hidden_checks(solutions))
        for exercise in workspace.exercises
        if any(exercise.visible_checks.resolve().is_relative_to(path) for path in asked)
    ]
