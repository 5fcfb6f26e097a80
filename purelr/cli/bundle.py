"""`purelr bundle`: write purelr as one executable file."""

import argparse
import sys
from pathlib import Path

from ..grading.authoring.zipapp import build_zipapp, read_checker_files, read_package_files
from ..grading.spec import SPEC_FILE
from . import atomic_write, terminal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments of `purelr bundle` to `parser`."""
    parser.add_argument("output_path", metavar="OUT.pyz", help="the file to write")


def run_command(args: argparse.Namespace) -> int:
    """Write the zipapp to `args.output_path`, print how to run it, and return 0.

    If that path is inside a handout, the zipapp has only the `check` and `hint` commands.
    """
    path = args.output_path
    if not path.lower().endswith(".pyz"):
        raise ValueError(f"{path} does not end in .pyz. Give a name such as purelr.pyz.")
    atomic_write.reject_input_overwrite(path, sys.argv[0])
    # The whole package includes the slides and the course's solutions, which a handout must lack.
    is_in_handout = any((parent / SPEC_FILE).is_file() for parent in Path(path).resolve().parents)
    content = build_zipapp(read_checker_files() if is_in_handout else read_package_files())
    atomic_write.write_file(path, content, runnable=True)

    command = f"{terminal.get_python_command()} {terminal.quote_shell_argument(path)}"
    if is_in_handout:
        command += " check"
    terminal.print_line(f"Wrote {path}, {len(content) // 1024} KiB. Run it with: {command}")
    if is_in_handout:
        terminal.print_line(
            f"It is inside a handout (a folder with a {SPEC_FILE}), so it can only check and give "
            "hints, and holds no answers."
        )
    return 0
