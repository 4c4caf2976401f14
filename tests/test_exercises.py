"""The twelve exercises themselves."""

import pickle
import re
import shutil
import zlib

import pytest

from baserate.exercise.built import read_built
from support import EXERCISES, SOLUTIONS, grade, reference, run, write

pytestmark = pytest.mark.slow

# Wraps every task. With LOG it notes what the reference gives; with KNOWN it can only repeat that.
MEMORISER = """
import hashlib, pickle, zlib
import numpy as np

def _text(value):
    if isinstance(value, np.random.Generator):
        return str(value.bit_generator.state)
    if isinstance(value, dict | tuple):
        return str([_text(v) for v in (value.items() if isinstance(value, dict) else value)])
    return str((value.shape, value.tobytes())) if isinstance(value, np.ndarray) else repr(value)

class _Memory:
    def __init__(self, key, real):
        self._key, self._real = key, real

    def __getattr__(self, name):
        if name.startswith("_") or name in ("equals", "to_numpy"):
            raise AttributeError(name)
        if name.endswith("_"):
            return self._recall(self._key + name, lambda: getattr(self._real, name))
        return lambda *args, **kwargs: self._call(name, args, kwargs)

    def _call(self, name, args, kwargs):
        key = hashlib.md5((self._key + name + _text(args) + _text(kwargs)).encode()).hexdigest()
        result = self._recall(key, lambda: getattr(self._real, name)(*args, **kwargs))
        if name == "fit":
            self._key = key
        return self if name == "fit" else result

    def _recall(self, key, compute):
        if LOG:
            try:
                real = noted = compute()
            except ValueError as error:
                noted = error
            if hasattr(noted, "__next__"):
                noted = list(noted)
            if hasattr(noted, "fit") or hasattr(noted, "predict"):
                noted = "object"
            with open(LOG, "ab") as log:
                pickle.dump((key, noted), log)
        else:
            real, noted = None, KNOWN.get(key, 0.5)
        if isinstance(noted, ValueError):
            raise noted
        return _Memory(key, real) if isinstance(noted, str) and noted == "object" else noted

_real = __import__("types").ModuleType("real")
exec(REFERENCE if LOG else "", vars(_real))
globals().update({task: getattr(_Memory("", _real), task) for task in TASKS})
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The exercises with untouched stubs, whatever has been typed into the checkout's."""
    folder = tmp_path_factory.mktemp("exercises")
    run("baserate", "init", folder)
    shutil.copytree(SOLUTIONS, folder / "solutions")
    return folder


def test_verify_passes_for_one_exercise_of_each_kind(workspace):
    said = run("baserate", "verify", "pr_auc", "bayes_theorem", "count_nb", cwd=workspace)
    assert said.count(" ok ") == 3


@pytest.mark.exhaustive
def test_verify_passes_for_all_twelve(workspace):
    lines = run("baserate", "verify", cwd=workspace).splitlines()
    assert len(lines) == 12
    assert all(int(re.search(r"ok  (\d+) right", line)[1]) >= 3 for line in lines)
    assert len({m.diagnosis for e in EXERCISES.values() for m in read_built(e).mistakes}) >= 100


@pytest.mark.exhaustive
def test_memorising_the_examples_and_published_figures_earns_nothing(workspace, tmp_path):
    work = shutil.copytree(workspace, tmp_path / "work")
    programs = {}
    for name, exercise in EXERCISES.items():
        tasks = [task.name for task in exercise.tasks]
        programs[name] = f"TASKS = {tasks}\n{MEMORISER}"
        recorder = f"REFERENCE, LOG = {reference(name), str(tmp_path / name)}\n{programs[name]}"
        write(work / "exercises" / exercise.folder.name, {exercise.module_file: recorder})
    # That is the visible checks and the figures, which are all that a learner can know.
    selector = """
def pytest_collection_modifyitems(items):
    known = ("visible", "figures")
    items[:] = [item for item in items if item.get_closest_marker("check").kwargs["part"] in known]
"""
    write(work, {"conftest.py": selector})
    # Only under a debugger can an answer write outside its scratch folder.
    assert "failed" not in run("pytest", "--hidden", "--pdb", cwd=work)

    for name, exercise in EXERCISES.items():
        known = {}
        with open(tmp_path / name, "rb") as log:
            while log.peek():
                key, result = pickle.load(log)
                known |= {key: result} if len(pickle.dumps(result)) < 50_000 else {}
        packed = zlib.compress(pickle.dumps(known))
        memory = (
            f"import pickle, zlib\nLOG, KNOWN = None, pickle.loads(zlib.decompress({packed}))\n"
        )
        files = {exercise.module_file: memory + programs[name]}
        write(work / "exercises" / exercise.folder.name, files)
        write(tmp_path / "class/memoriser", files)
    assert "42 of 42 tasks" in run("pytest", cwd=work)
    tasks = grade(tmp_path / "class")["memoriser"]["tasks"]
    assert {(task["status"], task["points"]) for task in tasks} == {("failed", 0)}
