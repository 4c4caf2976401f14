"""Inputs that are kept between runs save time, and never change a grade."""

import pytest

from baserate.exercise.catalog import exercises_for
from baserate.judge.suite import Suite
from support import grade, run, write

# Each drawing leaves a mark, and takes its expected value from a data file.
HIDDEN = """
from baserate.checks import check, expect, fixed
from baserate.datasets import load_table


@fixed
def depths(rng):
    with open({log!r}, "a") as log:
        log.write(".")
    return load_table("depths")["x"].to_numpy(), load_table("depths")["spread"][0]


@check("spread", "core")
def test_depths(answer, depths):
    \"\"\"It is right on measurements.\"\"\"
    expect(answer.spread(depths[0]), depths[1])
"""


@pytest.mark.slow
def test_they_are_drawn_once_and_again_after_a_change_or_damage(tmp_path):
    def points_and_drawings():
        environment = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        results = grade(tmp_path / "class", "--force", cwd=own, env=environment)
        return results["ada"]["points"], len(log.read_text())

    own, log = write(tmp_path / "own", {"data/depths.csv": "x,spread\n2,7\n9,"}), tmp_path / "log"
    run("baserate", "new", "ranges", cwd=own)
    write(own, {"solutions/13_ranges/test_hidden.py": HIDDEN.format(log=str(log))})
    write(tmp_path / "class/ada", {"ranges.py": "def spread(values):\n    return 7"})
    assert points_and_drawings() == points_and_drawings() == (10, 1)

    (stored,) = (tmp_path / "cache/baserate/inputs").iterdir()
    assert stored.stat().st_mode & 0o077 == 0
    stored.write_bytes(stored.read_bytes()[:-20])
    assert points_and_drawings() == (10, 2)

    write(own, {"data/depths.csv": "x,spread\n2,6\n8,"})
    assert points_and_drawings() == (0, 3)

    stored.unlink()
    stored.mkdir()  # Now it can be neither read nor written.
    assert points_and_drawings() == (0, 4)


@pytest.mark.parametrize(
    "name",
    [
        "exercises/13_ranges/digits.png",
        "exercises/13_ranges/more/.counts",
        "solutions/13_ranges/worked.ipynb",
        "solutions/helpers.py",
        "data/.cache/rows.txt",
        "depths.csv",
    ],
)
def test_any_file_that_a_check_may_read_is_a_reason_to_draw_again(tmp_path, name):
    def digest():
        solutions = [tmp_path / "solutions"]
        return Suite(exercises_for(solutions), solutions, "secret", True).sources_digest

    run("baserate", "new", "ranges", cwd=tmp_path)
    write(tmp_path, {name: "1"})
    before = digest()
    write(tmp_path, {"solutions/13_ranges/__pycache__/test_hidden.pyc": "", "notes.txt": ""})
    assert digest() == before
    write(tmp_path, {name: "2"})
    assert digest() != before
