"""The pytest plug-in. Only a workspace's own pytest settings load it; it has no entry point."""

import gc
from pathlib import Path

import pytest

from baserate.console import prepare_streams
from baserate.errors import UserError
from baserate.startup import prepare_process
from baserate.work.workspace import Workspace, workspace_at


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hidden", action="store_true", help="also run the suites in solutions/")


def pytest_configure(config: pytest.Config) -> None:
    prepare_streams()
    prepare_process()
    from baserate.judge.suite import Suite
    from baserate.learner.practice import Practice
    from baserate.learner.terminal import Terminal
    from baserate.runner.debugging import is_debugger_attached

    try:
        workspace = workspace_at(config.rootpath)
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    if config.option.hidden:
        config.args += _hidden_suites(config, workspace)
    suite = Suite.for_a_learner(workspace.exercises, config.option.hidden)
    asks_for_pdb = config.getoption("usepdb", False) or config.getoption("trace", False)
    is_debugged = asks_for_pdb or is_debugger_attached()
    config.pluginmanager.register(practice := Practice(workspace, suite, is_debugged))
    config.pluginmanager.register(Terminal(practice, config, is_debugged))


def pytest_sessionfinish() -> None:
    gc.freeze()  # Or pytest searches every library's objects for garbage, for a fifth of the run.


def _hidden_suites(config: pytest.Config, workspace: Workspace) -> list[str]:
    if not (solutions := config.rootpath / "solutions").is_dir():
        raise pytest.UsageError(f"--hidden needs the solutions folder, and {solutions} is missing.")
    asked = [Path(argument.partition("::")[0]).resolve() for argument in config.args]
    return [
        str(exercise.hidden_checks)
        for exercise in workspace.exercises
        if any(exercise.visible_checks.resolve().is_relative_to(path) for path in asked)
    ]
