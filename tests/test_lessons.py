"""Every lesson notebook runs from top to bottom, before and after its tasks are solved."""

import builtins

import nbformat
import pytest
from nbclient import NotebookClient

from baserate.learner.starter import fill_workspace
from baserate.work.notebooks import read_notebook
from baserate.work.program import Source
from baserate.work.scopes import names_set, names_used
from notebooks import lesson
from support import EXERCISES, reference, write

pytestmark = pytest.mark.slow


def outputs_of(client):
    client.reset_execution_trackers()
    for position, cell in enumerate(client.nb.cells):
        client.execute_cell(cell, position)
    outputs = [output for cell in client.nb.cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
    return texts, sum("image/png" in output.get("data", {}) for output in outputs)


@pytest.mark.parametrize("name", EXERCISES)
def test_lesson(name, tmp_path):
    exercise = EXERCISES[name]
    fill_workspace(tmp_path, [exercise])
    folder = tmp_path / "exercises" / exercise.folder.name
    notebook = nbformat.read(folder / f"{name}.ipynb", as_version=4)
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": str(folder)}})
    with client.setup_kernel():
        texts, _ = outputs_of(client)
        assert sum(": to do" in text for text in texts) == len(exercise.tasks)
        assert any("is waiting for" in text for text in texts)

        # In the same kernel, as when a learner saves and runs the cells again.
        write(folder, {exercise.module_file: reference(name)})
        texts, pictures = outputs_of(client)
    assert f"{len(exercise.tasks)} of {len(exercise.tasks)} tasks pass" in texts[-1]
    assert sum(text.endswith(": passed") for text in texts) == len(exercise.tasks)
    assert pictures and not any("is waiting for" in text for text in texts)
    assert "](picture.png)" in exercise.lesson.read_text() and (folder / "picture.png").exists()


@pytest.mark.parametrize("name", EXERCISES)
def test_a_lessons_cells_need_only_its_first_and_replace_no_task(name):
    tasks = {task.name for exercise in EXERCISES.values() for task in exercise.tasks}
    given = None
    for cell in read_notebook(name, lesson(name).encode()).cells:
        statements = Source(cell.place, cell.code).statements
        bound = {each for statement in statements for each in names_set(statement)}
        given = given or bound | set(dir(builtins))
        read = {each for statement in statements for each in names_used(statement)}
        assert read <= given | bound | set(cell.magic[1]), cell.place
        assert cell.magic[0] == "needs" or not bound & tasks, cell.place
