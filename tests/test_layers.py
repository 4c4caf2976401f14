"""The engine's imports go one way, and it knows no exercise by name."""

import re

from baserate.exercise.catalog import PACKAGE, engine_files
from support import EXERCISES

LAYERS = re.findall(
    r"^\| `(\w+)/` \|", (PACKAGE.parents[1] / "docs/architecture.md").read_text(), re.M
)
MODULES = [path for path in engine_files() if path.suffix == ".py"]


def test_each_folder_imports_only_from_those_listed_before_it():
    assert set(LAYERS) == {
        path.relative_to(PACKAGE).parts[0] for path in MODULES if path.parent != PACKAGE
    }
    for path in set(MODULES) - {PACKAGE / "__init__.py", PACKAGE / "__main__.py"}:
        own = path.relative_to(PACKAGE).parts[0]
        imported = set(re.findall(r"from baserate\.(\w+)", path.read_text())) & set(LAYERS)
        assert imported <= set(LAYERS[: LAYERS.index(own) + 1] if own in LAYERS else []), path


def test_no_exercise_is_named_in_a_string():
    names = re.compile(f"[\"']({'|'.join(EXERCISES)})[\"']")
    assert [path for path in MODULES if names.search(path.read_text())] == []
