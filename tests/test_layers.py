"""The engine's imports go one way, and it knows no exercise by name."""

import re

from baserate.exercise.catalog import PACKAGE, engine_files
from support import EXERCISES

ARCHITECTURE = (PACKAGE.parents[1] / "docs/architecture.md").read_text()
LAYERS = re.findall(r"^\| `([\w/]+)/` \|", ARCHITECTURE, re.M)
MODULES = [path for path in engine_files() if path.suffix == ".py"]


def layer_of(path):
    """The longest listed folder that a path lies in. None for a top-level file."""
    return max((name for name in LAYERS if path.startswith(f"{name}/")), key=len, default=None)


def test_each_folder_imports_only_from_those_listed_before_it():
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in MODULES}
    assert {layer_of(name) for name in paths if "/" in name} == set(LAYERS)
    for name, path in paths.items():
        if name in ("__init__.py", "__main__.py"):
            continue
        # `baserate.datasets` finds a data set through the catalogue.
        own = layer_of(name) or "exercise"
        modules = re.findall(r"from baserate\.([\w.]+)", path.read_text())
        imported = {layer_of(module.replace(".", "/") + "/") for module in modules}
        assert imported <= {None, *LAYERS[: LAYERS.index(own) + 1]}, name


def test_every_file_that_the_architecture_names_exists():
    named = set(re.findall(r"`((?:\w+/)*\w+\.py)`", ARCHITECTURE)) - {"pr_auc.py"}
    assert len(named) > 30
    assert [name for name in named if not (PACKAGE / name).is_file()] == []


def test_no_exercise_is_named_in_a_string():
    names = re.compile(f"[\"']({'|'.join(EXERCISES)})[\"']")
    assert [path for path in MODULES if names.search(path.read_text())] == []
