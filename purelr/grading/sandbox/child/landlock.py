"""Give up access to files, TCP ports and other processes for good, with Linux's Landlock.

It needs no privileges. It applies to the calling thread, and to the threads that it starts later.
The constants are those of <linux/landlock.h>.
"""

import os
import struct
import sys
from contextlib import suppress

from .libc import call_libc, forbid_new_privileges

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446  # system call numbers
CREATE_RULESET_VERSION, RULE_PATH_BENEATH = 1, 1
READ_FILE, READ_DIRECTORY = 1 << 2, 1 << 3
# How many rights of each kind a kernel can withhold, from each version of the ABI on. The kinds are
# those of `struct landlock_ruleset_attr`: files, the network, and signals with abstract sockets.
RIGHT_COUNTS = {
    1: (13, 0, 0),
    2: (14, 0, 0),
    3: (15, 0, 0),
    4: (15, 2, 0),
    5: (16, 2, 0),
    6: (16, 2, 2),
}


def get_abi_version() -> int:
    """Return the version of the kernel's Landlock ABI, or 0 if Landlock is not available."""
    with suppress(OSError):
        return call_libc("syscall", CREATE_RULESET, None, 0, CREATE_RULESET_VERSION)
    return 0


def restrict_thread(readable_paths: list[str], listable_paths: list[str]) -> None:
    """Give up every right that Landlock controls, if it is available, but for two exceptions.

    The files beneath `readable_paths` can still be read, and the directories beneath those and
    `listable_paths` can still be listed.
    """
    version = min(get_abi_version(), max(RIGHT_COUNTS))
    if sys.platform != "linux" or not version:
        return
    attributes = struct.pack("=3Q", *[(1 << count) - 1 for count in RIGHT_COUNTS[version]])
    ruleset = call_libc("syscall", CREATE_RULESET, attributes, len(attributes), 0)
    rules = [(path, READ_FILE) for path in readable_paths if os.path.exists(path)]
    rules += [
        (path, READ_DIRECTORY) for path in readable_paths + listable_paths if os.path.isdir(path)
    ]
    for path, rights in rules:
        descriptor = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", rights, descriptor)
        call_libc("syscall", ADD_RULE, ruleset, RULE_PATH_BENEATH, rule, 0)
        os.close(descriptor)
    forbid_new_privileges()
    call_libc("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
