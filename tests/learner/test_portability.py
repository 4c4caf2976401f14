"""What troubles Windows, as far as Linux can show it. tests/platforms/windows.py has the rest."""

import os
import re
import subprocess
import sys

from awkward import AWKWARD_FILES, PRINTS
from baserate.work.contents import read_contents
from support import ROOT, chance_level_after, put_answers, run, stub, write
from term import RIGHT, baserate, zipped


def test_a_print_outside_the_code_page_leaves_the_scoreboard_whole(work):
    put_answers(work, {"pr_auc": chance_level_after(PRINTS)})
    old = {"PYTHONIOENCODING": "cp1252"}
    said = run("pytest", "exercises/03_pr_auc", cwd=work, status=1, env=old)
    assert "    | qiym\\u0259t \\u2713" in said.splitlines()


def test_a_pipe_gets_utf8_whatever_the_locale():
    code = "from baserate.console import *; prepare_streams(); print('N\\u0259rmin')"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": ""}
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=ascii_only) == "Nərmin\n".encode()
    )


def test_an_upload_is_stored_under_names_that_windows_takes_and_graded_as_it_came(term):
    term.grade({"ada_1_2_what?.zip": zipped(AWKWARD_FILES), "ada_1_3_Screenshot 10:42?.png": ""})
    assert term.scores() == {"ada_1": 10}
    stored = list((term.folder / "submitted/ada_1/hw").rglob("*"))
    assert sum(path.is_file() for path in stored) == len(AWKWARD_FILES) + 1
    assert len({str(path).lower() for path in stored}) == len(stored)
    refused = re.compile(r"[<>:?]|[. ]$|^(aux|con|nul)(\.|$)")
    assert not [path for path in stored if refused.search(path.name)]
    assert list(term.feedback()) == ["feedback_1_2_what_.zip"]


def test_a_name_that_only_looks_renamed_hides_no_file(tmp_path):
    files = dict.fromkeys(["a.py", "a (renamed).py", "b (renamed).py"], "")
    assert read_contents(write(tmp_path, files)).modules.keys() == files.keys()


def test_a_stub_with_windows_line_ends_is_untouched(work, monkeypatch):
    monkeypatch.chdir(put_answers(work, {"pr_auc": stub("pr_auc").replace("\n", "\r\n")}))
    assert "Your version" not in baserate("reset", "pr_auc")


def test_git_on_windows_checks_scripts_out_as_they_are(tmp_path):
    script = "tools/windows_python.sh"
    write(tmp_path, {name: (ROOT / name).read_bytes() for name in (script, ".gitattributes")})
    for command in ("init", "add .", "checkout-index --all --prefix=out/"):
        git = ["git", "-c", "core.autocrlf=true", *command.split()]
        subprocess.run(git, cwd=tmp_path, check=True, capture_output=True)
    assert b"\r" not in (tmp_path / "out" / script).read_bytes()


def test_no_documented_command_has_a_comment_that_cmd_would_pass_on(handed_out):
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    blocks = [b for page in pages for b in re.findall(r"```sh\n(.*?)```", page.read_text(), re.S)]
    blocks += re.findall(
        r"^    \S.*", (handed_out.folder / "release/hw/README.md").read_text(), re.M
    )
    assert blocks and not [block for block in blocks if re.search(r"(^|\s)#", block)]


def test_a_folder_with_brackets_in_its_name_is_checked(work, tmp_path):
    moved = put_answers(work, {"pr_auc": RIGHT}).rename(tmp_path / "ML [2027]")
    assert "3 of 42 tasks" in run("baserate", "status", cwd=moved)
