"""Grading that is stopped must lose nothing, and end as if it had not been."""

import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from baserate.authoring.simulation import simulated_class
from support import (
    EXERCISES,
    auto_scores,
    chance_level_after,
    grade,
    make_course,
    run,
    stub,
    write,
)

pytestmark = pytest.mark.slow

FAULTS = ["import os; os._exit(0)", "input()", "np.ones(10**9)", "x = = 1", "raise SystemExit"]
GRADE = ["baserate", "course", "grade", "hw"]


def class_of(size, course):
    chance = random.Random(3)
    students = simulated_class([EXERCISES["pr_auc"]], size, seed=3)
    for number, (student, files) in enumerate(students):
        if number % 10 == 9:
            fault = "while True: pass" if number == 99 else chance.choice(FAULTS)
            files = {"pr_auc.py": chance_level_after(fault)}
        write(course / "submitted" / student / "hw", files)
    return course


def finished(course):
    """A save ends with the notebook, and a kill can fall between that and the record."""
    return {
        record.name: record.stat().st_mtime_ns
        for record in course.glob(".baserate/assignments/hw/*/*.json")
        if (course / "autograded" / record.stem / "hw/hw.ipynb").exists()
    }


def start_until(course, count):
    command = [sys.executable, "-m", *GRADE]
    grader = psutil.Popen(
        command,
        cwd=course,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        # Tests run in the background would otherwise pass on an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while len(finished(course)) < count:
        assert grader.poll() is None, grader.stdout.read()
        time.sleep(0.02)
    return grader


@pytest.mark.exhaustive
def test_a_class_of_60_that_is_stopped_twice_ends_with_the_same_grades(tmp_path):
    course = class_of(60, make_course(tmp_path / "course"))
    undisturbed = grade(course / "submitted", "--jobs", 3)

    for count, how in [(12, signal.SIGINT), (30, signal.SIGKILL)]:
        grader = start_until(course, count)
        helpers = grader.children(recursive=True)
        grader.send_signal(how)
        output = grader.communicate(timeout=60)[0].decode()
        assert "Traceback" not in output and ("Stopped" in output) == (how == signal.SIGINT)
        alive = psutil.wait_procs(helpers, timeout=3)[1]
        assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    before = finished(course)
    assert len(before) < 60
    for scores in auto_scores(course).values():
        assert len({score is None for score in scores.values()}) == 1

    assert f"{60 - len(before)} graded, {len(before)} unchanged" in run(*GRADE, cwd=course)
    assert before.items() <= finished(course).items()
    stored = auto_scores(course)
    for student, entry in undisturbed.items():
        for task in entry["tasks"]:
            assert stored[student][f"pr_auc-{task['task']}"] == task["points"]
    assert len({entry["points"] for entry in undisturbed.values()}) > 3


def test_a_second_grader_says_so_and_a_full_disk_loses_nothing(tmp_path):
    course = class_of(12, make_course(tmp_path / "course"))
    grader = start_until(course, 3)
    grader.suspend()
    try:
        assert "Another grader" in run("nbgrader", "autograde", "hw", cwd=course, status=1)
    finally:
        grader.kill()
        grader.communicate()
    before = auto_scores(course)
    shutil.rmtree(course / "autograded")
    for number in range(18):  # However far the grader got, the gradebook has to grow.
        write(course / f"submitted/more{number}/hw", {"pr_auc.py": stub("pr_auc")})

    def no_room():
        size = (course / "gradebook.db").stat().st_size
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    output = run(*GRADE, cwd=course, status=2, preexec_fn=no_room)
    assert "The gradebook cannot be used" in output and "Traceback" not in output
    graded = {student for student, scores in before.items() if None not in scores.values()}
    assert graded and all(auto_scores(course)[student] == before[student] for student in graded)
    assert "30 graded" in run(*GRADE, cwd=course)
