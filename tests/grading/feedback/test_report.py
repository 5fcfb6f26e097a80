"""The text of the report: what it explains in full, and what it only lists."""

from dataclasses import replace

import pytest

from grading.pipeline_fixtures import MEAN, TOTAL, WRONG_TOTAL, build_sample_spec, check_files
from purelr.grading.feedback import report

SQUARES = "def squares(xs): return xs\n"


@pytest.mark.parametrize(
    "code, first",
    [
        ("", "total"),
        (TOTAL, "mean"),
        (SQUARES, "squares"),
        (MEAN + SQUARES, "total"),
        (WRONG_TOTAL + SQUARES, "total"),
        ("def describe(xs): return 0, max(xs) - min(xs)\n" + SQUARES, "describe"),
        (TOTAL + "def third(): return 5\n", "third"),
        ("def total(xs): return sum(squares(xs)) / 2\n" + SQUARES, "squares"),
    ],
)
def test_first_to_fix_is_first_attempt_or_its_faulty_dependency(code, first):
    assert check_files(code).first_to_fix == first


def test_passing_report_has_only_summary():
    result = check_files(TOTAL, only="total")
    assert report.format_report(result) == "Checked a.py\n✓  1 of 1 passed, 1 of 1 points"


def test_other_failures_are_listed_by_name():
    text = report.format_report(check_files(WRONG_TOTAL + MEAN + SQUARES))
    assert text.endswith("Not passing because of it: mean.\n\nAlso not passing: squares.")


def test_public_spec_does_not_claim_caller_is_correct():
    text = report.format_report(check_files(WRONG_TOTAL + MEAN, build_sample_spec().to_public()))
    assert text.endswith("These call it, and may pass once it is fixed: mean.")


def test_load_diagnostics_are_deduplicated_and_truncated():
    failing = "".join(f"{{}}[{key}]\n" for key in range(10))
    text = report.format_report(check_files("def total(xs)\n    return 0\n" + failing))
    assert text.count("SyntaxError") == 1
    assert text.count("KeyError") == 8 and "and 2 more" in text


def test_failing_statement_leaves_other_exercise_not_attempted():
    assert check_files("total = 1 / 0\n" + SQUARES).verdicts[1].status == "not-attempted"


def test_further_reading_is_omitted_when_passing_or_absent():
    passing, failing = check_files(TOTAL + SQUARES).verdicts[0:5:4]
    assert passing.text == "" and "See:" not in failing.text  # squares has no slide


def test_empty_submission_is_reported():
    assert (
        report.format_load_diagnostics(check_files({}))
        == "There is no .py or .ipynb file in this submission."
    )


def test_handout_test_file_is_not_listed():
    assert check_files({"hw/test_workbook.py": "", "hw/workbook.py": TOTAL}).file_names == (
        "hw/workbook.py",
    )


def test_missing_function_mentions_unreadable_file():
    verdict = check_files({"a.ipynb": "{"}).verdicts[0]
    assert verdict.status == "error" and "a.ipynb was not read" in verdict.message


@pytest.mark.parametrize(
    "graded, reading", [(False, "purelr lesson sums; Slide 2"), (True, "Slide 2")]
)
def test_graded_spec_omits_lesson_link(graded, reading):
    spec = replace(build_sample_spec(), is_graded=graded)
    assert check_files(WRONG_TOTAL, spec).verdicts[0].text.endswith(f"\nSee: {reading}")
