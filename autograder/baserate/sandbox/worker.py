"""The untrusted side. `python -m baserate.sandbox.worker` never loads a check or a secret.

Confined, it is a nursery: it imports the allowed libraries once, locks itself in, and forks a
worker on demand. Unconfined, it is a single worker on its standard input and output.
"""

import gc
import importlib
import json
import os
import pickle
import random
import socket
import sys
import warnings
from pathlib import Path
from typing import IO, Any, NoReturn

import numpy as np

from baserate.answers.host import MODULE, LocalHost, Request, Trouble
from baserate.answers.loading import Program, Refused, Source
from baserate.answers.values import TooLarge
from baserate.sandbox import wire

# Imported once here, so that no fork has to. NumPy loads its two on first use.
_COMMON_MODULES = (
    "bisect", "copy", "encodings.utf_8_sig", "fractions", "heapq", "statistics",
    "numpy.ma", "numpy.random", "numpy.typing",
)  # fmt: skip


def serve(requests: IO[bytes], replies: IO[bytes], allowed: list[str]) -> NoReturn:
    # Sent before any answer is loaded, so it is the one reply that can be believed.
    replies.write(wire.encode(os.getpid()))
    replies.flush()
    os.dup2(1, 2)
    sys.meta_path.insert(0, _OnlyAllowedLibraries(allowed))
    # An answer that forgets its `rng` must still get the same score on a regrade.
    random.seed(0)
    np.random.seed(0)
    host = LocalHost()
    try:
        while True:
            request = pickle.load(requests)
            try:
                replies.write(wire.encode(_answer(host, request)))
            except TooLarge:
                replies.write(wire.encode(["too_large", "", []]))
            replies.flush()
    finally:
        os._exit(0)


def _answer(host: LocalHost, request: Any) -> list[Any]:
    try:
        if isinstance(request, Program):
            host.load(request)
            return ["ok", None, None]
        reply = host.ask(request)
        return ["ok", reply.value, reply.changed_argument]
    except Trouble as trouble:
        return [trouble.kind, trouble.detail, list(trouble.errors)]


class _OnlyAllowedLibraries:
    """Refuses other libraries by any route of import, where the system cannot hide them too."""

    def __init__(self, allowed: list[str]) -> None:
        self._allowed = tuple(allowed)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        python = name in sys.stdlib_module_names or name.startswith("_")
        if path is None and not python and name not in self._allowed:
            raise Refused(name, self._allowed)


def _run_nursery(control: socket.socket, secrets: list[Path], allowed: list[str]) -> None:
    from baserate.sandbox import confinement  # It can be imported on Linux only.

    memory = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGESIZE")
    confinement.die_with_parent()
    confinement.confine_nursery(Path.cwd(), secrets)
    _rehearse()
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
                serve(requests, replies, allowed)
            finally:
                os._exit(1)
        for channel in channels:
            os.close(channel)


def _rehearse() -> None:
    """Python and NumPy fill caches on first use. Filled here, they are filled for every fork."""
    code = b"""
import numpy as np
def rehearse(y):
    rows = np.random.default_rng(0).permutation(np.argsort(y))
    return [{"a": np.unique(y, return_counts=True)}, np.log(np.cumsum(y[rows]) / y.sum()), y.var()]
"""
    host = LocalHost()
    request = Request(MODULE, "rehearse", pickle.dumps(((np.arange(1, 9),), {})))
    for _ in range(20):
        host.load(Program("rehearsal", {"rehearsal": Source("", code)}, ("numpy",)))
        wire.encode(_answer(host, pickle.loads(pickle.dumps(request))))


def _warm_up_scikit_learn() -> None:
    for part in ("ensemble", "linear_model", "model_selection", "naive_bayes", "pipeline"):
        importlib.import_module(f"sklearn.{part}")
    # Its first distance computation looks for thread pools in /proc, which a worker cannot read.
    importlib.import_module("sklearn.metrics").pairwise_distances_argmin([[0.0]], [[0.0]])


def main() -> None:
    settings = json.loads(sys.argv.pop())
    warnings.simplefilter("ignore")
    for name in [*_COMMON_MODULES, *settings["preload"]]:
        importlib.import_module(name)
    if "sklearn" in settings["preload"]:
        _warm_up_scikit_learn()

    # The answer's input is empty and its output goes nowhere.
    incoming, outgoing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    if not settings["confined"]:
        with open(incoming, "rb") as requests, open(outgoing, "wb") as replies:
            serve(requests, replies, settings["allowed"])
    os.close(outgoing)
    secrets = [Path(path) for path in settings["secrets"]]
    _run_nursery(socket.socket(fileno=incoming), secrets, settings["allowed"])


if __name__ == "__main__":
    main()
