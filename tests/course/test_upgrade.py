"""What was made with an earlier release, by that release's own code, works with this one."""

import io
import os
import re
import shutil
import subprocess
import tarfile
import zipfile

import pytest

from notebooks import kernel, with_cells
from support import (
    HALF_RIGHT,
    ROOT,
    SOLUTIONS,
    chance_level_after,
    grade,
    mark,
    mistaken,
    put_answers,
    reference,
    run,
    tasks_of,
    with_answer,
    write,
)
from term import HOMEWORK, RIGHT, Term, zipped

pytestmark = pytest.mark.slow

FIRST, LATEST = "f3958c1", "752278e"


def checked_out(commit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("old")
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return checked_out(FIRST, tmp_path_factory)


@pytest.fixture(scope="module")
def latest(tmp_path_factory):
    return checked_out(LATEST, tmp_path_factory)


@pytest.fixture(params=["old", "latest"])
def either(request):
    return request.getfixturevalue(request.param)


def run_old(old, *command, **options):
    path = f"{old / 'autograder'}{os.pathsep}{os.environ['PYTHONPATH']}"
    return run(*command, env={"PYTHONPATH": path}, **options)


def exported(course):
    return Term(course).rows()["ada"]


def feedback(course):
    return Term(course).feedback()["ada.html"].decode()


def test_a_graded_course_opens_with_its_marks_and_keeps_them_in_a_regrade(old, tmp_path):
    settings = "version = 1\nsolutions = '{}'\n[assignments.hw]\nexercises = ['02', '03']\n"
    course = write(tmp_path / "course", {"baserate.toml": settings.format(old / "solutions")})
    run_old(old, "baserate", "course", "init", course)
    run_old(old, "baserate", "course", "handout", "hw", cwd=course)
    files = {
        "hw.ipynb": with_answer((course / "release/hw/hw.ipynb").read_text(), "Prevalence"),
        "roc_auc.py": mistaken("roc_auc", "roc_curve", "sorted_ascending"),
        "pr_auc.py": mistaken("pr_auc", "average_precision", "trapezoid"),
    }
    write(course / "submitted/ada/hw", files)
    assert "5 / 24" in run_old(old, "baserate", "course", "grade", "hw", cwd=course)
    mark(course, "ada", "roc_auc-written-answer", 1.5, "Say why.", extra_credit=1)
    mark(course, "ada", "pr_auc-average_precision", 2)

    write(course, {"baserate.toml": settings.format(SOLUTIONS)})
    assert float(exported(course)["score"]) == 5 + 1.5 + 1 + 2 and "Say why." in feedback(course)
    explained = run("baserate", "course", "explain", "hw", "ada", "roc_auc", cwd=course)
    assert "When last graded it got 0" in explained
    status = run("baserate", "course", "grade", "hw", cwd=course)
    assert "14.5 / 24" in status and "changed after" not in status
    assert "Say why." in feedback(course)

    # The assignment that students already have still checks their work.
    handed_out = write(shutil.copytree(course / "release/hw", tmp_path / "hw"), files)
    assert "1 wrong, 1 waiting" in run("pytest", cwd=handed_out, status=1)


def test_an_imported_download_keeps_its_people_and_its_repairs(old, tmp_path):
    term = Term(tmp_path / "course")
    settings = f"version = 1\nsolutions = '{old / 'solutions'}'\n{HOMEWORK}"
    write(term.folder, {"baserate.toml": settings})
    download = {"leesam_11_501_pr_auc.py": HALF_RIGHT, "ekbo_12_502_pr_auc.py": "x = = 1"}
    run_old(old, "baserate", "course", "init", term.folder)
    source = term.beside("first.zip", zipped(download))
    run_old(old, "baserate", "course", "grade", "hw", source, cwd=term.folder)
    term.configure(init=False)
    sheet = "Student,ID,Section,hw (8)\nPoints Possible,,,12\nSam Lee,11,A,{}\n"
    assert term.fill(sheet.format(""))[1] == sheet.format(5)
    term.hand_in("ekbo_12", {"pr_auc.py": RIGHT})
    term.grade(download)
    assert term.scores() == {"ekbo_12": 10, "leesam_11": 5}
    assert "feedback_11_501_pr_auc.py" in term.feedback()


def test_exercises_written_earlier_verify_and_grade(either, tmp_path):
    run_old(either, "baserate", "new", "ranges", cwd=tmp_path)
    # This one has every kind of part, and a `growing` input.
    for top in ("exercises", "solutions"):
        shutil.copytree(either / top / "06_class_weights", tmp_path / top / "06_class_weights")
    assert run("baserate", "verify", cwd=tmp_path).count(" ok ") == 2
    right = (tmp_path / "solutions/13_ranges/ranges.py").read_text()
    write(tmp_path / "class/ada", {"ranges.py": right.replace("raise ValueError", "return str")})
    assert tasks_of(grade(tmp_path / "class", cwd=tmp_path)["ada"])["spread"]["points"] == 8


def test_a_workspace_keeps_its_answers_and_its_notebooks_take_cells(either, tmp_path):
    run_old(either, "baserate", "init", work := tmp_path / "work")
    folder = put_answers(work, {"roc_auc": reference("roc_auc")}) / "exercises/03_pr_auc"
    text = (folder / "pr_auc.ipynb").read_text().replace("*Write your answer here.*", "Rare.")
    write(folder, {"pr_auc.ipynb": (text := with_cells(text, RIGHT))})
    assert "Added 0 files" in run("baserate", "init", work)
    assert "5 of 42 tasks" in run("pytest", cwd=work)
    assert '"Rare."' in run("baserate", "pack", cwd=work)
    with kernel(folder) as cell:
        cell(RIGHT)
        assert cell("%check pr_auc average_precision") == "average_precision: passed"
    assert (folder / "pr_auc.ipynb").read_text() == text


def test_a_course_of_the_latest_release_keeps_its_scores_words_and_holds(latest, tmp_path):
    term = Term(tmp_path / "course")
    solutions = shutil.copytree(latest / "solutions", tmp_path / "solutions")
    settings = f"version = 1\nsolutions = '{solutions}'\n{HOMEWORK}"
    run_old(latest, "baserate", "course", "init", write(term.folder, {"baserate.toml": settings}))
    run_old(latest, "baserate", "course", "handout", "hw", cwd=term.folder)
    term.hand_in("ada", {"pr_auc.py": HALF_RIGHT, "hw.ipynb": term.notebook("Prevalence")})
    term.hand_in("bob", {"hw.ipynb": with_cells(term.notebook(""), chance_level_after("[][0]"))})
    term.hand_in(
        "both", {"pr_auc.py": HALF_RIGHT, "hw.ipynb": with_cells(term.notebook(""), RIGHT)}
    )
    for student in ("held", "settled"):
        term.hand_in(student, {"pr_auc.py": HALF_RIGHT, "old/pr_auc.py": RIGHT})
    run_old(latest, "baserate", "course", "grade", "hw", cwd=term.folder)
    run_old(latest, "baserate", "course", "settle", "hw", "settled", cwd=term.folder)
    mark(term.folder, "ada", "pr_auc-written-answer", 1.5, "Say why.")
    run_old(latest, "baserate", "course", "feedback", "hw", cwd=term.folder)
    with zipfile.ZipFile(term.folder / "out/hw-feedback.zip") as archive:
        pages = {name: archive.read(name) for name in archive.namelist()}

    scores = {"ada": 6.5, "bob": 9, "held": "needs a person", "settled": 5, "both": 5}
    files = term.files()
    with (solutions / "03_pr_auc/test_hidden.py").open("a") as suite:
        suite.write("# As the upgrade brings it.\n")
    del pages["held.html"]
    assert term.scores() == scores and term.feedback() == pages and term("report", "hw")
    assert term.files() == files
    assert "5 graded" in term.grade()
    assert term.scores() == scores | dict.fromkeys(["held", "settled", "both"], 10)


def test_a_zero_for_code_in_cells_waits_for_a_regrade_and_an_edited_lesson_keeps_its_cells(
    old, tmp_path
):
    term = Term(tmp_path / "course")
    settings = f"version = 1\nsolutions = '{old / 'solutions'}'\n{HOMEWORK}"
    run_old(old, "baserate", "course", "init", write(term.folder, {"baserate.toml": settings}))
    source = term.folder / "source/hw/hw.ipynb"
    source.write_text(re.sub(r'"pr_auc-(\d+)"', r'"pr_auc-1\1"', source.read_text()))
    run_old(old, "baserate", "course", "handout", "hw", cwd=term.folder)
    term.hand_in("ada", {"hw.ipynb": with_cells(term.notebook(""), RIGHT)})
    assert "0 / 12" in run_old(old, "baserate", "course", "grade", "hw", cwd=term.folder)
    term.configure()
    assert term.scores() == {"ada": "not graded yet"} and source.read_text().count("%check") == 3
    term.grade()
    assert term.scores() == {"ada": 10}
