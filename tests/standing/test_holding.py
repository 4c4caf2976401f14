"""A course, `baserate grade` and Gradescope hold back the same scores, for the same reasons."""

import pytest

from bundles import on_gradescope, unpacked_bundle
from support import HALF_RIGHT, chance_level_after, grade
from term import RIGHT

pytestmark = pytest.mark.slow

ONLY_WHERE_VISIBLE = chance_level_after("if len(y_true) > 9: return 0")
OTHER_VERSION = "old/pr_auc.py has another"
THREE_WRONG = {f"{n}/pr_auc.py": chance_level_after(f"return {n}") for n in range(3)}
# Each student's files, and their final score or the reason that they have none.
CASES = {
    "wrong": ({"pr_auc.py": HALF_RIGHT}, 5),
    "right_beside_another": ({"pr_auc.py": RIGHT, "old/pr_auc.py": HALF_RIGHT}, 10),
    "wrong_beside_another": ({"pr_auc.py": HALF_RIGHT, "old/pr_auc.py": RIGHT}, 10),
    "a_fourth": (THREE_WRONG | {"old/pr_auc.py": RIGHT}, OTHER_VERSION),
    "fails_only_hidden": (
        THREE_WRONG | {"0/pr_auc.py": ONLY_WHERE_VISIBLE, "old/pr_auc.py": RIGHT},
        OTHER_VERSION,
    ),
    "only_a_pdf": ({"answers.pdf": "%PDF"}, "Look in answers.pdf"),
}


def test_every_route_holds_the_same_scores(term, tmp_path):
    for student, (files, _) in CASES.items():
        term.hand_in(student, files)
    status = term.grade()
    in_the_course, alone = term.scores(), grade(term.folder / "submitted", status=1)
    top = unpacked_bundle(term, tmp_path / "autograder")
    for student, (files, outcome) in CASES.items():
        uploaded = on_gradescope(top, files)
        scores = in_the_course[student], alone[student]["points"], uploaded.get("score")
        if isinstance(outcome, str):
            assert scores == ("needs a person", None, None), student
            words = outcome.replace("old/", "").replace("Look in ", "")
            assert words in status and words in alone[student]["notes"][0]
            assert words in uploaded["tests"][-1]["output"] and words in uploaded["output"]
        else:
            assert scores == (outcome, outcome, outcome), student
