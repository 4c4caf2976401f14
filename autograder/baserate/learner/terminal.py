"""What pytest prints for checks."""

from collections.abc import Generator

import pytest

from baserate.checks.fixtures import CHECK
from baserate.learner.practice import Practice


class Terminal:
    """Puts the scoreboard in place of pytest's dots and tracebacks for checks, and checks only."""

    def __init__(self, practice: Practice, config: pytest.Config, is_debugged: bool) -> None:
        self._practice, self._options = practice, config.option
        # Under a debugger, only pytest's own account has what the answer printed.
        self._is_brief = config.option.verbose <= 0 and not is_debugged
        self._checks: set[str] = set()
        self._failed: set[str] = set()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._failed.add(report.nodeid)

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._checks = {item.nodeid for item in session.items if CHECK in item.stash}
        reporter = session.config.pluginmanager.get_plugin("terminalreporter")
        if reporter and self._checks and self._is_brief:
            reporter.showfspath = False

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            self._failed.add(report.nodeid)

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        counts = report.when == "call" or report.skipped
        if counts and report.nodeid in self._checks and self._is_brief:
            return report.outcome, "", ""
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_terminal_summary(
        self, terminalreporter: "pytest.TerminalReporter", exitstatus: int
    ) -> Generator[None, None, None]:
        # Any other failure, such as that of a learner's own test, needs pytest's account of it.
        if self._is_brief and self._failed and self._failed <= self._practice.explained:
            self._options.tbstyle, terminalreporter.reportchars = "no", ""
        yield
        if self._practice.scores and exitstatus != pytest.ExitCode.INTERRUPTED:
            scoreboard = self._practice.scoreboard()
            terminalreporter.write_line(scoreboard.text(terminalreporter.hasmarkup))
