"""What pytest prints for checks."""

from collections.abc import Generator

import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.running import VERDICT
from baserate.learner.practice import Practice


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
