"""Decide what student code may read.

If the assignment allows only the standard library, the code may open nothing. An allowed package
needs its own files, such as fonts and modules that it imports on first use, so those stay readable.
"""

import os
import sys
from contextlib import suppress

from ..runtime.imports import is_blocked_module

MEMORY_MAP_PATH = "/proc/self/maps"  # from which scikit-learn finds its thread pools
# In a directory of packages, these hold shared libraries and version numbers.
SUPPORT_SUFFIXES = (".libs", ".dist-info", ".egg-info")


class ReadPolicy:
    """The paths that student code may read. With no `package_paths`, there are none."""

    def __init__(self, python_paths: list[str], package_directories: list[str]) -> None:
        """Allow `python_paths`, and the packages in `package_directories` that are now imported."""
        self.python_paths = python_paths
        self.package_paths = find_package_paths(package_directories)
        self.listable_paths = list(filter(is_installation_directory, package_directories))
        if self.package_paths:
            from zoneinfo import TZPATH  # only an assignment with packages pays for this import

            self.readable_paths = [*python_paths, *self.package_paths, *TZPATH, MEMORY_MAP_PATH]
        else:
            self.forbid_reading()

    def is_readable(self, path: object) -> bool:
        return is_beneath(path, self.readable_paths)

    def forbid_reading(self) -> None:
        self.package_paths, self.listable_paths, self.readable_paths = [], [], []


def is_installation_directory(directory: str) -> bool:
    """Whether an installer filled `directory`. Any other on PYTHONPATH may hold private files."""
    return directory.endswith("-packages") or any(
        name.endswith(".dist-info") for name in list_directory(directory)
    )


def is_private_module(name: str, package_directories: list[str]) -> bool:
    """Whether the module `name` is in one of `package_directories` that no installer filled."""
    return any(
        entry.partition(".")[0] == name.partition(".")[0]
        for directory in package_directories
        if not is_installation_directory(directory)
        for entry in list_directory(directory)
    )


def list_directory(directory: str) -> list[str]:
    """Return the names in `directory`, or [] if it cannot be listed."""
    with suppress(OSError):
        return os.listdir(directory)
    return []


def find_package_paths(package_directories: list[str]) -> list[str]:
    """Return the files and directories of the packages imported from `package_directories`."""
    paths = []
    for name, module in list(sys.modules.items()) if package_directories else ():
        if "." in name or name in sys.stdlib_module_names or is_blocked_module(name):
            continue
        attributes = getattr(module, "__dict__", {})
        for path in filter(None, attributes.get("__path__") or [attributes.get("__file__")]):
            if os.path.dirname(path) in package_directories:
                paths.append(path)
                if os.path.islink(link := os.path.join(path, "__init__.py")):  # as uv may install
                    paths.append(os.path.dirname(os.path.realpath(link)))
    if not paths:
        return []
    support_paths = [
        os.path.join(directory, name)
        for directory in package_directories
        for name in list_directory(directory)
        if name.endswith(SUPPORT_SUFFIXES)
    ]
    return paths + support_paths


def is_beneath(path: object, roots: list[str]) -> bool:
    """Whether `path` is a path that is one of `roots`, or is inside one of them."""
    if not isinstance(path, str | bytes | os.PathLike):
        return False
    absolute_path = os.path.normcase(os.path.abspath(os.fsdecode(path))) + os.sep
    return any(absolute_path.startswith(os.path.normcase(root) + os.sep) for root in roots)
