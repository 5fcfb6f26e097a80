"""The tool's reply is validated, and importing the package does not import the search."""

import subprocess
import sys

import pytest

from purelr.grading.repair import LineEdit, Repair
from purelr.grading.repair.client import MAX_EDITED_LINES, MAX_TEXT_LENGTH, parse_reply
from support import ROOT

EDIT_FIELDS = vars(LineEdit("work.py", 2, "old", "change", "hint", "instruction", "new"))


def make_reply(edit_count=1, **overrides):
    """Return a reply with `edit_count` equal line edits, whose fields have `overrides`."""
    return {"line_edits": [EDIT_FIELDS | overrides] * edit_count, "mutation_count": 1}


def test_valid_reply_is_parsed():
    assert parse_reply(make_reply()) == Repair((LineEdit(**EDIT_FIELDS),), 1)


@pytest.mark.parametrize(
    "reply",
    [
        None,
        {},
        make_reply(edit_count=0),
        make_reply(line_number="2"),
        make_reply(action="rename"),
        make_reply(hint=None),
        make_reply(extra=1),
    ],
)
def test_empty_or_malformed_reply_gives_no_repair(reply):
    assert parse_reply(reply) is None


def test_oversized_reply_is_truncated():
    repair = parse_reply(make_reply(edit_count=10, new_text="x" * 10_000))
    assert [len(edit.new_text) for edit in repair.line_edits] == [
        MAX_TEXT_LENGTH
    ] * MAX_EDITED_LINES


def test_importing_package_loads_only_client():
    script = "import sys, purelr.grading.repair; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    prefix = "purelr.grading.repair."
    assert [name for name in modules if name.startswith(prefix)] == [f"{prefix}client"]
