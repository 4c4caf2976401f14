"""What a worker may touch on Linux: Landlock for files, seccomp for the rest, and rlimits."""

import ctypes
import errno
import fcntl
import os
import re
import resource
import signal
import site
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyseccomp as seccomp
from py_landlock import AccessFs, Landlock

from baserate.sandbox.limits import FILE_BYTES, MEMORY_BYTES, OPEN_FILES

_SYSTEM_FILES = (
    "/dev/urandom", "/etc/ld.so.cache", "/etc/localtime", "/proc/cpuinfo",
    "/sys/devices/system/cpu", "/sys/fs/cgroup", "/usr/share/zoneinfo",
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
# The nursery needs these to make workers. Each worker then gives up or narrows them.
_NURSERY_SYSCALLS = ("clone", "kill", "tgkill", "prctl", "prlimit64", "seccomp", "recvmsg", "wait4")
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def confine_nursery(scratch: Path, secrets: Sequence[Path]) -> None:
    """Limit this process, and so every fork of it, to the libraries it has imported."""
    rules = Landlock(strict=False)
    for path in _readable(secrets):
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    rules.allow_read_write(scratch).apply()

    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in [*_SYSCALLS, *_NURSERY_SYSCALLS]:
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
    """Take from a fresh fork what only the nursery needs: no processes, no signals to others."""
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


def _readable(secrets: Sequence[Path]) -> Iterator[Path]:
    installs = {Path(folder).resolve() for folder in site.getsitepackages([sys.base_prefix])}
    installs |= {Path(entry).resolve() for entry in sys.path if entry.endswith("-packages")}
    python = {Path(os.__file__).parent, *(Path(p) for p in sys.path if p.endswith("lib-dynload"))}
    shared_libraries = {
        Path(line.split(maxsplit=5)[-1]).parent
        for line in Path("/proc/self/maps").read_text().splitlines()
        if re.search(r"\.so[.\d]*$", line)
    }
    packages = set()
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if "." not in name else None
        if file and name not in sys.stdlib_module_names and name not in ("baserate", "__main__"):
            packages.add(Path(file).parent if hasattr(module, "__path__") else Path(file))
    closed = installs | {path.resolve() for path in secrets}
    for root in {*python, *shared_libraries, *packages, *map(Path, _SYSTEM_FILES)}:
        yield from _without(root.resolve(), closed)


def _without(path: Path, closed: set[Path]) -> Iterator[Path]:
    """`path`, or its parts if it holds something closed: Landlock can only allow whole trees."""
    if path in closed or not os.path.exists(path):
        return
    if not any(each.is_relative_to(path) for each in closed):
        yield path
        return
    for child in path.iterdir():
        if child.is_file() or not child.is_symlink():
            yield from _without(child, closed)
