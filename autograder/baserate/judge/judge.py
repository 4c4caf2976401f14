"""The trusted process: what it keeps from one submission to the next."""

from functools import cached_property

from baserate.checks.call_log import Call
from baserate.checks.rules import Check
from baserate.exercise.catalog import Exercise
from baserate.feedback.oracle import Oracle
from baserate.judge.session import CheckSession
from baserate.judge.suite import Suite
from baserate.runner.answer import Answer
from baserate.runner.launcher import Placement
from baserate.runner.runner import Runner
from baserate.work.submission import Submission, reference_submission


class Judge:
    def __init__(self, suite: Suite) -> None:
        self.suite, self.session = suite, CheckSession(suite)
        secrets = [*suite.solutions, *suite.private]
        self.runner = Runner(Placement(suite.confined, suite.at_home, secrets))
        # The hidden checks that the reference has passed, each with the calls that it made.
        self.proven: dict[Check, list[Call]] = {}
        self._oracles: dict[str, Oracle] = {}
        # Only the author's own code runs here.
        self._oracles_runner = Runner(Placement(at_home=True))

    def reference(self, exercise: Exercise) -> Answer:
        program = self._references.program(exercise, self.suite.known)
        return Answer(program, self.suite.references_for(program))

    def oracle(self, exercise: Exercise) -> Oracle:
        if exercise.name not in self._oracles:
            self._oracles[exercise.name] = Oracle(exercise, self._oracles_runner)
        return self._oracles[exercise.name]

    def close(self) -> None:
        self.runner.close()
        self._oracles_runner.close()

    @cached_property
    def _references(self) -> Submission:
        return reference_submission([each for each in self.suite.known if each.reference.is_file()])
