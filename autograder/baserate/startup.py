"""What every process of the kit sets first, before it imports a library."""

import gc
import os


def prepare_process() -> None:
    # Imports make very many objects and no garbage, and so do most answers in plain Python.
    gc.set_threshold(200_000)
    # Small arrays gain nothing from threads, and in a class each core has a submission already.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
