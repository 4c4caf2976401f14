"""The worker's side of a task that a kernel holds. `learner/pickling.py` pickles it."""

import importlib
import io
import marshal
import pickle
from collections.abc import Callable
from functools import reduce
from typing import Any, NoReturn

from baserate.runner.restrictions import Refused
from baserate.work.program import Held


def unpickle_held(
    held: Held, names: dict[str, Any], import_module: Callable[[str], Any]
) -> dict[str, Refused]:
    """Its functions get `names` for their globals.

    As when the cells are run, a name from a refused library is left out. Returns those names.
    """
    for more in iter(_Unpickler(held.pickled, names, import_module).load, None):
        names.update(more)
    refused = {name: value.error for name, value in names.items() if type(value) is _RefusedImport}
    for name in refused:
        del names[name]
    return refused


class _RefusedImport:
    def __init__(self, error: Refused) -> None:
        self.error = error

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise self.error


class _Unpickler(pickle.Unpickler):
    def __init__(
        self, pickled: bytes, names: dict[str, Any], import_module: Callable[[str], Any]
    ) -> None:
        super().__init__(io.BytesIO(pickled))
        self._names, self._import_module = names, import_module

    def persistent_load(self, reference: tuple[str, Any]) -> Any:
        match reference:
            case ("module", name):
                return self._imported(name)
            case ("code", code):
                return marshal.loads(code)
            case ("name", name):
                return self._names[name]
        return self._names

    def find_class(self, module: str, name: str) -> Any:
        if module.partition(".")[0] == "cloudpickle":
            return getattr(importlib.import_module(module), name)
        return self._imported(module, *name.split("."))

    def _imported(self, module: str, *attributes: str) -> Any:
        try:
            return reduce(getattr, attributes, self._import_module(module))
        except Refused as error:
            return _RefusedImport(error)
