"""Whatever happens in a term, in any order, a final score is the right one."""

import multiprocessing
import os
import re
import signal
import sys
import tempfile
from contextlib import chdir
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from screens import all_screens_agree, formgrader
from support import HALF_RIGHT, gradebook, mark, stub
from term import RIGHT, WRITTEN

pytestmark = pytest.mark.slow

TASK = "pr_auc-average_precision"
# The points of the other two tasks together, and of TASK, out of 5 each.
CODE = {"right": (RIGHT, 5, 5), "half": (HALF_RIGHT, 5, 0), "stub": (stub("pr_auc"), 0, 0)}
codes, students = st.sampled_from(list(CODE)), st.sampled_from(["ada_1", "bob_2"])
DUE = "due = 2020-03-01T12:00:00Z\n[late]\npercent_per_day = 10\n"
LATE_BY_A_DAY = "2020-03-02 11:00:00 UTC"
ANSWERS = ["", "Rare.", "Few."]
answers = st.sampled_from(ANSWERS)


@dataclass
class Student:
    """What is true of a student, kept apart from anything that the kit stores."""

    code: str
    answer: str
    # By cell: the mark, and the work that it was given or confirmed for.
    marks: dict = field(default_factory=dict)
    # The extra credit on TASK, and the code that it was given or confirmed for.
    extra: tuple | None = None
    # A score for the whole, or "excused".
    ruling: object = None
    # Such a score, once the work or its points have changed under it.
    has_outdated_ruling: bool = False
    is_late: bool = False

    def work(self, cell):
        return self.answer if cell == WRITTEN else self.code


def die_at_write(number, action):
    """As a power cut would, just before the nth time that a file is put in place."""
    writes = count(1)

    def watch(event, _):
        if event == "os.rename" and next(writes) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(watch)
    action()


class AnyTerm(RuleBasedStateMachine):
    def __init__(self, handed_out, folder, seen):
        super().__init__()
        self.term = handed_out.copy(Path(tempfile.mkdtemp(dir=folder)) / "course")
        self.students, self.uploads, self.repairs, self.seen = {}, {}, {}, seen
        self.numbers, self.scale, self.written, self.is_dropped = count(500), 1, 2, False
        self.is_graded = False

    def download(self):
        return {name: text for files in self.uploads.values() for name, text in files.items()}

    def new_upload(self, student, code, answer):
        number = next(self.numbers)
        self.uploads[student] = {
            f"{student}_{number}_pr_auc.py": f"# Attempt {number}\n{CODE[code][0]}",
            f"{student}_{next(self.numbers)}_hw.ipynb": self.notebooks[answer],
        }
        his = self.students.setdefault(student, Student(code, answer))
        his.code, his.answer, his.is_late = code, answer, False
        self.outdate(his)

    def outdate(self, his):
        if his.ruling not in (None, "excused"):
            his.ruling, his.has_outdated_ruling = None, True

    @initialize(first=codes, second=codes)
    def hand_in(self, first, second):
        self.term.configure(DUE)
        self.notebooks = {answer: self.term.notebook(answer) for answer in ANSWERS}
        self.new_upload("ada_1", first, "Rare.")
        self.new_upload("bob_2", second, "")
        self.regrade(again=True)
        self.mark_by_hand("ada_1", WRITTEN, 2)

    @rule(student=students, code=codes, answer=answers, at=st.sampled_from([4, 6, 2, 5, 3, 7, 99]))
    def resubmit_and_kill_the_grader(self, student, code, answer, at):
        self.new_upload(student, code, answer)
        arguments = (at, lambda: self.term.grade(self.download()))
        grader = multiprocessing.get_context("fork").Process(target=die_at_write, args=arguments)
        grader.start()
        grader.join()
        assert grader.exitcode in (0, -signal.SIGKILL)
        if grader.exitcode:
            self.seen.add("kill")
        self.is_graded = not grader.exitcode
        self.all_agree_and_nothing_is_lost()
        self.regrade(again=True)

    @rule(student=students, code=codes, then_download=st.booleans())
    def repair(self, student, code, then_download):
        repaired = f"# Repair {next(self.numbers)}\n{CODE[code][0]}"
        self.repairs[min(self.uploads[student])] = repaired
        self.term.hand_in(student, {"pr_auc.py": repaired, "timestamp.txt": LATE_BY_A_DAY})
        self.students[student].is_late = True
        self.outdate(self.students[student])
        self.students[student].code, self.is_graded = code, False
        self.seen.add("repair")
        if then_download:
            self.all_agree_and_nothing_is_lost()
            self.regrade(again=True)

    @rule(student=students)
    def grade_one_student(self, student):
        with chdir(self.term.folder):
            assert formgrader(self.term).autograde("hw", student)["success"]
        self.seen.add("one")

    @precondition(lambda self: self.is_graded and not self.is_dropped)
    @rule(student=students)
    def give_extra_credit(self, student):
        his = self.students[student]
        score = his.marks.get(TASK, [None])[0]
        mark(self.term.folder, student, TASK, score, extra_credit=0.25)
        his.extra = (0.25, his.code)
        if score is not None:
            his.marks[TASK] = (score, his.code)
        self.seen.add("extra")

    @rule(student=students, ruling=st.sampled_from(["excused", 0.75, None]))
    def rule_on_the_whole(self, student, ruling):
        if ruling is None:
            self.term("reopen", "hw", student, status=None)
        elif ruling == "excused":
            self.term("excuse", "hw", student)
        else:
            self.term("mark", "hw", student, ruling, "--reason", "On paper.")
        self.students[student].ruling, self.students[student].has_outdated_ruling = ruling, False
        self.seen.add("ruling")

    @rule(listed=st.sampled_from([["ada_1", "cy"], ["ada_1", "bob_2"]]), then_close=st.booleans())
    def change_the_roster(self, listed, then_close):
        self.term("roster", self.term.beside("roster.csv", "\n".join(["id", *listed])))
        if then_close:
            self.term("close", "hw")
        self.seen.add("roster")

    @precondition(lambda self: self.is_graded)
    @rule(student=students, cell=st.sampled_from([WRITTEN, TASK]), score=st.sampled_from([0.5, 2]))
    def mark_by_hand(self, student, cell, score):
        if cell in self.maxima():
            mark(self.term.folder, student, cell, score)
            if cell == TASK:
                self.students[student].extra = None
            self.students[student].marks[cell] = (score, self.students[student].work(cell))
            self.seen.add("mark")

    @precondition(lambda self: self.is_graded)
    @rule(student=students)
    def settle(self, student):
        said = self.term("settle", "hw", student, status=None)
        if "Change that mark" not in said and "no score to settle" not in said:
            his = self.students[student]
            his.has_outdated_ruling = False
            if his.extra and not self.is_dropped:
                his.extra = (his.extra[0], his.code)
            for cell in his.marks.keys() & self.maxima():
                his.marks[cell] = (his.marks[cell][0], his.work(cell))

    @rule(
        scale=st.sampled_from([1, 0.2, 3]),
        written=st.sampled_from([2, 1, 0]),
        is_dropped=st.booleans(),
        init=st.booleans(),
    )
    def change_settings(self, scale, written, is_dropped, init):
        self.scale, self.written, self.is_dropped = scale, written, is_dropped
        text = f"points = {scale * (5 if is_dropped else 10)}\nwritten_points = {written}\n"
        if is_dropped:
            text += 'drop = ["average_precision"]\n'
        self.term.configure(text + DUE, init=init)
        self.is_graded = False
        self.seen.add("settings")

    @rule(again=st.booleans())
    def regrade(self, again):
        self.term.grade(self.download() if again else None)
        self.is_graded = True

    def maxima(self):
        both = {WRITTEN: self.written, TASK: 0 if self.is_dropped else 5 * self.scale}
        return {cell: points for cell, points in both.items() if points}

    def deserved(self, his):
        """The one score that may be final, or None if none may."""
        _, others, task = CODE[his.code]
        automatic = {TASK: task * self.scale, WRITTEN: None if his.answer else 0}
        parts = [others * self.scale]
        for cell, maximum in self.maxima().items():
            score, given_for = his.marks.get(cell, (automatic[cell], his.work(cell)))
            if score is None or score > maximum or given_for != his.work(cell):
                return None
            parts.append(score)
        if his.extra and not self.is_dropped:
            if his.extra[1] != his.code:
                return None
            parts.append(his.extra[0])
        return round(sum(parts) * (0.9 if his.is_late else 1), 4)

    @invariant()
    def all_agree_and_nothing_is_lost(self):
        kept = {path.read_text() for path in self.term.folder.rglob("pr_auc.py")}
        assert kept.issuperset(self.repairs.values())
        rows, status = all_screens_agree(self.term), self.term("status", "hw")
        pages = self.term.feedback() if any(row["score"] for row in rows.values()) else {}
        for student, his in self.students.items():
            row = rows[student]
            assert row["status"] in re.search(f"^{student} .*", status, re.MULTILINE)[0]
            with gradebook(self.term.folder) as book:
                stored = book.find_submission("hw", student)
                marks = {grade.name: grade.manual_score for grade in stored.notebooks[0].grades}
            for cell in his.marks.keys() & (self.maxima() if self.is_graded else marks).keys():
                assert marks[cell] == his.marks[cell][0]
            assert not (self.is_graded and row["status"] == "not graded yet")
            if row["score"]:
                self.seen.add("final")
                # A score for the whole lapses with its maximum, and comes back with it.
                is_ruled = row.get("Given by your instructor") == "0.75"
                automatic = self.deserved(his)
                assert float(row["score"]) == (his.ruling if is_ruled else automatic)
                assert is_ruled or not his.has_outdated_ruling
                assert float(row["score"]) <= float(row["max_score"]) + 0.25
                shown = f"{round(float(row['score']), 2):g} / {row['max_score']}"
                (page,) = (p for name, p in pages.items() if f"feedback_{student[-1]}_" in name)
                assert shown in page.decode() and f"{row['score']} / " in status


def test_each_step_once(handed_out, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    term = AnyTerm(handed_out, tmp_path, seen := set())
    for step, *arguments in [
        (term.hand_in, "right", "half"),
        (term.give_extra_credit, "bob_2"),
        (term.repair, "ada_1", "half", False),
        (term.repair, "bob_2", "right", False),
        (term.grade_one_student, "bob_2"),
        (term.settle, "bob_2"),
        (term.change_the_roster, ["ada_1", "cy"], True),
        (term.rule_on_the_whole, "ada_1", 0.75),
        (term.change_settings, 3, 1, False, False),
        (term.resubmit_and_kill_the_grader, "bob_2", "stub", "Few.", 4),
    ]:
        step(*arguments)
        term.all_agree_and_nothing_is_lost()
    assert len(seen) == 9


@pytest.mark.exhaustive
def test_any_term(handed_out, tmp_path, monkeypatch):
    """Set TERMS and SEED to try others."""
    monkeypatch.chdir(tmp_path)
    seen = set()
    limits = settings(
        max_examples=int(os.environ.get("TERMS", 6)),
        stateful_step_count=12,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    terms = seed(int(os.environ.get("SEED", 1)))(lambda: AnyTerm(handed_out, tmp_path, seen))
    run_state_machine_as_test(terms, settings=limits)
    assert {"kill", "repair", "mark", "settings", "final"} <= seen
