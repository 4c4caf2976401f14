"""The exchange, with each person on a Unix account of their own. `make platforms` runs this."""

import csv
import io
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from support import HALF_RIGHT, ROOT, SOLUTIONS, write
from term import RIGHT, WRITTEN

pytestmark = pytest.mark.skipif(not Path("/throwaway").exists(), reason="run `make platforms`")
COURSE = Path("/srv/course")
MARK = f"""
from nbgrader.api import Gradebook
with Gradebook("sqlite:///gradebook.db", "course") as book:
    book.find_grade("{WRITTEN}", "hw", "hw", "ada").manual_score = 1.5
    book.find_grade("{WRITTEN}", "hw", "hw", "ada").needs_manual_grade = False
    book.db.commit()
"""


def as_user(user, command, cwd=COURSE, succeeds=True, text=None):
    done = subprocess.run(
        ["runuser", "-u", user, "--", "sh", "-c", command],
        cwd=cwd,
        env={"HOME": f"/home/{user}", "PATH": f"{Path(sys.executable).parent}:/usr/sbin:/usr/bin"},
        input=text,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=300,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def make_hub():
    subprocess.run(["groupadd", "teaching"], check=True)
    for user in ("instructor", "assistant", "ada", "bob"):
        groups = ["--groups", "teaching"] if user in ("instructor", "assistant") else []
        subprocess.run(["useradd", "--create-home", *groups, user], check=True)
    # Python and the kit may be installed under root's home. On a hub, all can run them.
    for folder in {*Path(sys.executable).resolve().parents, ROOT, *ROOT.parents}:
        folder.chmod(folder.stat().st_mode | stat.S_IXOTH)
    write(Path("/etc/jupyter"), {"nbgrader_config.py": "c.CourseDirectory.groupshared = True\n"})
    COURSE.mkdir()
    for folder, mode in (COURSE, 0o2775), (shutil.copytree(SOLUTIONS, "/srv/solutions"), 0o750):
        shutil.chown(folder, "instructor", "teaching")
        Path(folder).chmod(mode)


def hand_in(student, code):
    home = Path("/home", student)
    as_user(student, "cat > hw/pr_auc.py && nbgrader submit hw", home, text=code)


def scores(user):
    sheet = as_user(user, "baserate course export hw >/dev/null && cat out/hw-grades.csv")
    rows = csv.DictReader(io.StringIO(sheet.lstrip("\ufeff")))
    return {row["student_id"]: row["score"] for row in rows}


def test_staff_share_the_work_and_students_see_only_their_own():
    make_hub()
    settings = "version = 1\nsolutions = '/srv/solutions'\n[assignments.hw]\nexercises = ['03']\n"
    as_user("instructor", "cat > baserate.toml && baserate course init .", text=settings)
    as_user("instructor", "nbgrader generate_assignment hw && nbgrader release_assignment hw")
    for student, code in {"ada": HALF_RIGHT, "bob": RIGHT}.items():
        fetch = f"cp {COURSE}/for_students/* . && nbgrader fetch_assignment hw"
        as_user(student, fetch, Path("/home", student))
        hand_in(student, code)
    assert "3 of 3 tasks" in as_user("bob", "pytest", Path("/home/bob/hw"))

    as_user("assistant", "nbgrader collect hw && nbgrader autograde hw")
    as_user("assistant", "python", text=MARK)
    assert scores("assistant") == scores("instructor") == {"ada": "6.5", "bob": "10"}
    as_user("assistant", "nbgrader generate_feedback hw")
    hand_in("ada", RIGHT)
    as_user("instructor", "nbgrader collect hw && baserate course grade hw")
    as_user("instructor", "nbgrader generate_feedback hw && nbgrader release_feedback hw")
    as_user("assistant", "baserate course init . && baserate course grade hw --force")
    as_user("assistant", "baserate course feedback hw && baserate course handout hw")
    assert scores("instructor") == scores("assistant") == {"ada": "11.5", "bob": "10"}
    page = as_user("ada", "nbgrader fetch_feedback hw && cat hw/feedback/*/*.html", "/home/ada")
    assert "11.5 / 12" in page and "10 / 12" not in page

    for private in (
        *("cat gradebook.db", "cat .baserate/secret", "cat /srv/solutions/03_pr_auc/pr_auc.py"),
        *(f"ls {folder}" for folder in ("submitted", "autograded", "feedback", "out", "source")),
        *(f"ls exchange/course/{folder}" for folder in ("inbound", "feedback")),
        "touch exchange/course/outbound/hw/pr_auc.py",
    ):
        assert "Permission denied" in as_user("ada", private, succeeds=False)
