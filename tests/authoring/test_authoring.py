import json
import shutil

import pytest

from baserate.cli import main
from notebooks import kernel
from support import SOLUTIONS, auto_scores, run, write
from term import RIGHT, Term, baserate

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


@pytest.mark.slow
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
        (SECRET + "mistakes.py", '{"np.max', '{"max_', "in the reference 0 times"),
        (SECRET + "mistakes.py", "lambda values", "lambda v", "must take (values)"),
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


@pytest.mark.slow
def test_an_exercise_with_data_and_a_picture_joins_the_kits_in_a_course(tmp_path, monkeypatch):
    monkeypatch.chdir(own := write(tmp_path / "own", {"data/heights.csv": "cm\n3\n9\n"}))
    baserate("new", "ranges")
    folder = own / "exercises/13_ranges"
    loading = "from baserate.datasets import load_table\n"
    lesson = f"![A ruler](figures/a%20ruler.png)\n\n```python\n{loading}"
    lesson += "print(len(load_table('heights')), open('unit.txt').read())\n```\n\n**Task.**"
    check = '\n\n@check("spread")\ndef test_heights(answer):\n    """It fits the heights."""\n'
    check += '    expect(answer.spread(load_table("heights")["cm"].to_numpy()), 6)\n'
    texts = {path.name: path.read_text() for path in folder.glob("*.*")}
    edits = {
        "README.md": texts["README.md"].replace("**Task.**", lesson),
        "test_ranges.py": loading + texts["test_ranges.py"] + check,
        "exercise.toml": texts["exercise.toml"].partition("hints")[0] + 'hints = ["Look."]',
    }
    write(folder, edits | {"unit.txt": "cm", "my_answer.py": "secret"})
    assert "figures/a ruler.png, which is missing" in baserate("verify", status=1)
    write(folder, {"figures/a ruler.png": b"PNG"})
    assert "kept back: my_answer.py" in baserate("verify")
    baserate("init", tmp_path / "work")
    assert (tmp_path / "work/exercises/13_ranges/figures/a ruler.png").exists()

    term = Term(tmp_path / "course")
    settings = f"version = 1\nsolutions = ['{SOLUTIONS}', '../own/solutions']\n[assignments.hw]\n"
    write(term.folder, {"baserate.toml": settings + 'exercises = ["pr_auc", "ranges"]'})
    baserate("course", "init", term.folder)
    term("handout", "hw")
    shutil.unpack_archive(term.folder / "out/hw-handout.zip", tmp_path / "laptop")
    right = {"ranges.py": (own / "solutions/13_ranges/ranges.py").read_text()}
    assert "1 of 4 tasks" in run("pytest", cwd=write(tmp_path / "laptop/hw", right))
    assert not list(tmp_path.glob("laptop/**/my_answer.py"))
    colab = (term.folder / "out/hw-colab.ipynb").read_text()
    assert "](data:image/png;base64,UE5H)" in colab
    with kernel(term.folder / "out") as cell:
        cells = ("".join(each["source"]) for each in json.loads(colab)["cells"])
        said = [cell(code) for code in cells if "set_up_baserate" in code or "unit.txt" in code]
    assert said[-1] == "2 cm\n"
    term.hand_in("ada", right | {"pr_auc.py": RIGHT})
    assert "20 / 24" in term.grade()
