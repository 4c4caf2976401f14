"""What a worker may touch: Landlock or a jail for files, seccomp for the rest, and rlimits."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

from baserate.runner.limits import FILE_BYTES, MEMORY_BYTES, OPEN_FILES
from baserate.runner.sandbox import jail, readable
from baserate.runner.sandbox.system import why_no_landlock

_SYSTEM_FILES = (
    "/dev/urandom", "/etc/ld.so.cache", "/proc/cpuinfo", "/sys/devices/system/cpu",
    "/sys/fs/cgroup", "/usr/share/fonts", "/usr/local/share/fonts",
)  # fmt: skip

# Anything else fails. Left out on purpose: sockets, exec, ptrace, shared memory, leaving the
# process group, and chmod, chown, utime and truncate, which Landlock does not cover.
_SYSCALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    fsync fdatasync ftruncate stat lstat fstat newfstatat statx access faccessat faccessat2
    readlink readlinkat getdents64 getcwd chdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 mmap munmap mremap mprotect madvise brk mbind
    futex set_robust_list set_tid_address rseq membarrier sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait sigaltstack restart_syscall
    alarm setitimer getitimer pause poll ppoll select pselect6 nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getuid geteuid getgid getegid exit exit_group
""".split()  # noqa: SIM905
# The fork server needs these to make workers. Each worker then gives up or narrows them.
_FORK_SERVER_SYSCALLS = (
    "clone",
    "kill",
    "tgkill",
    "prctl",
    "prlimit64",
    "seccomp",
    "recvmsg",
    "wait4",
)
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def confine_fork_server(scratch: Path, secrets: Sequence[Path]) -> int:
    """Limit this process and its forks to the libraries it has imported. Returns its memory."""
    die_with_parent()
    with suppress(OSError):  # When memory runs out, the judge must live to say so.
        Path("/proc/self/oom_score_adj").write_text("1000")
    if needs_jail := why_no_landlock() is not None:
        jail.furnish(scratch, secrets)
    memory = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGESIZE")
    if needs_jail:
        jail.enter(scratch)
        die_with_parent()  # A change of user has cancelled it.
    else:
        _apply_landlock(scratch, secrets)
    _filter_system_calls()
    return memory


def _apply_landlock(scratch: Path, secrets: Sequence[Path]) -> None:
    roots = readable.python_and_libraries() | readable.shared_library_folders()
    rules = Landlock(strict=False)
    for path in readable.open_parts(
        {*roots, *readable.TIME_ZONES, *map(Path, _SYSTEM_FILES)}, secrets
    ):
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(scratch).apply()


def _filter_system_calls() -> None:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in [*_SYSCALLS, *_FORK_SERVER_SYSCALLS]:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:  # Unknown to an old library.
            calls.add_rule(seccomp.ALLOW, name)
    for name, flags in [("open", 1), ("openat", 2)]:
        # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
        for mask, value in [
            (os.O_TRUNC, 0),
            (os.O_ACCMODE, os.O_WRONLY),
            (os.O_ACCMODE, os.O_RDWR),
        ]:
            calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
        calls.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    # These two errors make the C library and Python use another call.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    calls.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    calls.load()


def confine_worker(inherited_memory: int) -> None:
    """Take from a new worker what only the fork server needs: processes, and signals to others."""
    die_with_parent()
    for limit, value in [
        (resource.RLIMIT_AS, inherited_memory + MEMORY_BYTES),
        (resource.RLIMIT_FSIZE, FILE_BYTES),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ]:
        hard = resource.getrlimit(limit)[1]
        allowed = value if hard == resource.RLIM_INFINITY else min(value, hard)
        resource.setrlimit(limit, (allowed, allowed))
    calls, deny = seccomp.SyscallFilter(seccomp.ALLOW), seccomp.ERRNO(errno.EPERM)
    calls.add_rule(deny, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _CLONE_THREAD, 0))
    calls.add_rule(deny, "prlimit64", seccomp.Arg(2, seccomp.NE, 0))
    calls.add_rule(deny, "prctl")
    for name in ("kill", "tgkill"):
        calls.add_rule(deny, name, seccomp.Arg(0, seccomp.NE, os.getpid()))
    calls.load()


def die_with_parent() -> None:
    _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
