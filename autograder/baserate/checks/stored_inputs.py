"""Drawn inputs and their expected values, kept from one run of the grader to the next."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baserate.storage import write_whole


@dataclass(frozen=True)
class StoredInputs:
    """Those of one file of checks. `version` changes with anything that they are made from."""

    folder: Path
    checks: Path
    version: str

    def get(self, seed: str, draw: Callable[[], Any]) -> Any:
        """The store only saves time, so whatever is wrong with it, the value is drawn afresh."""
        path = self.folder / hashlib.sha256(repr((self.checks, seed)).encode()).hexdigest()
        with suppress(Exception), path.open("rb") as file:
            if pickle.load(file) == self.version:
                return pickle.load(file)
        value = draw()
        with suppress(Exception):
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            write_whole(path, pickle.dumps(self.version) + pickle.dumps(value), mode=0o600)
        return value
