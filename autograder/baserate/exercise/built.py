"""`generated.json`: what `baserate build` derives from an exercise's solutions folder.

It is public. A mistake appears as its message and the wrong results it gives, never as code.
"""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from baserate.errors import UserError
from baserate.exercise.catalog import Exercise


class KnownMistake(msgspec.Struct, omit_defaults=True):
    task: str
    name: str
    diagnosis: str
    # Each is the name of a visible check and every result that the mistake gives in it.
    fingerprints: list[tuple[str, list[Any]]] = []
    # Digests of the results that it gives together with another mistake.
    beside_another: list[str] = []


class Built(msgspec.Struct):
    version: int
    stub: str
    mistakes: list[KnownMistake]
    # A digest of the edits that the pairs were worked out from. Empty until they have been.
    pairs_from: str = ""


def built_file(exercise: Exercise) -> Path:
    return exercise.folder / "generated.json"


def read_built(exercise: Exercise) -> Built:
    path = built_file(exercise)
    try:
        return _decode(path.read_bytes())
    except (FileNotFoundError, msgspec.DecodeError):
        raise UserError(f"{path} is missing or damaged. `baserate build` makes it.") from None


def stub_of(exercise: Exercise) -> str:
    """Empty for an exercise that is being built for the first time."""
    try:
        return read_built(exercise).stub
    except UserError:
        return ""


@cache
def _decode(content: bytes) -> Built:
    return msgspec.json.decode(content, type=Built)
