"""The search combines mutations, rejects coincidences, and is deterministic."""

import random
import subprocess
from contextlib import closing

import pytest

from grading.repair.repair_fixtures import (
    FAULTY_HELPER,
    HELPER_CALLER,
    POSITION,
    VARIANCE,
    build_test_spec,
    get_function_name,
    get_new_lines,
    get_status,
    make_source_files,
    repair_answer,
)
from purelr.grading.repair import evaluator, find_repair
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from support import ROOT, require_python

TWO_MISTAKES = VARIANCE.replace("range(n)", "range(1, n)").replace("- centre", "+ centre")


@pytest.fixture(scope="module")
def two_mistake_repair():
    return repair_answer("variance", TWO_MISTAKES)


def test_two_independent_mistakes_are_both_repaired(two_mistake_repair):
    expected = {5: "for i in range(n):", 6: "total += (xs[i] - centre)**2"}
    assert get_new_lines(two_mistake_repair) == expected
    assert two_mistake_repair.mutation_count == 2


def test_two_raising_mistakes_on_one_line_are_both_repaired():
    code = """
    def gaps(a, b):
        out = []
        for i in range(len(a)):
            out[i] = a[i] - b(i)
        return out
    """
    assert get_new_lines(repair_answer("gaps", code)) == {4: "out.append(a[i] - b[i])"}


def test_correct_answer_has_no_repair():
    assert repair_answer("variance", VARIANCE) is None


def test_unrelated_answer_has_no_repair(monkeypatch):
    monkeypatch.setattr(evaluator, "MAX_WORK", 400_000)
    assert repair_answer("variance", "def variance(xs):\n    return max(xs) - 17.3\n") is None


def test_mutation_that_passes_by_chance_is_rejected():
    code = "def is_even(n):\n    half = n // 2\n    return half > 50\n"
    assert get_status("is_even", code.replace(">", "<")) == "failed"  # passes case 0
    assert repair_answer("is_even", code, case_count=1) is None


def test_certain_fix_is_accepted_with_one_case():
    assert set(
        get_new_lines(repair_answer("variance", VARIANCE.replace("**", "^"), case_count=1))
    ) == {6}


def test_search_restores_original_functions():
    spec = build_test_spec()
    exercise_spec = spec.get_exercise("mean")
    with closing(LocalRunner(spec, make_source_files(FAULTY_HELPER + HELPER_CALLER))) as runner:
        (answer,) = runner.load_submission().answers
        first, second = (find_repair(runner, exercise_spec, answer, range(5)) for _ in range(2))
        assert runner.call_answer(answer, [[[1, 2, 4]]], 1) == [{"value": 2}]
    assert first == second
    assert get_new_lines(first) == {2: "return sum(xs)"}


def test_random_mistake_passes_after_applying_line_edits():
    rng = random.Random(13)
    mistakes = [
        ("+=", "-="),
        ("/", "*"),
        ("0", "2"),
        ("[i]", "[i - 2]"),
        ("<=", ">"),
        ("(seq)", "(x)"),
    ]
    for _ in range(12):
        correct_code = rng.choice([VARIANCE, POSITION])
        name = get_function_name(correct_code)
        old, new = rng.choice([mistake for mistake in mistakes if mistake[0] in correct_code])
        start = rng.choice([i for i in range(len(correct_code)) if correct_code.startswith(old, i)])
        code = correct_code[:start] + new + correct_code[start + len(old) :]
        if get_status(name, code) != "passed":
            for edit in repair_answer(name, code).line_edits:
                code = code.replace(edit.original_text, edit.new_text)
            assert get_status(name, code) == "passed"


@require_python("python3.11")
def test_oldest_supported_python_finds_same_repair(two_mistake_repair):
    script = (
        "import sys; sys.path[:0] = ['.', 'tests']\n"
        "from grading.repair.repair_fixtures import repair_answer\n"
        f"from {ProcessRunner.__module__} import ProcessRunner\n"
        f"print(repair_answer('variance', {TWO_MISTAKES!r}, runner_class=ProcessRunner))"
    )
    process = subprocess.run(["python3.11", "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert process.stdout.strip() == repr(two_mistake_repair), process.stderr


def test_answer_with_uncommon_syntax_is_repaired():
    code = """
    WEIGHTS = {"each": 1, **{"none": 0}}
    class Tally:
        def __init__(self): self.total = 0; self.count = 0
        def add(self, *values, **options):
            for value in values:
                self.total += value
                self.count += WEIGHTS["none"]
    def mean(xs: "list", unused=None) -> float:
        assert xs, f"{len(xs):>{2}} items"
        tally: Tally = Tally()
        def each():
            yield from xs[::1]
        try:
            first, *rest = each()
        except (KeyError, ValueError):
            return None
        finally:
            print({k: v for k, v in enumerate(xs) if 0 <= k < 2}, sep="")
        if (add := tally.add) is not None:
            (lambda *values: add(*values))(first, *rest)
        return (tally.total /
                tally.count)
    """
    assert get_new_lines(repair_answer("mean", code)) == {1: 'WEIGHTS = {"each": 1, **{"none": 1}}'}
