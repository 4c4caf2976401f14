"""The workers of one judge: which answer runs where, and when a new process is needed."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from baserate.answers.answer import Answer
from baserate.answers.plotting import draws
from baserate.answers.sources import imported_names
from baserate.sandbox.launcher import Launcher
from baserate.sandbox.remote import RemoteHost
from baserate.sandbox.watchdog import Watchdog


class Workshop:
    """Keeps one worker until told to dismiss it, or asked for another answer."""

    def __init__(self, confined: bool, secrets: Sequence[Path]) -> None:
        self._confined, self._secrets = confined, [str(path) for path in secrets]
        self._watchdog = Watchdog()
        self._launchers: dict[frozenset[str], Launcher] = {}
        self._host: RemoteHost | None = None
        self._answer: Answer | None = None

    def host(self, answer: Answer, references: Iterable[bytes], seconds: float) -> RemoteHost:
        if self._host is None or self._answer is not answer:
            self.dismiss()
            self._host = RemoteHost(self._launcher(answer, references), self._watchdog)
            answer.load_into(self._host)
            self._answer = answer
        self._host.allow(seconds)
        return self._host

    def dismiss(self) -> None:
        if self._host:
            self._host.close()
        self._host = self._answer = None

    def dismiss_if_busy(self) -> None:
        """A thread that an answer left running would use up the next task's time."""
        if self._host and not self._host.is_idle():
            self.dismiss()

    def close(self) -> None:
        self.dismiss()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def _launcher(self, answer: Answer, references: Iterable[bytes]) -> Launcher:
        """Each library loaded makes every fork slower, so load only those that are imported."""
        code = [
            *references,
            *(p.code for each in answer.program.sources.values() for p in each.parts()),
        ]
        allowed = answer.program.allowed_imports
        needed = frozenset(allowed) & set().union(*map(imported_names, code))
        if draws(allowed):  # Other libraries draw with it, unasked.
            needed |= {"matplotlib.pyplot"}
        if needed not in self._launchers:
            self._launchers[needed] = Launcher(sorted(needed), self._confined, self._secrets)
        return self._launchers[needed]
