"""The trusted process. It collects the checks once, then runs them on one answer after another."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

import pytest

from baserate.checks.call_log import Call, current
from baserate.checks.fixtures import CHECK
from baserate.checks.inputs import STORE
from baserate.checks.rules import VISIBLE, Check
from baserate.checks.stored_inputs import StoredInputs
from baserate.display import show_exactly
from baserate.errors import GraderFault
from baserate.exercise.catalog import Exercise, Task
from baserate.feedback.oracle import Oracle
from baserate.judge.collecting import VERDICT, CheckRunner, rerun, run_check
from baserate.judge.scoring import Score
from baserate.judge.suite import Suite
from baserate.judge.verdict import Verdict
from baserate.runner.answer import Answer
from baserate.runner.calls import StandIn
from baserate.runner.host import Host, Start
from baserate.runner.runner import Sandbox
from baserate.work.submission import reference_submission


class Judge(CheckRunner):
    def __init__(self, suite: Suite) -> None:
        super().__init__(suite.known, suite.secret)
        self.suite = suite
        self.sandbox = Sandbox(suite.confined, [*suite.solutions, *suite.private])
        self._references = reference_submission(suite.known)
        # The checks that the reference has passed, each with the calls that it made.
        self._proven: dict[Check, list[Call]] = {}
        self._oracles: dict[str, Oracle] = {}
        self._fixtures: dict[pytest.Function, dict[str, object]] = {}
        self.arguments: dict[pytest.Function, dict[str, object]] = {}
        self._short_lived: set[str] = set()
        self._fault = ""

    def checks_of(self, exercise: Exercise, task: Task, visible: bool) -> list[pytest.Function]:
        # An exercise outside the assignment is needed only if an answer calls into it.
        if not any(name == exercise.name for name, _ in self.items):
            self.collect_also(self._session, self.suite.check_files([exercise]))
        items = self.items.get((exercise.name, task.name), [])
        chosen = [item for item in items if (item.stash[CHECK].part == VISIBLE) == visible]
        if not any(visible or item.stash[CHECK].core for item in chosen):
            kind = "visible check" if visible else "core check in its hidden suite"
            raise GraderFault(f"{task.name} has no {kind}.")
        return chosen

    def prepare_for(self, answers: Iterable[Answer]) -> None:
        """Their libraries load on another core while the first checks run."""
        for answer in answers:
            self.sandbox.prepare_for(answer.program, self._references_for(answer))

    def _references_for(self, answer: Answer) -> Iterator[bytes]:
        return (self._references.files[f"{name}.py"] for name in answer.program.tasks)

    def host(self, answer: Answer, check: Check, stand_ins: Mapping[str, StandIn]) -> Host:
        self.sandbox.hold(answer, self._references_for(answer), check.seconds)
        self.sandbox.begin(Start(check.task_id, stand_ins, check.part == VISIBLE))
        return self.sandbox

    def run(self, item: pytest.Function, find_host: Callable[[], Host], score: Score) -> Verdict:
        self._running = find_host, score
        if item not in self._fixtures:
            rerun(item)
            if VERDICT not in item.stash:
                raise GraderFault(f"The check {item.name} is broken: {self._fault}")
        else:
            try:
                self.call_check(item, self._fixtures[item])
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as error:
                raise GraderFault(f"The check {item.name} is broken: {error}") from None
        if item.stash[VERDICT].status in ("timeout", "crashed"):
            self.sandbox.dismiss()
        return item.stash[VERDICT]

    def prove_fair(self, item: pytest.Function, score: Score) -> None:
        """A check that the reference fails as well is broken, and must cost nobody a point."""
        if (check := item.stash[CHECK]) in self._proven:
            return
        reference = Answer(self._references.program(check.exercise, self.suite.known))
        verdict = self.run(item, lambda: self.host(reference, check, {}), score)
        if not verdict.is_flawless:
            verdict = verdict.change or verdict
            where = f"{check.exercise.name}: {check.name}"
            fault = GraderFault(f"The reference itself {verdict.summary} ({where}).")
            fault.add_note(verdict.counterexample)
            raise fault
        self._proven[check] = [] if check.large else current.get().calls

    def hidden_calls(self, check: Check) -> set[str]:
        return {call.text(show_exactly) for call in self._proven[check]}

    def oracle(self, exercise: Exercise) -> Oracle:
        if exercise.name not in self._oracles:
            self._oracles[exercise.name] = Oracle(exercise)
        return self._oracles[exercise.name]

    def call_check(self, item: pytest.Function, arguments: dict[str, object]) -> None:
        # Setting a test up takes pytest longer than most checks take, so do it once where safe.
        if self._short_lived.isdisjoint(item.fixturenames):
            self._fixtures[item] = arguments
        self.arguments[item] = arguments
        body = partial(item.obj, **arguments)
        item.stash[VERDICT], _ = run_check(item.stash[CHECK], body, *self._running)

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self._session, first = session, self.suite.exercises[0]
        self.prepare_for([Answer(self._references.program(first, self.suite.known))])

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if folder := self.suite.inputs_folder:
            item.config.stash[STORE] = StoredInputs(folder, item.path, self.suite.sources_digest)

    def pytest_fixture_setup(self, fixturedef: pytest.FixtureDef[object]) -> None:
        if fixturedef.scope != "session" and fixturedef.argname not in ("visible", "task"):
            self._short_lived.add(fixturedef.argname)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            lines = report.longreprtext.splitlines()
            self._fault = next((n[1:].strip() for n in reversed(lines) if n[:2] == "E "), "skipped")
