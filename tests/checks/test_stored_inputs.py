"""Inputs that are kept between runs save time, and never change a grade."""

import pickle
import shutil
import struct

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


class Planted:
    def __init__(self, sign):
        self.sign = sign

    def __reduce__(self):
        return open, (str(self.sign), "w")


@pytest.mark.slow
def test_they_are_drawn_once_and_again_whenever_there_is_doubt(tmp_path):
    def points_and_drawings(*options):
        shutil.rmtree(tmp_path / "cache/baserate/results", ignore_errors=True)
        environment = {"XDG_CACHE_HOME": str(tmp_path / "cache")}
        results = grade(tmp_path / "class", *options, cwd=own, env=environment)
        return results["ada"]["points"], len(log.read_text())

    own, log = write(tmp_path / "own", {"data/depths.csv": "x,spread\n2,7\n9,"}), tmp_path / "log"
    run("baserate", "new", "ranges", cwd=own)
    write(own, {"solutions/13_ranges/test_hidden.py": HIDDEN.format(log=str(log))})
    write(tmp_path / "class/ada", {"ranges.py": "def spread(values):\n    return 7"})
    assert points_and_drawings() == points_and_drawings() == (10, 1)
    assert points_and_drawings("--force") == (10, 2)

    (stored,) = (tmp_path / "cache/baserate/inputs").iterdir()
    assert stored.stat().st_mode & 0o077 == 0
    whole, seven = stored.read_bytes(), struct.pack("<d", 7)
    planted = pickle.dumps(Planted(tmp_path / "loaded"))
    damaged = [whole[:-20], whole.replace(seven, bytes(8)), planted, whole[:32] + planted]
    for drawings, content in enumerate(damaged, 3):
        stored.write_bytes(content)
        assert points_and_drawings() == (10, drawings)
    assert not (tmp_path / "loaded").exists()

    stored.parent.chmod(0o777)
    assert points_and_drawings() == (10, 7)
    stored.parent.chmod(0o700)

    write(own, {"data/depths.csv": "x,spread\n2,6\n8,"})
    assert points_and_drawings() == (0, 8)

    stored.unlink()
    stored.mkdir()  # Now it can be neither read nor written.
    assert points_and_drawings() == (0, 9)


def digest(project):
    solutions = [project / "solutions"]
    return Suite(exercises_for(solutions), solutions, "secret", True).sources_digest


@pytest.mark.parametrize("link", ["data", "data/survey", "solutions/13_ranges/cases"])
def test_a_change_behind_a_linked_folder_is_noticed(tmp_path, link):
    own, elsewhere = write(tmp_path / "own", {}), write(tmp_path / "elsewhere", {"a.csv": "1"})
    run("baserate", "new", "ranges", cwd=own)
    (own / link).parent.mkdir(exist_ok=True)
    (own / link).symlink_to(elsewhere)
    (elsewhere / "loop").symlink_to(elsewhere)
    before = digest(own)
    write(elsewhere, {"a.csv": "2"})
    assert digest(own) != before


@pytest.mark.parametrize(
    "name",
    [
        "exercises/13_ranges/digits.png",
        "exercises/13_ranges/more/.counts",
        "solutions/13_ranges/worked.ipynb",
        "solutions/helpers.py",
        "solutions/shared/cases.py",
        "data/.cache/rows.txt",
        "depths.csv",
    ],
)
def test_any_file_that_a_check_may_read_is_a_reason_to_draw_again(tmp_path, name):
    run("baserate", "new", "ranges", cwd=tmp_path)
    write(tmp_path, {name: "1"})
    before = digest(tmp_path)
    write(tmp_path, {"solutions/13_ranges/__pycache__/test_hidden.pyc": "", "notes.txt": ""})
    assert digest(tmp_path) == before
    write(tmp_path, {name: "2"})
    assert digest(tmp_path) != before
