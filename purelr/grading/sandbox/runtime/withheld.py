"""Keep the withheld functions from student code, under any name.

Student code gets a view of each module that has one, in which it is replaced by a function that
raises. Libraries and trusted code keep the real modules.
"""

from __future__ import annotations

import builtins
import sys
from types import ModuleType

from .access_policy import SandboxViolation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

# @dataclass recognizes ClassVar and InitVar by the identity of these modules, so a view is avoided.
IDENTITY_MODULES = ("typing", "dataclasses")


def find_loaded_function(qualified_name: str) -> object:
    """Return the function "math.fsum" or the built-in "sum", or None if it is not loaded."""
    module_name, _, function_name = qualified_name.rpartition(".")
    package_name, *submodule_names = (module_name or "builtins").split(".")
    module = sys.modules.get(package_name)
    for name in submodule_names:  # `getattr` could import the submodule
        module = getattr(module, "__dict__", {}).get(name)
    return getattr(module, function_name, None) if isinstance(module, ModuleType) else None


def make_refusing_function(qualified_name: str) -> Callable[..., NoReturn]:
    """Return a function that raises SandboxViolation, to replace `qualified_name`."""

    def refuse_call(*args: object, **kwargs: object) -> NoReturn:
        raise SandboxViolation(
            f"{qualified_name} is not allowed, because it does the exercise for you."
        )

    return refuse_call


class WithheldFilter:
    """Replaces withheld functions, which it recognizes by identity, in what student code gets."""

    def __init__(self, withheld_names: list[str]) -> None:
        self.withheld_names = withheld_names
        self.views: dict[ModuleType, ModuleType] = {}

    def filter_value(self, value: Any) -> Any:
        """Return `value`, or a view or refusing function if it leads to a withheld function."""
        if isinstance(value, ModuleType):
            if value not in self.views:
                self.views[value] = self.make_view(value) if self.needs_view(value) else value
            return self.views[value]
        name = self.find_withheld_names().get(id(value)) if callable(value) else None
        return make_refusing_function(name) if name else value

    def find_withheld_names(self) -> dict[int, str]:
        """Return the name of each withheld function that is loaded, by its id."""
        functions = {name: find_loaded_function(name) for name in self.withheld_names}
        return {id(function): name for name, function in functions.items() if callable(function)}

    def needs_view(self, module: ModuleType) -> bool:
        """Whether `module` is in the package of a withheld function, or has either as a member."""
        package_names = {name.partition(".")[0] for name in self.withheld_names}
        members = [] if module.__name__ in IDENTITY_MODULES else list(vars(module).values())
        modules = [module, *(member for member in members if type(member) is ModuleType)]
        if any(member.__name__.partition(".")[0] in package_names for member in modules):
            return True
        return not self.find_withheld_names().keys().isdisjoint(map(id, members))

    def make_builtins(self) -> dict[str, Any]:
        """Return the `__builtins__` for a student's module."""
        names = [name.removeprefix("builtins.") for name in self.withheld_names]
        refusing = {name: make_refusing_function(name) for name in names if name in vars(builtins)}
        return vars(builtins) | refusing if refusing else vars(builtins)

    def make_view(self, module: ModuleType) -> ModuleType:
        """Return a module that forwards to `module`, and filters each attribute that is read."""
        filter_value = self.filter_value

        class ModuleView(ModuleType):
            def __getattr__(self, name: str) -> Any:
                if name == "__all__" and not hasattr(module, name):  # for `from math import *`
                    return [name for name in vars(module) if not name.startswith("_")]
                return filter_value(getattr(module, name))

            def __setattr__(self, name: str, value: object) -> None:
                vars(self).pop(name, None)
                setattr(module, name, value)

            def __dir__(self) -> list[str]:
                return dir(module)

        view, withheld_ids = ModuleView(module.__name__, module.__doc__), self.find_withheld_names()
        vars(view).update(  # so that a loop does not pay for `__getattr__`
            (name, value)
            for name, value in vars(module).items()
            if (callable(value) or type(value) is float) and id(value) not in withheld_ids
            if not name.startswith("__")
        )
        return view
