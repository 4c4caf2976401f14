"""`baserate watch`: pytest stays warm, so a save gets its verdict at once."""

import sys
import threading
import time
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from baserate.learner.practice import Practice

_SAVES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent,
    events.FileMovedEvent,
]  # fmt: skip
# An editor saves in several steps. A network drive reports none, so there is a look in any case.
_SETTLING_SECONDS, _LOOK_SECONDS = 0.005, 1.0
_VERSION = attrgetter("st_mtime_ns", "st_size")


def watch(practice: Practice) -> None:
    workspace, seen = practice.workspace, dict[Path, tuple[int, int]]()
    saves = _Saves(workspace.folders())
    while True:
        # An editor that is saving leaves a moment with no file or, on Windows, a locked one.
        with suppress(FileNotFoundError, *[PermissionError] * (sys.platform == "win32")):
            paths = [*workspace.python_files(), *workspace.notebook_files()]
            now = {path: _VERSION(path.stat()) for path in paths}
            if now != seen:
                _recheck(practice, {path.stem for path, _ in now.items() ^ seen.items() if seen})
                seen = now
        saves.wait()


def _recheck(practice: Practice, changed: set[str]) -> None:
    for exercise in practice.exercises:
        practice.refresh(exercise)
        for task in exercise.tasks:
            if (exercise.name, task.name) not in practice.scores:
                practice.recheck(exercise, task)
    screen = sys.__stdout__
    assert screen
    clear = "\x1b[H\x1b[2J" if screen.isatty() else ""
    report = practice.scoreboard().text(screen.isatty(), focus=changed)
    print(f"{clear}{report}\n\nWatching for saves. Ctrl-C stops.\n", file=screen, flush=True)


class _Saves(events.FileSystemEventHandler):
    def __init__(self, folders: list[Path]) -> None:
        self._happened, observer = threading.Event(), Observer()
        observer.start()
        for folder in folders:
            with suppress(OSError):  # The system has a limit on watches.
                observer.schedule(self, str(folder), event_filter=_SAVES)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._happened.set()

    def wait(self) -> None:
        if self._happened.wait(_LOOK_SECONDS):
            time.sleep(_SETTLING_SECONDS)
            self._happened.clear()
