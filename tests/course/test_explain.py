"""`baserate course explain`."""

import re

import numpy as np
import pytest

from baserate.cli import main
from support import make_course, mistaken, run, starting_with, write

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    settings = '[assignments.hw]\nexercises = ["02", "08", "10"]\nwritten_points = 0\n'
    course = make_course(tmp_path_factory.mktemp("explain") / "course", settings)
    just_off = "if len(priors) > 2: return (priors @ likelihoods) * (1 + 3e-6)"
    rude = "if len(values) > 50: raise ValueError('\\x1b[2J')"
    files = {
        "roc_auc.py": mistaken("roc_auc", "roc_curve", "close_scores_merged"),
        "bayes_theorem.py": starting_with("bayes_theorem", "total_probability", just_off),
        "gaussian_nb.py": starting_with("gaussian_nb", "sample_std", rude),
    }
    write(course / "submitted/ada/hw", files)
    run("baserate", "course", "grade", "hw", cwd=course)
    return course


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_it_shows_each_broken_rule_and_writes_nothing(course):
    before = contents(course)
    output = run("baserate", "course", "explain", "hw", "ada", cwd=course)
    assert contents(course) == before and "\x1b" not in output
    assert re.findall(r"^  ([\w ]+): 0 / [\d.]+, broken", output, re.M) == [
        "close scores",
        "hypotheses",
        "core",
    ]
    assert "Judged as if their roc_curve were right" in output and "last graded" not in output

    # The input can be pasted, and gives the very numbers shown.
    found = re.search(r"total_probability\((.*)\)\n +returned (\S+), expected (\S+)", output)
    priors, likelihoods = map(np.array, eval(found[1]))
    assert float(found[2]) == (priors @ likelihoods) * (1 + 3e-6)
    assert float(found[3]) == pytest.approx(priors @ likelihoods, rel=1e-14)


def test_it_can_keep_to_one_task_and_says_when_the_work_has_changed(course):
    write(course / "submitted/ada/hw", {"helpers.py": ""})
    output = run("baserate", "course", "explain", "hw", "ada", "roc_curve", cwd=course)
    (course / "submitted/ada/hw/helpers.py").unlink()
    assert "ties: 0.62 / 0.62, kept" in output
    assert "total_probability" not in output and "has changed since it was graded" in output


@pytest.mark.parametrize(
    ("arguments", "cause"), [(["adah"], "Did you mean ada?"), (["ada", "nope"], "no task 'nope'")]
)
def test_a_wrong_name_gets_one_line(course, capsys, arguments, cause):
    assert main(["course", "explain", "hw", *arguments, "--course", str(course)]) == 2
    assert cause in capsys.readouterr().err
