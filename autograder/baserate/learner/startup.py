"""Settings that make a short run of checks a third quicker. They must precede NumPy's import."""

import atexit
import gc
import os


def prepare_for_checks() -> None:
    # A run is mostly imports, which make many objects and no garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Tiny arrays gain nothing from threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
