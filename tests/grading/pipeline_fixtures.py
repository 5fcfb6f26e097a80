"""Small exercises of every kind, and functions that check code against them in this process."""

from functools import cache

from grading.sample_assignment import make_source_files
from purelr.grading import Assignment, Mistake, by_hand, choice, exercise, written
from purelr.grading.authoring.build import build_spec
from purelr.grading.comparison import compute_part_correctness
from purelr.grading.feedback.evidence import Evidence
from purelr.grading.feedback.function_answers import build_function_verdict
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.runner import Answer
from purelr.grading.scoring.case_runs import CaseRun
from purelr.grading.scoring.scorer import score_function_answer


def draw_numbers(rng, count=None):
    return [rng.randint(1001, 9999) / 100 for _ in range(count or rng.randint(2, 6))]


def draw_points(rng):
    count = rng.randint(2, 6)
    return draw_numbers(rng, count), draw_numbers(rng, count)


@exercise(
    examples=[([1, 2],)],
    cases=lambda rng: (draw_numbers(rng),),
    lesson="sums",
    slide="Slide 2",
    hints=["Use a loop."],
    mistakes=[
        Mistake("skips-first", "You skip the first number. Start at 0.", {"(len": "(1, len"}),
        Mistake("subtracts", "You subtract. Add.", {"+=": "-="}),
    ],
)
def total(xs):
    """Return the sum."""
    result = 0
    for i in range(len(xs)):
        result += xs[i]
    return result


@exercise(
    points=2,
    examples=[([1, 5],)],
    cases=lambda rng: (draw_numbers(rng),),
    mistakes=[Mistake("n-plus-one", "You divide by N + 1.", {"len(xs)": "(len(xs) + 1)"})],
)
def mean(xs):
    """Return the mean."""
    return total(xs) / len(xs)


@exercise(
    parts={"centre": 3, "spread": 2}, examples=[([1, 5],)], cases=lambda r: (draw_numbers(r),)
)
def describe(xs):
    """Return the mean, and the largest minus the smallest."""
    return mean(xs), max(xs) - min(xs)


@exercise(examples=[([1, 2], [2, 5])], cases=draw_points)
def gaps(xs, ys):
    """Return the mean of x - y, and the mean of (x - y) x."""
    first = sum(x - y for x, y in zip(xs, ys, strict=True))
    second = sum((x - y) * x for x, y in zip(xs, ys, strict=True))
    return first / len(xs), second / len(xs)


@exercise(examples=[([1, 2, 4],)], cases=lambda rng: (draw_numbers(rng),))
def squares(xs):
    """Return the square of each."""
    return [x * x for x in xs]


@exercise(in_place=True, examples=[([2, 1],)], cases=lambda rng: (draw_numbers(rng, 4),))
def sort(xs):
    """Sort the list itself."""
    xs.sort()


@by_hand(places=2, cases=lambda rng: (rng.randint(100, 999),), points=3)
def seventh(x):
    """What is a seventh of {x}?"""
    return x / 7


@by_hand(
    places=2,
    examples=[(2,)],
    points=2,
    mistakes=[Mistake("upside-down", "Turn it over.", {"x / 3": "3 / x"})],
)
def third(x):
    """What is a third of {x}?"""
    return x / 3


@choice({"a": "One.", "b": "Two.", "c": "Four."})
def even_prime():
    """Which prime is even?"""
    return "b"


@choice({"a": "Two.", "b": "Four.", "c": "Five."}, points=2)
def primes():
    """Which are prime?"""
    return ["a", "c"]


@written(points=4)
def why():
    """Why is 1 not a prime?"""
    return "GUIDE: factors must be unique."


FUNCTIONS = (total, mean, describe, gaps, squares, sort)
ALL_EXERCISES = (*FUNCTIONS, seventh, third, even_prime, primes, why)

TOTAL = "def total(xs):\n    return sum(xs)\n"
WRONG_TOTAL = "def total(xs):\n    return sum(xs) + max(xs)\n"
MEAN = "def mean(xs):\n    return total(xs) / len(xs)\n"
DESCRIBE = "def describe(xs):\n    return mean(xs), max(xs) - min(xs)\n"


@cache
def build_sample_spec(graded=False, **options):
    return build_spec(
        Assignment("Sample", ALL_EXERCISES, graded=graded, visible=4, hidden=8, **options)
    )


def check_files(code, spec=None, runner=LocalRunner, **policy):
    """Check `code`: the text of a.py, or a dict of texts by file name."""
    files = code if isinstance(code, dict) else {"a.py": code}
    return check_submission(
        spec or build_sample_spec(), make_source_files(files), runner, Policy(**policy)
    )


def check_exercise(name, code, spec=None, **policy):
    [verdict] = check_files(code, spec, only=name, **policy).verdicts
    return verdict


def build_verdict(exercise_spec, outcomes):
    """Return the verdict on a function with these outcomes, by case index, without running it."""
    is_passing = all(compute_part_correctness(exercise_spec, outcomes))
    case_run = CaseRun(
        exercise_spec, Answer(exercise_spec.name, 0, "", ()), outcomes, None, is_passing
    )
    return build_function_verdict(score_function_answer(case_run), case_run, Evidence(), Policy())


def get_scores(result):
    return {verdict.name: verdict.score for verdict in result.verdicts if verdict.score}


def get_flags(result):
    return {flag.kind: flag.text for flag in result.flags}
