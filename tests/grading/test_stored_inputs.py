"""Inputs that are kept between runs save time, and never change a grade."""

import pytest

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
