"""Plots are no part of a grade, and a window would stall the checks, so they are not drawn."""

import dis
import sys
from collections.abc import Collection, Iterator

_MATPLOTLIB = frozenset({"matplotlib", "mpl_toolkits", "pylab"})
_PLOTTING = _MATPLOTLIB | {"seaborn"}
_PANDAS_BACKEND = "pandas.plotting._matplotlib"


def draws(allowed: Collection[str]) -> bool:
    """Whether an exercise with these libraries gets the real matplotlib."""
    return not _PLOTTING.isdisjoint(allowed)


def is_plotting(module: str) -> bool:
    return module.partition(".")[0] in _PLOTTING or module.startswith(_PANDAS_BACKEND)


def is_inert(module: str, allowed: Collection[str]) -> bool:
    if module.partition(".")[0] == "seaborn":
        return "seaborn" not in allowed
    return is_plotting(module) and not draws(allowed)


def let_pandas_draw_again() -> None:
    """pandas remembers its backend, and a notebook's own cells need the real one."""
    backends = getattr(sys.modules.get("pandas.plotting._core"), "_backends", {})
    if isinstance(backends.get("matplotlib"), Inert):
        del backends["matplotlib"]


class Inert:
    """Stands in for a plotting library: every use of it does nothing."""

    def __init__(self) -> None:
        self.__name__ = "plots"

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator["Inert"]:
        """As many as are being unpacked: `line, = plot()`, `figure, (a, b, c) = subplots()`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([self] * (count if dis.opname[operation] == "UNPACK_SEQUENCE" else 2))

    def __len__(self) -> int:
        return 2

    def __float__(self) -> float:
        return 0.0

    def __exit__(self, *error: object) -> None:
        pass

    def _itself(self, *args: object, **kwargs: object) -> "Inert":
        return self

    __call__ = __enter__ = __getitem__ = __setitem__ = __neg__ = _itself
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = _itself
    __lt__ = __le__ = __gt__ = __ge__ = _itself
