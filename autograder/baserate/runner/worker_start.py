"""How a process becomes a worker. It never loads a check or a secret itself.

A fork server imports the libraries once, locks itself in if it is to be confined, and forks a
worker on demand. Without one, `python -m baserate.runner.worker_start` is a single worker.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import warnings
from importlib.machinery import PathFinder
from pathlib import Path
from typing import NamedTuple

from baserate.runner import plotting
from baserate.runner.worker import Worker

# NumPy loads it on first use, which would be after the worker has seeded it.
_ALWAYS_LOADED = ("numpy.random",)
# A grader's fork server makes thousands of workers, so none of them should have to import these.
_COMMON_MODULES = (
    "bisect", "copy", "encodings.utf_8_sig", "fractions", "heapq", "statistics",
    "numpy.ma", "numpy.typing",
)  # fmt: skip
_USUAL_GC_THRESHOLD = 700


class WorkerSettings(NamedTuple):
    scratch: str
    libraries: list[str]
    passes_prints: bool
    confined: bool
    # Folders that a confined worker must not read even if they lie among Python's own.
    secrets: list[str]


def run_fork_server(control: socket.socket, settings: WorkerSettings) -> None:
    os.chdir(settings.scratch)
    _preload(settings)
    if settings.confined:
        from baserate.runner.sandbox import confinement  # It can be imported on Linux only.

        memory = confinement.confine_fork_server(Path.cwd(), list(map(Path, settings.secrets)))
        sys.meta_path.insert(0, _ClosedLibraries)
    gc.freeze()  # A collection in a fork would otherwise copy every page that holds an object.
    gc.set_threshold(_USUAL_GC_THRESHOLD)  # A worker's garbage counts as its memory.
    worker = 0
    while channels := socket.recv_fds(control, 1, 2)[1]:
        # Reaped only now, so the judge can never mistake another process for its worker.
        if worker:
            os.waitpid(worker, 0)
        if (worker := os.fork()) == 0:
            try:
                control.close()
                if settings.confined:
                    confinement.confine_worker(memory)
                else:
                    os.setpgid(0, 0)  # So that whatever it starts is killed with it.
                with open(channels[0], "rb") as requests, open(channels[1], "wb") as replies:
                    Worker(requests, replies, settings.passes_prints).serve()
            finally:
                os._exit(1)
        for channel in channels:
            os.close(channel)
    if worker:  # The judge has gone, and cannot stop it any more.
        os.kill(worker, signal.SIGKILL)


def _run_single_worker(incoming: int, outgoing: int, settings: WorkerSettings) -> None:
    _preload(settings)
    with open(incoming, "rb") as requests, open(outgoing, "wb") as replies:
        if requests.read(1):  # It was started ahead, and is wanted only now.
            os.chdir(settings.scratch)
            Worker(requests, replies, settings.passes_prints).serve()


def _preload(settings: WorkerSettings) -> None:
    warnings.simplefilter("ignore")
    for_plots = sorted(filter(plotting.is_plotting, settings.libraries))
    modules = [*_ALWAYS_LOADED, *(name for name in settings.libraries if name not in for_plots)]
    if settings.confined:
        modules += _COMMON_MODULES
    for name in modules:
        importlib.import_module(name)
    if "sklearn" in modules:
        _warm_up_scikit_learn()
    if for_plots:
        plotting.preload(for_plots)


def _warm_up_scikit_learn() -> None:
    for part in ("ensemble", "linear_model", "model_selection", "naive_bayes", "pipeline"):
        importlib.import_module(f"sklearn.{part}")
    # Its first distance computation looks for thread pools in /proc, which a worker cannot read.
    importlib.import_module("sklearn.metrics").pairwise_distances_argmin([[0.0]], [[0.0]])


class _ClosedLibraries:
    """Makes them absent. `from numpy import *` does without a library only if it is not found."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is None and (spec := PathFinder.find_spec(name)) and spec.origin:
            try:
                open(spec.origin, "rb").close()
            except PermissionError:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name) from None


def close_standard_streams() -> None:
    """The answer's input is empty, and what it writes past Python goes nowhere."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    os.close(nowhere)


def main() -> None:
    settings = WorkerSettings(*json.loads(sys.argv.pop()))
    incoming, outgoing = os.dup(0), os.dup(1)
    close_standard_streams()
    if settings.confined:
        os.close(outgoing)
        run_fork_server(socket.socket(fileno=incoming), settings)
    else:
        _run_single_worker(incoming, outgoing, settings)


if __name__ == "__main__":
    main()
