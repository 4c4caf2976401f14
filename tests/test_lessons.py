"""Every lesson notebook runs from top to bottom, before and after its tasks are solved."""

import nbformat
import pytest
from nbclient import NotebookClient

from baserate.learner.starter import fill_workspace
from support import EXERCISES, reference, write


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
    assert sum(text.endswith(": passed") for text in texts) == len(exercise.tasks)
    assert pictures and not any("is waiting for" in text for text in texts)
    assert "](picture.png)" in exercise.lesson.read_text() and (folder / "picture.png").exists()
