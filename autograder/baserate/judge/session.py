"""A judge's pytest session. It stays open, so that a check is collected once and run many times."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from baserate.checks.fixtures import CHECK
from baserate.checks.inputs import STORE
from baserate.checks.stored_inputs import StoredInputs
from baserate.errors import GraderFault
from baserate.exercise.catalog import Exercise, Task
from baserate.judge.collecting import Collector
from baserate.judge.suite import Suite

_UNUSED_PLUGINS = (
    "cacheprovider", "doctest", "faulthandler", "junitxml", "logging", "pastebin", "stepwise",
    "terminal", "threadexception", "tmpdir", "unittest", "unraisableexception", "warnings",
)  # fmt: skip


def run_pytest_alone(plugin: object, root: Path, *arguments: str) -> None:
    """A silent pytest that no configuration or other plug-in reaches."""
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    for setting in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(setting, None)
    options = [f"-pno:{name}" for name in _UNUSED_PLUGINS]
    options += ["-c", os.devnull, f"--rootdir={root}", "--noconftest"]
    options += ["--import-mode=importlib", "--capture=no"]
    pytest.main([*options, *arguments], plugins=[plugin])


class CheckSession(Collector):
    def __init__(self, suite: Suite) -> None:
        super().__init__(suite.known, suite.secret)
        self._suite = suite
        self._collected: set[Path] = set()
        self._wanted_paths: set[Path] = set()
        self._short_lived_fixtures: set[str] = set()
        self._collection_fault = self._fixture_fault = ""
        self._raised: BaseException | None = None
        # The fixtures that each check was last given.
        self.arguments: dict[pytest.Function, dict[str, Any]] = {}

    def open_for(self, work: Callable[[], object]) -> None:
        """pytest has a session only during a run, so `work` is called from there."""
        self._work = work
        run_pytest_alone(self, self._suite.exercises[0].folder.parent)

    def checks_of(self, exercise: Exercise, task: Task, visible: bool) -> list[pytest.Function]:
        self.collect([exercise.visible_checks if visible else exercise.hidden_checks])
        items = self.items.get(f"{exercise.name}.{task.name}", [])
        chosen = [item for item in items if item.stash[CHECK].is_visible == visible]
        if not any(visible or item.stash[CHECK].core for item in chosen):
            kind = "visible check" if visible else "core check in its hidden suite"
            raise GraderFault(f"{task.name} has no {kind}.")
        return chosen

    def collect(self, files: Sequence[Path]) -> None:
        if not (new := [file for file in files if file not in self._collected]):
            return
        self._collection_fault = ""
        try:
            self._session.perform_collect(self._arguments_for(new))
        except pytest.UsageError as error:
            self._collection_fault = str(error)
        if self._collection_fault:
            raise GraderFault(f"The checks cannot be loaded: {self._collection_fault}")
        self._collected.update(new)

    def run(self, item: pytest.Function) -> None:
        """Call a check's function with its fixtures, and raise whatever that raises."""
        try:
            # pytest takes longer to set a test up than most checks take, so do it once where safe.
            if item in self.arguments and self._short_lived_fixtures.isdisjoint(item.fixturenames):
                item.obj(**self.arguments[item])
            else:
                self._set_up_and_run(item)
        except (pytest.fail.Exception, pytest.skip.Exception) as outcome:
            raise GraderFault(f"The check {item.name} is broken: {outcome}") from None

    def _set_up_and_run(self, item: pytest.Function) -> None:
        self._raised, self._fixture_fault = None, ""
        item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
        if self._raised:
            raise self._raised
        if self._fixture_fault:
            raise GraderFault(f"The check {item.name} is broken: {self._fixture_fault}")

    def call_check(self, item: pytest.Function, arguments: dict[str, Any]) -> None:
        self.arguments[item] = arguments
        try:
            item.obj(**arguments)
        except BaseException as error:  # It is for the driver to judge, and not for pytest.
            self._raised = error

    def _arguments_for(self, files: Sequence[Path]) -> list[str]:
        """pytest takes no path with a bracket in it, so it is sent down from the folder above."""
        ways = [(file, *file.parents) for file in files]
        self._wanted_paths = {path for way in ways for path in way}
        tops = dict.fromkeys(next(path for path in way if "[" not in str(path)) for way in ways)
        return [str(top) for top in tops if tops.keys().isdisjoint(top.parents)]

    def pytest_collection(self, session: pytest.Session) -> bool:
        self._session = session
        return True

    def pytest_runtestloop(self) -> bool:
        self._work()
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool:
        """pytest looks at every neighbour of each folder on the way to a file, readable or not."""
        return collection_path not in self._wanted_paths

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            last_line = report.longreprtext.splitlines()[-1].lstrip("E ")
            self._collection_fault = f"{report.nodeid}: {last_line}"

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        suite = self._suite
        if suite.inputs_folder:
            item.config.stash[STORE] = StoredInputs(
                suite.inputs_folder, item.path, suite.sources_digest, suite.secret, suite.redraws
            )

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> None:
        if fixturedef.scope != "session" and fixturedef.argname not in ("visible", "task"):
            self._short_lived_fixtures.add(fixturedef.argname)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            errors = [
                line[1:].strip() for line in report.longreprtext.splitlines() if line[:2] == "E "
            ]
            self._fixture_fault = errors[-1] if errors else "skipped"
