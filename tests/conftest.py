import os
import shutil

import pytest

from support import run
from term import Term


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keep caches, secrets and Jupyter's settings out of the real home folder."""
    home = tmp_path_factory.mktemp("home")
    for name in ("XDG_CACHE_HOME", "XDG_STATE_HOME", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR"):
        os.environ[name] = str(home / name.lower())
    os.environ["IPYTHONDIR"] = str(home / "ipython")
    # jsonschema can do without this, and it adds two seconds to each of many nbgrader commands.
    (home / "rfc3987_syntax.py").write_text("raise ImportError")
    os.environ["PYTHONPATH"] = str(home)
    os.environ["COLUMNS"] = "200"
    for name in [name for name in os.environ if name.startswith("PYTEST_XDIST")]:
        del os.environ[name]


@pytest.fixture(scope="session")
def untouched(tmp_path_factory, private_home):
    folder = tmp_path_factory.mktemp("learner") / "work"
    run("baserate", "init", folder)
    return folder


@pytest.fixture
def work(untouched, tmp_path):
    """A learner's new workspace."""
    return shutil.copytree(untouched, tmp_path / "work")


@pytest.fixture(scope="session")
def handed_out(tmp_path_factory, private_home):
    course = Term(tmp_path_factory.mktemp("term") / "course")
    course.configure()
    course("handout", "hw")
    return course


@pytest.fixture
def term(handed_out, tmp_path):
    """A course whose one assignment has been handed out."""
    return handed_out.copy(tmp_path / "course")
