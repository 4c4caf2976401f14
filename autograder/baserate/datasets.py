"""Data sets by name: the kit's, which `data/README.md` describes and credits, or an author's."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from baserate.exercise.catalog import KIT, WORKSPACE_SETTING, Exercise

if TYPE_CHECKING:
    import pandas as pd

_FOLDERS: list[Path] = []


@cache
def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    """The arrays of `data/<name>.npz`. They are shared between callers, so read-only."""
    with np.load(_find(f"{name}.npz"), allow_pickle=False) as archive:
        arrays = dict(archive)
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def load_table(name: str) -> "pd.DataFrame":
    """`data/<name>.csv` as a DataFrame."""
    import pandas as pd  # Importing pandas takes longer than a learner's whole pytest run.

    return pd.read_csv(_find(f"{name}.csv"))


def look_also_in(exercises: Iterable[Exercise]) -> None:
    """For their checks, which may run in any folder."""
    for exercise in exercises:
        _FOLDERS.extend([exercise.folder, exercise.solution, exercise.folder.parent.parent])


def _find(file: str) -> Path:
    """A handout's kit has no data: each assignment brings what it uses."""
    here = Path(os.environ.get(WORKSPACE_SETTING, "")).resolve()
    own = (folder / place / file for folder in (*_FOLDERS, here) for place in ("", "data"))
    for path in (KIT / "data" / file, *own, *(folder / "data" / file for folder in here.parents)):
        if path.is_file():
            return path
    raise FileNotFoundError(f"{file} is not in the kit, nor in the exercise's or a data folder.")
