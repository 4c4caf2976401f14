"""The notebook that Formgrader shows: the graded cells alone, with the student's work made safe.

It is built from the released notebook, so no damage to a submitted one can reach it.
"""

import html
import json
from typing import Any

from baserate.course.records import Record
from baserate.exercise.questions import task_cell
from baserate.pages.html import task_panel
from baserate.pages.prose import prose_html
from baserate.results import STATUS_WORDS
from baserate.standing.standing import Item
from baserate.work.notebooks import RawCell
from baserate.work.written import grade_id, is_answer_cell, text_of


def marking_notebook(released: dict[str, Any], record: Record, points: dict[str, float]) -> str:
    results = {task_cell(task.exercise, task.task): task for task in record.result.tasks}
    notes = "\n".join([*record.result.notes, *record.result.warnings])
    cells = (
        [safe_cell(f'<p style="white-space:pre-wrap">{html.escape(notes)}</p>', "notes")]
        if notes
        else []
    )
    for position, cell in enumerate(released["cells"]):
        if (name := grade_id(cell)) is None:
            continue
        marks = cell["metadata"]["nbgrader"] | ({"points": points[name]} if name in points else {})
        shown = cell | {"metadata": {"nbgrader": marks}}
        if result := results.get(name):
            item = Item(name, "", result.points, result.max_points, record.work[name] or "", result)
            data = {"text/html": task_panel(item), "text/plain": result.explanation.text}
            shown["source"] = f"# {result.task}: {STATUS_WORDS[result.status]}"
            shown["outputs"] = [{"output_type": "display_data", "metadata": {}, "data": data}]
        elif is_answer_cell(cell):
            question = released["cells"][position - 1]
            if grade_id(question) is None and text_of(question):
                cells.append(question)
            shown = safe_cell(prose_html(record.work[name] or "No answer."), cell.get("id", name))
            shown["metadata"] = {"nbgrader": marks | {"cell_type": "markdown"}}
        cells.append(shown)
    return json.dumps(released | {"cells": cells})


def safe_cell(safe_html: str, cell_id: str) -> RawCell:
    """One line of HTML, so that Formgrader reads none of it as Markdown or TeX again."""
    line = str(safe_html).translate({ord(each): f"&#{ord(each)};" for each in "$\\\n\r"})
    source = f'<div class="tex2jax_ignore mathjax_ignore">{line}</div>'
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": source}
