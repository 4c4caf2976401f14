"""From a Canvas or Moodle download to a filled sheet."""

import shutil
import zipfile

import pytest

from baserate.cli import main
from support import HALF_RIGHT, auto_scores, grade, make_course, reference, run, stub, write
from term import zipped

pytestmark = pytest.mark.slow

# The scores that test_course.py gets for the same answers through the exchange are 10, 5 and 0.
ANSWERS = [reference("pr_auc"), HALF_RIGHT, stub("pr_auc")]
CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,hw (8)
    Points Possible,,,,,12
"Lee, Sam",11,,slee1,A,{}
"Lee, Sam",12,,slee2,A,{}
"Müller, Zoë",13,,zoe,A,{}
"Absent, Al",14,,al,A,
"""
MOODLE_SHEET = """\
Identifier;Full name;Email address;Status;Grade;Maximum Grade;Last modified (grade)
Participant 11;Sam Lee;a@example.org;Submitted;{};12,00;-
Participant 12;Sam Lee;b@example.org;Submitted;{};12,00;-
Participant 13;Zoë Müller;c@example.org;Submitted;{};12,00;-
Participant 14;Al Absent;d@example.org;No submission;;12,00;-
"""


def moodle(pattern):
    people = ["Sam Lee_11", "Sam Lee_12", "Zoë Müller_13"]
    return {pattern.format(who): code for who, code in zip(people, ANSWERS, strict=True)}


NESTED = {
    "hw/PR_AUC (1).py": HALF_RIGHT,
    "hw/.ipynb_checkpoints/pr_auc-checkpoint.py": ANSWERS[0],
    "__MACOSX/hw/._pr_auc.py": "\0",
}
DOWNLOADS = {
    "canvas": {
        "leesam_11_501_pr_auc.py": HALF_RIGHT,
        "leesam_11_502_pr_auc-1.py": ANSWERS[0],
        "leesam_LATE_12_503_hw.zip": zipped(NESTED),
        "müllerzoë_13_504_pr_auc.py": ANSWERS[2],
        "stray.txt": "",
    },
    "moodle": moodle("{}_assignsubmission_file/pr_auc.py"),
    "moodle_underscore": moodle("{}_assignsubmission_file_/pr_auc.py"),
    "moodle_flat": moodle("{}_assignsubmission_file_pr_auc.py"),
    "moodle_blind": {
        f"Participant_{11 + number}_assignsubmission_file/pr_auc.py": code
        for number, code in enumerate(ANSWERS)
    },
    "moodle_groups": {
        f"Team {number}_{number + 1}_assignsubmission_file/pr_auc.py": code
        for number, code in enumerate(ANSWERS)
    },
}


@pytest.fixture(scope="module")
def empty_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("lms") / "course")


@pytest.fixture
def step(empty_course, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(empty_course, tmp_path / "course"))

    def run_step(*arguments, status=0):
        assert main(["course", *map(str, arguments)]) == status

    return run_step


@pytest.mark.parametrize("shape", DOWNLOADS)
def test_a_download_goes_through_to_the_sheet(step, tmp_path, shape):
    sheet = CANVAS_SHEET if shape == "canvas" else MOODLE_SHEET
    if shape == "moodle_groups":
        lines = zip(sheet.splitlines(), ["Group", *(f"Team {n}" for n in range(4))], strict=True)
        sheet = "".join(f"{line};{group}\n" for line, group in lines)
    write(tmp_path, {"in.zip": zipped(DOWNLOADS[shape]), "sheet.csv": sheet.format("", "", "")})
    step("roster", tmp_path / "sheet.csv")
    step("grade", "hw", tmp_path / "in.zip")
    step("export", "hw", "--sheet", tmp_path / "sheet.csv")
    assert (tmp_path / "course/out/sheet-filled.csv").read_text() == sheet.format(10, 5, 0)


def test_baserate_grade_takes_a_download_as_it_is(tmp_path):
    download = write(tmp_path, {"in.zip": zipped(DOWNLOADS["canvas"])}) / "in.zip"
    results = grade(download)
    points = {student: entry["points"] for student, entry in results.items()}
    assert points == {"leesam_11": 10, "leesam_12": 5, "müllerzoë_13": 0}
    assert "late" in results["leesam_12"]["notes"][0]
    assert "stray.txt" in (tmp_path / "in.zip.json").read_text()


def test_a_second_download_keeps_the_first_and_a_bad_archive_stops_nobody(step, tmp_path, capsys):
    first = {"ada_1_501_pr_auc.py": HALF_RIGHT, "eve_2_502_hw.zip": zipped({"../../x.py": ""})}
    second = {"ada_1_503_pr_auc.py": ANSWERS[0], "ada_1_504_timestamp.txt": "2000-01-01"}
    write(tmp_path, {"1.zip": zipped(first), "2.zip": zipped(second)})
    step("grade", "hw", tmp_path / "1.zip", status=1)
    assert "Could not grade eve_2: " in capsys.readouterr().out
    step("grade", "hw", tmp_path / "2.zip", status=1)
    course = tmp_path / "course"
    assert sum(auto_scores(course)["ada_1"].values()) == 10
    assert [p.read_text() for p in course.glob(".baserate/replaced/**/*.py")] == [HALF_RIGHT]
    assert not (course / "submitted/ada_1/hw/timestamp.txt").exists()
    step("feedback", "hw")
    run("nbgrader", "generate_feedback", "hw")
    assert "2 did not use the exchange" in run("nbgrader", "release_feedback", "hw")
    with zipfile.ZipFile(course / "out/hw-feedback.zip") as archive:
        assert archive.namelist() == ["feedback_1_504_timestamp.txt"]
