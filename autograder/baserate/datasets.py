"""The data sets that ship with the kit; `data/README.md` describes and credits them."""

from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from baserate.catalog import KIT

if TYPE_CHECKING:
    import pandas as pd


@cache
def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    """The arrays of `data/<name>.npz`. They are shared between callers, so read-only."""
    with np.load(KIT / "data" / f"{name}.npz", allow_pickle=False) as archive:
        arrays = dict(archive)
    for array in arrays.values():
        array.flags.writeable = False
    return arrays


def load_table(name: str) -> "pd.DataFrame":
    """`data/<name>.csv` as a DataFrame."""
    import pandas as pd  # Importing pandas takes longer than a learner's whole pytest run.

    return pd.read_csv(KIT / "data" / f"{name}.csv")
