"""Helpers that extend the small assignment of classroom_fixtures, hand it out, and check it."""

import json
from pathlib import Path

from grading.classroom_fixtures import ASSIGNMENT_SOURCE, write_files
from support import ROOT

EXAMPLES_DIRECTORY = ROOT / "exercises/instructors"
ASSIGNMENT_CALL = 'ASSIGNMENT = Assignment("Small", [double, odd]'  # the start of its last line
BY_HAND_EXERCISE = '''
@by_hand(places=1, points=4, cases=lambda rng: (rng.randint(1, 999), rng.randint(1, 999)))
def add(a, b):
    """Add {a} and {b}."""
    return a + b
'''


def extend_assignment(code, names="extra", options=""):
    """Return the assignment's source with `code`, more listed `names`, and more `options`."""
    call = ASSIGNMENT_CALL.replace("odd]", f"odd, {names}]") + options
    source = ASSIGNMENT_SOURCE.replace(ASSIGNMENT_CALL, f"{code}\n\n{call}")
    return f"from purelr.grading import given\n{source}"


BY_HAND_ASSIGNMENT = extend_assignment(BY_HAND_EXERCISE, "add")


def create_handout(purelr, source, directory="work", *options):
    """Save `source` as small.py, run `handout` on it, and return the files' contents by name."""
    write_files(".", {"small.py": source})
    result = purelr("handout", directory, "--assignment", "small.py", *options)
    assert result.status == 0, result.err
    return {path.name: path.read_bytes() for path in Path(directory).iterdir() if path.is_file()}


def run_check(purelr, *arguments):
    """Run `check --json` with `arguments`, and return the parsed report."""
    result = purelr("check", *arguments, "--json")
    assert result.status in (0, 1), result.err
    return json.loads(result.out)


def get_verdicts(purelr, *arguments):
    """Run `check --json` with `arguments`, and return the verdicts by exercise name."""
    return {verdict["name"]: verdict for verdict in run_check(purelr, *arguments)["exercises"]}
