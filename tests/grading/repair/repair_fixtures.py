"""Small exercises with no known mistakes, correct answers, and helpers to run the search."""

import textwrap
from contextlib import closing
from functools import cache

from purelr.grading import Assignment, exercise
from purelr.grading.authoring.build import build_spec
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.repair import find_repair
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.runner import Answer
from purelr.grading.submission.files import SourceFile


def draw_numbers(rng, count=None):
    """Return `count` random floats, or from three to six."""
    return [round(rng.uniform(-9, 9), 2) for _ in range(count or rng.randint(3, 6))]


def draw_list_case(rng):
    return (draw_numbers(rng),)


@exercise(examples=[([1.5, 2.25, 7.0],)], cases=draw_list_case)
def mean(xs):
    """Return the mean."""
    return sum(xs) / len(xs)


@exercise(examples=[([1.5, 2.25, 7.0],)], cases=draw_list_case)
def variance(xs):
    """Return the mean of the squared distances from the mean."""
    return sum((x - sum(xs) / len(xs)) ** 2 for x in xs) / len(xs)


@exercise(
    examples=[([1.5, 2.0], [3.0, 4.5])],
    cases=lambda rng: (draw_numbers(rng, 4), draw_numbers(rng, 4)),
)
def gaps(a, b):
    """Return each item of a minus its item of b."""
    return [p - q for p, q in zip(a, b, strict=True)]


@exercise(examples=[([[1.5, 2.0], [3.0, 4.5]],)], cases=lambda rng: ([draw_numbers(rng, 3)] * 2,))
def row_sums(rows):
    """Return the sum of each row."""
    return [sum(row) for row in rows]


@exercise(
    examples=[(5, [1, 5, 9]), (3, []), (20, [1, 5])],
    cases=lambda rng: (rng.randint(0, 9), sorted(rng.sample(range(9), 5))),
)
def position(x, seq):
    """Return how many items of the sorted list are below x."""
    return len([item for item in seq if item < x])


@exercise(examples=[([3.5, 1.5, 2.0],)], cases=draw_list_case)
def largest_first(xs):
    """Return a new list, sorted with the largest first."""
    return sorted(xs, reverse=True)


@exercise(examples=[(10,)], cases=lambda rng: (rng.randint(2, 30),))
def fibonacci(n):
    """Return the nth Fibonacci number."""
    a, b = 0, 1
    for _ in range(n):
        a, b = b, a + b
    return a


@exercise(examples=[(4,)], cases=lambda rng: (rng.randint(0, 99),))
def is_even(n):
    """Return whether n is even."""
    return n % 2 == 0


@exercise(in_place=True, examples=[([1.5, 2.0],)], cases=draw_list_case)
def halve(xs):
    """Halve each item of the list itself, and return nothing."""
    xs[:] = [x / 2 for x in xs]


EXERCISES = [mean, variance, gaps, row_sums, position, largest_first, fibonacci, is_even, halve]

# Correct answers, into which tests insert mistakes.
VARIANCE = """\
def variance(xs):
    n = len(xs)
    centre = sum(xs)/n
    total = 0
    for i in range(n):
        total += (xs[i] - centre)**2
    return total/n
"""
POSITION = """\
def position(x, seq):
    for i in range(len(seq)):
        if x <= seq[i]:
            return i
    return len(seq)
"""
GAPS = "def gaps(a, b):\n    return [p - q for p, q in zip(a, b)]\n"
LARGEST_FIRST = "def largest_first(xs):\n    return sorted(xs, reverse=True)\n"

# An answer to `mean` whose mistake is in a helper function.
FAULTY_HELPER = "def add_up(xs):\n    return sum(xs[1:])\n"
HELPER_CALLER = "def mean(xs):\n    return add_up(xs)/len(xs)\n"


@cache
def build_test_spec(*extra_imports):
    """Return the spec of EXERCISES, which allows `math`, `functools` and `extra_imports`."""
    imports = ["math", "functools", *extra_imports]
    return build_spec(
        Assignment("Tasks", EXERCISES, graded=False, visible=5, hidden=8, imports=imports)
    )


def make_source_files(code):
    """Return dedented source files. `code` is the text of work.py, or maps file names to text."""
    files = code if isinstance(code, dict) else {"work.py": code}
    return [
        SourceFile(name, textwrap.dedent(text).lstrip("\n").encode())
        for name, text in files.items()
    ]


def repair_answer(name, code, case_count=None, trusted=(), runner_class=LocalRunner, imports=()):
    """Return the repair of the function `name` in `code`, using the first `case_count` cases."""
    spec = build_test_spec(*imports)
    exercise_spec = spec.get_exercise(name)
    case_indexes = range(case_count or len(exercise_spec.cases))
    with closing(runner_class(spec, make_source_files(code))) as runner:
        answers = (answer for answer in runner.load_submission().answers if answer.name == name)
        answer = next(answers, Answer(name, 0, "", ()))  # a syntax error leaves no answer
        return find_repair(runner, exercise_spec, answer, case_indexes, trusted)


def get_status(name, code):
    """Check `code`, and return the status of the exercise `name`."""
    files, policy = make_source_files(code), Policy(only=name)
    (verdict,) = check_submission(build_test_spec(), files, LocalRunner, policy).verdicts
    return verdict.status


def get_new_lines(repair):
    """Return the stripped new text of each edited line, by line number."""
    return {edit.line_number: edit.new_text.strip() for edit in repair.line_edits}


def get_function_name(code):
    """Return the name of the last function that `code` defines."""
    return code.split("def ")[-1].partition("(")[0]


def assert_repairs_line(correct_code, old, new, expected_hint):
    """Replace `old` by `new`, and assert that one edit of that line has the hint and passes."""
    name, faulty_code = get_function_name(correct_code), correct_code.replace(old, new)
    line_number = correct_code[: correct_code.index(old)].count("\n") + 1
    (edit,) = repair_answer(name, faulty_code).line_edits
    assert (edit.file, edit.line_number) == ("work.py", line_number)
    assert edit.original_text == faulty_code.split("\n")[line_number - 1]
    assert edit.hint.startswith(expected_hint), edit.hint
    assert get_status(name, faulty_code.replace(edit.original_text, edit.new_text)) == "passed"
