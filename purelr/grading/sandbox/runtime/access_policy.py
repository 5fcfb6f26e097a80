"""Tell student code from trusted code, and patch the interpreter to deny student code access."""

from __future__ import annotations

import sys

Patch = tuple[object, str, object]  # an object, the name of an attribute, and its new value

STUDENT_MODULE_PREFIX = "submission_"  # followed by the index of the student's file
TRUSTED_FILENAME = "<assignment>"  # the `co_filename` of given code and of reference overrides
ABSENT = object()  # as the value of a patch, deletes the attribute


class SandboxViolation(PermissionError):
    """Student code attempted an operation that the sandbox forbids."""


def is_called_by_student() -> bool:
    """Whether the calling function was called by student code, not by trusted or library code."""
    caller = sys._getframe(2)
    if caller.f_code.co_filename == TRUSTED_FILENAME:
        return False
    module_name = str(getattr(caller.f_globals.get("__spec__"), "name", STUDENT_MODULE_PREFIX))
    is_imported_module = getattr(sys.modules.get(module_name), "__dict__", None) is caller.f_globals
    return module_name.startswith(STUDENT_MODULE_PREFIX) or not is_imported_module


def apply_patches(patches: list[Patch]) -> list[Patch]:
    """Set or delete each attribute in `patches`, and return the patches that undo the changes."""
    undo_patches = [(owner, name, vars(owner).get(name, ABSENT)) for owner, name, _ in patches]
    for owner, name, value in patches:
        if value is ABSENT:
            delattr(owner, name)
        else:
            setattr(owner, name, value)
    return undo_patches[::-1]
