"""`baserate watch`: a judge stays warm, so a save gets its verdict at once."""

import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from baserate.exercise.catalog import Exercise
from baserate.learner.progress import Progress
from baserate.work.workspace import Workspace

_SAVES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent, events.FileDeletedEvent, events.FileModifiedEvent,
    events.FileMovedEvent,
]  # fmt: skip
# An editor saves in several steps. A network drive reports none, so there is a look in any case.
_SETTLING_SECONDS, _LOOK_SECONDS = 0.005, 1.0
_VERSION = attrgetter("st_mtime_ns", "st_size")
# An editor that is saving leaves a moment with no file or, on Windows, a locked one.
_WHILE_SAVING: list[type[OSError]] = [FileNotFoundError]
if sys.platform == "win32":
    _WHILE_SAVING.append(PermissionError)


def watch(workspace: Workspace, exercises: list[Exercise], progress: Progress) -> None:
    seen: dict[Path, tuple[int, int]] = {}
    saves = _Saves(workspace.folders())
    while True:
        with suppress(*_WHILE_SAVING):
            paths = [*workspace.python_files(), *workspace.notebook_files()]
            now = {path: _VERSION(path.stat()) for path in paths}
            if now != seen:
                changed = {path.stem for path, _ in now.items() ^ seen.items()} if seen else set()
                as_saved = replace(workspace)  # A workspace reads its files only once.
                scoreboard = progress.scoreboard(as_saved, exercises)
                _show(scoreboard.text(sys.stdout.isatty(), focus=changed))
                seen = now
        saves.wait()


def _show(report: str) -> None:
    clear = "\x1b[H\x1b[2J" if sys.stdout.isatty() else ""
    print(f"{clear}{report}\n\nWatching for saves. Ctrl-C stops.\n", flush=True)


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
