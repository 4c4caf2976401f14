"""The untrusted side. `python -m baserate.runner.worker` never loads a check or a secret.

Confined, it is a fork server: it imports the allowed libraries once, locks itself in, and forks a
worker on demand. Unconfined, it is a single worker on its standard input and output.
"""

import gc
import importlib
import io
import json
import os
import pickle
import socket
import sys
import warnings
from importlib.machinery import PathFinder
from pathlib import Path
from typing import IO, NoReturn

from baserate.runner import wire
from baserate.runner.host import LocalHost, NoResult, Request, Start
from baserate.work.program import Program

# Imported once here, so that no fork has to. NumPy loads its two on first use.
_COMMON_MODULES = (
    "bisect", "copy", "encodings.utf_8_sig", "fractions", "heapq", "statistics",
    "numpy.ma", "numpy.random", "numpy.typing",
)  # fmt: skip


class _ClosedLibraries:
    """Makes them absent. `from numpy import *` does without a library only if it is not found."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if path is None and (spec := PathFinder.find_spec(name)) and spec.origin:
            try:
                open(spec.origin, "rb").close()
            except PermissionError:
                raise ModuleNotFoundError(f"No module named {name!r}", name=name) from None


def serve(requests: IO[bytes], replies: IO[bytes], confined: bool) -> NoReturn:
    def send(message: wire.Message) -> None:
        replies.writelines(message)
        replies.flush()

    host = LocalHost(confined, lambda task, form: send(wire.encode(["called", task, form])))
    # Sent before any answer is loaded, so it is the one reply that can be believed.
    send(wire.encode(os.getpid()))
    os.dup2(1, 2)
    try:
        while True:
            send(_reply(host, *pickle.load(requests)))
    finally:
        os._exit(0)


def _reply(host: LocalHost, start: Start | None, request: Program | Request) -> wire.Message:
    if start:
        host.begin(start)
    try:
        if isinstance(request, Program):
            return wire.encode(["ok", host.load(request), None, []])
        return host.encoded_reply(*request)
    except NoResult as failure:
        return wire.encode([failure.kind, failure.detail, list(failure.errors), failure.advice])


def _run_fork_server(control: socket.socket, secrets: list[Path]) -> None:
    from baserate.runner.sandbox import confinement  # It can be imported on Linux only.

    memory = confinement.confine_fork_server(Path.cwd(), secrets)
    sys.meta_path.insert(0, _ClosedLibraries)
    gc.freeze()  # A collection in a fork would otherwise copy every page that holds an object.
    worker = 0
    while channels := socket.recv_fds(control, 1, 2)[1]:
        # Reaped only now, so the judge can never mistake another process for its worker.
        if worker:
            os.waitpid(worker, 0)
        if (worker := os.fork()) == 0:
            try:
                control.close()
                confinement.confine_worker(memory)
                requests, replies = open(channels[0], "rb"), open(channels[1], "wb")  # noqa: SIM115
                serve(requests, replies, confined=True)
            finally:
                os._exit(1)
        for channel in channels:
            os.close(channel)


def _warm_up_scikit_learn() -> None:
    for part in ("ensemble", "linear_model", "model_selection", "naive_bayes", "pipeline"):
        importlib.import_module(f"sklearn.{part}")
    # Its first distance computation looks for thread pools in /proc, which a worker cannot read.
    importlib.import_module("sklearn.metrics").pairwise_distances_argmin([[0.0]], [[0.0]])


def _warm_up_matplotlib() -> None:
    """Drawing and saving import more libraries, which a worker could no longer read."""
    figure = sys.modules["matplotlib.pyplot"].figure()
    figure.gca().plot([0, 1])
    figure.savefig(io.BytesIO())
    sys.modules["matplotlib.pyplot"].close(figure)


def main() -> None:
    settings = json.loads(sys.argv.pop())
    warnings.simplefilter("ignore")
    for name in [*_COMMON_MODULES, *settings["preload"]]:
        importlib.import_module(name)
    if "sklearn" in settings["preload"]:
        _warm_up_scikit_learn()
    if "matplotlib.pyplot" in settings["preload"]:
        _warm_up_matplotlib()

    # The answer's input is empty and its output goes nowhere.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if not settings["confined"]:
        with open(incoming, "rb") as requests, open(outgoing, "wb") as replies:
            serve(requests, replies, confined=False)
    os.close(outgoing)
    secrets = [Path(path) for path in settings["secrets"]]
    _run_fork_server(socket.socket(fileno=incoming), secrets)


if __name__ == "__main__":
    main()
