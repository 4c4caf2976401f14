"""What the kit's processes set first, before they import a library."""

import atexit
import gc
import os

# The environment of judges and workers.
PROCESS_SETTINGS = {
    "PYTHONHASHSEED": "0",
    # Each core already has a submission to work on.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    # Freed memory is kept for the next array, because asking the system again costs page faults.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    # Huge pages, so that a new worker's first large array costs a few page faults, not thousands.
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
    # Or each of an answer's threads would reserve a sixteenth of its memory limit.
    "MALLOC_ARENA_MAX": "1",
}


def prepare_process() -> None:
    """For commands and a learner's checks. Not for workers, whose garbage counts as memory."""
    # Imports make very many objects and no garbage.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)  # Or Python searches them all for garbage as it ends.
    # Small arrays gain nothing from threads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
