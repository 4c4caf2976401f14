"""Getting what is on the screen onto the disk. A kernel cannot see it, so the page is asked."""

import json
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from IPython.display import Javascript, clear_output, display

from baserate.work.workspace import Workspace

_SECONDS_TO_SAVE = 8
_QUIET_SECONDS = 0.5
# JupyterLab runs the command that a clicked element names.
_SAVE_ALL = """\
// {token}
const button = document.createElement("button");
button.hidden = true;
button.dataset.commandlinkerCommand = "docmanager:save-all";
element.appendChild(button);
setTimeout(() => button.click(), 100);
"""


def save_open_files(workspace: Workspace) -> bool:
    """Whether it is certain that they were saved. The request is an output of this very cell, so a
    notebook on the disk that has it was saved after it was made.
    """
    if "JPY_SESSION_NAME" not in os.environ:  # Only Jupyter's own server sets it.
        return False
    token = f"baserate-{os.urandom(8).hex()}"
    seen = _times_of_saving(workspace)
    display(Javascript(_SAVE_ALL.format(token=token)))
    try:
        return _wait_for(token, workspace, seen)
    finally:
        clear_output(wait=True)


@contextmanager
def colabs_notebook_in(workspace: Workspace) -> Iterator[bool]:
    """Colab has no file, but gives the notebook when asked. Gives whether it did."""
    path = workspace.root / "notebook.ipynb"
    if "google.colab" in sys.modules:
        with suppress(Exception):  # Colab does not promise to keep this request.
            reply = import_module("google.colab._message").blocking_request(
                "get_ipynb", timeout_sec=30
            )
            path.write_text(json.dumps(reply["ipynb"]))
    try:
        yield path.exists()
    finally:
        path.unlink(missing_ok=True)


def _wait_for(token: str, workspace: Workspace, seen: object) -> bool:
    """The other files are saved alongside it, so it waits too until none changes any more."""
    deadline, is_saved = time.monotonic() + _SECONDS_TO_SAVE, False
    last_change = time.monotonic()
    while time.monotonic() < deadline:
        time.sleep(0.1)
        with suppress(OSError):  # A file may be between two names.
            if (now := _times_of_saving(workspace)) != seen:
                files = workspace.notebook_files()
                is_saved = any(token.encode() in path.read_bytes() for path in files)
                seen, last_change = now, time.monotonic()
        if is_saved and time.monotonic() - last_change > _QUIET_SECONDS:
            break
    return is_saved


def _times_of_saving(workspace: Workspace) -> list[tuple[int, int]]:
    paths = [*workspace.notebook_files(), *workspace.python_files()]
    return [(status.st_mtime_ns, status.st_size) for status in map(os.stat, paths)]
