"""A course in mid-term. Its commands run in this process, which saves a second on each."""

import csv
import io
import json
import shutil
import zipfile
from contextlib import redirect_stderr, redirect_stdout

from baserate.cli import main
from support import SOLUTIONS, reference, write

RIGHT = reference("pr_auc")
WRITTEN = "pr_auc-written-answer"
HOMEWORK = '[assignments.hw]\nexercises = ["pr_auc"]\n'


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(zipfile.ZipInfo(name), text)
    return content.getvalue()


def baserate(*arguments, status=0):
    output = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)
    with redirect_stdout(output), redirect_stderr(output):
        ended = main(list(map(str, arguments)))
    said = output.buffer.getvalue().decode()
    assert status in (ended, None), said
    return said


class Term:
    def __init__(self, folder):
        self.folder = folder

    def copy(self, to):
        return Term(shutil.copytree(self.folder, to, symlinks=True))

    def __call__(self, *arguments, status=0):
        return baserate("course", *arguments, "--course", self.folder, status=status)

    def configure(self, settings="", base=HOMEWORK, init=True, status=0):
        text = f"version = 1\nsolutions = '{SOLUTIONS}'\n{base}{settings}"
        write(self.folder, {"baserate.toml": text})
        return baserate("course", "init", self.folder, status=status) if init else ""

    def beside(self, name, content):
        return write(self.folder.parent, {name: content}) / name

    def hand_in(self, student, files):
        return write(self.folder / "submitted" / student / "hw", files)

    def grade(self, download=None, status=0):
        source = [self.beside("download.zip", zipped(download))] if download else []
        return self("grade", "hw", *source, status=status)

    def rows(self):
        self("export", "hw")
        with (self.folder / "out/hw-grades.csv").open(newline="", encoding="utf-8-sig") as file:
            return {row["student_id"]: row for row in csv.DictReader(file)}

    def scores(self):
        """Each student's final score, or their status if the export leaves it blank."""
        return {s: float(r["score"]) if r["score"] else r["status"] for s, r in self.rows().items()}

    def fill(self, sheet, *options, status=0):
        """What the command printed, and the filled sheet."""
        output = self.folder / "out/sheet-filled.csv"
        path = self.beside("sheet.csv", sheet)
        said = self("export", "hw", "--sheet", path, *options, status=status)
        return said, output.read_text("utf-8") if output.exists() else None

    def feedback(self):
        self("feedback", "hw")
        with zipfile.ZipFile(self.folder / "out/hw-feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def notebook(self, answer, *more_cells, **fields):
        """The released notebook with its written answer, and any cells added below that."""
        notebook = json.loads((self.folder / "release/hw/hw.ipynb").read_bytes())
        cells = notebook["cells"]
        at = next(n for n, cell in enumerate(cells) if "YOUR ANSWER" in str(cell["source"]))
        cells[at] |= {"source": answer, **fields}
        cells[at + 1 : at + 1] = [
            {"cell_type": "markdown", "id": f"new{n}", "metadata": {}, "source": text}
            for n, text in enumerate(more_cells)
        ]
        return json.dumps(notebook)

    def files(self):
        """All that the course holds, but for its lock and what was exported."""
        paths = (p for p in self.folder.rglob("*") if p.is_file() and p.parent.name != "out")
        return {path: path.read_bytes() for path in paths if path.suffix != ".lock"}
