"""The autograder's zip, run in a copy of Gradescope's directories."""

import json
import os
import re
import shutil
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from grading.classroom_fixtures import (
    ASSIGNMENT_SOURCE,
    CORRECT_ANSWERS,
    CORRECT_ODD,
    INCORRECT_DOUBLE,
    MIXED_SOURCE,
    format_short_answers,
    format_student_answers,
    get_sevenfold_operand,
    grade_on_gradescope,
    read_gradescope_results,
    read_utf8,
    read_zip,
    run_gradescope_script,
    unpack_autograder,
    write_files,
    write_handout,
    write_shell_script,
)
from purelr.cli.gradescope import run_autograder, verify_autograder
from purelr.grading.classroom import gradescope
from purelr.grading.sandbox.runner import GraderError
from purelr.grading.spec_json import deserialize_spec
from support import get_error_message

FLAGS_NAME = "Flags for the instructor"
BUILT_ZIPS = {}  # (content, command result), by the assignment's source code
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"

# The image's python3 logs each call. It mocks pip and uv, and passes anything else to Python 3.10.
# `uv venv` creates an interpreter that only its owner can run.
IMAGE_PYTHON_MOCK = r"""
echo "$*" >> "{directory}/calls.log"
case "$*" in
    "{failing_call}"*) exit 1;;
    "-m uv venv "*)
        for environment; do :; done
        umask 077
        mkdir -p "$environment/bin" "$UV_PYTHON_INSTALL_DIR"
        printf '#!/bin/sh\nexec "{python}" "$@"\n' > "$UV_PYTHON_INSTALL_DIR/python"
        chmod u+x "$UV_PYTHON_INSTALL_DIR/python"
        ln -s "$UV_PYTHON_INSTALL_DIR/python" "$environment/bin/python";;
    "-m pip "* | "-m uv "*) ;;
    *) exec python3.10 "$@";;
esac
"""


@pytest.fixture
def autograder(purelr):
    """A function that grades the files of one submission to the small assignment."""
    build_zip(purelr, ASSIGNMENT_SOURCE)
    return partial(grade_on_gradescope, "upload.zip")


def build_zip(purelr, assignment):
    """Write upload.zip for the source code `assignment`, and return the command's result."""
    if assignment not in BUILT_ZIPS:
        write_files(".", {"small.py": assignment})
        result = purelr("gradescope", "upload.zip", "--assignment", "small.py")
        assert result.status == 0, result.err
        BUILT_ZIPS[assignment] = Path("upload.zip").read_bytes(), result
    content, result = BUILT_ZIPS[assignment]
    Path("upload.zip").write_bytes(content)
    return result


def create_mock_image(failing_call="none"):
    """Unpack upload.zip with a correct submission, and mock the image's python3 and apt-get.

    python3 fails if its arguments start with `failing_call`.
    """
    unpack_autograder("upload.zip", {"hw.py": CORRECT_ANSWERS})
    write_shell_script(
        "bin/python3",
        IMAGE_PYTHON_MOCK.format(
            directory=Path.cwd(), failing_call=failing_call, python=sys.executable
        ),
    )
    write_shell_script("bin/apt-get", f'echo "apt-get $*" >> "{Path.cwd()}/calls.log"')
    Path("calls.log").touch()


def read_mock_calls():
    return read_utf8("calls.log").splitlines()


def get_items(results, visibility):
    return [item for item in results["tests"] if item["visibility"] == visibility]


def get_student_view(results):
    """Return all that a student sees before the grades are published."""
    return results["output"], get_items(results, "visible")


def get_published_scores(results):
    items = get_items(results, "after_published")
    return {item["name"]: item["score"] for item in items if item["name"] != FLAGS_NAME}


def get_instructor_output(results):
    return "".join(item["output"] for item in results["tests"] if item["name"] == FLAGS_NAME)


def get_visible_total(results, is_published):
    """Model Gradescope's rule: return the total, or None while any item is hidden from students."""
    shown_visibilities = {"visible", "after_published"} if is_published else {"visible"}
    is_all_shown = all(item["visibility"] in shown_visibilities for item in results["tests"])
    return results["score"] if is_all_shown else None


def edit_solved_workbook(old, new):
    """Replace `old` by `new` in the solved workbook of the unpacked autograder."""
    path = "root/source/solved/workbook.py"
    assert old in read_utf8(path)
    write_files(".", {path: read_utf8(path).replace(old, new)})


def test_zip_has_executable_scripts_at_root_and_solutions_only_in_spec_and_solved_workbook(
    autograder,
):
    with zipfile.ZipFile("upload.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            script = archive.read(name)
            assert archive.getinfo(name).external_attr >> 16 & 0o111 == 0o111
            assert script.startswith(b"#!/bin/sh\n") and b"\r" not in script
    members = read_zip("upload.zip")
    solution_paths = [name for name in members if "double(n) - 1" in members[name]]
    assert solution_paths == ["sheet.json", "solved/workbook.py"]


@pytest.mark.parametrize("has_package", [False, True])
def test_setup_installs_instructor_versions_of_python_and_packages(purelr, tmp_path, has_package):
    options = "hidden=4, imports=['pytest']" if has_package else "hidden=4"
    build_zip(purelr, ASSIGNMENT_SOURCE.replace("hidden=4", options))
    create_mock_image()
    assert run_gradescope_script("setup.sh") == 0
    environment = tmp_path.resolve() / "opt/env"
    expected_calls = [
        "-m pip --version",
        "-m pip install uv",
        f"-m uv venv --managed-python --python {PYTHON_VERSION} {environment}",
    ]
    if has_package:
        expected_calls.append(
            f"-m uv pip install --python {environment}/bin/python pytest=={pytest.__version__}"
        )
    assert read_mock_calls() == expected_calls


def test_setup_makes_interpreter_executable_by_every_user(autograder):
    create_mock_image()
    assert run_gradescope_script("setup.sh") == 0
    paths = [Path("opt"), *Path("opt").rglob("*")]
    assert Path("opt/pythons/python") in paths
    assert {path.stat().st_mode & 0o077 for path in paths} == {0o055}


def test_setup_without_pip_installs_it_with_apt(autograder):
    create_mock_image(failing_call="-m pip --version")
    assert run_gradescope_script("setup.sh") == 0
    assert read_mock_calls()[1:3] == ["apt-get update", "apt-get install -y python3-pip"]


def test_setup_fails_if_python_cannot_be_installed(autograder):
    create_mock_image(failing_call="-m uv venv")
    assert run_gradescope_script("setup.sh") != 0


def test_setup_fails_if_solved_workbook_loses_points(autograder):
    create_mock_image()
    edit_solved_workbook("double(n) - 1", "7")  # correct on the visible case alone
    assert run_gradescope_script("setup.sh") == 1


def test_setup_makes_solved_workbook_unreadable_to_other_users(autograder):
    create_mock_image()
    assert run_gradescope_script("setup.sh") == 0
    assert Path("root/source").stat().st_mode & 0o077 == 0


def test_verification_passes_with_every_exercise_kind_and_no_written_answer(purelr, capsys):
    build_zip(purelr, MIXED_SOURCE)
    unpack_autograder("upload.zip", {})
    edit_solved_workbook("return 'It has the factor 2.'", "raise NotImplementedError")
    verify_autograder("root")
    assert "earn full marks" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new"),
    [("points=2", "points=0"), ("hidden=4", "hidden=4, graded=False")],
    ids=["no points", "practice"],
)
def test_verification_names_failed_exercise(purelr, old, new):
    build_zip(purelr, ASSIGNMENT_SOURCE.replace(old, new))
    unpack_autograder("upload.zip", {})
    edit_solved_workbook("double(n) - 1", "7")
    with pytest.raises(SystemExit) as exit_info:
        verify_autograder("root")
    assert re.findall(r"(?m)^(double|odd): ", exit_info.value.code) == ["odd"]


@pytest.mark.parametrize("successful_check_count", [0, 1])
def test_verification_fails_after_grader_error(autograder, monkeypatch, successful_check_count):
    unpack_autograder("upload.zip", {})
    remaining_checks = [gradescope.check_versioned_submission] * successful_check_count

    def check_or_fail(*args):
        if not remaining_checks:
            raise GraderError("the clock ended it twice.")
        return remaining_checks.pop()(*args)

    monkeypatch.setattr(gradescope, "check_versioned_submission", check_or_fail)
    with pytest.raises(SystemExit, match="not marked: the clock ended it twice"):
        verify_autograder("root")


def test_autograder_after_setup_runs_without_image_python(autograder):
    create_mock_image()
    run_gradescope_script("setup.sh")
    setup_calls = read_mock_calls()
    assert run_gradescope_script("run_autograder") == 0
    assert read_gradescope_results()["score"] == 3
    assert read_mock_calls() == setup_calls


def test_autograder_without_setup_fails_without_running_image_python(autograder):
    create_mock_image()
    assert run_gradescope_script("run_autograder") != 0
    assert "NOT your mark" in read_gradescope_results()["output"]
    assert read_mock_calls() == []


def test_student_view_is_independent_of_hidden_cases(autograder):
    hardcoded_answers = f"def double(x):\n    print(x)\n    return 6\n{CORRECT_ODD}"
    _, correct = autograder({"hw.py": CORRECT_ANSWERS})
    status, hardcoded = autograder({"hw.py": hardcoded_answers})

    assert get_student_view(hardcoded) == get_student_view(correct)
    assert len(get_items(correct, "visible")) == 2
    assert (status, correct["score"], hardcoded["score"]) == (0, 3, 2)
    assert [
        (item["name"], item["status"], item["score"], item["max_score"])
        for item in get_items(hardcoded, "after_published")
    ] == [("double", "failed", 0, 1), ("odd", "passed", 2, 2)]
    assert sum(item["max_score"] for item in hardcoded["tests"]) == 3
    assert not re.search(r"\d{9}", json.dumps(hardcoded))


def test_student_code_is_unprivileged_and_its_output_is_plain_text(autograder, tmp_path):
    code = f"""import random
def double(x):
    print("<script>\\x1b")
    return f"user {{random._os.geteuid()}}."
def odd(n):
    return random._os.open({str(tmp_path / "root/source/sheet.json")!r}, 0)
"""
    _, results = autograder({"hw.py": code})
    double_output, odd_output = (item["output"] for item in results["tests"][:2])
    assert f"user {os.geteuid() or 65534}." in double_output and "<script>\\x1b" in double_output
    assert "may not use files" in odd_output
    assert Path("root/source").stat().st_mode & 0o077 == 0
    assert {item["output_format"] for item in [results, *results["tests"]]} == {"text"}


def test_submission_without_code_scores_zero_with_message(autograder):
    status, results = autograder({"hw.pdf": ""})
    assert (status, results["score"]) == (0, 0) and "no .py or .ipynb file" in results["output"]


def test_interpreter_failure_leaves_fallback_results(autograder):
    status, results = autograder({"hw.py": CORRECT_ANSWERS}, shutil.which("false"))
    assert status != 0 and "NOT your mark" in results["output"]


def test_follow_through_appears_only_in_published_results(autograder):
    _, results = autograder({"hw.py": f"{INCORRECT_DOUBLE}def odd(n):\n    return double(n) - 1\n"})
    assert (results["score"], get_published_scores(results)) == (2, {"double": 0, "odd": 2})
    assert [item["status"] for item in get_items(results, "visible")] == ["failed", "failed"]
    assert "2 * x" not in json.dumps(results)


def test_student_view_is_independent_of_short_answer_correctness(purelr):
    write_handout(purelr)
    answer = 7 * get_sevenfold_operand(purelr, "s1")
    files = {"hw.py": format_student_answers("s1", sevenfold=answer, parity="a")}
    build_zip(purelr, MIXED_SOURCE)
    _, correct = grade_on_gradescope("upload.zip", files)
    # Other reference solutions make the same answers incorrect.
    edited_source = MIXED_SOURCE.replace("7 * x", "7 * x + 1").replace('return "a"', 'return "b"')
    build_zip(purelr, edited_source)
    _, incorrect = grade_on_gradescope("upload.zip", files)

    assert (correct["score"], incorrect["score"]) == (3, 0)
    assert get_student_view(correct) == get_student_view(incorrect)
    # Gradescope hides the total while any item is unpublished.
    assert get_published_scores(correct) and correct["stdout_visibility"] == "hidden"
    assert {item["score"] for item in get_items(correct, "visible")} == {0}
    assert 'STUDENT_ID is "s1"' in get_instructor_output(correct)
    assert get_visible_total(correct, is_published=False) is None
    assert get_visible_total(correct, is_published=True) == 3


def test_conflicting_choices_score_zero_and_are_flagged(purelr):
    build_zip(purelr, MIXED_SOURCE)
    files = {f"{key}.py": format_short_answers(parity=key) for key in "abc"}
    _, results = grade_on_gradescope("upload.zip", files)
    assert results["score"] == 0 and "answers disagree: parity" in get_instructor_output(results)
    assert FLAGS_NAME not in json.dumps(get_student_view(results))


def test_written_answer_is_shown_and_worth_no_points(purelr):
    output = build_zip(purelr, MIXED_SOURCE).out
    assert "autograder 6 points" in output and "Add explain to the outline" in output
    code = CORRECT_ANSWERS + format_short_answers(explain="Two <b>pairs</b>.")
    _, results = grade_on_gradescope("upload.zip", {"hw.py": code})
    [written_item] = [item for item in results["tests"] if item["name"].startswith("explain")]
    assert written_item["output"] == "Why is it so?\n\nTwo <b>pairs</b>."
    assert (written_item["score"], written_item["max_score"], results["score"]) == (0, 0, 3)
    assert sum(item["max_score"] for item in results["tests"]) == 6
    assert "factor 2" not in json.dumps(results)


def test_answer_to_other_version_scores_zero_and_is_flagged(purelr):
    workbook = write_handout(purelr) + CORRECT_ANSWERS + format_short_answers(parity="a")
    build_zip(purelr, MIXED_SOURCE.replace("Even.", "Prime."))
    _, results = grade_on_gradescope("upload.zip", {"workbook.py": workbook})
    assert results["score"] == 3
    assert "another version of the question: parity" in get_instructor_output(results)
    assert "another version of this question" in json.dumps(get_student_view(results))


def test_practice_assignment_shows_scores_immediately(purelr):
    build_zip(purelr, ASSIGNMENT_SOURCE.replace("hidden=4", "hidden=4, graded=False"))
    _, results = grade_on_gradescope("upload.zip", {"hw.py": INCORRECT_DOUBLE + CORRECT_ODD})
    assert [
        (item["name"], item["score"], item["max_score"]) for item in get_items(results, "visible")
    ] == [("double", 0, 1), ("odd", 2, 2)]
    assert get_published_scores(results) == {}


def test_practice_assignment_with_flags_shows_total_immediately(purelr):
    build_zip(purelr, ASSIGNMENT_SOURCE.replace("hidden=4", "hidden=4, graded=False"))
    _, results = grade_on_gradescope("upload.zip", {"a.py": CORRECT_ANSWERS, "b.py": CORRECT_ODD})
    assert "several answers: odd" in get_instructor_output(results)
    assert get_visible_total(results, is_published=False) == 3


def test_student_view_is_independent_of_failure_on_hidden_cases(purelr, monkeypatch):
    build_zip(purelr, MIXED_SOURCE)
    full_spec = deserialize_spec(read_zip("upload.zip")["sheet.json"].encode(), "sheet.json")
    directory = write_files("submission", {"hw.py": CORRECT_ANSWERS})
    interim_results, final_results = gradescope.generate_results(full_spec, directory)
    assert get_student_view(interim_results) == get_student_view(final_results)
    assert get_published_scores(interim_results) == {"Not marked": 0}

    check_submission = gradescope.check_versioned_submission

    def fail_on_full_spec(spec, *args):
        if spec is full_spec:
            raise GraderError("the clock ended it twice.")
        return check_submission(spec, *args)

    monkeypatch.setattr(gradescope, "check_versioned_submission", fail_on_full_spec)
    *_, results = gradescope.generate_results(full_spec, directory)
    assert get_student_view(results) == get_student_view(final_results)
    assert get_published_scores(results) == {"Not marked": 0}
    assert get_instructor_output(results).startswith("not marked: the clock ended it twice.")


def test_failure_on_visible_cases_is_explained_in_results(autograder, monkeypatch):
    unpack_autograder("upload.zip", {"hw.py": CORRECT_ANSWERS})
    Path("root/results").mkdir()
    monkeypatch.setattr("sys.executable", shutil.which("false"))
    run_autograder("root")
    output = read_gradescope_results()["output"]
    assert "NOT your mark" in output and "not marked: the child process did not start" in output


def test_output_path_without_zip_suffix_is_rejected(purelr):
    assert "does not end in .zip" in get_error_message(purelr("gradescope", "homework.py"))
