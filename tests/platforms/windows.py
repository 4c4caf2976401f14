"""The learner's loop and a course, in Windows Python under Wine. `make platforms` runs this.

It needs Wine and micromamba. BASERATE_WINDOWS names a folder in which to keep that Python for the
next run.
"""

import csv
import json
import os
import re
import shutil
import threading
import time
import zipfile
from pathlib import Path

import pytest

from awkward import AWKWARD_FILES, PRINTS, WAITS
from notebooks import in_cells, lesson, with_cells
from platforms.wine import Windows
from support import (
    EXERCISES,
    HALF_RIGHT,
    ROOT,
    SOLUTIONS,
    chance_level_after,
    put_answers,
    reference,
    write,
)
from term import HOMEWORK, RIGHT, zipped

LESSON = "exercises/03_pr_auc"
SCRATCH = "wine/drive_c/users/*/Temp/baserate-scratch-*"
IN_A_KERNEL = """
import json, sys
from notebooks import kernel
with kernel(sys.argv[1]) as run:
    shown = [run(cell) for cell in json.load(sys.stdin)]
json.dump(shown, open("shown.json", "w"))
"""


@pytest.fixture(scope="module")
def windows(tmp_path_factory):
    if missing := [name for name in ("wine", "micromamba") if not shutil.which(name)]:
        pytest.fail(f"The Windows run needs {' and '.join(missing)} on the path.")
    folder = os.environ.get("BASERATE_WINDOWS") or tmp_path_factory.mktemp("windows")
    system = Windows(Path(folder).resolve(), tmp_path_factory.mktemp("dist"))
    yield system
    system.shut_down()


@pytest.fixture
def home(tmp_path):
    return write(tmp_path / "Nərmin's [files] 山", {})


@pytest.fixture(scope="module")
def untouched(windows, tmp_path_factory):
    folder = tmp_path_factory.mktemp("learner")
    assert "Next: cd iş ✓" in windows("baserate", "init", "iş ✓", cwd=folder)
    return folder / "iş ✓"


@pytest.fixture
def work(untouched, home):
    return shutil.copytree(untouched, home / untouched.name)


def with_crlf(folder):
    """As Git on Windows checks out a repository that has no .gitattributes."""
    for path in folder.rglob("*"):
        if path.suffix in (".py", ".md", ".toml", ".json", ".ipynb", ".ini", ".csv"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    return folder


def in_a_kernel(windows, folder, *cells):
    command = ("python", "-c", IN_A_KERNEL, folder)
    helpers = write(folder.parent / "helpers", {})
    for name in ("notebooks.py", "support.py"):
        text = (ROOT / "tests" / name).read_text()
        write(helpers, {name: text.replace('ROOT / "solutions"', f'Path("Z:{SOLUTIONS}")')})
    windows(*command, cwd=helpers, typed=json.dumps(cells))
    return json.loads((helpers / "shown.json").read_text())


def test_this_is_windows_with_an_old_code_page(windows, home):
    facts = "import sys; print(sys.platform, sys.stdout.encoding)"
    assert windows("python", "-c", facts, cwd=home).split() == ["win32", "cp1252"]


def test_from_stubs_to_a_packed_zip(windows, work):
    with_crlf(work)
    assert "0 of 42 tasks" in windows("pytest", cwd=work)
    put_answers(work, {"pr_auc": HALF_RIGHT})
    assert "plain mean" in windows("pytest", LESSON, cwd=work, status=1)
    assert "Hint 1 of" in windows("baserate", "hint", "pr_auc", cwd=work)
    assert "kept as" in windows("baserate", "reset", "pr_auc", cwd=work)
    put_answers(work, {name: reference(name).replace("\n", "\r\n") for name in EXERCISES})
    assert "42 of 42 tasks" in windows("pytest", cwd=work)
    assert "42 of 42 tasks" in windows("baserate", "status", cwd=work)
    assert "iş ✓-answers.zip" in windows("baserate", "pack", cwd=work)
    with zipfile.ZipFile(work / "iş ✓-answers.zip") as archive:
        assert f"{LESSON}/pr_auc.py" in archive.namelist()
    assert "C:\\answers.zip" in windows("baserate", "pack", "--output", "C:\\answers.zip", cwd=work)


def test_prints_in_any_alphabet_and_a_breakpoint(windows, work):
    put_answers(work, {"pr_auc": chance_level_after(PRINTS)})
    assert "    | qiymət ✓" in windows("pytest", LESSON, cwd=work, status=1).splitlines()
    assert "returned 9" in windows("pytest", "-s", LESSON, cwd=work, status=1)
    put_answers(work, {"pr_auc": chance_level_after("clue = 41 + 1\nbreakpoint()")})
    typed = "p clue\n" + "c\n" * 50
    assert "(Pdb) 42" in windows("pytest", LESSON, "-k", "chance", cwd=work, typed=typed)


@pytest.mark.parametrize("wait", WAITS)
def test_an_answer_that_never_returns_is_stopped_on_time(windows, work, wait):
    put_answers(work, {"pr_auc": chance_level_after(WAITS[wait])})
    start = time.monotonic()
    said = windows("pytest", LESSON, cwd=work, status=1)
    assert re.search(r"within its 5 s, and was stopped at\s+pr_auc.py, line", said)
    assert "2 of 3 tasks" in said and time.monotonic() - start < 90


def test_watch_follows_saves(windows, work):
    with windows.started("baserate", "watch", "pr_auc", cwd=work) as process:
        (timer := threading.Timer(120, windows.shut_down)).start()
        for code, expected in [
            (None, "0 of 3 tasks"),
            (chance_level_after(PRINTS), "| qiymət ✓"),
            (RIGHT, "3 of 3 tasks"),
        ]:
            put_answers(work, {"pr_auc": code} if code else {})
            assert any(expected in line for line in process.stdout)
        timer.cancel()
        windows.shut_down()


def test_answers_in_cells_saved_and_in_a_kernel(windows, work):
    shown = in_a_kernel(
        windows,
        work / LESSON,
        *("def chance_level(y):\n    print('qiymət ✓')\n    return 9", "%check chance_level"),
        *(f"def chance_level(y):\n    {WAITS['event']}", "%check chance_level"),
        *("def chance_level(y):\n    return y.mean()", "%check chance_level"),
        "%%needs pr_auc chance_level\nimport numpy\nprint(chance_level(numpy.array([0, 1])))",
        "%hint average_precision",
    )
    assert "wrong" in shown[1] and "qiymət ✓" in shown[1] and "was stopped" in shown[3]
    assert shown[5:7] == ["chance_level: passed", "0.5\n"] and "Hint 1" in shown[7]
    write(work / LESSON, {"pr_auc.ipynb": with_cells(lesson("pr_auc"), *in_cells(RIGHT))})
    assert "3 of 3 tasks" in windows("pytest", LESSON, cwd=work)


def test_a_colab_notebook_made_here_sets_itself_up(windows, home):
    windows("baserate", "colab", "pr_auc", "--output", "colab", cwd=home)
    set_up = "".join(
        json.loads((home / "colab/pr_auc-colab.ipynb").read_bytes())["cells"][1]["source"]
    )
    shown = in_a_kernel(windows, home / "colab", set_up, RIGHT, "%check pr_auc average_precision")
    assert "ready" in shown[0] and shown[2] == "average_precision: passed"
    with zipfile.ZipFile(home / "colab/pr_auc-kit.zip") as archive:
        assert "pr_auc/checks/03_pr_auc/test_pr_auc.py" in archive.namelist()


def test_a_course_from_a_roster_to_feedback(windows, home):
    def course(*arguments, status=0):
        return windows("baserate", "course", *arguments, cwd=folder, status=status)

    for part in ("solutions", "exercises"):
        with_crlf(shutil.copytree(ROOT / part / "03_pr_auc", home / "clone" / part / "03_pr_auc"))
    folder = write(home / "kurs ə", {})
    course("init", ".", "--solutions", home / "clone/solutions", "--unconfined")
    settings = (folder / "baserate.toml").read_text("utf-8").partition("\n[assignments")[0]
    write(folder, {"baserate.toml": f"{settings}\n{HOMEWORK}"})
    course("init", ".")
    logins = ["Nərmin", "con.smith", "j.r.", "aux", "sleeper"]
    roster = "Student,ID,SIS Login ID,Section,hw (8)\n  Points Possible,,,,12\n"
    roster += "".join(f'"Əli {n}, Nərmin",{n},{login},A,\n' for n, login in enumerate(logins, 1))
    download = {
        "eli_1_501_pr_auc.py": HALF_RIGHT,
        "eli_1_502_Screenshot 10:42?.png": "",
        "eli_2_503_what?.zip": zipped(AWKWARD_FILES),
        "eli_3_504_pr_auc.py.": chance_level_after('print("qiymət ✓")'),
        "eli_4_505_hw.ipynb": with_cells(lesson("pr_auc"), *in_cells(RIGHT)),
        "eli_5_506_pr_auc.py": chance_level_after(WAITS["event"]),
    }
    write(folder, {"roster.csv": roster, "class.zip": zipped(download)})
    assert "5 students" in course("roster", "roster.csv")
    course("handout", "hw")
    shutil.unpack_archive(folder / "out/hw-handout.zip", home / "laptop")
    write(home / "laptop/hw", {"pr_auc.py": RIGHT})
    assert "3 of 3 tasks" in windows("pytest", cwd=home / "laptop/hw")

    leftovers = set(windows.folder.glob(SCRATCH))
    assert "5 graded" in course("grade", "hw", "class.zip")
    assert set(windows.folder.glob(SCRATCH)) == leftovers
    assert "5 unchanged" in course("grade", "hw", "class.zip")
    assert re.search(r"^Nərmin +5 / 12", course("status", "hw"), re.M)
    assert "average_precision" in course("explain", "hw", "Nərmin")
    course("export", "hw")
    with (folder / "out/hw-grades.csv").open(encoding="utf-8-sig", newline="") as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert scores == {"Nərmin": "5", "con_.smith": "10", "j.r": "10", "aux_": "10", "sleeper": "9"}
    course("export", "hw", "--sheet", "roster.csv")
    assert '"Əli 2, Nərmin",2,con.smith,A,10' in (folder / "out/roster-filled.csv").read_text(
        "utf-8"
    )
    course("feedback", "hw")
    with zipfile.ZipFile(folder / "out/hw-feedback.zip") as archive:
        assert "plain mean" in archive.read("feedback_1_501_pr_auc.py").decode()
        assert "feedback_2_503_what_.zip" in archive.namelist()
    course("report", "hw")
    assert "Nərmin" in (folder / "out/hw-report.html").read_text("utf-8")
    assert "C:\\report.html" in course("report", "hw", "--output", "C:\\report.html")

    outside_the_course = (folder / "class.zip").rename(home / "class.zip")
    alone = ("baserate", "grade", outside_the_course, "--solutions", home / "clone/solutions")
    assert "--unconfined" in windows(*alone, cwd=home, status=2)
    assert windows(*alone, "--unconfined", cwd=home).count("10 / 10") == 3
