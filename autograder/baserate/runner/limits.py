"""What one worker may use, beyond each check's CPU time."""

MEMORY_BYTES = 2**30
FILE_BYTES = 2**23
SCRATCH_BYTES = 2**25
SCRATCH_FILES = 500
OPEN_FILES = 32
THREADS = 64
LOAD_SECONDS = 10.0
# For one top-level statement that no task depends on.
DEMO_SECONDS = 2.0
# More time for each call of an answer that plots. Drawing is no part of the task.
PLOT_SECONDS = 1.0
# For each check. The rest is dropped.
PRINTED_BYTES = 50_000
