"""Mutants, and derived mistakes: pairs of known mistakes, and those inherited from a callee."""

import json

import pytest

from grading.authoring.handout_helpers import create_handout, extend_assignment, get_verdicts
from grading.classroom_fixtures import ASSIGNMENT_SOURCE, write_files
from purelr.grading.authoring import loading
from purelr.grading.authoring.mutants import MAX_LOOP_ITERATIONS

THREE_MISTAKE_ASSIGNMENT = extend_assignment(
    """
@exercise(
    examples=[(2, 5)],
    cases=lambda rng: (rng.randint(3, 99), rng.randint(3, 99)),
    visible=6,
    mistakes=[
        Mistake("minus", "You subtract b.", {"+ b": "- b"}),
        Mistake("halved", "You halve it.", {"return total": "return total / 2"}),
        Mistake("no-b", "You leave b out.", {" + b": ""}),
    ],
)
def extra(a, b):
    'Return twice a, plus b.'
    total = double(a) + b
    return total
""",
    options=", lines=False",  # the repair search is slow, and these tests do not need it
)


def load_exercise_spec(directory, source, name):
    """Save `source` as an assignment file in `directory`, and return one exercise's spec."""
    write_files(directory, {"small.py": source})
    _, spec = loading.load_assignment_file(str(directory / "small.py"))
    return spec.get_exercise(name)


@pytest.mark.parametrize("options", [[], ["--assignment", "small.py"]], ids=["handout", "file"])
def test_check_diagnoses_derived_mistakes(purelr, options):
    create_handout(purelr, THREE_MISTAKE_ASSIGNMENT)
    for formula, expected_diagnosis in [
        ("a - b / 2", "minus + halved"),
        ("a**2 + b", "squared"),
        ("a**2 - b", "minus + squared"),
        ("a**3 + b", None),
    ]:
        write_files("work", {"workbook.py": f"def extra(a, b):\n    return {formula}\n"})
        verdict = get_verdicts(purelr, "work", "--only", "extra", *options)["extra"]
        assert verdict["diagnosis"] == expected_diagnosis


def test_derived_mistakes_exclude_pairs_that_edit_same_text(tmp_path):
    exercise_spec = load_exercise_spec(tmp_path, THREE_MISTAKE_ASSIGNMENT, "extra")
    signatures = exercise_spec.get_derived_mistakes()
    assert {signature.name: signature.outcomes[0]["value"] for signature in signatures} == {
        "squared": 2 * 2 + 5,
        "minus + halved": (4 - 5) / 2,
        "halved + no-b": 4 / 2,
        "minus + squared": 2 * 2 - 5,
        "halved + squared": (2 * 2 + 5) / 2,
        "no-b + squared": 2 * 2,
    }


def test_inherited_mistake_with_infinite_loop_is_stored_as_timeout_error(purelr):
    source = extend_assignment(
        "@exercise(examples=[(5,)], cases=lambda rng: (rng.randint(9, 999),))\n"
        "def extra(n):\n    'Return the first power of 2 from n on.'\n    power = 1\n"
        "    while power < n:\n        power = double(power)\n    return power"
    )
    stored_exercise = json.loads(create_handout(purelr, source)["cases.json"])["questions"][-1]
    [squared] = stored_exercise["further_mistakes"]  # 1 squared is 1, so the loop never ends
    assert squared["outcomes"] == [{"raises": "TimeoutError"}]


def test_loop_limit_does_not_count_comprehensions_or_calls(tmp_path):
    count = MAX_LOOP_ITERATIONS + 10
    source = extend_assignment(
        f"@exercise(examples=[({count},), (1,)], hidden=0, seconds=10)\n"
        "def extra(n):\n    'Add n sixes.'\n    return sum(double(3) for _ in range(n))"
    )
    [squared] = load_exercise_spec(tmp_path, source, "extra").get_derived_mistakes()
    assert squared.outcomes[0] == {"value": 9 * count}


def test_mutant_does_not_evaluate_type_hints(tmp_path):
    annotated_source = ASSIGNMENT_SOURCE.replace("def double(x):", "def double(x: Undefined):")
    source = f"from __future__ import annotations\n{annotated_source}"
    [squared] = load_exercise_spec(tmp_path, source, "double").get_mistakes()
    assert squared.outcomes[0] == {"value": 9}
