"""Starting workers: forked and confined on Linux, spawned and unconfined elsewhere."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from baserate.errors import GraderFault
from baserate.runner import wire
from baserate.runner.restrictions import ANSWER_SETTINGS
from baserate.runner.scratch import wipe
from baserate.startup import PROCESS_SETTINGS


@dataclass
class Worker:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path


class Launcher:
    """Makes one worker at a time, with `preload` imported and an empty scratch folder."""

    def __init__(self, preload: list[str], confined: bool, secrets: list[str]) -> None:
        self._confined = confined
        self._settings = json.dumps({"preload": preload, "confined": confined, "secrets": secrets})
        self._folder = Path(tempfile.mkdtemp(prefix="baserate-scratch-"))
        # A jail has the folder between for its root, which nobody outside can reach.
        self.scratch = self._folder / "root" / self._folder.name
        self.scratch.mkdir(parents=True)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process: subprocess.Popen[bytes] | None = None
        if confined:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._process = self._spawn(theirs.fileno())

    def start(self) -> Worker:
        try:
            requests, replies = self._fork() if self._confined else self._spawn_worker()
            worker = Worker(psutil.Process(wire.decode(replies)), requests, replies, self.scratch)
        except (wire.Garbled, ConnectionError):
            self._errors.seek(0)
            cause = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise GraderFault(f"A worker could not start: {cause or 'no reason given'}") from None
        # By now the last worker has been reaped, so nothing can write here again.
        wipe(self.scratch)
        return worker

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        wipe(self.scratch)
        shutil.rmtree(self._folder)

    def _fork(self) -> tuple[IO[bytes], IO[bytes]]:
        # New pipes for each worker, so that none finds what was meant for another.
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self._control, [b"."], [their_requests, their_replies])
        finally:
            os.close(their_requests)
            os.close(their_replies)
        return open(requests, "wb"), open(replies, "rb")

    def _spawn_worker(self) -> tuple[IO[bytes], IO[bytes]]:
        if self._process:
            self._process.wait()
        self._process = self._spawn(subprocess.PIPE)
        assert self._process.stdin and self._process.stdout
        return self._process.stdin, self._process.stdout

    def _spawn(self, stdin: int) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "baserate.runner.worker", self._settings],
            stdin=stdin,
            stdout=subprocess.DEVNULL if self._confined else subprocess.PIPE,
            stderr=self._errors,
            cwd=self.scratch,
            env=_environment(self.scratch),
            start_new_session=True,
        )


def _environment(scratch: Path) -> dict[str, str]:
    """Nothing of the grader's own, except what Python needs in order to start."""
    needed = {n: os.environ[n] for n in ("SYSTEMROOT", "LD_LIBRARY_PATH") if n in os.environ}
    return {
        **needed,
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(scratch)),
        **ANSWER_SETTINGS,
        **PROCESS_SETTINGS,
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
        "PYTHONUTF8": "1",
    }
