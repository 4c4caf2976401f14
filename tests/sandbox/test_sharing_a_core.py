import os

import pytest

from baserate.answers.answer import Answer
from baserate.answers.host import MODULE, NoResult, Request
from baserate.answers.sources import Program, Source
from baserate.sandbox.host import Sandbox

CODE = b"import os\ndef cores(): return os.sched_getaffinity(0)\ndef die(): os._exit(1)"


def test_a_judge_shares_one_core_with_its_worker_and_is_free_again_after_a_crash():
    def call(name):
        return sandbox.ask(Request("call", MODULE.number, name, (), {})).value

    sandbox, every_core = Sandbox(True, []), os.sched_getaffinity(0)
    try:
        sandbox.hold(Answer(Program("m", {"m": Source("m.py", CODE)}, ())), [], 5)
        assert call("cores") == os.sched_getaffinity(0) and len(call("cores")) == 1
        with pytest.raises(NoResult):
            call("die")
        assert os.sched_getaffinity(0) == every_core
    finally:
        sandbox.close()
