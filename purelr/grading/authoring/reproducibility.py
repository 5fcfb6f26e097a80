"""Verify that an assignment file draws the same cases in another process.

A second draw in this process proves too little. The order of a set of strings, and whatever the
file computes once from the clock or from `random`, change only from one process to the next.
"""

import ast
import json
import os
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from .assignment import Assignment, execute_assignment_file
from .cases import draw_cases

STARTUP_CODE = (
    "import sys; path, *sys.path[:] = sys.argv[1:]; "
    "from purelr.grading.authoring.reproducibility import send_checksums; send_checksums(path)"
)
# A small set often has the same order under two seeds, so a file with sets is run under them all.
HASH_SEEDS = (1009, 1013, 1019, 1021, 1031, 1033)

Process = subprocess.Popen[bytes]


@contextmanager
def start_other_processes(
    path: str, tree: ast.Module, search_path: list[str]
) -> Iterator[list[Process]]:
    """Yield processes that draw the cases of the file at `path`, whose syntax tree is `tree`.

    They import from `search_path`, run alongside the caller, and are killed on exit.
    """
    command = [sys.executable, "-c", STARTUP_CODE, path, *search_path]
    with ExitStack() as cleanup:
        processes = []
        for seed in HASH_SEEDS if any(map(is_hash_dependent, ast.walk(tree))) else HASH_SEEDS[:1]:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONHASHSEED": str(seed)},
            )
            processes.append(cleanup.enter_context(process))
            cleanup.callback(process.kill)
        yield processes


def is_hash_dependent(node: ast.AST) -> bool:
    """Whether `node` makes a set or a hash."""
    if isinstance(node, ast.Name):
        return node.id in ("set", "frozenset", "hash")
    return isinstance(node, ast.Set | ast.SetComp)


def require_same_cases(assignment: Assignment, processes: list[Process]) -> None:
    """Raise ValueError unless each of `processes` drew the cases that this process draws."""
    checksums = compute_checksums(assignment)
    for process in processes:
        output, _ = process.communicate()
        if process.returncode:
            raise ValueError("it failed when it was run a second time. It must run the same way")
        other_checksums = json.loads(output.splitlines()[-1])
        for name, checksum in checksums.items():
            if other_checksums.get(name) != checksum:
                raise ValueError(
                    f"the cases of {name} differ from run to run, so a regrade would change marks. "
                    "Draw them only from their argument rng, and from lists. For a set of "
                    "strings, write sorted(the_set)"
                )


def compute_checksums(assignment: Assignment) -> dict[str, int]:
    """Return a checksum of the cases of each exercise, by its name."""
    return {
        exercise.name: zlib.crc32(ascii(draw_cases(exercise, assignment)).encode())
        for exercise in assignment.student_exercises
    }


def send_checksums(path: str) -> None:
    """Execute the assignment file at `path`, write its checksums to the parent, and exit."""
    with open(path, "rb") as file:
        assignment = execute_assignment_file(ast.parse(file.read(), path), path)
    sys.stdout.write(f"\n{json.dumps(compute_checksums(assignment))}\n")
    sys.stdout.flush()
    os._exit(0)  # so that they are the last line, whatever the file prints on exit
