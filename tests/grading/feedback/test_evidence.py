"""Which answers are searched for a repair, and how much of the repair each reader sees."""

import pytest

from grading.pipeline_fixtures import (
    DESCRIBE,
    MEAN,
    TOTAL,
    build_sample_spec,
    check_exercise,
    check_files,
)
from purelr.grading.feedback import report
from purelr.grading.feedback.hints import build_hints
from purelr.grading.policy import Policy
from purelr.grading.repair import LineEdit, Repair
from purelr.grading.sandbox.local import LocalRunner

LAST_ONLY = "def total(xs):\n    s = 0\n    for x in xs:\n        s = x\n    return s\n"
CUBES = "def squares(xs):\n    return [x**3 for x in xs]\n"


def get_repaired_lines(result):
    return {entry["name"]: entry["lines"] for entry in result["exercises"] if entry["lines"]}


@pytest.mark.parametrize(
    "policy, expected",
    [
        ({"search": "none"}, {}),
        ({"search": "first"}, {"total": [4]}),
        ({"search": "first", "only": "squares"}, {"squares": [9]}),
        ({"search": "all"}, {"total": [4], "squares": [9]}),
        ({"search": "all", "follow_through": True}, {"total": [4], "squares": [9]}),
    ],
)
def test_search_scope_selects_answers_and_changes_no_score(policy, expected):
    code = LAST_ONLY + MEAN + CUBES
    result = check_files(code, **policy)
    assert get_repaired_lines(report.encode_check_result(result)) == expected
    assert result.score == check_files(code, **{**policy, "search": "none"}).score


def test_search_scope_follows_grade_and_check_options():
    assert [
        Policy.from_grade_options(build_sample_spec(), is_enabled).search
        for is_enabled in (False, True)
    ] == [
        "none",
        "all",
    ]
    scopes = [
        Policy.from_check_options(build_sample_spec(lines=is_enabled)).search
        for is_enabled in (False, True)
    ]
    assert scopes == ["none", "first"]


def test_report_shows_repair_location_but_not_edit():
    assert report.format_report(check_files(LAST_ONLY, only="total", search="first")).split("\n")[
        3:
    ] == [
        "✗ total   Your result uses only the last item of xs.",
        "    total([1, 2])",
        "    yours     2",
        "    expected  3",
        "    Look at line 4 of a.py. One small change there makes it pass:",
        "       4 |         s = x",
        "    See: purelr lesson sums; Slide 2",
        "    For a nudge: purelr hint total",
    ]


@pytest.mark.parametrize("name", ["mean", "describe"])
def test_single_exercise_check_repairs_its_faulty_dependency(name):
    verdict = check_exercise(name, LAST_ONLY + MEAN + DESCRIBE, search="first")
    assert verdict.line_numbers == [4] and "change there makes total pass" in verdict.text


def test_caller_of_faulty_dependency_is_not_repaired():
    code = "def total(xs): return 2 * sum(xs)\ndef mean(xs): return total(xs) / len(xs) * 2"
    assert check_exercise("mean", code, search="first").line_numbers == []


def test_practice_hints_go_from_edit_kind_to_edited_line():
    verdict = check_exercise("total", LAST_ONLY, search="first")
    first, middle, last = build_hints(verdict.exercise, verdict)
    assert first.startswith("Look at line 4 of a.py:") and "s += x" not in first
    assert (middle, last.split("\n")[-1]) == ("Use a loop.", "  |         s += x")


@pytest.mark.parametrize("search, expected_lines", [("none", []), ("first", [3]), ("all", [3])])
def test_syntax_error_is_repaired_within_search_scope(search, expected_lines):
    code = LAST_ONLY.replace("s = x", "s += x").replace("in xs:", "in xs")
    result = check_files(code + CUBES, search=search)
    verdict = result.verdicts[0]
    assert (result.first_to_fix, verdict.status, verdict.line_numbers) == (
        "total",
        "error",
        expected_lines,
    )
    assert ("for x in xs:" in build_hints(verdict.exercise, verdict)[-1]) == bool(expected_lines)


def test_edit_shared_by_several_lines_is_shown_once():
    lines = tuple(LineEdit("a.py", n, "old", "move", "Move it.", "Write:", "new") for n in (1, 2))
    verdict = check_exercise("total", LAST_ONLY)._replace(repair=Repair(lines))
    last = build_hints(verdict.exercise, verdict)[-1]
    assert (last.count("| old"), last.count("| new")) == (2, 1)


def test_graded_repair_is_redacted():
    verdict = check_exercise(
        "total", LAST_ONLY, build_sample_spec(graded=True), search="first", show_hidden=True
    )
    assert (verdict.line_numbers, build_hints(verdict.exercise, verdict)) == ([4], ["Use a loop."])
    assert "+=" not in repr(verdict.repair) and "lesson" not in verdict.text


@pytest.mark.parametrize(
    "graded, show_hidden, count", [(True, True, 5), (False, False, 5), (False, True, 13)]
)
def test_search_gets_hidden_cases_only_when_none_is_secret(graded, show_hidden, count):
    requested_cases = []

    class RecordingRunner(LocalRunner):
        def run_tool(self, tool, answer, request, seconds):
            requested_cases.append(request["cases"])
            return super().run_tool(tool, answer, request, seconds)

    spec = build_sample_spec(graded)
    check_files(LAST_ONLY, spec, RecordingRunner, search="first", show_hidden=show_hidden)
    check_files(TOTAL, spec, RecordingRunner, search="all", show_hidden=show_hidden)
    assert requested_cases == [spec.get_exercise("total").cases[:count]]
