"""Suggested commands can be pasted."""

import os
import subprocess
import sys

import pytest

from purelr.cli import terminal

ARGUMENTS = [
    "work",
    "my work",
    "it's",
    "a&b",
    "(1)",
    "a;b",
    "*",
    "é",
    "",
    "a,b",
    "C:\\my work\\",
    "a^b",
]
if os.name == "posix":
    ARGUMENTS += ["$HOME", "`id`", "~", 'a"b', "#"]


@pytest.mark.parametrize("argument", ARGUMENTS)
def test_quoted_argument_round_trips_through_shell(argument):
    program = "import sys; print(ascii(sys.argv[1:]))"
    command = " ".join(
        map(terminal.quote_shell_argument, [sys.executable, "-Sc", program, argument])
    )
    assert subprocess.check_output(command, shell=True, text=True).strip() == ascii([argument])


def test_simple_path_is_not_quoted():
    path = os.path.join("..", "week_1", "lösung-2.py")
    assert terminal.quote_shell_argument(path) == path


def test_bundle_path_is_quoted(monkeypatch):
    monkeypatch.setattr("sys.argv", ["my work/purelr.pyz"])
    assert terminal.get_program_command().replace('"', "'").endswith(" 'my work/purelr.pyz'")
