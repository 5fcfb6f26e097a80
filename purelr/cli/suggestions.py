"""Format a suggestion as a shell command: the one that the user ran, with some options changed."""

import argparse
import os
from collections.abc import Sequence

from ..common.diagnostics import OptionFormatter, Suggestion
from . import terminal


def make_option_formatter(
    command: str, args: argparse.Namespace, positional_names: Sequence[str]
) -> OptionFormatter:
    """Return a formatter that writes options as flags, and suggestions as runnable commands.

    `args` holds the parsed arguments of `command`. An omitted option must be None or False in it.
    """

    def format_option(name: str) -> str:
        """Return the flag for the option `name`, or "" if `command` has no such option."""
        return format_flag(name) if name in args else ""

    def format_command(suggestion: Suggestion) -> str:
        """Return the user's command line, with the option changes of `suggestion` applied.

        Return "" if `command` lacks one of the options, or if an argument is unprintable.
        """
        if not all(map(format_option, suggestion.changes)):
            return ""
        values = dict(vars(args))
        for name, value in suggestion.changes.items():
            are_both_lists = isinstance(value, list) and isinstance(values[name], list)
            values[name] = values[name] + value if are_both_lists else value
        arguments = [escape_leading_dash(values.pop(name)) for name in positional_names]
        for name, value in values.items():
            arguments += format_option_arguments(name, value)
        if not all(argument.isprintable() for argument in arguments):
            return ""  # it would be printed with escapes, so pasting it would not work
        quoted_arguments = map(terminal.quote_shell_argument, arguments)
        return " ".join([terminal.get_program_command(), command, *quoted_arguments])

    return OptionFormatter(format_option, format_command)


def format_flag(name: str) -> str:
    """Return the flag for an option's Python name: --max-iter for max_iter."""
    return "--" + name.replace("_", "-")


def escape_leading_dash(path: str) -> str:
    """Prefix `path` with ./ if it would be parsed as an option. A lone "-" still means stdin."""
    return os.path.join(".", path) if path.startswith("-") and path != "-" else path


def format_option_arguments(name: str, value: object) -> list[str]:
    """Return the command-line arguments that set option `name` to `value`; [] for None or False.

    >>> format_option_arguments("l2", 1.0), format_option_arguments("start", [-1.0, 0.5])
    (['--l2', '1'], ['--start=-1,0.5'])
    """
    if value is None or value is False:
        return []
    flag = format_flag(name)
    if value is True or (name == "plot" and not value):
        return [flag]
    items = value if isinstance(value, list | tuple) else [value]
    text = ",".join(
        repr(item).removesuffix(".0") if isinstance(item, float) else str(item) for item in items
    )
    return [f"{flag}={text}"] if text.startswith("-") or not text else [flag, text]
