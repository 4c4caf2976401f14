"""The pytest plug-in that learners and the grader share: it runs a check and reaches a verdict."""

import inspect
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import get_args

import pytest

from baserate.answers.host import Host, Trouble
from baserate.answers.loading import Program
from baserate.catalog import Exercise
from baserate.checks import fixtures
from baserate.checks.fixtures import CHECK, SECRET
from baserate.checks.trail import Trail, current
from baserate.checks.verdict import Check, Part, Verdict, reach_verdict
from baserate.errors import GraderFault

CHECK_SECONDS = 5.0
LARGE_CHECK_SECONDS = 10.0
PARTS: tuple[Part, ...] = get_args(Part)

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
        self.items: dict[tuple[str, str], list[pytest.Function]] = {}
        self._secret = secret
        self.broken = ""

    def host_for(self, check: Check) -> Host:
        """A host with the answer loaded and the check's time limit running."""
        raise NotImplementedError

    def conclude(self, check: Check, verdict: Verdict, error: Exception | None) -> None:
        """Called as each check ends."""

    def run_alone(self, files: Sequence[Path], capture: bool) -> None:
        """Run `files` under a silent pytest that no configuration or other plug-in reaches."""
        os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
        for setting in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
            os.environ.pop(setting, None)
        options = [f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS]
        options += ["-c", os.devnull, f"--rootdir={files[0].parent.parent}", "--noconftest"]
        options += ["--import-mode=importlib", f"--capture={'sys' if capture else 'no'}"]
        pytest.main([*options, *map(str, files)], plugins=[self, _OnlyThese(files)])
        if self.broken or not self.items:
            raise GraderFault(f"The checks cannot be loaded: {self.broken}")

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
                    item.stash[CHECK] = _read_mark(item, exercise)
                except pytest.UsageError as error:
                    self.broken = str(error)
                    raise
                checks.append(item)
        checks.sort(key=lambda item: _position(item.stash[CHECK]))
        items[:] = [*checks, *(item for item in items if CHECK not in item.stash)]
        for item in checks:
            check = item.stash[CHECK]
            self.items.setdefault((check.exercise.name, check.task), []).append(item)

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if CHECK not in pyfuncitem.stash:
            return None
        names = inspect.signature(pyfuncitem.obj).parameters
        arguments = {name: value for name, value in pyfuncitem.funcargs.items() if name in names}
        self.call_check(pyfuncitem, arguments)
        return True

    def call_check(self, item: pytest.Function, arguments: dict[str, object]) -> None:
        check, error = item.stash[CHECK], None
        trail = Trail(partial(self.host_for, check), thorough=check.part == "visible")
        current.set(trail)
        try:
            item.obj(**arguments)
        except Exception as raised:
            # Until the answer has been called, only the check itself can be at fault.
            unprovoked = trail.last_call is None and not isinstance(raised, Trouble)
            if unprovoked or isinstance(raised, _NOT_THE_ANSWERS):
                raise
            error = raised
        if error is None and trail.last_call is None:
            raise GraderFault(f"{item.nodeid} never calls the answer, so it cannot fail.")
        verdict = item.stash[VERDICT] = reach_verdict(check, trail, error)
        self.conclude(check, verdict, error)


class _OnlyThese:
    """pytest looks at every neighbour of each folder on the way to a file, readable or not."""

    def __init__(self, files: Sequence[Path]) -> None:
        self._wanted = {path for file in files for path in (file, *file.parents)}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool:
        return collection_path not in self._wanted


def rerun(item: pytest.Item) -> None:
    """Run a collected check once more, keeping the session's fixtures."""
    if VERDICT in item.stash:
        del item.stash[VERDICT]
    item.ihook.pytest_runtest_protocol(item=item, nextitem=item.session)


def load_answer(host: Host, program: Program) -> Program:
    """Load `program`, or just its definitions if its top level hangs or crashes. Returns which."""
    try:
        host.load(program)
    except Trouble as trouble:
        if trouble.kind == "unloadable" or program.definitions_only:
            raise
        return load_answer(host, replace(program, definitions_only=True))
    return program


def _read_mark(item: pytest.Function, exercise: Exercise) -> Check:
    mark = next(item.iter_markers("check")).kwargs
    task, part = mark["task"], mark["part"]
    parts = PARTS[1:] if item.path.name == "test_hidden.py" else PARTS[:1]
    behaviour = " ".join((inspect.getdoc(item.function) or "").split("\n\n")[0].split())
    for broken, complaint in [
        (all(task != known.name for known in exercise.tasks), f"exercise.toml has no {task!r}"),
        (part not in parts, f"its part must be one of {', '.join(parts)}"),
        (not behaviour, "it needs a docstring that names the behaviour it checks"),
        ("answer" not in item.fixturenames, "it must take the `answer` fixture"),
    ]:
        if broken:
            raise pytest.UsageError(f"{item.path}, {item.name}: {complaint}.")
    large = mark["large"] or part == "scale"
    seconds = mark["seconds"] or (LARGE_CHECK_SECONDS if large else CHECK_SECONDS)
    return Check(exercise, task, part, item.name, behaviour, large, seconds)


def _position(check: Check) -> tuple[str, int, int]:
    tasks = [task.name for task in check.exercise.tasks]
    return check.exercise.folder.name, tasks.index(check.task), PARTS.index(check.part)
