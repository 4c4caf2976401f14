import shutil

import pytest

from baserate.cli import main
from support import auto_scores, run, write

SECRET, PUBLIC = "solutions/13_ranges/", "exercises/13_ranges/"


@pytest.fixture(scope="module")
def scaffolded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author")
    run("baserate", "new", "ranges", cwd=folder)
    return folder


@pytest.fixture
def own(scaffolded, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(scaffolded, tmp_path / "own"))
    return tmp_path / "own"


def test_a_new_exercise_verifies_and_grades_through_nbgrader(own):
    assert "ok" in run("baserate", "verify")
    assert "to do" in run("pytest")
    run("baserate", "course", "init", "course")
    write(
        own / "course/submitted/ada/ranges", {"ranges.py": (own / SECRET / "ranges.py").read_text()}
    )
    run("nbgrader", "autograde", "ranges", cwd=own / "course")
    assert auto_scores(own / "course", "ranges")["ada"]["ranges-spread"] == 10


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (PUBLIC + "exercise.toml", "points = 10", 'points = "ten"', "`tasks[0].points`"),
        (PUBLIC + "exercise.toml", "title", "titel", "exercise.toml: Object contains unknown"),
        (PUBLIC + "README.md", "%check ranges spread", "", "exactly one cell"),
        (PUBLIC + "ranges.py", "raise NotImplementedError", "return 1", "not the generated stub"),
        (PUBLIC + "test_ranges.py", "4]), 6)", "4]), 7)", "the reference fails test_spread"),
        (SECRET + "ranges.py", "    # END SOLUTION\n", "", "ranges.py, line 8: no END SOLUTION"),
        (SECRET + "ranges.py", "Leave the", "Keep the", "is stale"),
        (SECRET + "mistakes.py", "np.min(values) - np.max(values)", "np.ptp(values)", "passes the"),
        (SECRET + "mistakes.py", '= "np.max', '= "max_', "in the reference 0 times"),
        (SECRET + "test_hidden.py", '"spread", "empty"', '"spred", "empty"', "no 'spred'"),
        (SECRET + "test_hidden.py", "np.ptp(values)", "0", "The reference itself"),
        (SECRET + "test_hidden.py", "in samples:", "in [([1, 3], 2)]:", "only repeats the visible"),
    ],
)
def test_verify_names_what_is_wrong(own, capsys, file, old, new, cause):
    text = (own / file).read_text()
    assert old in text
    write(own, {file: text.replace(old, new)})
    assert main(["verify"]) != 0
    assert cause in "".join(capsys.readouterr())


def test_build_keeps_an_edited_stub_and_a_course_never_releases_it(own):
    write(own, {PUBLIC + "ranges.py": "my_answer = 1"})
    assert main(["build"]) == main(["course", "init", "course"]) == 0
    assert (own / PUBLIC / "ranges.py").read_text() == "my_answer = 1"
    assert "NotImplementedError" in (own / "course/source/ranges/ranges.py").read_text()
