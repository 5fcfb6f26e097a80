"""Refuse files, processes and the network to student code, on every system.

The refusal is a SandboxViolation, whose message a student can act on. Code that sets out to can
get past an audit hook, so it is no boundary by itself.
"""

from __future__ import annotations

import os
import sys

from ..runtime.access_policy import SandboxViolation
from .read_policy import is_beneath

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

    from .read_policy import ReadPolicy

# The audit events that pure computation raises.
ALLOWED_EVENTS = frozenset({
    "array.__new__", "builtins.id", "code.__new__", "compile", "exec", "function.__new__", "import",
    "object.__delattr__", "object.__getattr__", "object.__setattr__", "pickle.find_class",
    "sys._current_frames", "sys._getframe", "sys._getframemodulename", "sys.setprofile",
    "sys.settrace", "sys.unraisablehook", "time.sleep",
})  # fmt: skip
# The prefixes of the further events that an allowed package may raise. None leaves the process.
PACKAGE_EVENTS = (
    "_thread.", "builtins.", "cpython.", "ctypes.", "gc.", "glob.", "mmap.", "os.putenv",
    "os.unsetenv", "os.walk", "pathlib.", "sys.",
)  # fmt: skip
WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
SANDBOX_DIRECTORY = os.path.dirname(os.path.dirname(__file__))


def install_audit_hook(policy: ReadPolicy) -> None:
    """Make each audit event raise SandboxViolation, unless it is harmless or `policy` allows it."""

    # The hook reads default arguments, because student code could reach and rebind globals.
    def reject_forbidden_event(
        event: str,
        args: tuple[Any, ...],
        allowed_events: frozenset[str] = ALLOWED_EVENTS,
        error_type: type[Exception] = SandboxViolation,
        has_packages: bool = bool(policy.package_paths),
    ) -> None:
        if event not in allowed_events and not (
            has_packages and is_needed_by_package(event, args, policy)
        ):
            raise error_type(
                f"an answer may not use files, other programs or the network ({event})."
            )

    sys.addaudithook(reject_forbidden_event)


def is_needed_by_package(event: str, args: tuple[Any, ...], policy: ReadPolicy) -> bool:
    """Whether `event` reads what `policy` allows, or is one that a package raises for itself."""
    if event == "open":
        path, _, flags = args
        return not flags & WRITE_FLAGS and policy.is_readable(path)
    if event in ("os.listdir", "os.scandir"):
        return is_beneath(args[0], policy.readable_paths + policy.listable_paths)
    if event == "marshal.loads":  # as each import of cached bytecode does
        return True
    return event.startswith(PACKAGE_EVENTS) and is_raised_by_package(sys._getframe(), policy)


def is_raised_by_package(frame: FrameType | None, policy: ReadPolicy) -> bool:
    """Whether the innermost frame outside the standard library and the sandbox is a package's.

    Also true if there is no such frame, as at the start of a package's thread.
    """
    while frame and not is_beneath(path := frame.f_code.co_filename, policy.package_paths):
        if not path.startswith(("<frozen ", SANDBOX_DIRECTORY, *policy.python_paths)):
            return False
        frame = frame.f_back
    return True
