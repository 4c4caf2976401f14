"""At home an answer runs in a worker too, so it can harm neither the run nor the folder."""

import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from awkward import WAITS
from support import EXERCISES, chance_level_after, put_answers, run, starting_with, write

pytestmark = pytest.mark.slow

LESSON = "exercises/03_pr_auc"
# With `**` for `*`, the search for a small edit would never end.
HUGE_IF_EDITED = """
def chance_level(y_true):
    big = 10**9
    return big * big % 7 + y_true.max() + len(y_true) ** 0.5
"""


def with_first_lines(**by_exercise):
    return {
        n: starting_with(n, EXERCISES[n].tasks[0].name, code) for n, code in by_exercise.items()
    }


def hurry(work):
    """Give the checks half a second each, so that this test need not wait five."""
    hook = "from baserate.checks import rules\nrules.CHECK_SECONDS = 0.5\n"
    return write(work, {"conftest.py": hook})


@pytest.mark.parametrize("wait", WAITS)
def test_an_answer_that_never_returns_is_stopped_with_its_line_and_its_prints(work, wait):
    put_answers(hurry(work), {"pr_auc": chance_level_after(f"print('begun')\n{WAITS[wait]}")})
    said = run("pytest", LESSON, cwd=work, status=1)
    assert "was stopped at\n    pr_auc.py, line 2" in said and "| begun" in said
    assert "2 passed, 1 out of time" in said


@pytest.mark.parametrize(
    "ending",
    ["import os; os._exit(0)", "import ctypes; ctypes.string_at(0)", "raise KeyboardInterrupt"],
)
def test_an_answer_that_ends_its_process_gets_a_verdict(work, ending):
    put_answers(work, {"pr_auc": chance_level_after(ending)})
    assert "2 passed, 1 crashed" in run("pytest", LESSON, cwd=work, status=1)
    assert "2 passed, 1 crashed" in run("baserate", "status", cwd=work)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_pytest_stops_the_answer(work, tmp_path, monkeypatch, how):
    monkeypatch.setenv("TMPDIR", str(temporary := write(tmp_path / "temporary", {})))
    put_answers(work, {"pr_auc": chance_level_after("open('begun', 'w')\nsum(range(10**11))")})
    command = [sys.executable, "-m", "pytest", LESSON]
    # A shell starts a background job with Ctrl-C ignored, and its children would inherit that.
    hears_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        command, cwd=work, stdout=subprocess.PIPE, text=True, preexec_fn=hears_ctrl_c
    ) as process:
        while not any(temporary.rglob("begun")) and process.poll() is None:
            time.sleep(0.02)
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(how)
        said = process.communicate()[0]
    assert started and "tasks pass" not in said
    _, left = psutil.wait_procs(started, timeout=2)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


def test_an_edit_that_never_ends_does_not_stop_the_search(work):
    put_answers(work, {"pr_auc": HUGE_IF_EDITED})
    assert "1 wrong, 2 to do" in run("pytest", LESSON, cwd=work, status=1)

    # An edit further down the list, behind one that hangs, is still found.
    mendable = "def chance_level(y):\n    big = 999_999_999\n    square = big * big\n"
    put_answers(work, {"pr_auc": f"{mendable}    return y.sum() / (len(y) + 1)"})
    assert "Look at pr_auc.py, line 4" in run("pytest", LESSON, cwd=work, status=1)


@pytest.mark.parametrize("options", [[], ["--pdb"]])
def test_an_answers_files_stay_out_of_the_learners_folder(work, options):
    modules = with_first_lines(
        pr_auc="open('log.txt', 'a').write('called')",
        roc_auc="import pathlib\npathlib.Path(__file__).with_name('log.txt').write_text('called')",
        thresholds="import os\nos.makedirs('out', exist_ok=True)\nnp.savetxt('out/log.txt', [1])",
    )
    assert "7 of 42 tasks" in run("pytest", *options, cwd=put_answers(work, modules))
    assert not list(work.rglob("log.txt"))


@pytest.mark.parametrize("change", ["open({!r}, 'w')", "os.remove({!r})", "os.rename({!r}, 'x')"])
def test_a_file_of_the_learners_cannot_be_changed_by_its_full_name(work, change):
    notes = write(work, {"notes.txt": "mine"}) / "notes.txt"
    put_answers(work, {"pr_auc": chance_level_after(f"import os\n{change.format(str(notes))}")})
    assert "only in the current folder" in run("pytest", LESSON, cwd=work, status=1)
    assert notes.read_text() == "mine"


def test_prints_are_passed_on_within_a_limit(work):
    put_answers(work, {"pr_auc": chance_level_after("print('got', y_true, end='!')")})
    assert "got [0 0 0 1]!got [1 1 0]!" in run("pytest", "-s", LESSON, cwd=work)
    put_answers(work, {"pr_auc": chance_level_after("for n in range(10**5): print(n)\nreturn 9")})
    assert "| 19\n    | ... and much more" in run("pytest", LESSON, cwd=work, status=1)


def test_only_a_breakpoint_that_is_reached_lifts_the_time_limit(work):
    code = chance_level_after("if len(y_true) > 99: breakpoint()\nwhile True: pass")
    put_answers(hurry(work), {"pr_auc": code})
    assert "1 out of time" in run("pytest", LESSON, cwd=work, status=1)
    put_answers(work, {"pr_auc": chance_level_after("clue = 44\nimport pdb; pdb.set_trace()")})
    assert "(Pdb) 44" in run("pytest", LESSON, cwd=work, input="p clue\n" + "c\n" * 9)
    assert "3 of 42 tasks" in run("baserate", "status", cwd=work), "nobody is there to debug"


def test_a_debugger_that_runs_pytest_stops_in_the_answer(work):
    put_answers(work, {"pr_auc": chance_level_after("clue = 45\npass")})
    typed = f"tbreak {work / LESSON}/pr_auc.py:22\nc\np clue\nc\nq\n"
    assert "(Pdb) 45" in run("pdb", "-m", "pytest", "-s", LESSON, cwd=work, input=typed)


def test_a_missing_module_is_pointed_out(work):
    (work / LESSON / "pr_auc.py").unlink()
    assert "pr_auc.py is missing. `baserate reset pr_auc`" in run("pytest", cwd=work)


def test_tasks_that_pass_share_one_worker(work):
    put_answers(work, {"pr_auc": chance_level_after("pass") + "print('loaded once')"})
    assert run("pytest", "-s", LESSON, cwd=work).count("loaded once") == 1
