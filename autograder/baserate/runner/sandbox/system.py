"""What this system offers for confinement, and whether it has run out of memory."""

import ctypes
import errno
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

JAILED_USER = 65534
# By bit. Docker grants them all unless told otherwise.
_JAIL_CAPABILITIES = {
    0: "CHOWN", 1: "DAC_OVERRIDE", 3: "FOWNER", 5: "KILL", 6: "SETGID", 7: "SETUID",
    18: "SYS_CHROOT",
}  # fmt: skip
_PR_SET_SECCOMP, _FILTER_MODE = 22, 2
# Set in a container, where a course's `unconfined`, which is meant for its host, must not hold.
ALWAYS_CONFINED = "BASERATE_ALWAYS_CONFINED"


def why_not_confinable() -> str | None:
    if sys.platform != "linux":
        return "confinement needs Linux"
    if reason := _why_no_seccomp():
        return reason
    if (no_landlock := why_no_landlock()) and (no_jail := _why_no_jail()):
        return f"{no_landlock}, and doing without it needs {no_jail}"
    return None


def why_no_landlock() -> str | None:
    import py_landlock

    try:
        py_landlock.get_abi_version()
    except py_landlock.LandlockDisabledError:
        return "Landlock was switched off at boot (see the kernel's lsm= option)"
    except py_landlock.LandlockNotAvailableError:
        release = os.uname().release
        if [int(number) for number in re.findall(r"\d+", release)[:2]] < [5, 13]:
            return f"Landlock needs Linux 5.13, and this is {release}"
        return "this kernel was built without Landlock, or a container hides it"
    except py_landlock.LandlockError:
        return "a container or a security policy refuses Landlock's system calls"
    return None


def out_of_memory_kills() -> int:
    """How many processes Linux has killed for lack of memory, in any container."""
    with suppress(OSError):
        if found := re.search(rb"^oom_kill (\d+)", Path("/proc/vmstat").read_bytes(), re.M):
            return int(found[1])
    return 0


def _why_no_seccomp() -> str | None:
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError:
        return "the system's libseccomp library is not installed"
    # Only a system that takes filters goes on to complain that this one is missing.
    ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_SECCOMP, _FILTER_MODE, None, None, None)
    if ctypes.get_errno() not in (errno.EFAULT, errno.EACCES):
        return "this kernel or emulator does not take seccomp filters"
    return None


def _why_no_jail() -> str | None:
    if os.geteuid() != 0:
        return "root"
    held = int(Path("/proc/self/status").read_text().partition("CapEff:")[2].split()[0], 16)
    if missing := [name for bit, name in _JAIL_CAPABILITIES.items() if not held >> bit & 1]:
        return f"capabilities that root lacks here ({', '.join(missing)})"
    with suppress(FileNotFoundError):
        ranges = (map(int, r.split()) for r in Path("/proc/self/uid_map").read_text().splitlines())
        if not any(first <= JAILED_USER < first + count for first, _, count in ranges):
            return f"the user id {JAILED_USER}, which this container does not map"
    return None
