"""What a learner sees."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from support import HALF_RIGHT, ROOT, chance_level_after, edited, reference, run, stub, write

PR_AUC = "exercises/03_pr_auc/pr_auc.py"


def check(work, code, *options, status=1, **run_options):
    write(work, {PR_AUC: code})
    return run("pytest", *options, cwd=work, status=status, **run_options)


def test_a_fresh_workspace_is_all_to_do(untouched):
    output = run("pytest", cwd=untouched)
    assert "0 of 42 tasks pass" in output
    assert "Next: write accuracy in exercises/01_confusion_matrix/" in output
    assert "failed" not in output and len(output.splitlines()) < 30


def test_one_failure_is_shown_with_its_diagnosis(work):
    output = check(work, edited("pr_auc", "np.argsort(scores)[::-1]", "np.argsort(scores)"))
    assert "precision_recall_curve([1, 0], [0.9, 0.6])" in output
    assert "from the lowest score up" in output and "baserate hint pr_auc" in output
    assert "average_precision" not in output and "Traceback" not in output
    assert "FAIL" not in output


def test_an_error_shows_the_learners_line_and_prints_but_no_frame_of_the_kit(work):
    output = check(work, chance_level_after("print('got', y_true)\n[][0]"))
    assert "IndexError" in output and "pr_auc.py, line 22: [][0]" in output
    assert "| got [0 0 0 1]" in output and "autograder" not in output


def test_a_syntax_error_stays_in_its_function_and_is_told_once(work):
    write(work, {"exercises/06_class_weights/class_weights.py": reference("class_weights")})
    output = check(work, chance_level_after("x = = 1"))
    assert output.count("pr_auc.py, line 21: x = = 1") == 1 and "5 of 42 tasks" in output


@pytest.mark.slow
def test_an_endless_loop_is_stopped_even_if_it_swallows_exceptions(work):
    loop = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    output = check(work, chance_level_after(loop))
    assert "was stopped" in output and "2 of 42 tasks" in output


def test_a_forbidden_library_is_refused_with_the_reason(work):
    assert "write this yourself" in check(work, chance_level_after("import scipy"))


def test_an_answer_can_import_another_and_a_helper(work):
    files = {"helpers.py": "def share(y): return y.mean()"}
    write(work, files | {"exercises/02_roc_auc/roc_auc.py": "from helpers import share"})
    code = chance_level_after("from roc_auc import share\nreturn share(y_true)")
    assert "3 of 3 tasks" in check(work, code, "exercises/03_pr_auc", status=0)


def test_selecting_rerunning_and_debugging_work(work):
    code = chance_level_after("clue = 41 + 1\n[][0]")
    assert "0 of 1 tasks" in check(work, code, "-k", "test_chance_level")
    assert "1 failed" in check(work, code, "--lf")
    assert "(Pdb) 42" in check(work, code, "--lf", "--pdb", input="p clue\nc\n")
    paused = chance_level_after("clue = 43\nif len(y_true) == 4: breakpoint()")
    assert "(Pdb) 43" in check(work, paused, "--lf", input="p clue\nc\n", status=0)


def test_a_learners_own_tests_report_as_usual(work):
    write(work, {"exercises/03_pr_auc/test_mine.py": "def test_mine():\n    assert 1 == 2\n"})
    assert "assert 1 == 2" in run("pytest", cwd=work, status=1)


def test_hidden_suites_run_only_when_asked_for(work):
    assert "needs the solutions folder" in run("pytest", "--hidden", cwd=work, status=4)
    shutil.copytree(ROOT / "solutions", work / "solutions")
    no_edge = edited("pr_auc", "positives == 0", "False")
    assert "1 of 42 tasks pass the visible checks" in check(work, no_edge, ".")
    output = check(work, no_edge, "--hidden", "exercises/03_pr_auc")
    assert "9.84 / 10 points on the hidden checks" in output


def test_the_checkout_collects_only_visible_checks():
    for arguments in ([], ["."]):
        listed = run("pytest", "--collect-only", "-q", *arguments, cwd=ROOT).splitlines()
        assert {line.split("/")[0] for line in listed if "::" in line} == {"exercises"}


def test_the_plugin_stays_out_of_other_projects(tmp_path):
    code = "import sys\ndef test_it():\n    assert 'baserate' not in sys.modules\n"
    assert "1 passed" in run("pytest", cwd=write(tmp_path, {"test_it.py": code}))


def test_hints_come_one_at_a_time_for_the_task_at_hand(work):
    write(work, {PR_AUC: HALF_RIGHT})
    hints = [run("baserate", "hint", "pr_auc", cwd=work) for _ in range(4)]
    assert [hint.count("Hint ") for hint in hints] == [1, 2, 3, 3]
    assert "average_precision" in hints[0]
    assert "no task 'x'" in run("baserate", "hint", "pr_auc", "x", cwd=work, status=2)


def test_status_and_pack(work):
    write(work, {PR_AUC: HALF_RIGHT})
    assert "2 of 42 tasks" in run("baserate", "status", cwd=work / "exercises")
    run("baserate", "pack", cwd=work)
    with zipfile.ZipFile(work / "work-answers.zip") as archive:
        assert archive.read(PR_AUC).decode() == HALF_RIGHT
        assert "exercises/03_pr_auc/pr_auc.ipynb" in archive.namelist()


def test_init_and_reset_never_lose_work(work):
    write(work, {PR_AUC: "mine", "exercises/03_pr_auc/pr_auc.ipynb": "my notes"})
    assert "Added 0 files" in run("baserate", "init", work)
    assert (work / PR_AUC).read_text() == "mine"
    run("baserate", "reset", "pr_auc", cwd=work)
    assert (work / PR_AUC).read_text() == stub("pr_auc")
    assert [path.read_text() for path in work.glob(".baserate/kept/*")] == ["mine"]


def test_watch_gives_a_verdict_on_each_save(work):
    def next_report():
        lines = iter(watcher.stdout.readline, "Watching for saves. Ctrl-C stops.\n")
        return "".join(line or pytest.fail("the watcher ended") for line in lines)

    command = [sys.executable, "-m", "baserate", "watch"]
    with subprocess.Popen(command, cwd=work, stdout=subprocess.PIPE, text=True) as watcher:
        try:
            assert "0 of 42 tasks pass" in next_report()
            for code, expected in [(HALF_RIGHT, "plain mean"), (reference("pr_auc"), "3 of 42")]:
                write(work, {"saving": code})
                (work / "saving").replace(work / PR_AUC)
                assert expected in next_report()
        finally:
            watcher.kill()
