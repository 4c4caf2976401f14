"""Adding and removing graded cells once work is graded, which nbgrader refuses to do.

The marks on a cell that is removed are set aside, and come back with it.
"""

import json
from pathlib import Path
from typing import Any

from nbgrader import api

from baserate.storage import write_whole

_KINDS = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}
_KEPT = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


def match_cells(db: Any, notebook: api.Notebook, cells: list[dict[str, Any]], aside: Path) -> None:
    """Give `notebook` the graded ones among `cells`, in one transaction."""
    marked = [(cell, cell["metadata"].get("nbgrader", {})) for cell in cells]
    wanted = {(kind, m["grade_id"]): (c, m) for c, m in marked for kind in _KINDS if m.get(kind)}
    present = {
        (kind, each.name): each for kind in _KINDS for each in getattr(notebook, f"{kind}_cells")
    }
    kept: dict[str, dict[str, Any]] = json.loads(aside.read_bytes()) if aside.exists() else {}
    for key in present.keys() - wanted.keys():
        _remove(db, present[key], kept)
    # Before the commit, so that a mark is always in one place or the other.
    write_whole(aside, json.dumps(kept))
    for (kind, name), (cell, marks) in wanted.items():
        if (kind, name) not in present:
            _add(db, notebook, kind, cell["cell_type"], marks, kept)
        elif kind != "solution" and present[kind, name].max_score != marks["points"]:
            present[kind, name].max_score = marks["points"]
            for grade in present[kind, name].grades:  # A mark out of the old maximum needs a look.
                grade.needs_manual_grade |= grade.manual_score is not None

    sources = {m["grade_id"]: c for c, m in marked if any(map(m.get, [*_KINDS, "locked"]))}
    for each in list(notebook.source_cells):
        if sources.pop(each.name, None) is None:
            db.delete(each)
    for name, cell in sources.items():
        db.add(api.SourceCell(name=name, cell_type=cell["cell_type"], notebook=notebook))
    db.commit()


def _remove(db: Any, cell: api.BaseCell, kept: dict[str, dict[str, Any]]) -> None:
    for row in [*cell.grades, *cell.comments]:
        given = {field: getattr(row, field) for field in _KEPT[type(row)]}
        kept.setdefault(cell.name, {}).setdefault(row.student.id, {}).update(given)
        db.delete(row)
    db.delete(cell)


def _add(
    db: Any,
    notebook: api.Notebook,
    kind: str,
    cell_type: str,
    marks: dict[str, Any],
    kept: dict[str, dict[str, Any]],
) -> None:
    terms = {} if kind == "solution" else {"max_score": marks["points"], "cell_type": cell_type}
    db.add(cell := _KINDS[kind](name=marks["grade_id"], notebook=notebook, **terms))
    # A graded cell that is no solution holds its own comment: see hooks/reasons.py.
    own = api.Grade if kind == "grade" else api.Comment
    tables = [own] if marks.get("solution") else list(_KEPT)
    for submitted in notebook.submissions:
        given = kept.get(cell.name, {}).get(submitted.student.id, {})
        for table in tables:
            # A new grade is flagged, so a mark that comes back gets another look.
            fields = {field: given.get(field) for field in _KEPT[table]}
            db.add(table(cell=cell, notebook=submitted, **fields))
