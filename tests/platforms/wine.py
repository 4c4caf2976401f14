"""Windows Python under Wine, with this checkout's kit installed from its wheel."""

import os
import subprocess
import sys
from contextlib import contextmanager

from support import ROOT, run


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, folder, dist):
        self.folder = folder
        if not (folder / "ready").exists():
            script = ROOT / "tools/windows_python.sh"
            subprocess.run(
                ["sh", script, folder], env=os.environ | {"PYTHON": sys.executable}, check=True
            )
        run("uv", "build", "--wheel", "--out-dir", dist, ROOT)
        self(
            "python",
            "-m",
            "pip",
            "install",
            "--no-index",
            "--no-deps",
            "--force-reinstall",
            *dist.glob("*.whl"),
            cwd=dist,
        )

    def __call__(self, *command, cwd, status=0, typed=""):
        """All that the command printed into a pipe, read as an editor's panel reads it."""
        with self.started(*command, cwd=cwd) as process:
            said = process.communicate(typed, timeout=400)[0]
        assert process.returncode == status, said
        return said

    @contextmanager
    def started(self, *command, cwd):
        words = [on_windows(word) if isinstance(word, os.PathLike) else word for word in command]
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(
            [self.folder / "windows", *words], cwd=cwd, encoding="utf-8", **streams
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def shut_down(self):
        """End what still runs in this Wine folder, and in no other."""
        subprocess.run(
            ["wineserver", "--kill"], env=os.environ | {"WINEPREFIX": str(self.folder / "wine")}
        )
