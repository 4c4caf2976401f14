"""`baserate watch`: pytest stays warm, so a save gets its verdict at once."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from baserate.learner.practice import Practice

_POLL_SECONDS = 0.01


class Watcher(Practice):
    def pytest_runtestloop(self) -> bool:
        seen: dict[Path, tuple[int, int]] = {}
        while not self.broken:
            # An editor that is saving leaves a moment with no file or, on Windows, a locked one.
            with suppress(FileNotFoundError, *[PermissionError] * (sys.platform == "win32")):
                paths = [*self.workspace.python_files(), *self.workspace.notebook_files()]
                files = {path: path.stat() for path in paths}
                now = {path: (stat.st_mtime_ns, stat.st_size) for path, stat in files.items()}
                if now != seen:
                    self._recheck({path.stem for path, _ in now.items() ^ seen.items() if seen})
                    seen = now
            time.sleep(_POLL_SECONDS)
        return True

    def _recheck(self, changed: set[str]) -> None:
        for exercise in self.exercises:
            self.refresh(exercise)
            for task in exercise.tasks:
                if (exercise.name, task.name) not in self.scores:
                    self.recheck(exercise, task)
        screen = sys.__stdout__
        assert screen
        clear = "\x1b[H\x1b[2J" if screen.isatty() else ""
        report = self.scoreboard().text(screen.isatty(), focus=changed)
        print(f"{clear}{report}\n\nWatching for saves. Ctrl-C stops.\n", file=screen, flush=True)
