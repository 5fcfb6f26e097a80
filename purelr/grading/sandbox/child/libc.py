"""Call the C library on Linux, for the system calls that `os` does not wrap."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

PR_SET_NO_NEW_PRIVS = 38

ctypes: Any
try:
    ctypes = __import__("ctypes") if sys.platform == "linux" else None
except ImportError:  # a Python that was built without libffi
    ctypes = None
LIBC = ctypes and ctypes.CDLL(None, use_errno=True)


def call_libc(function_name: str, *arguments: int | bytes | None) -> int:
    """Call a function with integers and pointers to bytes. Raise OSError if it fails."""
    if not LIBC:
        raise OSError("the C library of Linux is not available")
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(LIBC, function_name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{function_name}: {os.strerror(ctypes.get_errno())}")
    return result


def get_address(content: bytes) -> int:
    """Return the address of the first byte of `content`, which the caller must keep alive."""
    return int(ctypes.cast(content, ctypes.c_void_p).value)


def forbid_new_privileges() -> None:
    """Stop this thread from gaining privileges, which Landlock and seccomp both require."""
    call_libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
