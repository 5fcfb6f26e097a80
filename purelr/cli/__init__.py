"""The `purelr` command. Arguments go in, and text, files and an exit status come out.

Each command is one module, with `add_arguments(parser)` and `run_command(args)`, and is imported
only when it runs. Read this file first, and then the command that you need. Bad input raises
ValueError or OSError, which `main` prints as one message.

Only this package prints. These modules are not commands:

    terminal.py       prints text, errors and progress
    atomic_write.py   writes a file or a directory completely, or not at all
    tables.py         reads the DATA argument of `fit` and `predict`
    suggestions.py    formats a suggestion as a command that can be pasted
    assignments.py    finds the assignment that a command applies to
    notebook.py       `purelr.check` and `purelr.hint`, for a notebook
"""

from __future__ import annotations

__lazy_modules__ = ["importlib.util", "typing"]

import argparse
import gc
import os
import sys
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

from .. import __version__
from . import terminal

COMMANDS = {
    "tour": "Fit a line and a classifier on bundled data (the default).",
    "fit": "Fit a model to a table.",
    "predict": "Apply a saved model to a table.",
    "lesson": "List the lessons, or show one.",
    "handout": "Write a workbook of exercises.",
    "check": "Check a workbook.",
    "hint": "Give hints for one exercise.",
    "grade": "Grade a class.",
    "gradescope": "Write an autograder for Gradescope.",
    "bundle": "Write all of purelr as one runnable file.",
}


class ArgumentParser(argparse.ArgumentParser):
    """An argument parser that raises ValueError for a usage error, instead of exiting."""

    def error(self, message: str) -> NoReturn:
        """Raise ValueError, so that a usage error is printed like any other bad input."""
        raise ValueError(f"{message}. See: {self.prog} --help")


def find_available_commands() -> dict[str, str]:
    """Map the name of each command whose module is installed to its description.

    A handout's copy of purelr has only `check` and `hint`.
    """
    return {name: text for name, text in COMMANDS.items() if find_spec(f"{__name__}.{name}")}


def format_usage() -> str:
    commands = [f"  {name:<12}{text}" for name, text in find_available_commands().items()]
    return "\n".join(["usage: purelr COMMAND [--help]", "       purelr --version", "", *commands])


def dispatch_command(argv: list[str]) -> int:
    """Run the command that `argv` names, or print the usage or version. Return the exit status.

    An empty `argv` runs the tour, or prints the usage if the tour is not installed.
    """
    name, *arguments = argv or ["tour" if "tour" in find_available_commands() else "help"]
    if name in ("-h", "--help", "help"):
        terminal.print_line(format_usage())
        return 0
    if name in ("-V", "--version"):
        terminal.print_line(f"purelr {__version__}")
        return 0
    try:
        command = import_module(f"{__name__}.{name}") if name in COMMANDS else None
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{name}":
            raise
        command = None
    if command is None:
        scope = " in a handout's copy of purelr" if name in COMMANDS else ""
        choices = ", ".join(find_available_commands())
        raise ValueError(f'there is no command "{name}"{scope}. Choose from: {choices}.')
    # A fixed width saves the slow import that queries the terminal's size.
    formatter = partial(argparse.HelpFormatter, width=80)
    parser = ArgumentParser(f"purelr {name}", description=COMMANDS[name], formatter_class=formatter)
    command.add_arguments(parser)
    return int(command.run_command(parser.parse_args(arguments)))


def main(argv: list[str] | None = None) -> int:
    """Run the command in `argv`, or in `sys.argv` if `argv` is None. Return the exit status.

    A broken pipe gives status 0, and Ctrl-C gives 130. Any other OSError, or a ValueError, is
    printed as one message, with status 2.
    """
    terminal.configure_streams()
    is_main_program = argv is None
    if is_main_program:
        gc.set_threshold(100_000)  # start-up allocates many objects, and almost no garbage
    try:
        status = dispatch_command(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
        if is_main_program:
            gc.freeze()  # skips the slow collection at exit
        return status
    except KeyboardInterrupt:
        terminal.print_error("interrupted.")
        return 130
    except OSError as error:
        if terminal.is_broken_pipe_error(error):
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 0
        terminal.print_error(
            f"{error.filename}: {error.strerror}." if error.filename else str(error)
        )
    except ValueError as error:
        terminal.print_error(str(error))
    return 2
