"""Restrict what student code imports, and preload those modules while files can still be read."""

from __future__ import annotations

import builtins
import re
import sys
from contextlib import suppress
from types import ModuleType

from .access_policy import SandboxViolation, is_called_by_student

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .determinism import DeterministicEnvironment
    from .withheld import WithheldFilter

# The modules that a package imports on first use of a function that matches the pattern. A late
# import restarts the child process, so preloading them saves time. It does not affect scores.
KNOWN_LATE_IMPORTS = {
    r"\b(median|unique|percentile|quantile)\b": {"numpy": ["numpy.ma"]},
    r"\b(loadtxt|genfromtxt)\b": {"numpy": ["bz2", "gzip", "lzma", "urllib.parse", "shutil"]},
    r"\bmost_common\b": {"collections": ["heapq"]},
}
# purelr holds reference solutions, and the others start a program when they are imported.
BLOCKED_MODULES = frozenset({"purelr", "__main__", "antigravity", "idlelib", "autotest"})


class MissingPackageError(Exception):
    """The assignment allows the package `name`, but importing it failed with `error_message`."""

    def __init__(self, name: str, error_message: str) -> None:
        super().__init__(name, error_message)
        self.name, self.error_message = name, error_message


def is_blocked_module(name: str) -> bool:
    """Whether the module `name` must never be loaded for a submission, even through a library."""
    return not BLOCKED_MODULES.isdisjoint(name.split("."))


def find_import_candidates(source: str) -> set[str]:
    """Return a superset of the module names that `source` imports. It need not be valid Python.

    That is every dotted name on a line with "import" or "%run". `from a import b` also gives "a.b".
    """
    candidates: set[str] = set()
    for line in source.split("\n"):
        if "import" in line or "%run" in line:
            names = re.findall(r"\w+(?:\.\w+)*", line)
            candidates.update(names)
            if from_clause := re.search(r"\bfrom +([\w.]+) +import\b", line):
                candidates.update(f"{from_clause[1]}.{name}" for name in names)
    return candidates


def has_import_statement(source: str, module_name: str) -> bool:
    """Whether a line of `source` starts with an import of `module_name` or of a submodule."""
    module = rf"{re.escape(module_name)}(\.[\w.]+)?"
    statement = rf"from +{module} +import\b|import +([\w. ]+,)* *{module}( +as +\w+)? *([,;#]|$)"
    return bool(re.search(rf"(?m)^[ \t]*({statement})", source))


def import_required_modules(
    student_source: str, trusted_source: str, allowed_imports: list[str], late_imports: list[str]
) -> None:
    """Import `late_imports`, the student's allowed imports, and the trusted code's imports.

    Known lazy imports are preloaded too, and blocked modules are skipped. Raise MissingPackageError
    if a package that the code needs cannot be imported.
    """
    source = f"{student_source}\n{trusted_source}"
    module_names = {
        name
        for name in find_import_candidates(student_source)
        if name.partition(".")[0] in allowed_imports
    } | {
        name
        for name in find_import_candidates(trusted_source)
        if has_import_statement(trusted_source, name)
    }
    packages = {name.partition(".")[0] for name in module_names}
    for pattern, imports_by_package in KNOWN_LATE_IMPORTS.items():
        for package in packages & imports_by_package.keys():
            if re.search(pattern, source):
                module_names.update(imports_by_package[package])
    for name in [*sorted(packages | module_names), *late_imports]:
        try:
            if not is_blocked_module(name):
                __import__(name)
        except Exception as error:  # a broken installation can raise any exception
            is_required = has_import_statement(source, name) or name in late_imports
            if is_required and (name in packages or name in allowed_imports):
                raise MissingPackageError(name, str(error)) from None
    for module in filter(None, map(sys.modules.get, sorted(packages))):
        if "__getattr__" in vars(module):
            load_lazy_attributes(module, source)


def load_lazy_attributes(module: ModuleType, source: str) -> None:
    """Preload the lazy attributes of `module` that `source` may use, such as np.random."""
    attribute_names = set(re.findall(r"\.([a-z]\w*)", source))
    if f"from {module.__name__} import *" in source:
        attribute_names.update(getattr(module, "__all__", []))
    for name in sorted(attribute_names & set(dir(module))):
        with suppress(Exception):
            getattr(module, name)


class RestrictedImporter:
    """Provides an `__import__` that limits student code to allowed modules and its own files."""

    def __init__(
        self,
        allowed_imports: list[str],
        withheld_filter: WithheldFilter,
        environment: DeterministicEnvironment,
        import_student_file: Callable[[str, Any], ModuleType | None],
    ) -> None:
        """Create the importer.

        `import_student_file(module_name, importer_globals)` returns a student's module, or None.
        """
        self.allowed_imports, self.withheld_filter = allowed_imports, withheld_filter
        self.import_student_file = import_student_file
        self.real_import = builtins.__import__
        # Student code gets substitutes for these modules. Libraries keep the real clock.
        self.substitute_factories = {
            "time": environment.make_time_module,
            "datetime": environment.make_datetime_module,
        }
        self.substitutes = {"purelr": ModuleType("purelr")}
        for name in ("check", "hint"):  # a handout's notebook has cells that call these
            setattr(self.substitutes["purelr"], name, lambda *args, **kwargs: None)

    def import_module(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        """Import as `__import__` does, but raise SandboxViolation for a forbidden student import.

        Student code gets its own files by name, and substitutes for `time`, `datetime` and
        `purelr`.
        """
        if not is_called_by_student():
            return self.real_import(name, globals, locals, fromlist, level)
        package_name = name.partition(".")[0]
        # C code imports in its caller's name, as `class Box[T]` does with typing. It passes these
        # arguments, and reads the module from sys.modules, so the caller needs to get nothing.
        is_from_c = fromlist == [] and locals is globals is not None
        if is_from_c and (package_name in sys.stdlib_module_names or package_name in sys.modules):
            self.real_import(name, globals, locals, fromlist, level)
            return None
        if not level and package_name in ["__future__", *self.allowed_imports]:
            module = self.real_import(name, globals, locals, fromlist, level)
            if name in self.substitute_factories and name not in self.substitutes:
                self.substitutes[name] = self.substitute_factories[name](module)
            return self.withheld_filter.filter_value(self.substitutes.get(name, module))
        if name == "purelr":
            return self.substitutes[name]
        if student_module := self.import_student_file(name.rpartition(".")[2], globals):
            return student_module
        allowed_list = ", ".join(self.allowed_imports) or "nothing"
        raise SandboxViolation(f"importing {name} is not allowed. You may import: {allowed_list}.")
