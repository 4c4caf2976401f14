"""What one worker may use, beyond each check's CPU time."""

MEMORY_BYTES = 2**30
FILE_BYTES = 2**23
SCRATCH_BYTES = 2**25
SCRATCH_FILES = 500
OPEN_FILES = 32
THREADS = 64
LOAD_SECONDS = 10.0
