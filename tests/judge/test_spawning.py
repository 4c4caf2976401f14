"""A judge that is started ahead is used, or else leaves no trace."""

import subprocess
import sys

import psutil

from baserate.judge.spawning import judge_started_ahead, new_judge


def children():
    return {child.pid for child in psutil.Process().children()}


def test_it_is_the_next_judge_and_outlives_its_start():
    before = children()
    with judge_started_ahead():
        started, judge = children() - before, new_judge()
    with judge:
        assert started == {judge.pid} and judge.poll() is None


def test_one_that_is_not_needed_is_stopped():
    before = children()
    with judge_started_ahead():
        assert len(children() - before) == 1
    assert children() <= before


def test_one_whose_command_was_killed_ends_in_silence():
    judge = [sys.executable, "-m", "baserate.judge.serve"]
    done = subprocess.run(judge, input=b"", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
