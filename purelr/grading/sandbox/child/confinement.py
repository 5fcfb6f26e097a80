"""Apply every layer of the sandbox that the system has, in order."""

from __future__ import annotations

import os
import struct
import sys
from contextlib import suppress

from . import landlock, seccomp
from .audit_hook import install_audit_hook
from .libc import call_libc
from .watchdog import try_set_rlimit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .read_policy import ReadPolicy
    from .watchdog import Watchdog

NOBODY_ID = 65534  # the user id and group id of "nobody"
PR_SET_KEEPCAPS = 8
CAPABILITY_VERSION, CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2


def lock_sandbox(policy: ReadPolicy, watchdog: Watchdog) -> None:
    """Irreversibly apply every layer that the system has, so that only `policy` can be read."""
    # Landlock and seccomp apply to one thread, and student code could take over any other.
    watchdog.stop_thread()
    landlock.restrict_thread(policy.readable_paths, policy.listable_paths)
    if sys.platform != "win32" and os.geteuid() == 0:
        drop_root_privileges(policy)
    has_filter = seccomp.try_install_filter()
    watchdog.start_thread()
    try_set_rlimit("RLIMIT_FSIZE", 0, 0)
    if not policy.package_paths:
        try_set_rlimit("RLIMIT_NOFILE", 0, 0)
    if not (policy.package_paths and has_filter):  # on Linux, this forbids threads too
        try_set_rlimit("RLIMIT_NPROC", 0, 0)
    sys.dont_write_bytecode = True
    install_audit_hook(policy)


def drop_root_privileges(policy: ReadPolicy) -> None:
    """Become the user "nobody".

    The packages may be in root's home directory. Then the capability to read any file is kept, and
    the other layers limit it to `policy`. If it cannot be kept, `policy` is emptied.
    """
    assert sys.platform != "win32"
    paths = [path for path in policy.python_paths + policy.package_paths if os.path.exists(path)]
    with suppress(OSError):
        call_libc("prctl", PR_SET_KEEPCAPS, 1, 0, 0, 0)
    with suppress(OSError):  # a container may have no other user
        os.setgroups([])
    with suppress(OSError):
        os.setgid(NOBODY_ID)
        os.setuid(NOBODY_ID)
    if policy.package_paths and not all(os.access(path, os.R_OK) for path in paths):
        if try_set_capabilities(CAP_DAC_READ_SEARCH):
            return
        policy.forbid_reading()
    try_set_capabilities(0)


def try_set_capabilities(capabilities: int) -> bool:
    """Keep only the Linux capabilities in the mask `capabilities`, and return whether it worked."""
    header = struct.pack("=Ii", CAPABILITY_VERSION, 0)
    with suppress(OSError):  # the effective, permitted and inheritable sets, in two halves
        call_libc("capset", header, struct.pack("=6I", capabilities, capabilities, 0, 0, 0, 0))
        return True
    return False
