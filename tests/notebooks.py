"""Notebooks as learners fill them in, and kernels to run their cells in."""

import ast
import json
import os
from contextlib import contextmanager

from jupyter_client.manager import start_new_kernel

from baserate.exercise.lesson import notebook_text, read_lesson
from support import EXERCISES


def code_cell(source, **fields):
    return {"cell_type": "code", "metadata": {}, "outputs": [], "source": source, **fields}


def plain(*sources):
    """A notebook of the learner's own, with just these cells."""
    cells = [code_cell(source) for source in sources]
    return json.dumps({"nbformat": 4, "nbformat_minor": 0, "metadata": {}, "cells": cells})


def lesson(name):
    return notebook_text(read_lesson(EXERCISES[name]))


def in_cells(module):
    """A cell for each statement."""
    lines = module.splitlines()
    ends = [node.end_lineno for node in ast.parse(module).body]
    return ["\n".join(lines[a:b]).strip() for a, b in zip([0, *ends], ends, strict=False)]


def with_cells(notebook, *sources, above="%check"):
    """`sources` go in before the first cell that has `above` in it, or at the end if None."""
    parsed = json.loads(notebook)
    cells = parsed["cells"]
    found = (n for n, cell in enumerate(cells) if above and above in "".join(cell["source"]))
    at = next(found, len(cells))
    cells[at:at] = [code_cell(s, id=f"own{len(cells) + n}") for n, s in enumerate(sources)]
    return json.dumps(parsed)


def as_colab_saves(notebook):
    parsed = json.loads(notebook)
    for cell in parsed["cells"]:
        cell["metadata"].setdefault("id", cell["id"])
        del cell["id"]
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
    return json.dumps(parsed | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}})


@contextmanager
def kernel(folder, env=os.environ, **options):
    """Gives `run(code)`, which returns all that the cell showed, as text."""
    env = {**env, "TMPDIR": os.path.dirname(folder)}  # Colab's first cell unpacks there.
    manager, client = start_new_kernel(cwd=str(folder), env=env, **options)

    def run(code, typed=(), stop_when=None):
        shown, typed = [], list(typed)
        content = {"code": code, "silent": False, "store_history": True, "allow_stdin": True}
        request = client.session.msg("execute_request", content)
        client.shell_channel.send(request)
        while True:
            if client.stdin_channel.msg_ready():
                shown.append(client.stdin_channel.get_msg()["content"]["prompt"])
                client.input(typed.pop(0))
            if stop_when and stop_when():
                stop_when = manager.interrupt_kernel()
            if not client.iopub_channel.socket.poll(20):
                continue
            message = client.get_iopub_msg()
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                said = message["content"]
                if said.get("execution_state") == "idle":
                    return "\n".join(filter(None, shown))
                shown += [said.get("text"), said.get("data", {}).get("text/plain")]
                shown += said.get("traceback", [])

    try:
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
