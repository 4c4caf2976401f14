"""Pickling a task as a kernel holds it, with all that it uses. `runner/held.py` reads it."""

import functools
import io
import linecache
import marshal
import sys
from pathlib import PurePath
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle

from baserate.work.notebooks import words_in
from baserate.work.program import MODULE_PREFIX, NOTEBOOK, Held, Source, imported_names

MAX_BYTES = 2**27
_CachedFunction = type(functools.cache(len))


def pickled_task(shell: Any, task: str, value: object) -> Held:
    """Raises whatever pickling does, for a value such as an open file."""
    pickler = _Pickler(shell, file := io.BytesIO())
    sent: set[str] = set()
    names = {task: value}
    while names:
        pickler.dump(names)
        sent.update(names)
        names = {name: shell.user_ns[name] for name in sorted(pickler.names_in_magics - sent)}
    pickler.dump(None)
    if file.tell() > MAX_BYTES:
        raise ValueError(f"it needs over {MAX_BYTES // 2**20} MB of the notebook's variables")
    cells = tuple(cell for cell in pickler.cells.values() if cell)
    imports = {module.removeprefix(MODULE_PREFIX).partition(".")[0] for module in pickler.modules}
    imports.update(*(imported_names(cell.code) for cell in cells))
    return Held(task, file.getvalue(), cells, frozenset(imports))


def cell_behind(shell: Any, code: CodeType) -> Source | None:
    """The cell that it was compiled from, named by the count that the notebook shows beside it."""
    match linecache.cache.get(code.co_filename):
        case (_, None, list(lines), _):  # With no time, since it is no file.
            text = "".join(lines)
        case _:
            return None
    history = enumerate(shell.history_manager.input_hist_parsed)
    counts = [count for count, run in history if run.strip() == text.strip()]
    name = f"cell [{counts[-1]}]" if counts else f"cell {PurePath(code.co_filename).stem}"
    return Source(name, text.encode(errors="replace"))


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, shell: Any, file: io.BytesIO) -> None:
        super().__init__(file)
        self._shell = shell
        # Every function of the notebook gets this for its globals, and the worker puts in its own.
        self._globals = self.globals_ref[id(shell.user_global_ns)] = dict[str, Any]()
        self.cells: dict[str, Source | None] = {}
        self.modules: set[str] = set()
        # To Python, the code after a `%time` is only a string.
        self.names_in_magics: set[str] = set()

    def persistent_id(self, value: object) -> tuple[str, Any] | None:
        if value is self._globals:
            return "globals", None
        if isinstance(value, CodeType):
            return "code", marshal.dumps(self._named_after_its_cell(value))
        if isinstance(value, MethodType) and value.__self__ is self._shell:
            return "name", "get_ipython"
        if isinstance(value, ModuleType) and value.__name__ in sys.modules:
            self.modules.add(value.__name__)
            return "module", value.__name__
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            self.modules.add(str(value.__module__))
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, _CachedFunction) and value.__module__ == NOTEBOOK:
            return functools.cache, (value.__wrapped__,)  # It would be pickled as just its name.
        return super().reducer_override(value)

    def _named_after_its_cell(self, code: CodeType) -> CodeType:
        if code.co_filename not in self.cells:
            self.cells[code.co_filename] = cell_behind(self._shell, code)
        if (cell := self.cells[code.co_filename]) is None:
            return code
        if "run_line_magic" in code.co_names:
            strings = " ".join(each for each in code.co_consts if isinstance(each, str))
            self.names_in_magics |= (
                words_in(strings.encode(errors="replace")) & self._shell.user_ns.keys()
            )
        constants = [
            self._named_after_its_cell(each) if isinstance(each, CodeType) else each
            for each in code.co_consts
        ]
        return code.replace(co_filename=cell.filename, co_consts=tuple(constants))
