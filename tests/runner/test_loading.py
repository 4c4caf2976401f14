"""Loading a program and calling it, in a worker."""

import numpy as np
import pandas as pd
import pytest

from baserate.runner.answer import Answer
from baserate.runner.launcher import Placement
from baserate.runner.protocol import MODULE, NoResult, Request, StandIn, Start
from baserate.runner.runner import Runner
from baserate.work.program import Program, Script, Source

DOUBLE = "def double(x):\n    return 2 * x\n"
USES_DOUBLE = "def task(x):\n    return double(x) + 1\n"


@pytest.fixture(scope="module")
def loaded():
    """Gives a runner that holds the code, and the errors at its top level."""

    def load(code, **others):
        def script(name, text, tasks=()):
            source = Source(f"{name}.py", text.encode())
            return Script(source.filename, name, (source,), {t: f"{name}.{t}" for t in tasks})

        modules = {name: script(name, text) for name, text in others.items()}
        answer = Answer(
            Program("mine", script("mine", code, ["double", "task"]), ("numpy",), modules)
        )
        runner.hold(answer, Start("", {}, 5))
        return runner, answer.loaded.errors + answer.stops.warnings

    runner = Runner(Placement(at_home=True))
    yield load
    runner.close()


def call(host, name, *args, **kwargs):
    return host.ask(Request("call", MODULE.number, name, args, kwargs))


def failure(host, name, *args):
    with pytest.raises(NoResult) as raised:
        call(host, name, *args)
    return raised.value


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("print(1 / 0)", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("import sklearn", "write this yourself"),
        ("input()", "nobody is there"),
    ],
)
def test_a_failing_top_level_line_is_reported_and_skipped(loaded, line, said):
    host, (error,) = loaded(f"{line}\n{DOUBLE}")
    assert said in error and f"mine.py, line 1: {line}" in error
    assert call(host, "double", 4).value == 8


def test_a_refused_import_costs_only_the_task_that_needs_it(loaded):
    host, _ = loaded(f"import math, scipy\n{DOUBLE}def task(x):\n    return scipy.pi")
    assert call(host, "double", 1).value == 2
    assert failure(host, "task", 1).kind == "unloadable"


@pytest.mark.parametrize(
    ("broken", "line"),
    [
        ("def task(x):\n    return = 1\n", 2),
        ("def task(x):\n    return (x + 1\n", 2),
        ("def task(x):\n    y = [x,\n    return y\n", 2),
        ("def task(x)\n    return x\n", 1),
        ("def task(x):\n", 1),
        ("def task(x):\n    y = x\n      return y\n", 3),
        ('def task(x):\n    """Never closed.\n    return x\n', 2),
        ('def task(x):\n    """Closed.\nNot indented.\n"""\n    return "x\n', 2),
        ("@wrong(\ndef task(x):\n    return x\n", 1),
    ],
)
def test_a_syntax_error_costs_its_own_function_and_is_told_once(loaded, broken, line):
    documented = 'def double(x):\n    """Twice x."""\n    return TWO * x\n'
    host, errors = loaded(f"{broken}\n\nTWO = 2\n{documented}")
    assert call(host, "double", 4).value == 8 and len(errors) == 1
    failed = failure(host, "task", 1)
    assert failed.kind == "unloadable" and "Error" in failed.error
    assert failed.places[0][:2] == ("mine.py", line)


def test_a_syntax_error_in_a_method_leaves_the_other_methods(loaded):
    code = "class Box:\n    def good(self): return 1\n    @property\n    def bad(self):\n"
    code += "        return (2\n    def last(self): return 3\n"
    host, _ = loaded(f"{code}def double(x): return Box().good() + Box().last()\ntask = Box().bad")
    assert call(host, "double", 0).value == 4
    assert failure(host, "task").places[-1] == ("mine.py", 5, "return (2")


def test_a_missing_or_untouched_task_is_to_do(loaded):
    host, _ = loaded("def double(x):\n    raise NotImplementedError")
    assert failure(host, "double", 1).kind == failure(host, "task", 1).kind == "todo"


@pytest.mark.parametrize("demo", ["while True: pass", "import os; os._exit(1)", "double(4)"])
def test_a_line_that_ends_the_worker_is_skipped_and_the_rest_is_loaded(loaded, demo):
    hangs = "def double(x):\n    while x: pass\n"
    code = f"TABLE = {{}}\n{hangs}{demo}\nfor n in range(3): TABLE[n] = n\ntask = TABLE.get"
    host, (error,) = loaded(code)
    assert "was skipped" in error and "mine.py, line 4" in error
    assert call(host, "task", 2).value == 2


def test_a_slow_line_that_a_task_needs_gets_more_time_than_a_demo(loaded):
    slow = "def set_up():\n    global K\n    time.sleep(2.3)\n    K = 7\n"
    host, errors = loaded(f"import time\n{slow}set_up()\ndef task(): return K")
    assert (errors, call(host, "task").value) == ([], 7)


def test_the_learners_own_modules_and_packages_can_be_imported(loaded):
    code = "import tools.sums\ndef task(x):\n    return tools.sums.double(x)"
    assert call(loaded(code, **{"tools.sums": DOUBLE})[0], "task", 3).value == 6
    code = "def task(x):\n    from tools import double\n    return double(x)"
    assert call(loaded(code, tools=DOUBLE)[0], "task", 3).value == 6


def test_a_call_to_another_task_is_seen_and_can_be_replaced(loaded):
    host, _ = loaded(f"def double(x):\n    return 0\n{USES_DOUBLE}")
    host.begin(Start("mine.task", {}, 5))
    assert (call(host, "task", 3).value, list(host.called)) == (1, ["mine.double"])
    host.begin(Start("mine.task", {"mine.double": StandIn(DOUBLE, None)}, 5))
    assert call(host, "task", 3).value == 7


@pytest.mark.parametrize(
    ("argument", "harmless", "change"),
    [
        (np.array([2.0, np.nan, 1.0]), "np.sort(x)", "x.sort()"),
        (np.zeros(4), "x.reshape(2, 2)", "x.resize((2, 2), refcheck=False)"),
        (np.array([[1], "a"], dtype=object), "x[0] + [2]", "x[0].append(2)"),
        ({"a": np.ones(2), "b": float("nan")}, "x['a'] * 2", "x['a'] *= 2"),
        (({1}, np.random.default_rng(0)), "x[1].random()", "x[0].add(2)"),
        (pd.DataFrame({"a": [1.0, np.nan], "b": ["c", "d"]}), "x.a + 1", "x.loc[0, 'b'] = 'e'"),
        (pd.Series([1, 2]), "x.sum()", "x.index = [5, 6]"),
    ],
)
def test_a_changed_argument_is_named_and_the_checks_own_is_safe(loaded, argument, harmless, change):
    code = f"import numpy as np\ndef double(x):\n    {harmless}\ndef task(n, x):\n    {change}"
    host, before = loaded(code)[0], repr(argument)
    assert call(host, "double", argument).changed_argument is None
    assert call(host, "task", 0, argument).changed_argument == "x"
    assert call(host, "task", 0, x=argument).changed_argument == "x"
    assert repr(argument) == before
