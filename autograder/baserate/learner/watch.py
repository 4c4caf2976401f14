"""`baserate watch`: pytest stays warm, so a save gets its verdict at once."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from baserate.answers.loading import Program
from baserate.checks.running import rerun
from baserate.learner.practice import Practice

_POLL_SECONDS = 0.01


class Watcher(Practice):
    def pytest_runtestloop(self) -> bool:
        self._checked: dict[str, Program] = {}
        seen: dict[Path, tuple[int, int]] = {}
        while not self.broken:
            # An editor that saves by renaming leaves a moment with no file.
            with suppress(FileNotFoundError):
                files = {path: path.stat() for path in self.workspace.python_files()}
                now = {path: (stat.st_mtime_ns, stat.st_size) for path, stat in files.items()}
                if now != seen:
                    self._recheck({path.stem for path, _ in now.items() ^ seen.items() if seen})
                    seen = now
            time.sleep(_POLL_SECONDS)
        return True

    def _recheck(self, changed: set[str]) -> None:
        for exercise in self.exercises:
            program = self.workspace.program(exercise)
            if program != self._checked.get(exercise.name):
                self._checked[exercise.name] = program
                self.forget(exercise.name)
                for task in exercise.tasks:
                    for item in self.items.get((exercise.name, task.name), []):
                        rerun(item)
        screen = sys.__stdout__
        assert screen
        clear = "\x1b[H\x1b[2J" if screen.isatty() else ""
        report = self.scoreboard().text(screen.isatty(), focus=changed)
        print(f"{clear}{report}\n\nWatching for saves. Ctrl-C stops.\n", file=screen, flush=True)
