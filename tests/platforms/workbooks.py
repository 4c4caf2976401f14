"""Three markers and a class of 150, with real LibreOffice. `make platforms` runs this."""

import random
import shutil
import subprocess

from openpyxl import load_workbook

from marking import editing, rows_of
from support import reference, with_answer
from term import Term

LESSONS = ["confusion_matrix", "roc_auc", "pr_auc"]
STUDENTS = [f"s{number:03}" for number in range(150)]
AWKWARD = ["=1+1", "- a list\n- of two", "qiymət ✓ _x0041_", "bell\x07", "long " * 3000, "007"]


def saved_again_by_libreoffice(path, folder):
    """By way of its own format, so that nothing of the first file's XML is left."""
    assert shutil.which("soffice"), "This needs LibreOffice: apt install libreoffice-calc"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    for kind in ("ods", "xlsx"):
        command = ["soffice", profile, "--headless", "--convert-to", kind, "--outdir", folder, path]
        subprocess.run(command, check=True, capture_output=True, timeout=300)
        path = folder / f"{path.stem}.{kind}"
    return path


def test_three_markers_workbooks_import_and_every_export_agrees(tmp_path):
    term, chance = Term(tmp_path / "course"), random.Random(0)
    term.configure(base=f"[assignments.hw]\nexercises = {LESSONS}\npoints = 30\n")
    term("roster", term.beside("roster.csv", "\n".join(["id", *STUDENTS])))
    term("handout", "hw")
    for student in STUDENTS:
        notebook = (term.folder / "release/hw/hw.ipynb").read_text()
        for lesson in LESSONS:
            notebook = with_answer(notebook, f"{chance.choice(AWKWARD)} {student} on {lesson}")
        term.hand_in(student, {"hw.ipynb": notebook} | {f"{n}.py": reference(n) for n in LESSONS})
    term.grade()
    assert set(term.scores().values()) == {"needs marking"}

    term("workbooks", "hw", "ann", "ben", "cat")
    paths, given = sorted((term.folder / "out/hw-workbooks").iterdir()), {}
    # Ann types numbers and Ben decimal commas. Cat's formulas are left to LibreOffice.
    spellings = [float, lambda mark: str(mark).replace(".", ","), lambda mark: f"={mark * 2}/2"]
    for path, spelt in zip(paths, spellings, strict=True):
        with editing(path) as book:
            for lesson in LESSONS:
                assert len(rows := rows_of(book[lesson])) == 50
                for student, row in rows.items():
                    assert row["Answer"].value.endswith(f"{student} on {lesson}")
                    given[student, lesson] = chance.choice([0, 0.5, 1, 1.5, 2])
                    row["Mark"].value = spelt(given[student, lesson])
                    row["Comment"].value = f"Für {student},\n- on {lesson}"
    paths[2] = saved_again_by_libreoffice(paths[2], tmp_path / "returned")
    answers = [row["Answer"] for row in rows_of(load_workbook(paths[2])["pr_auc"]).values()]
    assert {cell.data_type for cell in answers} == {"s"}
    assert any(cell.value.startswith("=1+1") for cell in answers)

    assert "450 imported, 0 already in, 0 refused" in term("marks", "hw", *paths)
    assert "0 imported, 450 already in, 0 refused" in term("marks", "hw", *paths)
    rows, pages = term.rows(), term.feedback()
    assert {(s, n): float(rows[s][f"{n}-written-answer"]) for s, n in given} == given
    assert all(f"Für {s},".encode() in pages[f"{s}.html"] for s in STUDENTS)
    expected = {s: 30 + sum(given[s, lesson] for lesson in LESSONS) for s in STUDENTS}
    assert term.scores() == expected and "150 graded" in term("status", "hw")
    term("totals", "--output", totals := tmp_path / "totals.xlsx")
    assert {row[0]: row[6] for row in list(load_workbook(totals).active.values)[1:]} == expected

    # Saving a workbook that has its marks filled in changes none of them.
    term("workbooks", "hw", "--output", tmp_path / "review")
    review = saved_again_by_libreoffice(tmp_path / "review/hw.xlsx", tmp_path / "returned")
    assert "0 imported, 0 already in, 0 refused" in term("marks", "hw", review)
