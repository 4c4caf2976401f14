"""Notebooks drawn from students' habits get the points that a real kernel says they have earned.

NOTEBOOKS=500 and SEED=2 try more of them, and others.
"""

import ast
import os
import random
import textwrap

import pytest

from baserate.work.statements import needed_by
from notebooks import kernel, lesson, with_cells
from support import grade, reference, stub, tasks_of, write

pytestmark = pytest.mark.slow

CURVE = needed_by("precision_recall_curve", reference("pr_auc"))
FILES = {
    "helpers.py": "import numpy as np\ndef average(y): return np.mean(y)\ndef same(x): return x",
    "curves.py": CURVE.replace("def precision_recall_curve", "def curve"),
}
# For each task: its parameters, and an expression that is right and one that is wrong.
TASKS = {
    "chance_level": ("y", "sum(y.tolist()) * N / len(y)", "0.5"),
    "precision_recall_curve": ("y, s", "curves.curve(y, s)", "curves.curve(y, -s)"),
}
# Each is the cells of one way to write a task.
WAYS = [
    ["def {task}({names}):\n    return {result}"],
    ["def {task}({names}):\n    return {result}\n\n{demo}"],
    ["%%time\ndef {task}({names}):\n    return {result}"],
    ["%%capture\ndef {task}({names}):\n    return {result}"],
    ["    def {task}({names}):\n        return {result}"],
    ["{task} = lambda {names}: {result}"],
    ["def helper({names}): return {result}", "def {task}({names}): return helper({names})"],
    ["def {task}({names}): return helper({names})", "def helper({names}): return {result}"],
    ["def bill({names}): return {result}", "{task} = bill"],
    ["def inner(k, {names}): return {result}", "{task} = functools.partial(inner, 0)"],
    ["def {task}({names}): return {result}", "{task} = twice_wrapped({task})"],
    ["def {task}({names}):\n    m = %time {result}\n    return m"],
    ["def {task}({names}):\n    !true\n    return [y for y in [{result}]][0]"],
    ["%run helpers.py", "def {task}({names}): return same({result})"],
    ["class Box: pass", "Box.get = lambda self, {names}: {result}", "{task} = Box().get"],
    ["try:\n    import nothing\nexcept ImportError:\n    def {task}({names}): return {result}"],
    ["def make():\n    global {task}\n    def {task}({names}): return {result}", "make()"],
    ["if __name__ == '__main__':\n    def {task}({names}): return {result}"],
]
NOISE = [
    *("sum = 0", "N = 1000", "N = 1", "del sum", "helper = None", "def helper(*a): return 0"),
    *(
        "y = [1, 2]",
        "files = !ls",
        "%matplotlib inline",
        "np.mean?",
        "print(1",
        "1 / 0",
        "curves = 3",
    ),
    *("%%bash\ntrue", "%timeit -n1 -r1 len([])", "raise SystemExit", "same = lambda x: 0"),
    "if False:\n    def chance_level(y): return 9",
    "def chance_level(y):\n    return (",
    "for N in range(2): pass",
    "# def precision_recall_curve(y, s): pass",
]
FIRST = """
import functools, curves
N = 1
def twice_wrapped(f): return functools.wraps(f)(lambda *arguments: f(*arguments))
"""
# Gives each task's identity, and whether it is right.
PROBE = """
def probe():
    import contextlib, io, curves, numpy
    y, s = numpy.array([0, 1, 1, 0, 0]), numpy.array([0.1, 0.9, 0.4, 0.5, 0.2])
    found = {}
    for task, given, right in [
        ("chance_level", [y], 0.4), ("precision_recall_curve", [y, s], curves.curve(y, s))
    ]:
        value, is_right = get_ipython().user_ns.get(task), False
        with contextlib.suppress(Exception), contextlib.redirect_stdout(io.StringIO()):
            is_right = bool(numpy.allclose(value(*given), right))
        probe.alive.append(value)
        found[task] = (id(value) if callable(value) else None, is_right)
    return found
probe.alive = []
"""


def drawn_cells(chance):
    cells = [FIRST]
    for _ in range(chance.randint(2, 4)):
        task = chance.choice(list(TASKS))
        names, right, wrong = TASKS[task]
        demo = f"{task}(*[np.array([0, 1])] * {len(names.split())})"
        terms = {"task": task, "names": names, "result": chance.choice([right, right, wrong])}
        cells += [cell.format(demo=demo, **terms) for cell in chance.choice(WAYS)]
        cells += chance.sample(NOISE, chance.randint(0, 3))
    return cells


def right_in_a_kernel(run, cells):
    """The tasks that are right after the last cell for them, or at the end."""
    run("%reset -f\nimport numpy as np")
    before, after_last_cell = {}, {}
    for cell in cells:
        run(cell)
        now = ast.literal_eval(run("__import__('probing').probe()"))
        for task, (identity, is_right) in now.items():
            if identity and identity != before.get(task):
                after_last_cell[task] = is_right
            before[task] = identity
    return {task for task in TASKS if after_last_cell.get(task) or now[task][1]}


def test_a_task_has_its_points_just_when_a_kernel_finds_it_right(tmp_path):
    chance = random.Random(os.environ.get("SEED", "1"))
    students = {f"s{n}": drawn_cells(chance) for n in range(int(os.environ.get("NOTEBOOKS", "40")))}
    probing = "from IPython import get_ipython\n" + PROBE
    with kernel(write(tmp_path / "kernel", FILES | {"probing.py": probing})) as run:
        right = {name: right_in_a_kernel(run, cells) for name, cells in students.items()}
    for name, cells in students.items():
        last = chance.choice([[], [stub("pr_auc")]])
        notebook = with_cells(lesson("pr_auc"), *cells, *last)
        write(tmp_path / "class" / name, FILES | {"hw.ipynb": notebook})
    graded = grade(tmp_path / "class")
    for name, cells in students.items():
        tasks = tasks_of(graded[name])
        points = {task: tasks[task]["points"] for task in TASKS}
        earned = {task: tasks[task]["max_points"] if task in right[name] else 0 for task in TASKS}
        assert points == earned, textwrap.indent("\n---\n".join(cells), "  ")
    assert {len(tasks) for tasks in right.values()} == {0, 1, 2}
