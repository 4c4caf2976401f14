"""An instructor's own exercise, in a course beside the kit's."""

import json
from contextlib import chdir

from support import SOLUTIONS, write
from term import baserate

_USES_DATA = """
from baserate.datasets import load_table


@check("spread"{part})
def test_{name}(answer):
    \"\"\"It is right on measurements.\"\"\"
    expect(answer.spread(load_table("{name}")["x"].to_numpy()), 7)
"""


def own_exercise(folder):
    """With a picture, a public data file and one for the hidden checks. Returns its reference."""
    with chdir(write(folder, {})):
        baserate("new", "ranges")
        public, hidden = folder / "exercises/13_ranges", folder / "solutions/13_ranges"
        write(public, {"heights.csv": "x\n1\n8\n", "ruler.svg": "<svg/>"})
        write(folder / "data", {"depths.csv": "x\n2\n9\n", "salaries.csv": "x\n1\n"})
        for path, more in {
            public / "README.md": "\n![A ruler](ruler.svg)\n",
            public / "test_ranges.py": _USES_DATA.format(name="heights", part=""),
            hidden / "test_hidden.py": _USES_DATA.format(name="depths", part=', "depths"'),
        }.items():
            path.write_text(path.read_text() + more)
        baserate("build")
    return (hidden / "ranges.py").read_text()


def with_solutions(term, own, assignment):
    folders = json.dumps([str(SOLUTIONS), str(own / "solutions")])
    write(term.folder, {"baserate.toml": f"version = 1\nsolutions = {folders}\n{assignment}"})
    baserate("course", "init", term.folder)
