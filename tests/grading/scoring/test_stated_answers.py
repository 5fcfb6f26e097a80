"""By-hand, choice and written answers. Guessing earns nothing, and secrets stay secret."""

import re
from dataclasses import replace

import pytest

from grading.pipeline_fixtures import (
    TOTAL,
    build_sample_spec,
    check_exercise,
    check_files,
    get_flags,
    get_scores,
)
from purelr.grading.comparison import parse_choice
from purelr.grading.feedback import report

GRADED = build_sample_spec(graded=True)
HANDOUT = GRADED.to_public()


def solve_seventh(student_id):
    """Return the correct answer, computed from the question that this student is shown."""
    [exercise] = check_exercise("seventh", f"STUDENT_ID = {student_id!r}\nseventh", HANDOUT).details
    return round(int(re.search(r"\d+", exercise)[0]) / 7, 2)


def make_answer(name, value, student_id=""):
    return f"STUDENT_ID = {student_id!r}\ndef {name}(): return {value!r}\n"


@pytest.mark.parametrize("value", ["b", "B", " b ", "(b)", "b.", ["b"], ("B",), {"b"}])
def test_choice_accepts_any_notation(value):
    assert check_exercise("even_prime", make_answer("even_prime", value), GRADED).score == 1


@pytest.mark.parametrize(
    "value", ["a", "ab", "abc", ["a", "b"], "", None, 1, "d", "maybe b", [["b"]]]
)
def test_incorrect_choice_scores_zero(value):
    verdict = check_exercise("even_prime", make_answer("even_prime", value), GRADED)
    assert (verdict.status, verdict.score) == ("failed", 0)


@pytest.mark.parametrize(
    "value, score",
    [
        (["a", "c"], 2),
        (("C", "a"), 2),
        ({"c", "A"}, 2),
        ("c, a", 2),
        ("AC", 2),
        (["a", "c", "a"], 2),
        (["a"], 0),
        (["a", "b", "c"], 0),
        (["a", "c", "z"], 0),
        ([], 0),
    ],
)
def test_select_all_has_no_partial_credit(value, score):
    assert check_exercise("primes", make_answer("primes", value), GRADED).score == score


@pytest.mark.parametrize(
    "name, right, wrong", [("even_prime", "b", "a"), ("primes", "ac", "b"), ("third", 0.67, 999)]
)
def test_public_spec_gives_same_feedback_for_right_and_wrong(name, right, wrong):
    results = [
        check_files(make_answer(name, value), HANDOUT, only=name) for value in (right, wrong)
    ]
    texts = [
        report.format_report(item) + report.encode_check_result(item)["exercises"][0]["message"]
        for item in results
    ]
    assert texts[0].replace(repr(right), repr(wrong)) == texts[1]
    assert (results[0].has_all_passed, results[0].score) == (True, 0)
    assert not results[0].verdicts[0].needs_review


@pytest.mark.parametrize(
    "name, value, kind",
    [
        ("even_prime", "d", "unknown-option"),
        ("even_prime", "ab", "not-one-option"),
        ("seventh", [1], "wrong-shape"),
        ("seventh", None, "returns-none"),
        ("third", None, "returns-none"),
    ],
)
def test_shape_problem_is_reported(name, value, kind):
    verdict = check_exercise(
        name, make_answer(name, value, "s1"), HANDOUT if name != "third" else None
    )
    assert (verdict.status, verdict.kind) == ("failed", kind)


def test_shape_problem_messages_show_options_and_template():
    choice = check_exercise("even_prime", make_answer("even_prime", "d"), HANDOUT)
    assert choice.message == "Answer with the keys of the options: a, b, c."
    by_hand = check_exercise("seventh", make_answer("seventh", [1], "s1"), HANDOUT)
    assert by_hand.message == "The answer must have the form <number>."


@pytest.mark.parametrize("value, kind", [(None, "missing-return"), ("0,67", "decimal-comma")])
def test_notation_advice_is_given_even_if_shape_is_secret(value, kind):
    for spec in (HANDOUT, GRADED):
        assert kind in check_exercise("third", make_answer("third", value), spec).advice_kinds


def test_public_summary_counts_only_checked_exercises():
    code = TOTAL + make_answer("third", 999) + make_answer("seventh", 999, "s1")
    result = check_files(code, HANDOUT)
    assert report.format_score_summary(result) == (
        "1 of 6 passed, 1 of 11 points; 5 questions (12 points) will be marked later"
    )
    assert report.encode_check_result(result)["score"] == 1
    assert "✓·····??···  1 of 6" in report.format_report(result)


def test_personalized_answer_is_scored_on_own_numbers():
    own_answer, other_answer = solve_seventh("s1"), solve_seventh("s2")
    scores = [
        check_exercise("seventh", make_answer("seventh", v, "s1"), GRADED).score
        for v in (own_answer, other_answer)
    ]
    assert scores == [3, 0]


def test_missing_id_gives_no_numbers_and_no_points():
    exercise = GRADED.get_exercise("seventh")
    blank = exercise.expected[exercise.get_case_index("")]["value"]
    for code in (make_answer("seventh", blank), "def seventh(): pass"):
        verdict = check_exercise("seventh", code, GRADED)
        assert (verdict.score, verdict.details, verdict.kind) == (0, (), "missing-id")


@pytest.mark.parametrize(
    "name, guesses",
    [
        ("third", [n / 100 for n in range(99)]),
        ("third", [0.67, 0.5]),
        ("third", [0.66, 0.664]),
        ("third", [0.1, 0.5]),
        ("even_prime", "abc"),
    ],
)
def test_disagreeing_answers_score_zero_and_need_review(name, guesses):
    files = {f"{n:02}.py": make_answer(name, guess) for n, guess in enumerate(guesses)}
    result = check_files(files, GRADED, only=name)
    [verdict] = result.verdicts
    assert (verdict.status, verdict.score, verdict.needs_review) == ("failed", 0, True)
    assert get_flags(result) == {"answers-disagree": f"answers disagree: {name}"}
    assert verdict.answer_text.startswith(f"{guesses[0]!r} in 00.py\n{guesses[1]!r} in 01.py")


def test_public_spec_warns_of_disagreeing_answers():
    files = {"a.py": make_answer("third", 0.67), "b.py": make_answer("third", 0.5)}
    assert check_exercise("third", files, HANDOUT).kind == "answers-disagree"
    assert (
        check_exercise("third", {**files, "b.py": make_answer("third", 0.670001)}, HANDOUT).status
        == "passed"
    )


@pytest.mark.parametrize(
    "other", ["return 2 / 3", "return 0.67  # again", "print(0.1)", "return 1 / 0", "pass"]
)
def test_agreeing_or_empty_second_file_costs_nothing(other):
    files = {"a.py": f"def third():\n    {other}", "b.py": make_answer("third", 0.67)}
    result = check_files(files, GRADED)
    assert (get_scores(result), get_flags(result)) == ({"third": 2}, {})


def test_repeated_wrong_answer_needs_no_review():
    files = {"a.py": make_answer("third", 0.5), "b.py": make_answer("third", 0.5) + "# again"}
    verdict = check_exercise("third", files, GRADED)
    assert (verdict.score, verdict.needs_review) == (0, False)


def test_different_id_per_exercise_scores_zero():
    first = GRADED.get_exercise("seventh")
    second = replace(first, name="eighth")
    files = {
        f"{item.name}.py": make_answer(
            item.name, item.expected[item.get_case_index(id_)]["value"], id_
        )
        for item, id_ in [(first, "s1"), (second, "s2")]
    }
    result = check_files(files, replace(GRADED, exercises=[first, second]))
    assert result.score == 0 and get_flags(result)["several-ids"] == "several STUDENT_IDs: s1, s2"


def test_student_id_is_read_without_by_hand_answer():
    assert [check_files(top + TOTAL, GRADED).student_id for top in ("STUDENT_ID = 's1'\n", "")] == [
        "s1",
        "",
    ]


def test_stated_answer_cannot_leak_hidden_case():
    code = "seen = []\ndef total(xs):\n    seen.append(xs)\ndef third(): return len(seen)"
    assert "yours     5" in check_files(code, GRADED).verdicts[7].details  # only the visible cases


def test_by_hand_known_mistake_is_diagnosed_and_scores_zero():
    verdict = check_exercise("third", make_answer("third", 1.5), GRADED)
    assert (verdict.score, verdict.diagnosis) == (0, "upside-down")


def test_several_ids_do_not_affect_shared_exercise():
    files = {f"{id_}.py": make_answer("seventh", 1, id_) for id_ in ("s1", "s2")}
    assert get_scores(check_files({**files, "a.py": make_answer("third", 0.67)}, GRADED)) == {
        "third": 2
    }


def test_own_numbers_are_shown_after_answering():
    verdict = check_exercise("seventh", make_answer("seventh", 1, "s1"), HANDOUT)
    assert verdict.status == "passed" and verdict.details[0].startswith("What is a seventh of")


def test_shape_template_is_not_treated_as_correct_answer():
    files = {"a.py": make_answer("seventh", 0, "s1"), "b.py": make_answer("seventh", 0.009, "s1")}
    close_files = {
        "a.py": make_answer("seventh", 0.004, "s1"),
        "b.py": make_answer("seventh", 0.006, "s1"),
    }
    assert [
        check_exercise("seventh", item, HANDOUT).pending_reason for item in (files, close_files)
    ] == [
        "disagree",
        "secret",
    ]


def test_single_id_raises_no_flag():
    result = check_files(make_answer("seventh", solve_seventh("s1"), "S1"), GRADED)
    assert (get_scores(result), get_flags(result), result.student_id) == ({"seventh": 3}, {}, "s1")


def test_multi_letter_key_is_parsed_whole():
    exercise = replace(GRADED.get_exercise("even_prime"), options={"i": "", "ii": "", "1.5": ""})
    assert [parse_choice(exercise, text) for text in ("II", "i, ii", "1.5")] == [
        ["ii"],
        ["i", "ii"],
        ["1.5"],
    ]


def test_none_counts_as_answer_when_it_is_correct():
    spec = replace(
        GRADED, exercises=[replace(GRADED.get_exercise("third"), expected=[{"value": None}])]
    )
    files = {"a.py": make_answer("third", None), "b.py": make_answer("third", 1)}
    assert check_exercise("third", files["a.py"], spec).score == 2
    assert check_exercise("third", files, spec).pending_reason == "disagree"


def test_one_answer_under_many_ids_scores_zero():
    files = {f"{n}.py": make_answer("seventh", solve_seventh("s3"), f"s{n}") for n in range(5)}
    result = check_files(files, GRADED)
    assert get_scores(result) == {} and result.student_ids == ("s0", "s1", "s2", "s3", "s4")
    assert set(get_flags(result)) == {"answers-disagree", "several-ids"}


@pytest.mark.parametrize("base", ["object", "float", "str", "list"])
@pytest.mark.parametrize("name", ["third", "even_prime", "primes"])
def test_value_equal_to_everything_scores_zero(name, base):
    code = f"""
        class Any({base}):
            __eq__ = __contains__ = __le__ = __ge__ = lambda self, other: True
            __hash__ = None
        def {name}(): return Any()
        """
    assert check_exercise(name, code, GRADED).score == 0


@pytest.mark.parametrize("graded, show_hidden", [(0, 0), (0, 1), (1, 0), (1, 1)])
def test_expected_value_is_shown_only_to_instructor(graded, show_hidden):
    verdict = check_exercise(
        "third", make_answer("third", 5), build_sample_spec(graded), show_hidden=show_hidden
    )
    assert ("0.6666" in verdict.text) == bool(graded and show_hidden)


def test_written_answer_needs_review_and_hides_guide():
    result = check_files(
        make_answer("why", "  It has one factor.\nOnly one.\n"), GRADED, show_hidden=True
    )
    verdict = result.verdicts[-1]
    assert (verdict.score, verdict.needs_review) == (0, True)
    assert verdict.answer_text == "It has one factor.\nOnly one."
    assert "GUIDE" not in report.format_report(result) + str(report.encode_check_result(result))


@pytest.mark.parametrize(
    "body", ["return ' '", "raise NotImplementedError", '"Why is 1 not a prime?"']
)
def test_blank_written_answer_needs_no_review(body):
    verdict = check_exercise("why", f"def why():\n    {body}\nprint(1)\n# The end.", GRADED)
    assert (verdict.status, verdict.needs_review) == ("not-attempted", False)


@pytest.mark.parametrize(
    "body",
    [
        "print('one factor')",
        "pass\nwhy = 'one factor'",
        "return 'it's one factor'",
        "return one factor",
        "'''one factor'''",
        '"""Why is 1 not a prime?\n\none factor\n    """\n    raise NotImplementedError',
        "# one factor\n    pass",
        "pass\n'''\none factor\n'''",
        "pass\nIt has one factor",
        "pass\n# one factor\n\n# 12. The next exercise",
    ],
)
def test_unreturned_written_answer_needs_review(body):
    verdict = check_exercise("why", f"def why():\n    {body}", GRADED)
    assert (verdict.status, verdict.needs_review) == ("error", True)
    assert "one factor" in verdict.answer_text and not re.search(
        "prime|next|pass", verdict.answer_text
    )


@pytest.mark.parametrize("value, expected", [(" 0.50 ", 0.5), (["1", 2], [1, 2]), ("007", "007")])
def test_numeric_string_is_parsed_unless_string_is_expected(value, expected):
    exercise = replace(GRADED.get_exercise("third"), expected=[{"value": expected}])
    assert (
        check_exercise(
            "third", make_answer("third", value), replace(GRADED, exercises=[exercise])
        ).score
        == 2
    )


def test_written_answers_of_all_files_are_collected():
    files = {"a.py": make_answer("why", "First."), "b.py": make_answer("why", "Second.")}
    assert re.fullmatch(r"(?s)First\..*Second\.", check_exercise("why", files, GRADED).answer_text)


def test_choice_accepts_whole_line_and_conjunction():
    exercise = GRADED.get_exercise("primes")
    assert (
        parse_choice(exercise, "a and C")
        == parse_choice(exercise, ["A) Two.", "c) five"])
        == ["a", "c"]
    )
    assert parse_choice(exercise, "a) Five.") is None


def test_decimal_comma_is_reported():
    assert "decimal-comma" in check_exercise("third", "def third(): return 0,67").advice_kinds
    assert not check_exercise("third", "def third(): return [0.67]").advice_kinds
