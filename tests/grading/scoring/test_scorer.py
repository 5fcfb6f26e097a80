"""Scoring of functions: parts, follow-through, several versions, and aborted runs."""

import json
import random
from dataclasses import replace
from itertools import groupby

import pytest

from grading.pipeline_fixtures import (
    DESCRIBE,
    MEAN,
    TOTAL,
    WRONG_TOTAL,
    build_sample_spec,
    check_exercise,
    check_files,
    get_flags,
    get_scores,
    mean,
    total,
)
from purelr.grading import Assignment
from purelr.grading.authoring.build import build_spec
from purelr.grading.feedback import report
from purelr.grading.policy import Policy
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.sandbox.runner import ExecutionAborted, GraderError

CENTRE, SPREAD = "sum(xs) / len(xs)", "max(xs) - min(xs)"
LOOP = "def total(xs):\n    while True:\n        pass\n"


@pytest.mark.parametrize(
    "result, score",
    [
        (f"{CENTRE}, {SPREAD}", 5),
        (f"{CENTRE}, max(xs)", 3),
        (f"{CENTRE}, None", 3),
        (f"xs[0], {SPREAD}", 2),
        (f"{SPREAD}, {CENTRE}", 0),
        (CENTRE, 0),
        (f"{CENTRE}, ...", 3),
        (f"{CENTRE}, {SPREAD}, 0", 0),
        (f"{CENTRE}, 1 / 0", 0),
        (f"({CENTRE} if xs == [1, 5] else 0), {SPREAD}", 2),
        (f"(0, {SPREAD}) if xs == [1, 5] else ({CENTRE}, 0)", 0),
        (f"{CENTRE}, xs.pop()", 0),
    ],
)
def test_part_scores_only_if_correct_in_every_case(result, score):
    verdict = check_exercise("describe", f"def describe(xs): return {result}")
    assert (verdict.score, verdict.status == "passed") == (score, score == 5)


def test_feedback_lists_points_of_each_part():
    verdict = check_exercise("describe", f"def describe(xs): return {CENTRE}, max(xs)")
    assert verdict.message == "The centre is right. The spread is not right."
    assert "Points: centre 3 of 3, spread 0 of 2." in verdict.advice


def test_zero_point_exercise_keeps_feedback():
    spec = build_spec(Assignment("T", [total.using(points=0), mean]))
    result = check_files(
        "def total(xs): return -sum(xs)\ndef mean(xs): return sum(xs) / len(xs)", spec
    )
    assert (result.score, result.max_score, result.verdicts[0].diagnosis) == (2, 2, "subtracts")


@pytest.mark.parametrize(
    "broken",
    [
        WRONG_TOTAL,
        "",
        "def total(xs):\n    raise NotImplementedError\n",
        "def total(xs):\n    return xs[99]\n",
        "def total(xs)\n    return 0\n",
        LOOP,
    ],
    ids=["wrong", "missing", "stub", "crashes", "syntax", "loops"],
)
def test_follow_through_charges_one_mistake_once(broken):
    result = check_files(
        broken + MEAN + DESCRIBE, build_sample_spec(seconds=0.2), follow_through=True
    )
    assert get_scores(result) == {"mean": 2, "describe": 5}
    assert get_flags(result)["followed-through"] == "marks followed through: mean, describe"
    assert result.verdicts[2].blamed_dependencies == ("total",)
    assert "lost-to-earlier" not in get_flags(result) and result.first_to_fix == "total"


def test_without_follow_through_callers_lose_points_and_are_flagged():
    result = check_files(WRONG_TOTAL + MEAN + DESCRIBE)
    assert get_scores(result) == {"describe": 2}
    assert get_flags(result) == {
        "lost-to-earlier": "mark lost to an earlier exercise: mean, describe"
    }


def test_policy_options_default_to_off():
    graded = build_sample_spec(graded=True)
    assert Policy.from_grade_options(graded) == (False, True, "none", None, False)
    assert Policy.from_check_options(graded) == (False, False, "first", None, False)


def test_follow_through_applies_to_grading_and_instructor_checks():
    spec, strict = build_sample_spec(), build_sample_spec(follow_through=False)
    assert Policy.from_grade_options(spec).follow_through
    assert Policy.from_check_options(spec, instructor=True).follow_through
    assert not Policy.from_check_options(spec).follow_through
    assert not Policy.from_grade_options(strict).follow_through
    assert not Policy.from_check_options(strict, instructor=True).follow_through


def test_second_mistake_in_caller_costs_caller():
    result = check_files(WRONG_TOTAL + "def mean(xs): return total(xs) / 2", follow_through=True)
    assert (get_scores(result), get_flags(result)) == ({}, {})
    assert "calls-faulty-dependency" in result.verdicts[1].advice_kinds


def test_one_part_follows_through_while_other_fails():
    code = WRONG_TOTAL + MEAN + "def describe(xs): return mean(xs), max(xs)"
    result = check_files(code, follow_through=True)
    assert get_scores(result) == {"mean": 2, "describe": 3}
    assert result.verdicts[2].blamed_dependencies == () and result.verdicts[2].kind not in (
        "caused-by-dependency",
        "followed-through",
    )


def test_earlier_of_mutually_recursive_answers_scores_zero():
    code = "def total(xs): return mean(xs) * len(xs)\n" + MEAN
    assert get_scores(check_files(code, follow_through=True)) == {"mean": 2}


def test_answer_is_not_overridden_by_own_reference():
    assert get_scores(check_files("def mean(xs): return mean(xs)", follow_through=True)) == {}


def test_by_hand_answer_gets_no_reference_override():
    assert get_scores(check_files("def third(): return mean([0, 0, 2])", follow_through=True)) == {}


@pytest.mark.parametrize("leak", ["print(found)", "raise ValueError(found)", "return found"])
def test_reference_override_never_leaks_into_feedback(leak):
    leaking_code = f"def mean(xs):\n    found = str(total.__code__.co_varnames)\n    {leak}\n"
    result = check_files(
        WRONG_TOTAL + leaking_code, runner=ProcessRunner, follow_through=True, show_hidden=True
    )
    text = json.dumps(report.encode_check_result(result)) + report.format_report(result)
    assert "('xs',)" in text and "'result'" not in text


def test_highest_scoring_version_counts():
    versions = ["xs[0], 0", f"{CENTRE}, 0", f"0, {SPREAD}"]
    files = {f"{n}.py": f"def describe(xs): return {v}" for n, v in enumerate(versions)}
    result = check_files(files)
    assert get_scores(result) == {"describe": 3}
    assert get_flags(result) == {"several-answers": "several answers: describe"}


def test_caller_uses_dependency_from_own_file():
    result = check_files({"a.py": TOTAL, "b.py": WRONG_TOTAL + MEAN}, follow_through=True)
    assert (get_scores(result), result.verdicts[1].blamed_dependencies) == (
        {"total": 1, "mean": 2},
        ("total",),
    )


@pytest.mark.parametrize("seed", range(8))
def test_function_scores_exactly_when_own_code_is_correct(seed):
    rng = random.Random(seed)
    versions = {
        "total": (1, TOTAL, WRONG_TOTAL),
        "mean": (2, MEAN, "def mean(xs): return total(xs) / 7\n"),
        "describe": (5, DESCRIBE, "def describe(xs): return mean(xs) + 1, 0\n"),
    }
    states = {name: rng.choice(["right", "right", "wrong", "absent"]) for name in versions}
    texts = [{"right": v[1], "wrong": v[2]}.get(states[n], "") for n, v in versions.items()]
    rng.shuffle(texts)
    expected = {name: versions[name][0] for name in versions if states[name] == "right"}
    assert get_scores(check_files("".join(texts), follow_through=True)) == expected


def make_failing_runner(get_error, log):
    """Return a runner class that logs each call, and raises any error from `get_error`."""

    class FailingRunner(LocalRunner):
        def call_answer(self, answer, cases, seconds, overrides=None):
            log.append((answer.name, seconds))
            error = get_error(answer, overrides)
            if error:
                raise error
            return super().call_answer(answer, cases, seconds, overrides)

    return FailingRunner


def test_caller_of_infinite_loop_gets_short_timeout():
    log = []
    runner = make_failing_runner(
        lambda answer, overrides: not overrides and ExecutionAborted("timeout", "a.py, line 2"), log
    )
    result = check_files(LOOP + MEAN, runner=runner, follow_through=True)
    assert (log, get_scores(result)) == ([("total", 2), ("mean", 0.2), ("mean", 2)], {"mean": 2})


def test_caller_slow_elsewhere_gets_full_timeout():
    log = []
    runner = make_failing_runner(
        lambda answer, overrides: ExecutionAborted("timeout", answer.name), log
    )
    check_files(LOOP + MEAN, build_sample_spec().to_public(), runner=runner)
    assert log == [("total", 2), ("mean", 0.2), ("mean", 2)]


@pytest.mark.parametrize("show_hidden", [False, True])
def test_timed_out_case_is_shown_only_if_visible(show_hidden):
    exercise = build_sample_spec().get_exercise("total")
    for case in (0, exercise.visible_count + 1):
        [xs] = exercise.cases[case]
        code = f"def total(xs):\n    while xs == {xs}: pass\n    return sum(xs)"
        verdict = check_exercise(
            "total", code, build_sample_spec(seconds=0.1), show_hidden=show_hidden
        )
        assert verdict.status == "timeout"
        assert (f"total({xs})" in verdict.text) == (show_hidden or case == 0)
        assert ("line 2" in verdict.text) == (show_hidden or case == 0)


def test_failing_visible_case_precedes_hidden_abort():
    log = []
    runner = make_failing_runner(lambda *_: len(log) == 2 and ExecutionAborted("memory"), log)
    [verdict] = check_files(WRONG_TOTAL, runner=runner, only="total").verdicts
    assert (verdict.status, verdict.details[1]) == ("failed", "yours     5")


def test_aborted_runs_per_exercise_are_limited():
    log = []
    runner = make_failing_runner(
        lambda a, overrides: a.name == "total" and ExecutionAborted("timeout", a.file_name), log
    )
    files = {f"{n:02}.py": f"{LOOP}version = {n}\n" for n in range(20)}
    result = check_files(
        {**files, "z.py": "def squares(xs): return [x**2 for x in xs]"}, runner=runner
    )
    assert (log.count(("total", 2)), get_scores(result)) == (5, {"squares": 1})
    assert result.verdicts[0].needs_review and "total" in get_flags(result)["out-of-time"]


@pytest.mark.parametrize("is_reduced", [False, True])
@pytest.mark.parametrize("name, code", [("total", TOTAL), ("third", "def third(): return 0.67")])
def test_timeout_is_final_only_with_full_timeout(name, code, is_reduced):
    runner = make_failing_runner(
        lambda *_: ExecutionAborted("timeout", "here", has_reduced_timeout=is_reduced), []
    )
    [verdict] = check_files(code, runner=runner, only=name).verdicts
    assert (verdict.status, verdict.score, verdict.needs_review) == ("timeout", 0, is_reduced)


@pytest.mark.parametrize("follow_through", [False, True])
def test_reduced_timeout_with_overrides_matters_only_for_follow_through(follow_through):
    runner = make_failing_runner(
        lambda a, overrides: overrides and ExecutionAborted("timeout", has_reduced_timeout=True), []
    )
    verdict = check_files(
        WRONG_TOTAL + MEAN, runner=runner, follow_through=follow_through
    ).verdicts[1]
    assert (verdict.score, verdict.needs_review) == (0, follow_through)


@pytest.mark.parametrize("error", [GraderError("no time"), ExecutionAborted("timeout")])
def test_failure_during_feedback_changes_no_score(error):
    log = []
    runner = make_failing_runner(lambda *_: len(log) > 2 and error, log)
    result = check_files(f"def describe(xs): return {CENTRE}, 0", runner=runner)
    assert len(log) == 3 and (get_scores(result), get_flags(result)) == ({"describe": 3}, {})


def test_feedback_runs_only_after_every_scoring_call():
    events = []

    class RecordingRunner(LocalRunner):
        def call_answer(self, answer, cases, seconds, overrides=None):
            is_probe = seconds < self.spec.timeout_seconds
            events.append("feedback" if is_probe else "scoring")
            return super().call_answer(answer, cases, seconds, overrides)

        def run_tool(self, *arguments):
            events.append("feedback")
            return super().run_tool(*arguments)

    code = WRONG_TOTAL + MEAN + DESCRIBE + "def squares(xs): return xs"
    check_files(code, runner=RecordingRunner, follow_through=True, search="all")
    assert [event for event, _ in groupby(events)] == ["scoring", "feedback"]


def test_grader_error_propagates_instead_of_score():
    with pytest.raises(GraderError):
        check_files(TOTAL, runner=make_failing_runner(lambda *_: GraderError("busy"), []))


@pytest.mark.parametrize(
    "body, status",
    [("xs[:] = sorted(xs)", "passed"), ("xs = sorted(xs)", "failed"), ("xs.reverse()", "failed")],
)
def test_in_place_function_is_scored_on_its_arguments(body, status):
    verdict = check_exercise("sort", f"def sort(xs):\n    {body}")
    assert verdict.status == status
    assert (verdict.kind == "argument-unchanged") == body.startswith("xs =")


def test_in_place_option_allows_mutating_arguments():
    spec = build_sample_spec()
    in_place_spec = replace(spec, exercises=[replace(spec.get_exercise("total"), in_place=True)])
    code = "def total(xs): return sum(xs.pop() for _ in list(xs))"
    assert (
        check_exercise("total", code, in_place_spec).score,
        check_exercise("total", code).score,
    ) == (
        1,
        0,
    )


@pytest.mark.parametrize(
    "files, expected",
    [
        ({}, {"no-code"}),
        ({"a.py": "x = 1"}, {"no-answer"}),
        ({"a.ipynb": "{"}, {"unread"}),
        ({"a.py": TOTAL + "def mean(xs)\n    return 1"}, {"syntax-error"}),
        ({"a.py": TOTAL + "def mean(xs): return 1 / 0"}, set()),
        ({"a.py": TOTAL}, set()),
    ],
)
def test_unreadable_or_missing_code_is_flagged(files, expected):
    assert set(get_flags(check_files(files))) == expected


@pytest.mark.parametrize(
    "code",
    [
        "add = total\ndef mean(xs): return add(xs) / len(xs)",
        "def mean(xs, add=total): return add(xs) / len(xs)",
        "from functools import partial\nadd = partial(total)\ndef mean(v): return add(v) / len(v)",
        "class Sum:\n    def of(self, xs): return total(xs)\n"
        "def mean(xs): return Sum().of(xs) / len(xs)",
    ],
)
def test_follow_through_applies_to_aliased_dependency(code):
    assert get_scores(check_files(WRONG_TOTAL + code, follow_through=True)) == {"mean": 2}
