"""A judge in a process of its own, as seen from the process that gives it jobs."""

import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from baserate.judge.job import Graded, Job
from baserate.judge.spawning import new_judge
from baserate.judge.suite import Suite
from baserate.runner.sandbox.system import out_of_memory_kills

# Is given what the debugger says, and returns the learner's next command.
Debug = Callable[[str], str]
_OUT_OF_MEMORY = "The machine ran out of memory. Give it more, or grade with fewer jobs."


class JudgeProcess:
    """It starts with its first job, and again if it has ended."""

    def __init__(self, suite: Suite) -> None:
        self.suite = suite
        self._process: subprocess.Popen[bytes] | None = None

    def grade(self, job: Job, debug: Debug = lambda said: "continue") -> Graded:
        kills = out_of_memory_kills()
        try:
            graded = self._ask(job, debug)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.stop()
            graded = job.could_not_grade(self.suite, "The grading process ended unexpectedly.")
        except BaseException:  # After Ctrl-C, its next reply would be that to this job.
            self.stop()
            raise
        is_a_fault = graded.result.state != "graded" and not graded.result.tasks
        if is_a_fault and out_of_memory_kills() > kills:
            return job.could_not_grade(self.suite, _OUT_OF_MEMORY)
        return graded

    def stop(self) -> None:
        process, self._process = self._process, None
        if process is None:
            return
        if sys.platform == "win32":
            _stop_on_windows(process)
        process.terminate()
        process.wait()
        for stream in filter(None, [process.stdin, process.stdout]):
            with suppress(OSError):
                stream.close()

    def _ask(self, job: Job, debug: Debug) -> Graded:
        messages: list[object] = [job] if self._process else [self.suite, job]
        process = self._process = self._process or new_judge()
        assert process.stdin and process.stdout
        while True:
            for message in messages:
                pickle.dump(message, process.stdin)
            process.stdin.flush()
            reply: Graded | str = pickle.load(process.stdout)
            if isinstance(reply, Graded):
                return reply
            messages = [debug(reply)]


def _stop_on_windows(process: "subprocess.Popen[bytes]") -> None:
    """There, a judge that is terminated cannot clean up, or stop its worker."""
    import psutil

    from baserate.runner.watchdog import kill

    with suppress(OSError):
        if process.stdin:
            process.stdin.close()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        with suppress(psutil.Error):
            kill(psutil.Process(process.pid))
