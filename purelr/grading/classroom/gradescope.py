"""An autograder for Gradescope: the zip to upload, and the results.json that it writes there."""

__lazy_modules__ = [
    "purelr.grading.authoring.assignment",
    "purelr.grading.authoring.workbook",
    "purelr.grading.authoring.zipapp",
]

import io
import json
import shlex
import sys
import zipfile
from collections.abc import Iterator
from enum import StrEnum
from typing import Literal, NotRequired, TypedDict

from ...common.diagnostics import Diagnostic
from ..authoring.assignment import Assignment
from ..authoring.workbook import render_workbook
from ..authoring.zipapp import read_package_files
from ..feedback.report import format_load_diagnostics, format_score_summary, join_paragraphs
from ..feedback.result import CheckResult, Verdict
from ..policy import Policy
from ..sandbox.process import ProcessRunner
from ..sandbox.runner import GraderError
from ..scoring.scores import Status
from ..spec import AssignmentSpec, ExerciseKind, sum_points
from ..spec_json import serialize_spec
from ..submission.entries import list_file_entries
from ..submission.files import WORKBOOK_FILE
from ..submission.reading import read_attachments, read_source_files
from .formatting import escape_line, escape_multiline
from .versions import check_versioned_submission

FULL_SPEC_FILE = "sheet.json"
SOLVED_DIRECTORY = "solved"  # beside FULL_SPEC_FILE, where student code cannot read it
PACKAGED_PATHS = ("purelr/__init__.py", "purelr/cli/", "purelr/common/", "purelr/grading/")
FLAGS_ITEM_NAME = "Flags for the instructor"
UNGRADED_NOTICE = "The autograder did not finish, so this is NOT your mark. Tell your instructor."

SETUP_SCRIPT = """\
#!/bin/sh
set -e
# The image's own Python is too old for purelr, and Gradescope itself depends on it. So it only
# runs uv, which installs the instructor's version of Python in a separate directory.
export PIP_BREAK_SYSTEM_PACKAGES=1
python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
python3 -m pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/purelr/pythons
python3 -m uv venv --managed-python --python {python_version} /opt/purelr/env
{install_command}\
# Student code runs as the user nobody, who must be able to run this interpreter.
chmod -R a+rX /opt/purelr
# Grade the solved workbook as a submission. Less than full marks fails the build.
cd "${{AUTOGRADER_ROOT:-/autograder}}/source"
chmod go-rwx .
/opt/purelr/env/bin/python -E -B -c \\
    'from purelr.cli.gradescope import verify_autograder; verify_autograder("..")'
"""
INSTALL_COMMAND = "python3 -m uv pip install --python /opt/purelr/env/bin/python {requirements}\n"
RUN_SCRIPT = """\
#!/bin/sh
set -e
root=$(cd "${{AUTOGRADER_ROOT:-/autograder}}" && pwd)
mkdir -p "$root/results"
# Written first, so that there are results whatever fails next.
echo '{fallback_results}' > "$root/results/results.json"
# Student code runs as the user nobody, who must not read the hidden cases or the solutions.
chmod go-rwx "$root/source"
cd "$root/source"
python=/opt/purelr/env/bin/python
# AUTOGRADER_ROOT is set only to try the zip on the instructor's machine, without setup.sh.
if [ -n "$AUTOGRADER_ROOT" ] && [ ! -x "$python" ]; then python=python3; fi
exec "$python" -E -B -c 'from purelr.cli.gradescope import run_autograder; run_autograder("..")'
"""


class Visibility(StrEnum):
    """When Gradescope shows an item to the student."""

    VISIBLE = "visible"
    AFTER_PUBLISHED = "after_published"
    HIDDEN = "hidden"  # only for stdout: a hidden item would hide the total permanently


class ResultItem(TypedDict):
    """One "test" in results.json."""

    name: str
    score: float
    max_score: float
    output: str
    output_format: Literal["text"]
    visibility: Visibility
    status: NotRequired[Literal["passed", "failed"]]
    number: NotRequired[str]


class Results(TypedDict):
    """The content of results.json."""

    score: float
    output: str
    output_format: Literal["text"]
    stdout_visibility: NotRequired[Visibility]
    tests: NotRequired[list[ResultItem]]


def build_autograder_zip(assignment: Assignment, spec: AssignmentSpec) -> bytes:
    """Return the Gradescope autograder for `assignment` and its `spec`, as the bytes of a zip file.

    It contains hidden cases and reference solutions, so it is not for students.
    """
    scripts = {
        "setup.sh": render_setup_script(spec),
        "run_autograder": RUN_SCRIPT.format(fallback_results=json.dumps(make_error_results())),
    }
    contents = {name: script.encode() for name, script in scripts.items()}
    contents[FULL_SPEC_FILE] = serialize_spec(spec).encode()
    solved_workbook = render_workbook(assignment, spec, solved=True)
    contents[f"{SOLVED_DIRECTORY}/{WORKBOOK_FILE}"] = solved_workbook.encode()
    for name, content in read_package_files():
        if name.startswith(PACKAGED_PATHS):
            contents[name] = content
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            member = zipfile.ZipInfo(name)
            member.create_system = 3  # Unix, so that the modes apply even if Windows writes the zip
            member.external_attr = (0o100755 if name in scripts else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def render_setup_script(spec: AssignmentSpec) -> str:
    """Return setup.sh, which installs the running version of Python and then `spec.packages`.

    Its last command grades the solved workbook, and fails unless that earns full marks.
    """
    requirements = shlex.join(f"{name}=={version}" for name, version in spec.packages.items())
    return SETUP_SCRIPT.format(
        python_version=f"{sys.version_info.major}.{sys.version_info.minor}",
        install_command=INSTALL_COMMAND.format(requirements=requirements) if requirements else "",
    )


def sum_autograded_points(spec: AssignmentSpec) -> float:
    """Return the points of `spec` except for written answers, which Gradescope's rubric scores."""
    return sum_points(
        exercise.points for exercise in spec.exercises if exercise.kind != ExerciseKind.WRITTEN
    )


def generate_results(spec: AssignmentSpec, submission_directory: str) -> Iterator[Results]:
    """Grade `submission_directory`, and yield successively more complete contents of results.json.

    The caller saves each one, so that a killed process leaves the latest. A student may submit many
    times. So if `spec.is_graded`, all that is visible before the grades are published comes from
    the public spec, and reveals no more than `check` does. Even whether grading finished is hidden,
    because that may depend on a hidden case.
    """
    sources, read_errors, other_entries = read_source_files(list_file_entries(submission_directory))
    attachments = read_attachments(other_entries)

    def check_with_spec(spec: AssignmentSpec, policy: Policy) -> CheckResult:
        """Return the result of checking the submitted files against `spec`, under `policy`."""
        return check_versioned_submission(
            spec, sources, ProcessRunner, policy, read_errors, attachments
        )

    if not spec.is_graded:
        full_result = check_with_spec(spec, Policy.from_grade_options(spec))
        yield build_results(spec, full_result, full_result)
        return
    public_result = check_with_spec(spec.to_public(), Policy())
    yield build_results(spec, public_result, make_ungraded_result("the autograder was stopped."))
    try:
        full_result = check_with_spec(spec, Policy.from_grade_options(spec))
    except GraderError as error:
        full_result = make_ungraded_result(str(error))
    yield build_results(spec, public_result, full_result)


def find_solution_failures(spec: AssignmentSpec, solved_directory: str) -> list[str]:
    """Grade `solved_directory` as a submission, and return a message for each exercise it fails.

    Written exercises are excluded, and those worth no points are included. If there is a failure,
    the last message is the text of the flags, if any. Raise GraderError as `generate_results` does.
    """
    *_, results = generate_results(spec, solved_directory)
    items = {item["name"]: item for item in results["tests"]}
    messages = []
    for exercise in spec.exercises:
        item = items.get(exercise.name)
        if exercise.kind != ExerciseKind.WRITTEN and not (item and item["status"] == "passed"):
            messages.append(f"{exercise.name}: {item['output'] if item else 'not marked'}")
    if messages and FLAGS_ITEM_NAME in items:
        messages.append(items[FLAGS_ITEM_NAME]["output"])
    return messages


def make_ungraded_result(reason: str) -> CheckResult:
    """Return a result with no verdicts, and with a flag that gives `reason`."""
    return CheckResult((), flags=(Diagnostic("not-marked", f"not marked: {reason}"),))


def make_error_results(reason: str | None = None) -> Results:
    """Return the results.json content for an autograder failure, with `reason` if there is one.

    The score is 0 because Gradescope requires one, and the output says that it is not a grade.
    """
    details = "" if reason is None else "\n" + escape_line(f"not marked: {reason}")
    return {"score": 0, "output": UNGRADED_NOTICE + details, "output_format": "text"}


def build_results(
    spec: AssignmentSpec, public_result: CheckResult, full_result: CheckResult
) -> Results:
    """Return the content of results.json.

    The summary and the written answers come from `public_result`; the scores and flags come from
    `full_result`. If `spec.is_graded`, the verdicts of `public_result` are visible immediately, and
    the scored items and the flags only after publication. Gradescope hides the total for as long as
    it hides any item. The instructor always sees every item.
    """
    summary = format_score_summary(public_result)
    items: list[ResultItem] = []
    if spec.is_graded:
        summary = f"This is not your mark. On the visible cases: {summary}"
        items += map(make_preview_item, get_autograded_verdicts(public_result))
    items += [
        make_written_answer_item(verdict)
        for verdict in public_result.verdicts
        if verdict.exercise.kind == ExerciseKind.WRITTEN
    ]
    # These come last, so that the numbers of the items above do not depend on `full_result`.
    visibility = Visibility.AFTER_PUBLISHED if spec.is_graded else Visibility.VISIBLE
    items += [
        make_scored_item(verdict, visibility) for verdict in get_autograded_verdicts(full_result)
    ]
    if not full_result.verdicts:
        items.append(make_text_item("Not marked", UNGRADED_NOTICE, visibility))
    flag_texts = [flag.text for flag in full_result.flags]
    if any(exercise.is_personalized for exercise in spec.exercises):
        student_id = public_result.student_id
        flag_texts.append(f'STUDENT_ID is "{student_id}". Compare it with your roster.')
    if flag_texts:
        text = "\n".join(map(escape_line, flag_texts))
        items.append(make_text_item(FLAGS_ITEM_NAME, text, visibility))
    return {
        "score": full_result.score,
        "output": join_paragraphs(summary, format_load_diagnostics(public_result)),
        "output_format": "text",
        "stdout_visibility": Visibility.HIDDEN,
        "tests": [{"number": str(number), **item} for number, item in enumerate(items, start=1)],
    }


def get_autograded_verdicts(result: CheckResult) -> list[Verdict]:
    """Return the verdicts of `result` on all but the written answers."""
    return [verdict for verdict in result.verdicts if verdict.exercise.kind != ExerciseKind.WRITTEN]


def make_text_item(name: str, text: str, visibility: Visibility) -> ResultItem:
    """Return an item that shows `text` and is worth no points."""
    return {
        "name": name,
        "score": 0,
        "max_score": 0,
        "output": escape_multiline(text),
        "output_format": "text",
        "visibility": visibility,
    }


def make_scored_item(verdict: Verdict, visibility: Visibility) -> ResultItem:
    """Return an item with the text, the score and the status of `verdict`."""
    return {
        **make_text_item(verdict.name, verdict.text, visibility),
        "score": verdict.score,
        "max_score": verdict.exercise.points,
        "status": "passed" if verdict.status == Status.PASSED else "failed",
    }


def make_preview_item(verdict: Verdict) -> ResultItem:
    """Return a visible item, worth no points, for a `verdict` on the visible cases alone."""
    return {
        **make_scored_item(verdict, Visibility.VISIBLE),
        "name": f"{verdict.name} (visible cases)",
        "score": 0,
        "max_score": 0,
    }


def make_written_answer_item(verdict: Verdict) -> ResultItem:
    """Return a visible item, worth no points, with a written exercise's question and answer."""
    text = f"{verdict.exercise.cases[0]}\n\n{verdict.answer_text or verdict.text}"
    return make_text_item(f"{verdict.name} (a person marks this)", text, Visibility.VISIBLE)
