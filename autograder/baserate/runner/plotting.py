"""Plotting libraries are the real ones, with no window. They are slow to load, so a worker has
them only once its answer has tried to use one.
"""

import importlib
import io
import sys
from collections.abc import Callable, Collection, Sequence
from typing import Any, NoReturn

PYPLOT = "matplotlib.pyplot"
LIBRARIES = frozenset({"matplotlib", "mpl_toolkits", "pylab", "seaborn"})
# seaborn loads these if it can, which would put them within an answer's reach.
_OPTIONAL_FOR_SEABORN = ("scipy", "statsmodels")
# Python looks these up on the class, and so past `__getattribute__`.
_OPERATIONS = """bool call contains delitem dir enter eq getitem hash instancecheck iter len or repr
    ror setattr setitem subclasscheck"""
# It ends the worker, and the check starts again in one that has the libraries.
LoadPlotting = Callable[[], NoReturn]


def is_plotting(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES


class Placeholder:
    """What importing a library gives until it is loaded. It imitates nothing: any use loads it."""

    def __init__(self, load: LoadPlotting, members: dict[str, "Placeholder"]) -> None:
        object.__setattr__(self, "contents", (load, members))

    @classmethod
    def for_import(cls, module: str, names: Sequence[str] | None, load: LoadPlotting) -> Any:
        """It has only the members that the `import` statement itself will take from it."""
        if names:
            return cls(load, {name: cls(load, {}) for name in names})
        package = cls(load, {})
        for name in reversed(module.split(".")[1:]):
            package = cls(load, {name: package})
        return package

    def __getattribute__(self, name: str) -> Any:
        load, members = object.__getattribute__(self, "contents")
        return members[name] if name in members else load()


def _use(placeholder: Placeholder, *args: object, **kwargs: object) -> None:
    load, _ = object.__getattribute__(placeholder, "contents")
    load()


for _operation in _OPERATIONS.split():
    setattr(Placeholder, f"__{_operation}__", _use)


class ImportWatcher:
    """For `sys.meta_path`. It sees pandas or scikit-learn import matplotlib in order to draw."""

    def __init__(self, load: LoadPlotting) -> None:
        self._load = load

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if is_plotting(name):
            self._load()


def preload(modules: Collection[str]) -> None:
    """Import them, and all that drawing and saving import, which a worker could no longer read."""
    hidden = [name for name in _OPTIONAL_FOR_SEABORN if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    for name in modules:
        importlib.import_module(name)
    for name in hidden:
        del sys.modules[name]
    pyplot = sys.modules[PYPLOT]
    pyplot.switch_backend("agg")
    pyplot.plot([0, 1])
    for kind in ("png", "pdf", "svg"):
        pyplot.savefig(io.BytesIO(), format=kind)
    close_figures()


def close_figures() -> None:
    if pyplot := sys.modules.get(PYPLOT):
        pyplot.close("all")
