"""The pytest plug-in. Only a workspace's own pytest settings load it; it has no entry point."""

from collections.abc import Generator
from pathlib import Path

import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.running import VERDICT
from baserate.errors import UserError
from baserate.learner.practice import Practice
from baserate.learner.workspace import workspace_at


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--hidden", action="store_true", help="also run the suites in solutions/")


def pytest_configure(config: pytest.Config) -> None:
    try:
        practice = Practice(workspace_at(config.rootpath))
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
    if config.option.hidden:
        config.args += _hidden_suites(config, practice)
    config.pluginmanager.register(practice)
    config.pluginmanager.register(Terminal(practice))


def _hidden_suites(config: pytest.Config, practice: Practice) -> list[str]:
    solutions = config.rootpath / "solutions"
    if not solutions.is_dir():
        raise pytest.UsageError(f"--hidden needs the solutions folder, and {solutions} is missing.")
    asked = [Path(argument.partition("::")[0]).resolve() for argument in config.args]
    return [
        str(exercise.hidden_checks(solutions))
        for exercise in practice.exercises
        if any(exercise.visible_checks.resolve().is_relative_to(path) for path in asked)
    ]


class Terminal:
    """Puts the scoreboard in place of pytest's dots and tracebacks for checks, and checks only."""

    def __init__(self, practice: Practice) -> None:
        self._practice = practice
        self._checks: set[str] = set()
        self._judged: set[str] = set()

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._checks = {item.nodeid for item in session.items if CHECK in item.stash}
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self._checks and session.config.option.verbose <= 0:
            reporter.showfspath = False
            reporter._show_progress_info = False

    def pytest_runtest_teardown(self, item: pytest.Item) -> None:
        if VERDICT in item.stash:
            self._judged.add(item.nodeid)

    def pytest_report_teststatus(
        self, report: pytest.TestReport, config: pytest.Config
    ) -> tuple[str, str, str] | None:
        counts = report.when == "call" or report.skipped
        if counts and report.nodeid in self._checks and config.option.verbose <= 0:
            return report.outcome, "", ""
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: "pytest.TerminalReporter"
    ) -> Generator[None, None, None]:
        failed = terminalreporter.stats.get("failed", [])
        if terminalreporter.config.option.verbose <= 0 and failed:
            terminalreporter.stats["failed"] = [r for r in failed if r.nodeid not in self._judged]
        try:
            yield
        finally:
            if failed:
                terminalreporter.stats["failed"] = failed
        if self._practice.scores:
            terminalreporter.write_line(
                self._practice.scoreboard().text(terminalreporter.hasmarkup)
            )
