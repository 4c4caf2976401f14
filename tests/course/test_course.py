"""A course, through nbgrader's own commands."""

import csv
import json
import shutil

import nbformat
import pytest

from baserate.cli import main
from baserate.course.settings import read_settings
from baserate.errors import UserError
from support import (
    HALF_RIGHT,
    SOLUTIONS,
    auto_scores,
    grade,
    gradebook,
    make_course,
    mark,
    run,
    stub,
    with_answer,
    write,
)
from term import HOMEWORK, RIGHT, WRITTEN

pytestmark = pytest.mark.slow


def rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def exported(course):
    assert main(["course", "export", "hw", "--course", str(course)]) == 0
    return rows(course / "out/hw-grades.csv")


@pytest.fixture(scope="module")
def cycle(tmp_path_factory):
    top = tmp_path_factory.mktemp("cycle")
    course = make_course(top / "course")
    roster = 'id,first_name,last_name\nright,"Ada, Jr",=1+1\nabsent,<script>,X\n'
    run("baserate", "course", "roster", write(top, {"r.csv": roster}) / "r.csv", cwd=course)
    run("nbgrader", "generate_assignment", "hw", cwd=course)
    run("nbgrader", "release_assignment", "hw", cwd=course)
    home = shutil.copytree(course / "for_students", top / "home")
    run("nbgrader", "fetch_assignment", "hw", cwd=home)
    for student, code in {"blank": stub("pr_auc"), "half": HALF_RIGHT, "right": RIGHT}.items():
        write(home / "hw", {"pr_auc.py": code})
        run("nbgrader", "submit", "hw", f"--CourseDirectory.student_id={student}", cwd=home)
    (blank,) = course.glob("exchange/course/inbound/blank+*")
    (blank / "pr_auc-2.py").symlink_to(SOLUTIONS / "03_pr_auc/pr_auc.py")
    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        run("nbgrader", step, "hw", cwd=course)
    run("nbgrader", "export", cwd=course)
    return course


def test_the_gradebook_agrees_with_baserate_grade_on_each_task(cycle):
    stored, direct = auto_scores(cycle), grade(cycle / "submitted")
    assert {student: entry["points"] for student, entry in direct.items()} == {
        "right": 10,
        "half": 5,
        "blank": 0,
    }
    for student, entry in direct.items():
        tasks = {f"pr_auc-{task['task']}": task["points"] for task in entry["tasks"]}
        assert stored[student] == tasks | {WRITTEN: 0}


def test_pytest_works_in_a_fetched_assignment(cycle):
    assert "3 of 3 tasks" in run("pytest", cwd=cycle.parent / "home/hw")


def test_the_export_is_quoted_and_leaves_ungraded_work_blank(cycle):
    export = rows(cycle / "grades.csv")
    assert (export["right"]["first_name"], export["right"]["last_name"]) == ("Ada, Jr", "'=1+1")
    assert (float(export["half"]["score"]), export["half"]["status"]) == (5, "graded")
    assert (export["absent"]["score"], export["absent"]["status"]) == ("", "not submitted")


def test_feedback_and_the_report_name_the_mistake(cycle):
    page = (cycle / "feedback/half/hw/hw.html").read_text()
    assert "plain mean" in page and "np.mean(precision)" in page and "5 / 12" in page
    assert page in [path.read_text() for path in cycle.glob("exchange/course/feedback/*.html")]
    run("baserate", "course", "report", "hw", cwd=cycle)
    report = (cycle / "out/hw-report.html").read_text()
    assert "plain mean" in report and "&lt;script&gt;" in report and "<script" not in report


def test_students_receive_nothing_secret_and_verify_would_notice(cycle):
    from baserate.course.folders import Course
    from baserate.course.leaks import leaks_in

    for step in ("handout", "feedback"):
        assert main(["course", step, "hw", "--course", str(cycle)]) == 0
    assert "nothing secret" in run("baserate", "verify", "--course", cycle)
    secrets = {
        "release/hw/extra.py": RIGHT,
        "exchange/course/outbound/hw/x.txt": (SOLUTIONS / "03_pr_auc/test_hidden.py").read_text(),
        "feedback/half/hw/x.txt": (cycle / ".baserate/secret").read_text(),
    }
    write(cycle, secrets)
    found = "\n".join(leaks_in(Course.open(cycle)))
    for name in secrets:
        (cycle / name).unlink()
        assert name in found


@pytest.fixture
def course(cycle, tmp_path):
    """A copy of the graded course, which also shows that a course can be moved."""
    return shutil.copytree(cycle, tmp_path / "course", symlinks=True)


def test_a_regrade_takes_only_what_changed_and_keeps_what_a_person_gave(course):
    notebook = (course / "release/hw/hw.ipynb").read_text()
    write(course / "submitted/half/hw", {"hw.ipynb": with_answer(notebook, "<script>x</script>")})
    assert exported(course)["half"]["status"] == "not graded yet"
    assert "1 graded, 2 unchanged" in run("baserate", "course", "grade", "hw", cwd=course)
    assert [exported(course)["half"][key] for key in ("status", "score")] == ["needs marking", ""]
    assert "<script" not in (course / "autograded/half/hw/hw.ipynb").read_text()

    mark(course, "half", WRITTEN, 1.5, "Say <why>", extra_credit=1)
    mark(course, "half", "pr_auc-average_precision", 2)
    write(course / "submitted/half/hw", {"pr_auc.py": RIGHT})
    run("nbgrader", "autograde", "hw", "--force", cwd=course)
    assert auto_scores(course)["half"]["pr_auc-average_precision"] == 5
    assert exported(course)["half"]["score"] == ""
    assert main(["course", "settle", "hw", "half", "--course", str(course)]) == 0
    assert float(exported(course)["half"]["score"]) == 1 + 4 + 2 + 1.5 + 1
    run("nbgrader", "generate_feedback", "hw", cwd=course)
    page = (course / "feedback/half/hw/hw.html").read_text()
    assert "Say &lt;why&gt;" in page and "<script" not in page


def test_a_regrade_notices_new_points_and_a_new_secret(course):
    settings = course / "baserate.toml"
    settings.write_text(settings.read_text() + "points = 7\nwritten_points = 3\n")
    assert exported(course)["half"]["status"] == "not graded yet"
    assert "3 graded, 0 unchanged" in run("baserate", "course", "grade", "hw", cwd=course)
    assert [float(exported(course)["half"][key]) for key in ("score", "max_score")] == [3.5, 10]
    write(course, {".baserate/secret": "another"})
    assert "3 graded, 0 unchanged" in run("baserate", "course", "grade", "hw", cwd=course)


def test_work_that_cannot_be_graded_is_blank_and_fails_the_command(course):
    write(course / "submitted/half/hw", {"pr_auc.py": "#" * 2**21})
    assert "Could not grade half" in run("nbgrader", "autograde", "hw", cwd=course, status=1)
    export = exported(course)
    assert (export["half"]["status"], export["half"]["score"]) == ("could not grade", "")
    assert float(export["right"]["score"]) == 10


def test_late_policy(course):
    policy = "due = 2027-03-01T12:00:00+01:00\nextensions = { blank = 2 }\n"
    policy += "[late]\ngrace_minutes = 15\npercent_per_day = 10\n"
    write(course, {"baserate.toml": (course / "baserate.toml").read_text() + policy})
    times = {"right": "01 11:14:00", "half": "02 11:01:00", "blank": "03 13:00:00"}
    for student, time in times.items():
        files = {"timestamp.txt": f"2027-03-{time}.000000 UTC", "pr_auc.py": RIGHT}
        write(course / "submitted" / student / "hw", files)
    run("nbgrader", "autograde", "hw", cwd=course)
    with gradebook(course) as book:
        penalties = {s: book.find_submission("hw", s).late_submission_penalty for s in times}
    assert penalties == {"right": 0, "half": 2, "blank": 1}
    mark(course, "half", WRITTEN, 2)
    assert float(exported(course)["half"]["score"]) == 9.6


def test_init_again_keeps_edits_and_follows_the_settings(course):
    write(course, {"source/hw/README.md": "Mine"})
    settings = (course / "baserate.toml").read_text()
    write(course, {"baserate.toml": settings + '[assignments.two]\nexercises = ["06"]\n'})
    assert main(["course", "init", str(course)]) == 0
    assert (course / "source/two/class_weights.py").read_text() == stub("class_weights")
    write(course, {"baserate.toml": settings})
    assert main(["course", "init", str(course)]) == 0
    assert not (course / "source/two").exists()
    assert (course / "source/hw/README.md").read_text() == "Mine"
    assert float(exported(course)["right"]["score"]) == 10


def test_an_existing_course_keeps_its_own_assignments_and_settings(tmp_path):
    marks = {"grade": True, "grade_id": "sum", "locked": True, "points": 3, "solution": False}
    metadata = {"nbgrader": marks | {"schema_version": 3, "task": False}}
    cell = nbformat.v4.new_code_cell("assert 1 + 1 == 2", metadata=metadata)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    own = nbformat.writes(nbformat.v4.new_notebook(cells=[cell], metadata=kernel))
    config = (
        "c.CourseDirectory.source_directory = 'masters'\n"
        "c.CourseDirectory.course_id = 'old'\n"
        "c.LateSubmissionPlugin.penalty_method = 'zero'"
    )
    course = write(tmp_path / "old", {"nbgrader_config.py": config, "masters/ps1/own.ipynb": own})
    make_course(course)
    assert (course / "nbgrader_config.py").read_text().startswith(config)
    write(course, {"masters/hw/own.ipynb": own})
    run("nbgrader", "generate_assignment", "*", cwd=course)
    with gradebook(course) as book:
        book.update_or_create_assignment("ps1", duedate="2020-01-01")
    for name in ("ps1", "hw"):
        folder = shutil.copytree(course / "release" / name, course / "submitted/ada" / name)
        write(folder, {"timestamp.txt": "2021-01-01 00:00:00 UTC", "pr_auc.py": RIGHT})
    run("nbgrader", "autograde", "*", cwd=course)
    run("nbgrader", "generate_feedback", "*", cwd=course)
    with gradebook(course) as book:
        ps1, hw = (book.find_submission(name, "ada") for name in ("ps1", "hw"))
        assert (ps1.score, ps1.late_submission_penalty, hw.score) == (3, 3, 13)
    assert "1 + 1" in json.dumps(json.loads((course / "autograded/ada/ps1/own.ipynb").read_text()))
    assert {path.name for path in course.glob("feedback/ada/hw/*.html")} == {"hw.html", "own.html"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HOMEWORK + "point = 3", r"\[assignments.hw\].*unknown field `point`"),
        (HOMEWORK + 'due = "Friday"', "without quotes"),
        (HOMEWORK + "extensions = { ada = -1 }", "extensions"),
        (HOMEWORK.replace("hw", '"a+b"'), "only letters"),
        ("[late]\npercent_per_day = 500", "late.percent_per_day"),
        ("[late", "line|end of document"),
    ],
)
def test_a_mistake_in_the_settings_is_named(tmp_path, text, cause):
    write(tmp_path, {"baserate.toml": f"\ufeffversion = 1\r\nsolutions = 's'\r\n{text}"})
    with pytest.raises(UserError, match=cause):
        read_settings(tmp_path)


@pytest.mark.parametrize("options", [["--exercise", "nope"], ["--solutions", "missing"]])
def test_a_bad_option_writes_nothing(tmp_path, capsys, options):
    assert main(["course", "init", str(tmp_path / "course"), *options]) == 2
    assert capsys.readouterr().err.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_the_demo_ends_by_pointing_to_its_report(tmp_path):
    output = run("baserate", "demo", cwd=tmp_path)
    assert "24 graded" in output
    assert "What to reteach" in (tmp_path / output.split()[-1]).read_text()
