"""The notebook as its kernel knows it: the saved file, and the cells that were run since."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from baserate.exercise.catalog import Exercise
from baserate.work.cells import statements_in
from baserate.work.notebooks import Cell, Notebook
from baserate.work.statements import Definition, is_written
from baserate.work.workspace import Workspace


class LiveCells:
    def __init__(self, shell: Any, folder: Path) -> None:
        self._shell = shell
        # JupyterLab and VS Code say which file the kernel runs. Colab has none.
        name = shell.user_ns.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")
        self._file = folder / Path(name).name
        self._saved_at = self._time_of_saving()
        self._run: list[Cell] = []
        for number, text in enumerate(shell.history_manager.input_hist_raw):
            self._add(Cell(f"cell [{number}]", text))
        shell.events.register("pre_run_cell", self._note)

    def laid_over(self, workspace: Workspace, exercise: Exercise) -> Workspace:
        """A cell that was run takes the place of its saved self. A new one comes last."""
        notebooks = workspace.notebooks()
        own = [n for n in notebooks if workspace.root / n.path == self._file]
        own = own or sorted(
            (n for n in notebooks if exercise.name in n.lessons), key=lambda n: len(n.path)
        )
        saved = own[0] if own else Notebook("this notebook", ())
        run = {cell.id: cell for cell in self._run}
        cells = [
            replace(c, text=run[c.id].text) if c.id and c.id in run else c for c in saved.cells
        ]
        ids, texts = {cell.id for cell in cells} - {None}, {cell.text for cell in cells}
        cells += [cell for cell in self._run if cell.id not in ids and cell.text not in texts]
        return replace(workspace, live=Notebook(saved.path, tuple(cells)))

    def _note(self, run: Any) -> None:
        if not run.store_history:
            return
        if (saved_at := self._time_of_saving()) != self._saved_at:
            self._saved_at, self._run = saved_at, []  # The file is now the newer of the two.
        about = (getattr(self._shell, "parent_header", None) or {}).get("metadata") or {}
        self._run = [cell for cell in self._run if cell.id not in about.get("deletedCells", [])]
        cell_id = about.get("cellId") or about.get("colab", {}).get("cell_id")
        number = len(self._shell.history_manager.input_hist_raw)
        self._add(Cell(f"cell [{number}]", run.raw_cell.replace("\r\n", "\n"), cell_id))

    def _add(self, new: Cell) -> None:
        if new.id and any(cell.id == new.id for cell in self._run):
            self._run = [new if cell.id == new.id else cell for cell in self._run]
        else:
            self._run = [*(cell for cell in self._run if cell.id or not _is_edit(cell, new)), new]

    def _time_of_saving(self) -> int | None:
        return self._file.stat().st_mtime_ns if self._file.is_file() else None


def _is_edit(old: Cell, new: Cell) -> bool:
    """With no id to go by: the new one writes a definition of the old again, and loses nothing."""
    before, after = (statements_in(cell.code) for cell in (old, new))
    defined = {name for statement in before for name in statement.definitions}
    rewrites = any(
        name in defined and isinstance(node, Definition) and is_written(node, "")
        for statement in after
        for name, node in statement.definitions.items()
    )
    lost = {name for each in before for name in each.binds}.difference(*(s.binds for s in after))
    return old.text == new.text or (rewrites and (bool(new.id) or not lost))
