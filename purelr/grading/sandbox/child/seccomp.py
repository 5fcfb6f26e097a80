"""Give up the system calls that could do harm and that Landlock does not cover, with seccomp.

Landlock lets a process open some sockets, start processes, and change the modes and times of its
user's files. The filter is a classic BPF program, with the constants of <linux/seccomp.h>.
"""

import errno
import os
import struct
import sys

from .libc import call_libc, forbid_new_privileges, get_address

# The index of each machine in the tuples below, and its AUDIT_ARCH value.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
# The number of each system call on those machines, or None where it does not exist.
DENIED_CALLS = {
    "socket": (41, 198), "socketpair": (53, 199),
    "fork": (57, None), "vfork": (58, None), "execve": (59, 221), "execveat": (322, 281),
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138), "rt_tgsigqueueinfo": (297, 240), "setpriority": (141, 140),
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "truncate": (76, 45), "open_by_handle_at": (304, 265), "unshare": (272, 97),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
}  # fmt: skip
CLONE_THREAD, O_TRUNC = 0x10000, 0o1000
# These are denied only for some values of one argument. Each has its numbers, the argument's index,
# a mask, and whether the call is allowed if the argument has any bit of that mask.
CONDITIONAL_CALLS = {
    "clone": ((56, 220), 0, CLONE_THREAD, True),  # only for a thread
    "prlimit64": ((302, 261), 0, 0xFFFFFFFF, False),  # only for this process
    "open": ((2, None), 1, O_TRUNC, False),  # before Linux 6.2, Landlock allows truncation
    "openat": ((257, 56), 2, O_TRUNC, False),
}
# The calls from this number on, such as clone3 and io_uring_setup, came with Linux 5.1 or later.
# They are reported as missing, so the C library uses the older ones.
FIRST_NEW_CALL = 424

PR_SET_SECCOMP, MODE_FILTER = 22, 2
NUMBER_OFFSET, ARCHITECTURE_OFFSET, FIRST_ARGUMENT_OFFSET = 0, 4, 16  # in `struct seccomp_data`
LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, JUMP_IF_ANY_BIT, RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
ALLOW, DENY, REPORT_MISSING = 0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS


def encode_instruction(opcode: int, operand: int, if_true: int = 0, if_false: int = 0) -> bytes:
    """Return a BPF instruction. A jump skips `if_true` or `if_false` instructions."""
    return struct.pack("=HBBI", opcode, if_true, if_false, operand)


def build_filter(machine: str) -> list[bytes]:
    """Return the instructions of the filter for `machine`, a key of ARCHITECTURES."""
    index, architecture = ARCHITECTURES[machine]
    allow, deny = encode_instruction(RETURN, ALLOW), encode_instruction(RETURN, DENY)
    instructions = [
        encode_instruction(LOAD, ARCHITECTURE_OFFSET),
        encode_instruction(JUMP_IF_EQUAL, architecture, if_true=1),
        deny,
        encode_instruction(LOAD, NUMBER_OFFSET),
        encode_instruction(JUMP_IF_AT_LEAST, FIRST_NEW_CALL, if_false=1),
        encode_instruction(RETURN, REPORT_MISSING),
    ]
    for numbers in DENIED_CALLS.values():
        if (number := numbers[index]) is not None:
            instructions += [encode_instruction(JUMP_IF_EQUAL, number, if_false=1), deny]
    for numbers, argument_index, mask, is_allowed in CONDITIONAL_CALLS.values():
        if (number := numbers[index]) is not None:
            instructions += [
                encode_instruction(JUMP_IF_EQUAL, number, if_false=4),
                encode_instruction(LOAD, FIRST_ARGUMENT_OFFSET + 8 * argument_index),
                encode_instruction(JUMP_IF_ANY_BIT, mask, if_false=1),
                *([allow, deny] if is_allowed else [deny, allow]),
            ]
    return [*instructions, allow]


def try_install_filter() -> bool:
    """Apply the filter to this thread and its later threads, and return whether that worked."""
    if sys.platform != "linux" or os.uname().machine not in ARCHITECTURES or sys.maxsize < 2**32:
        return False
    instructions = build_filter(os.uname().machine)
    program = b"".join(instructions)
    try:
        forbid_new_privileges()
        header = struct.pack("HP", len(instructions), get_address(program))
        call_libc("prctl", PR_SET_SECCOMP, MODE_FILTER, header, 0, 0)
    except OSError:
        return False
    return True
