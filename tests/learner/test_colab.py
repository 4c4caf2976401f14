"""The notebook for Colab, in a new environment with Colab's versions. Colab itself is not tried."""

import json
import os
import shutil
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from baserate.work.statements import needed_by
from notebooks import as_colab_saves, kernel
from support import HALF_RIGHT, auto_scores, reference, run, write
from term import baserate

pytestmark = pytest.mark.slow

# From googlecolab/backend-info. Colab has Python 3.13; COLAB_PYTHON=3.13 takes that too.
COLAB = [
    *("ipykernel==6.17.1", "ipython==7.34.0", "matplotlib==3.10.0", "numpy==2.1.3", "pip"),
    *("pandas==2.2.3", "psutil==5.9.5", "pytest==8.4.2", "scikit-learn==1.6.1", "setuptools"),
]
# What Colab's upload dialogue does: it takes several files, and saves them.
UPLOAD = """
import pathlib, shutil, sys, types
def upload():
    saved = [shutil.copy(path, name) for name, path in {!r}.items()]
    return {{name: pathlib.Path(name).read_bytes() for name in saved}}
sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=upload))
"""
# How Colab gives the notebook that is on the screen.
ON_THE_SCREEN = """
request = lambda kind, timeout_sec: {{"ipynb": __import__("json").loads({!r})}}
sys.modules["google.colab._message"] = types.SimpleNamespace(blocking_request=request)
"""


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """Its environment, which is also a kernel named colab."""
    folder = tmp_path_factory.mktemp("colab") / "env"
    run("uv", "venv", "--python", os.environ.get("COLAB_PYTHON", sys.executable), folder)
    run("uv", "pip", "install", "--python", folder, *COLAB)
    argv = [str(folder / "bin/python"), "-m", "ipykernel", "-f", "{connection_file}"]
    spec = json.dumps({"argv": argv, "display_name": "colab", "language": "python"})
    write(type(folder)(os.environ["JUPYTER_DATA_DIR"]), {"kernels/colab/kernel.json": spec})
    return folder


def installed(environment):
    return set(run("uv", "pip", "freeze", "--quiet", "--python", environment).split())


def solved(text, name, module):
    notebook = json.loads(text)
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        if cell["id"].startswith(f"{name}-stub"):
            task = source.split()[1].partition("(")[0].rstrip(":")
            others = [
                line.split()[1].partition("(")[0]
                for line in module.split("\n")
                if line[:4] == "def "
            ]
            cell["source"] = needed_by(task, module, [n for n in others if n[0] != "_"])
        elif cell["id"] == f"{name}-written-answer":
            cell["source"] = "Prevalence fell."
    return notebook


def from_top_to_bottom(cell, notebook):
    said = [cell("".join(c["source"])) for c in notebook["cells"] if c["cell_type"] == "code"]
    assert [text for text in said if "Traceback" in text or "UsageError" in text] == []
    return "\n".join(said)


def test_from_an_uploaded_handout_to_the_gradebook(colab, term, tmp_path):
    term.configure(base='[assignments.hw]\nexercises = ["roc_auc", "pr_auc"]\n')
    assert "hw-colab.ipynb" in term("handout", "hw")
    handout = term.folder / "out/hw-handout.zip"
    assert handout.stat().st_size < 2 * 2**20
    text = (term.folder / "out/hw-colab.ipynb").read_text()
    before, content = installed(colab), write(tmp_path / "content", {})
    with kernel(content, kernel_name="colab") as cell:
        set_up = "".join(json.loads(text)["cells"][1]["source"])
        wrong = str(term.folder / "baserate.toml")
        cell(UPLOAD.format({"hw-handout.zip": wrong}))
        assert "was not found. Run this cell again" in cell(set_up)
        with zipfile.ZipFile(handout) as opened:
            opened.extractall(tmp_path / "unzipped/hw-handout")
        again = shutil.make_archive(tmp_path / "again", "zip", tmp_path / "unzipped")
        cell(UPLOAD.format({"notes.txt": wrong, "Archive.zip": again}))
        said = from_top_to_bottom(cell, json.loads(text))
        assert said.count(": to do") == 5 and "already loaded" not in said
        notebook = solved(
            json.dumps(solved(text, "roc_auc", reference("roc_auc"))), "pr_auc", HALF_RIGHT
        )
        said = from_top_to_bottom(cell, notebook)
        assert said.count(": passed") == 4 and "plain mean" in said and "<Figure" in said
        assert "roc_auc: 2 of 2" in cell("%score roc_auc  # After its sklearn namesake.")
        assert "Download .ipynb" in cell("%pack") and "rectangle" in cell("%hint")
        cell(ON_THE_SCREEN.format(as_colab_saves(json.dumps(notebook))))
        said = cell("%pack")
        assert '"Prevalence fell."' in said and "the checks fail for 1 task" in said
    assert {line.partition("=")[0] for line in installed(colab) ^ before} <= {
        "cloudpickle",
        "msgspec",
        "pure-eval",
    }

    term.grade({"ada_1_2_Copy_of_hw_colab.ipynb": as_colab_saves(json.dumps(notebook))})
    scores = auto_scores(term.folder)["ada_1"]
    assert sum(filter(None, scores.values())) == 15 and term.scores() == {"ada_1": "needs marking"}
    assert (
        term.feedback()
        and "Prevalence fell." in (term.folder / "autograded/ada_1/hw/hw.ipynb").read_text()
    )

    term.grade({"bob_2_3_hw-colab.ipynb": as_colab_saves(text)})
    assert term.scores()["bob_2"] == 0


def test_a_learner_without_a_course_fetches_the_kit_from_an_address(colab, tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/gaussian_nb-kit.zip"
        baserate("colab", "10", "--output", tmp_path / "site", "--url", url)
        path = tmp_path / "site/gaussian_nb-colab.ipynb"
        notebook = solved(path.read_text(), "gaussian_nb", reference("gaussian_nb"))
        with kernel(write(tmp_path / "content", {}), kernel_name="colab") as cell:
            assert "5 of 5 tasks pass" in from_top_to_bottom(cell, notebook)
        server.shutdown()
    names = zipfile.ZipFile(tmp_path / "site/gaussian_nb-kit.zip").namelist()
    assert [name for name in names if name.endswith((".csv", ".npz"))] == [
        "gaussian_nb/data/covid_numeric.csv"
    ]
    path.write_text("my work")
    assert "may hold your work" in baserate("colab", "10", "--output", path.parent, status=2)


def test_the_colab_notebook_in_jupyterlab_keeps_its_work_over_a_save(term):
    term("handout", "hw")
    folder = term.folder / "out"
    notebook = solved((folder / "hw-colab.ipynb").read_text(), "pr_auc", reference("pr_auc"))
    with kernel(folder) as cell:
        from_top_to_bottom(cell, notebook)
        write(folder, {"hw-colab.ipynb": json.dumps(notebook)})
        assert "3 of 3 tasks pass" in cell("%score pr_auc")
