"""`baserate new`: a small exercise that works, for an author to turn into their own."""

import keyword
import re
import sys
from pathlib import Path

from baserate.errors import UserError
from baserate.exercise.catalog import KIT, PACKAGE, Exercise, read_exercise, read_exercises
from baserate.storage import write_whole
from baserate.work.workspace import PYTEST_INI

_TEMPLATE = PACKAGE / "authoring" / "template"


def scaffold(root: Path, name: str) -> Exercise:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,39}", name) or keyword.iskeyword(name):
        raise UserError(f"{name!r} cannot be a module's name. Use a-z, digits and _.")
    existing = [*read_exercises(KIT / "exercises"), *read_exercises(root / "exercises")]
    if name in sys.stdlib_module_names or any(exercise.name == name for exercise in existing):
        raise UserError(f"There is already an exercise or a Python module named {name}.")
    folder = f"{1 + max((int(exercise.number) for exercise in existing), default=0):02}_{name}"
    if (root / "solutions" / folder).exists():
        raise UserError(f"{root / 'solutions' / folder} already exists.")
    for path in _TEMPLATE.glob("*/*.txt"):
        destination = root / path.parent.name / folder / path.stem.replace("NAME", name)
        write_whole(destination, path.read_text("utf-8").replace("NAME", name))
    if root.resolve() != KIT and not (root / "pytest.ini").exists():
        write_whole(root / "pytest.ini", PYTEST_INI.format(checks="exercises"))
    return read_exercise(root / "exercises" / folder)
