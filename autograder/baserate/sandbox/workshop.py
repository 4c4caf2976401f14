"""The workers of one judge: which program runs where, and when a new process is needed."""

from collections.abc import Sequence
from pathlib import Path

from baserate.answers.loading import Program, imported_names
from baserate.checks.running import load_answer
from baserate.sandbox.launcher import Launcher
from baserate.sandbox.remote import RemoteHost
from baserate.sandbox.watchdog import Watchdog

# The libraries that are allowed, and those of them that are loaded.
Libraries = tuple[tuple[str, ...], frozenset[str]]


class Workshop:
    """Keeps one worker until told to dismiss it, which must happen between people's programs."""

    def __init__(self, confined: bool, secrets: Sequence[Path]) -> None:
        self._confined, self._secrets = confined, [str(path) for path in secrets]
        self._watchdog = Watchdog()
        self._launchers: dict[Libraries, Launcher] = {}
        self._host: RemoteHost | None = None
        self._libraries: Libraries = ((), frozenset())
        self._is_loaded = False

    def switch_to(self, program: Program, reference: bytes) -> None:
        """Each library loaded makes every fork slower, so load only those that are imported."""
        code = [reference, *(source.code for source in program.sources.values())]
        allowed = program.allowed_imports
        needed = frozenset(allowed) & set().union(*map(imported_names, code))
        if not (self._host and self._libraries[0] == allowed and self._libraries[1] >= needed):
            self.dismiss()
            self._libraries = (allowed, needed)
        self._program, self._is_loaded = program, False

    def host(self, seconds: float) -> RemoteHost:
        if self._host is None:
            self._host = RemoteHost(self._launcher(), self._watchdog)
        if not self._is_loaded:
            self._program, self._is_loaded = load_answer(self._host, self._program), True
        self._host.allow(seconds)
        return self._host

    def dismiss(self) -> None:
        if self._host:
            self._host.close()
        self._host, self._is_loaded = None, False

    def dismiss_if_busy(self) -> None:
        """A thread that an answer left running would use up the next task's time."""
        if self._host and not self._host.is_idle():
            self.dismiss()

    def close(self) -> None:
        self.dismiss()
        while self._launchers:
            self._launchers.popitem()[1].close()

    def _launcher(self) -> Launcher:
        if self._libraries not in self._launchers:
            allowed, loaded = self._libraries
            launcher = Launcher(allowed, tuple(sorted(loaded)), self._confined, self._secrets)
            self._launchers[self._libraries] = launcher
        return self._launchers[self._libraries]
