"""The pytest plug-in that learners and the grader share: it runs a check and reaches a verdict."""

import inspect
import os
from collections.abc import Callable, Sequence
from pathlib import Path

import pytest

from baserate.checks import fixtures
from baserate.checks.call_log import CallLog, current
from baserate.checks.fixtures import CHECK, SECRET
from baserate.checks.rules import UNROUNDED, VISIBLE, Check, read_mark
from baserate.datasets import look_also_in
from baserate.errors import GraderFault
from baserate.exercise.catalog import Exercise, Task
from baserate.feedback.expected import what_was_due
from baserate.judge.scoring import Score
from baserate.judge.verdict import Verdict, reach_verdict
from baserate.runner.host import Host, NoResult

_UNUSED_PLUGINS = (
    "cacheprovider", "doctest", "faulthandler", "junitxml", "logging", "pastebin", "stepwise",
    "terminal", "threadexception", "tmpdir", "unittest", "unraisableexception", "warnings",
)  # fmt: skip
_NOT_THE_ANSWERS = (GraderFault, OSError, MemoryError, pytest.exit.Exception)

VERDICT = pytest.StashKey[Verdict]()


class CheckRunner:
    """A subclass says where the answer runs, and what becomes of a verdict."""

    def __init__(self, exercises: Sequence[Exercise], secret: str) -> None:
        self.exercises = list(exercises)
        look_also_in(exercises)
        self.items: dict[tuple[str, str], list[pytest.Function]] = {}
        self._secret = secret
        self._only_these = _OnlyThese()
        self.broken = ""
        self._work: Callable[[], object] | None = None

    def call_check(self, item: pytest.Function, arguments: dict[str, object]) -> None:
        """Called in place of each check, with its fixtures."""
        raise NotImplementedError

    def new_score(self, exercise: Exercise, task: Task) -> Score:
        items = self.items.get((exercise.name, task.name), [])
        return Score(exercise, task, [item.stash[CHECK] for item in items])

    def run_alone(
        self, files: Sequence[Path], capture: bool, work: Callable[[], object] | None = None
    ) -> None:
        """Run `files` under a silent pytest that no configuration or other plug-in reaches.

        Given `work`, pytest only collects them, and that runs whichever it likes, again and again.
        """
        self._work = work
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for setting in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            os.environ.pop(setting, None)
        options = [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS]
        options += ["-c", os.devnull, f"--rootdir={files[0].parent.parent}", "--noconftest"]
        options += ["--import-mode=importlib", f"--capture={'sys' if capture else 'no'}"]
        pytest.main(
            [*options, *self._only_these.arguments_for(files)], plugins=[self, self._only_these]
        )
        if self.broken or not self.items:
            raise GraderFault(f"The checks cannot be loaded: {self.broken}")

    def collect_also(self, session: pytest.Session, files: Sequence[Path]) -> None:
        session.perform_collect(self._only_these.arguments_for(files))
        if self.broken:
            reason, self.broken = self.broken, ""
            raise GraderFault(f"The checks cannot be loaded: {reason}")

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "check: a check of one task of an exercise")
        config.stash[SECRET] = self._secret
        config.pluginmanager.register(fixtures)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.broken = f"{report.nodeid}: {report.longreprtext.splitlines()[-1].lstrip('E ')}"

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        by_folder = {exercise.folder.name: exercise for exercise in self.exercises}
        checks = []
        for item in items:
            exercise = by_folder.get(item.path.parent.name)
            if exercise and isinstance(item, pytest.Function) and item.get_closest_marker("check"):
                try:
                    item.stash[CHECK] = read_mark(item, exercise)
                except pytest.UsageError as error:
                    self.broken = str(error)
                    raise
                checks.append(item)
        checks.sort(key=lambda item: item.stash[CHECK].position)
        items[:] = [*checks, *(item for item in items if CHECK not in item.stash)]
        for item in checks:
            check = item.stash[CHECK]
            self.items.setdefault((check.exercise.name, check.task), []).append(item)

    def pytest_runtestloop(self) -> bool | None:
        if self._work and not self.broken:
            self._work()
        return True if self._work else None

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if CHECK not in pyfuncitem.stash:
            return None
        names = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: value for name, value in pyfuncitem.funcargs.items() if name in names}
        self.call_check(pyfuncitem, arguments)
        return True


def run_check(
    check: Check, body: Callable[[], object], find_host: Callable[[], Host], score: Score
) -> tuple[Verdict, Exception | None]:
    """`find_host` gives a host with the answer loaded and the check's time limit running."""
    is_visible, error = check.part == VISIBLE, None
    may_round = score.has(UNROUNDED) and score.is_unproven(UNROUNDED)
    may_round &= check.part not in (VISIBLE, UNROUNDED)
    log = CallLog(find_host, score.kept, check.seconds, is_visible, may_round, not score.failures)
    current.set(log)
    try:
        body()
    except Exception as raised:
        # Until the answer has been called, only the check itself can be at fault.
        unprovoked = log.last_call is None and not isinstance(raised, NoResult)
        if unprovoked or isinstance(raised, _NOT_THE_ANSWERS):
            raise
        error = raised
    if error is None and log.last_call is None:
        raise GraderFault(
            f"{check.exercise.name}: {check.name} never calls the answer, so it cannot fail."
        )
    verdict = reach_verdict(check, log, error, body)
    if is_visible and isinstance(error, NoResult) and verdict.call and not verdict.due:
        verdict.due = what_was_due(body, log)
        verdict.counterexample += f"\n{verdict.due}" if verdict.due else ""
    return verdict, error


class _OnlyThese:
    """pytest looks at every neighbour of each folder on the way to a file, readable or not."""

    def __init__(self) -> None:
        self._wanted: set[Path] = set()

    def arguments_for(self, files: Sequence[Path]) -> list[str]:
        """pytest takes no path with a bracket in it, so it is sent down from the folder above."""
        ways = [(file, *file.parents) for file in files]
        self._wanted = {path for way in ways for path in way}
        tops = dict.fromkeys(next(path for path in way if "[" not in str(path)) for way in ways)
        return [str(top) for top in tops if tops.keys().isdisjoint(top.parents)]

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool:
        return collection_path not in self._wanted


def rerun(item: pytest.Item) -> None:
    """Run a collected check once more, keeping the session's fixtures."""
    if VERDICT in item.stash:
        del item.stash[VERDICT]
    item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)
