"""Which answers pass, and how the verdict explains those that fail."""

import json
from dataclasses import replace
from fractions import Fraction

import pytest

from grading.pipeline_fixtures import build_sample_spec, build_verdict, check_exercise
from grading.sample_assignment import (
    DOUBLE,
    SAMPLE_ASSIGNMENT,
    check_code,
    double,
    doubles,
    get_passed_names,
    get_verdict,
    make_source_files,
)
from purelr.grading import exercise
from purelr.grading.authoring.build import build_spec
from purelr.grading.feedback import report
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.runtime.calls import call_function

SPEC = build_spec(SAMPLE_ASSIGNMENT)
RIGHT_DOUBLES = "def doubles(xs):\n    return [double(x) for x in xs]\n"


def check_function(name, function, spec=SPEC):
    exercise_spec = spec.get_exercise(name)
    return build_verdict(
        exercise_spec,
        {k: call_function(function, args) for k, args in enumerate(exercise_spec.cases)},
    )


def check_by_hand_answer(answer):
    code = f"def third(): return {answer!r}"
    return check_submission(
        SPEC, make_source_files({"a.py": code}), LocalRunner, Policy(only="third")
    ).verdicts[0]


class Anything:
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    "function",
    [
        lambda xs: tuple(2 * x for x in xs),
        lambda xs: (2.0 * x for x in xs),
        lambda xs: [2 * Fraction(x) for x in xs],
        lambda xs: [x / 3 * 6 + 1e-12 for x in xs],
    ],
)
def test_equivalent_result_types_pass(function):
    assert check_function("doubles", function).status == "passed"


@pytest.mark.parametrize(
    "function",
    [
        lambda xs: [float("nan")] * len(xs),
        lambda xs: [2 * xs[0]],
        lambda xs: [2 * x for x in xs] + [0],
        lambda xs: [[2 * x] for x in xs],
        lambda xs: [str(2 * x) for x in xs],
        lambda xs: str([2 * x for x in xs]),
        lambda xs: {2 * x for x in xs},
        lambda xs: Anything(),
        lambda xs: [Anything() for x in xs],
        lambda xs: iter(int, 1),
        lambda xs: [2.0001 * x for x in xs],
    ],
)
def test_similar_but_wrong_results_fail(function):
    verdict = check_function("doubles", function)
    assert (verdict.status, verdict.score, verdict.diagnosis) == ("failed", 0, None)


def test_mutated_argument_fails_correct_result():
    verdict = check_function("doubles", lambda xs: [2 * xs.pop(0) for _ in list(xs)])
    assert (verdict.status, verdict.diagnosis) == ("failed", "changes-arguments")


def test_failure_text_has_smallest_case_diagnosis_and_slide():
    assert check_function("double", lambda x: x**2).text.splitlines() == [
        "You square it.",
        "double(3)",
        "yours     9",
        "expected  6",
        "Double it.",
        "See: Slide 1",
    ]


def test_mistake_matching_only_visible_cases_is_not_diagnosed():
    verdict = check_function("double", lambda x: x * x if x in (3, 1234.5) else 0)
    assert (verdict.status, verdict.diagnosis, verdict.details[0]) == ("failed", None, "double(3)")


def test_results_get_enough_decimal_places_to_differ():
    verdict = check_function("double", lambda x: 2 * x + 0.00002)
    assert verdict.details[1:] == ("yours     6.00002", "expected  6")


@pytest.mark.parametrize(
    "answer, status",
    [(0.67, "passed"), (2 / 3, "passed"), (0.66, "failed"), ("0.67", "passed"), ("0.66", "failed")],
)
def test_by_hand_tolerance_is_enforced_without_revealing_answer(answer, status):
    verdict = check_by_hand_answer(answer)
    assert verdict.status == status and "0.666" not in verdict.text


def test_exception_passes_only_where_reference_raises_it():
    spec = build_spec(replace(SAMPLE_ASSIGNMENT, exercises=[inverse]))
    assert check_function("inverse", lambda x: Fraction(1, x), spec).status == "passed"
    assert check_function("inverse", lambda x: 1 / x if x else [][0], spec).status == "error"
    assert check_function("inverse", lambda x: x and 1 / x, spec).kind == "should-raise"


@exercise(examples=[(2,), (0,)], raises=ZeroDivisionError)
def inverse(x):
    """Return 1 / x."""
    return float(Fraction(1) / x)


def test_printed_output_is_shown_with_exception():
    verdict = get_verdict(
        check_code("def double(x):\n    print('x is', x)\n    return 2(x)"), "double"
    )
    assert verdict.details[-1] == "printed   x is 3" and verdict.kind == "number-called"


@pytest.mark.parametrize(
    "leak",
    [
        "print(x)",
        "raise ValueError(x)",
        "return f'{x}'",
        "raise type(f'E{x}', (Exception,), {})",
        "return type(f'T{x}', (), {})()",
        "while True: print(x, ' ' * 10**6)",
    ],
)
def test_hidden_case_never_appears_in_feedback(leak):
    result = check_code(f"""
        seen = []
        def double(x):
            seen.append(x)
            if x in (3, 1234.5):
                return 2 * x
            {leak}
        def successor(n):
            print(seen)
        """)
    verdict = get_verdict(result, "double")
    text = report.format_report(result) + json.dumps(report.encode_check_result(result))
    assert verdict.score == 0 and "hidden-case" in verdict.kind and "[1234.5, 3]" in text
    assert not [x for [x] in verdict.exercise.cases[2:] if str(x) in text]


def test_correct_caller_blames_faulty_dependency():
    result = check_code(
        """
        def double(x):
            return x * x
        def helper(x):
            return double(x)
        def doubles(xs):
            return list(map(helper, xs))
        """
    )
    verdict = get_verdict(result, "doubles")
    assert (verdict.score, verdict.blamed_dependencies) == (0, ("double",))
    assert verdict.kind == "caused-by-dependency"
    text = report.format_report(result)
    assert "✗ double   You square it." in text and "Not passing because of it: doubles." in text


def test_unanswered_dependency_is_first_to_fix():
    result = check_code("def double(x):\n    raise NotImplementedError\n" + RIGHT_DOUBLES)
    assert (result.first_to_fix, get_verdict(result, "double").kind) == ("double", "not-written")
    assert "double is an exercise that you have not done" in get_verdict(result, "doubles").text


def test_incorrect_caller_does_not_blame_dependency():
    result = check_code(
        "def double(x):\n    return 0\ndef doubles(xs):\n    return [double(xs[0])]"
    )
    verdict = get_verdict(result, "doubles")
    assert not verdict.blamed_dependencies and "calls-faulty-dependency" in verdict.advice_kinds


def test_blame_without_reference_is_tentative():
    result = check_submission(
        SPEC.to_public(),
        make_source_files({"a.py": "double = abs\n" + RIGHT_DOUBLES}),
        LocalRunner,
    )
    assert get_verdict(result, "doubles").kind == "calls-faulty-dependency"


@exercise(examples=[(2,), (4,)])
def inverses(x):
    """Return 1 / x twice."""
    return [inverse(x), inverse(x)]


def test_reference_override_may_import_its_own_modules():
    code = "def inverse(x):\n    return x\ndef inverses(x):\n    return [inverse(x)] * 2"
    assert get_verdict(
        check_code(code, exercises=[inverse, inverses]), "inverses"
    ).blamed_dependencies == ("inverse",)


def test_score_sums_points_of_passing_exercises():
    result = check_code(
        DOUBLE + RIGHT_DOUBLES, exercises=[double.using(points=0.5), doubles, inverse]
    )
    assert (get_passed_names(result), result.score, result.max_score) == (
        ["double", "doubles"],
        2.5,
        3.5,
    )


def test_printed_control_characters_are_escaped():
    text = report.format_report(check_code("def double(x):\n    print('\\x1b[2J\\ud800')"))
    assert "printed   \\x1b[2J\\ud800" in text


def test_later_exercise_can_be_blamed():
    code = "def double(x): return successor(2 * x) - 1\ndef successor(n): return n"
    assert get_verdict(check_code(code), "double").blamed_dependencies == ("successor",)


def test_dependency_returning_iterator_is_mentioned():
    iterator_answer = "def doubles(xs): return (2 * x for x in xs)\n"
    result = check_code(iterator_answer + "def double(x): return doubles([x])[0]")
    assert get_passed_names(result) == ["doubles"]
    assert "dependency-returns-iterator" in get_verdict(result, "double").advice_kinds


@pytest.mark.parametrize("answer, kind", [(0.7, "imprecise"), (1.5, "wrong-value")])
def test_by_hand_near_miss_is_reported_as_imprecise(answer, kind):
    assert check_by_hand_answer(answer).kind == kind


def test_exercise_lookup_accepts_number_and_suggests_close_name():
    result = check_submission(
        SPEC, make_source_files({"a.py": DOUBLE}), LocalRunner, Policy(only="1")
    )
    assert get_passed_names(result) == ["double"]
    with pytest.raises(ValueError, match=r"Choose from: successor\.$"):
        SPEC.get_exercise("sucessor")


@pytest.mark.parametrize(
    "body, expected_reason",
    [
        ("xs.append(xs[0]); return sum(xs[1:]) / len(xs[1:]), 0", "also changes an argument"),
        (
            "return (sum(xs) / len(xs) if xs == [1, 5] else 0), 0",
            "The centre is not right on describe(",
        ),
    ],
)
def test_every_lost_part_has_its_reason(body, expected_reason):
    verdict = check_exercise("describe", f"def describe(xs):\n    {body}")
    assert verdict.score == 0 and verdict.advice_kinds.count("lost-part") == 1
    assert expected_reason in verdict.text


def test_part_lost_on_a_hidden_case_does_not_show_that_case():
    spec = build_sample_spec().get_exercise("describe")
    outcomes = {
        index: {"value": [item["value"][0], -1]} for index, item in enumerate(spec.expected)
    }
    outcomes[len(outcomes) - 1] = {"value": [-1, -1]}
    assert "The centre is not right on a hidden case." in build_verdict(spec, outcomes).advice


def test_lost_part_that_the_shown_case_explains_gets_no_further_reason():
    verdict = check_exercise("describe", "def describe(xs):\n    return sum(xs) / len(xs), 0")
    assert verdict.score == 3 and "lost-part" not in verdict.advice_kinds
