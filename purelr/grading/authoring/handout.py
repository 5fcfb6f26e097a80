"""Build the files of a handout: the workbook, a README, a pytest file, the spec and the checker."""

import pkgutil
import re
import textwrap

from ..spec import SPEC_FILE, AssignmentSpec, ExerciseKind
from ..spec_json import serialize_spec
from ..submission.files import TEST_FILE, WORKBOOK_FILE
from . import notebook, workbook
from .assignment import Assignment
from .build import fill_placeholders
from .notebook import NOTEBOOK_FILE
from .zipapp import ZIPAPP_FILE, build_zipapp, read_checker_files, read_package_files

README_FILE = "README.md"
README_WIDTH = 98
RESERVED_FILE_NAMES = (README_FILE, WORKBOOK_FILE, NOTEBOOK_FILE, TEST_FILE, SPEC_FILE, ZIPAPP_FILE)

TEST_FILE_SOURCE = '''\
"""Lets pytest check the workbook. The verdicts are those of `purelr check`."""

from pathlib import Path

import pytest

from purelr.cli.check import exercise_names, results

FOLDER = str(Path(__file__).parent)


@pytest.fixture(scope="module")
def verdicts():
    return {verdict["name"]: verdict for verdict in results(FOLDER)["exercises"]}


@pytest.mark.parametrize("name", exercise_names(FOLDER))
def test_exercise(name, verdicts):
    if verdicts[name]["status"] != "passed":
        pytest.fail(verdicts[name]["message"], pytrace=False)
'''


def build_handout_files(
    assignment: Assignment, spec: AssignmentSpec, solved: bool = False, as_notebook: bool = False
) -> dict[str, bytes]:
    """Return the content of each file of the handout, by relative path.

    The workbook has reference solutions instead of stubs if `solved`, and is a Jupyter notebook if
    `as_notebook`.
    """
    has_spec_file = not spec.is_built_in  # purelr itself has the cases of the built-in course
    render = notebook.render_notebook if as_notebook else workbook.render_workbook
    texts = {
        get_workbook_file_name(as_notebook): render(assignment, spec, solved, has_spec_file),
        README_FILE: render_readme(spec, as_notebook),
        TEST_FILE: TEST_FILE_SOURCE,
    }
    files = {name: content.encode() for name, content in texts.items()}
    if has_spec_file:
        files[SPEC_FILE] = serialize_spec(spec.to_public()).encode()
        files[ZIPAPP_FILE] = build_zipapp(read_checker_files())
    elif as_notebook:  # for Colab, where purelr is not installed
        files[ZIPAPP_FILE] = build_zipapp(read_package_files())
    return files | spec.files


def get_workbook_file_name(as_notebook: bool) -> str:
    """Return the name of the file in which students write their answers."""
    return NOTEBOOK_FILE if as_notebook else WORKBOOK_FILE


def render_readme(spec: AssignmentSpec, as_notebook: bool) -> str:
    """Return the students' README, from the template student.md.

    A template line that starts with "[condition]" is kept only if that condition is true.
    """
    kinds = {"bug" if exercise.buggy_source else exercise.kind for exercise in spec.exercises}
    conditions = {
        "notebook": as_notebook,
        "script": not as_notebook,
        "course": spec.is_built_in,
        "assignment": not spec.is_built_in,
        "secret": spec.is_graded and bool(kinds & {ExerciseKind.BY_HAND, ExerciseKind.CHOICE}),
        "id": any(exercise.is_personalized for exercise in spec.exercises),
        "given": bool(spec.given_sources),
        "files": bool(spec.files),
        "packages": bool(spec.packages),
        **dict.fromkeys(kinds, True),
    }
    values = {
        "title": spec.title,
        "workbook": get_workbook_file_name(as_notebook),
        "purelr": "purelr" if spec.is_built_in else f"python3 {ZIPAPP_FILE}",
        "first": spec.exercises[0].name,
        "imports": describe_allowed_imports(spec),
        "files": ", ".join(f"`{name}`" for name in spec.files),
        "packages": " ".join(spec.packages),
        "seconds": f"{spec.timeout_seconds:g}",
        "memory": f"{spec.memory_mb:g}",
    }
    template = (pkgutil.get_data(__name__, "student.md") or b"").decode().replace("\r", "")
    template = re.sub(
        r"(?m)^\[(?P<condition>[a-z-]+)\] ?(?P<line>.*\n)",
        lambda match: match["line"] if conditions.get(match["condition"]) else "",
        template,
    )
    return fill_placeholders(template, values)


def describe_allowed_imports(spec: AssignmentSpec) -> str:
    """Return the README's rule on allowed modules and withheld names, wrapped as a list item."""
    modules = ", ".join(f"`{name}`" for name in spec.allowed_imports)
    rule = "You may not import any module."
    if modules:
        rule = f"You may import only these modules: {modules}."
    withheld_names = [
        f"`{name}`"
        for name in spec.withheld_names
        if "." not in name or name.split(".")[0] in ("builtins", *spec.allowed_imports)
    ]
    if withheld_names:
        rule += f" You may not use {' or '.join(withheld_names)}."
    return textwrap.fill(rule, README_WIDTH, subsequent_indent="  ")
