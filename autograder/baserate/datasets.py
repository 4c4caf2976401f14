"""The data sets that ship with the kit; `data/README.md` describes and credits them."""

import os
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from baserate.catalog import KIT, WORKSPACE_SETTING

if TYPE_CHECKING:
    import pandas as pd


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


def _find(file: str) -> Path:
    """A handout's kit has no data. Each assignment brings what it uses."""
    here = Path(os.environ.get(WORKSPACE_SETTING, "")).resolve()
    for folder in (KIT, here, *here.parents):
        if (folder / "data" / file).is_file():
            return folder / "data" / file
    raise FileNotFoundError(f"data/{file} is neither in the kit nor in this assignment's folder.")
