"""An answer that plots gets the real libraries, and no other answer waits for them."""

import pytest

from support import (
    chance_level_after,
    grade_class,
    losses,
    put_answers,
    run,
    starting_with,
    tasks_of,
)

pytestmark = pytest.mark.slow

PYPLOT = "import matplotlib.pyplot as plt\n"
# Each is right only if the library does what it really does.
USES = {
    "three_axes": PYPLOT + "_, axes = plt.subplots(1, 3)\n"
    "assert len([label for _, label in zip(axes.flat, 'abc')]) == 3",
    "counts_from_a_histogram": "from matplotlib import pyplot\n"
    "return pyplot.hist(y_true * 1.0, [0, 0.5, 1])[0][1] / len(y_true)",
    "an_imported_name": "from matplotlib.colors import to_rgb\nassert to_rgb('red') == (1, 0, 0)",
    "through_pandas": "import pandas as pd\nassert len(pd.Series([1, 2]).plot.bar().patches) == 2",
    "saved_and_shown": PYPLOT + "plt.plot([1])\nplt.title('$x^2$')\nplt.tight_layout()\n"
    "plt.savefig('a.png')\nplt.savefig('a.pdf')\nplt.show()\nplt.close()",
    "seaborn": "import seaborn as sns\nsns.set_theme()\n"
    "assert len(sns.heatmap([[1, 2]], annot=True).texts) == 2",
}
NEVER_CALLED = f"""{PYPLOT}import seaborn as sns
from matplotlib import pyplot, colors
def draw(): plt.plot([1])
if __name__ == "__main__": draw()
""" + chance_level_after("import sys\nassert 'matplotlib' not in sys.modules")
SCIPY_BY_SEABORN = "import seaborn, sys\nseaborn.set_theme()\nsys.modules['scipy']"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    students = {name: {"pr_auc": chance_level_after(code)} for name, code in USES.items()}
    students["never_called"] = {"pr_auc": NEVER_CALLED}
    students["scipy"] = {"pr_auc": chance_level_after(SCIPY_BY_SEABORN)}
    students["misuse"] = {"pr_auc": chance_level_after(PYPLOT + "plt.plot([1, 2], [1])")}
    return grade_class(tmp_path_factory.mktemp("plots") / "class", students)


@pytest.mark.parametrize("student", [*USES, "never_called"])
def test_plots_cost_nothing_in_grading(graded, student):
    assert losses(graded[student], ["pr_auc"]) == {}


def test_the_librarys_own_errors_are_the_answers_and_scipy_stays_out_of_reach(graded):
    assert "same first dimension" in tasks_of(graded["misuse"])["chance_level"]["message"]
    assert "KeyError: 'scipy'" in tasks_of(graded["scipy"])["chance_level"]["message"]


def test_they_are_the_same_at_home(work):
    modules = {
        "pr_auc": NEVER_CALLED,
        "roc_auc": starting_with("roc_auc", "roc_auc", USES["three_axes"]),
        "thresholds": starting_with("thresholds", "cheapest_threshold", USES["through_pandas"]),
    }
    assert "7 of 42 tasks" in run("pytest", cwd=put_answers(work, modules))
