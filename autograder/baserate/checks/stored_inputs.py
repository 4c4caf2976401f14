"""Drawn inputs and their expected values, kept from one run of the grader to the next."""

import hmac
import os
import pickle
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from baserate.storage import write_whole

_SIGNATURE_BYTES = 32


@dataclass(frozen=True)
class StoredInputs:
    """Those of one file of checks. `version` changes with anything that they are made from.

    Each entry is signed with the course's secret, and is unpickled only if that signature holds.
    So one that is stale, damaged or planted is simply drawn again.
    """

    folder: Path
    checks: Path
    version: str
    secret: str = field(repr=False)
    redraws: bool = False

    def get(self, seed: str, draw: Callable[[], Any]) -> Any:
        """The store only saves time, so whatever is wrong with it, the value is drawn afresh."""
        name = self._signature(repr((self.checks, seed)).encode()).hex()
        path = self.folder / name
        if not self._is_private():
            return draw()
        if not self.redraws:
            with suppress(Exception):
                stored = memoryview(path.read_bytes())
                signature, content = stored[:_SIGNATURE_BYTES], stored[_SIGNATURE_BYTES:]
                if hmac.compare_digest(signature, self._signature_of(name, content)):
                    return pickle.loads(content)
        value = draw()
        with suppress(Exception):
            content = memoryview(pickle.dumps(value))
            write_whole(path, self._signature_of(name, content) + content, mode=0o600)
        return value

    def _is_private(self) -> bool:
        """Whoever else can write to the folder could get at what is written there."""
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            status = self.folder.stat()
        except OSError:
            return False
        if sys.platform == "win32":  # There the user's cache folder is closed to others.
            return True
        return status.st_uid == os.getuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)

    def _signature_of(self, name: str, content: memoryview) -> bytes:
        return self._signature(f"{name} {self.version} ".encode(), content)

    def _signature(self, *parts: bytes | memoryview) -> bytes:
        signature = hmac.new(self.secret.encode(), digestmod="sha256")
        for part in parts:
            signature.update(part)
        return signature.digest()
