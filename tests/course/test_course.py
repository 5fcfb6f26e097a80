"""For every built-in exercise, correct answers pass and each known mistake is diagnosed."""

import re
import runpy
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from grading.pipeline_fixtures import build_verdict
from purelr.course import ASSIGNMENT
from purelr.grading.authoring import loading, workbook
from purelr.grading.authoring.build import build_spec
from purelr.grading.pipeline import check_submission
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.sandbox.runtime.calls import call_function
from purelr.grading.submission.files import SourceFile
from purelr.slides import elimination, logistic, multivariate, softmax, univariate, vectors
from support import LOGISTIC_WEIGHTS, LOGISTIC_X, LOGISTIC_Y

CORRECT_ANSWERS_PATH = Path(__file__).with_name("right_answers.txt")
INCORRECT_ANSWERS_PATH = Path(__file__).with_name("wrong_answers.txt")
SPEC = build_spec(ASSIGNMENT)
EXERCISE_NAMES = [exercise.name for exercise in SPEC.exercises]
FUNCTION_NAMES = [exercise.name for exercise in ASSIGNMENT.function_exercises]
SEEDS = range(12)
SLIDE_FUNCTIONS = {
    "line_hypothesis": univariate.hypothesis,
    "line_cost": univariate.cost,
    "line_gradient": univariate.gradient,
    "line_step": univariate.update,
    "closed_form": univariate.closed_form,
    "dot": vectors.dot,
    "design_matrix": multivariate.design_matrix,
    "predictions": multivariate.predictions,
    "squared_error_cost": multivariate.cost,
    "transpose": vectors.transpose,
    "squared_error_gradient": multivariate.gradient,
    "solve": elimination.solve,
    "normal_equations": multivariate.normal_equations,
    "sigmoid": logistic.sigmoid,
    "logistic_hypothesis": logistic.hypothesis,
    "label_probability": logistic.probability,
    "logistic_predict": logistic.predict,
    "cross_entropy": logistic.cross_entropy,
    "logistic_gradient": logistic.gradient,
    "logistic_update": logistic.update_componentwise,
    "logistic_epoch": logistic.epoch,
    "stable_sigmoid": logistic.sigmoid,
    "softmax": softmax.softmax,
}


@cache
def build_seeded_spec(seed):
    """Return the course's spec, with every case except the examples drawn from `seed`."""
    return build_spec(replace(ASSIGNMENT, seed=str(seed), visible=0, hidden=30))


def evaluate_outcomes(exercise, outcomes):
    """Return the verdict on a student's answer that has one of `outcomes` for each case."""
    return build_verdict(exercise, dict(enumerate(outcomes)))


def evaluate_function(exercise, function):
    """Call `function` on every case in this process, and return the verdict."""
    cases = [[]] if exercise.disclosure else exercise.cases
    return evaluate_outcomes(exercise, [call_function(function, case) for case in cases])


def check_workbook(source):
    """Check `source` as workbook.py in the sandbox, and return the verdicts."""
    sources = [SourceFile("workbook.py", source.encode())]
    return check_submission(SPEC, sources, ProcessRunner).verdicts


@pytest.fixture(scope="module")
def solutions():
    """The functions of the solved workbook, by name."""
    namespace = {}
    exec(workbook.render_workbook(ASSIGNMENT, SPEC, solved=True), namespace)
    return namespace


@pytest.fixture(scope="module")
def alternative_solutions():
    """Correct answers that are written differently from the reference solutions, by name."""
    return runpy.run_path(str(CORRECT_ANSWERS_PATH))


@pytest.mark.parametrize("name", EXERCISE_NAMES)
def test_correct_answers_pass_for_every_seed(name, solutions, alternative_solutions):
    functions = [solutions[name], alternative_solutions[name], SLIDE_FUNCTIONS.get(name)]
    for function in filter(None, functions):
        for seed in SEEDS:
            verdict = evaluate_function(build_seeded_spec(seed).get_exercise(name), function)
            assert verdict.status == "passed", (seed, function, verdict.text)


@pytest.mark.parametrize("name", EXERCISE_NAMES)
def test_known_mistakes_are_diagnosed_for_every_seed(name):
    for spec in [SPEC, *map(build_seeded_spec, SEEDS)]:
        exercise = spec.get_exercise(name)
        assert exercise.get_mistakes()
        for signature in exercise.get_mistakes():
            verdict = evaluate_outcomes(exercise, signature.outcomes)
            assert (verdict.status, verdict.diagnosis) == ("failed", signature.name)
            if spec is SPEC:
                assert verdict.details  # a visible case shows the failure
            # A mutant that raised on every case would match any answer that raises.
            assert any("value" in outcome for outcome in signature.outcomes)


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_lookup_table_of_visible_cases_fails(name):
    exercise = SPEC.get_exercise(name)
    values_by_case = {
        repr(exercise.cases[index]): exercise.expected[index]["value"]
        for index in range(exercise.visible_count)
    }
    verdict = evaluate_function(exercise, lambda *args: values_by_case.get(repr(list(args)), 0))
    assert (verdict.status, verdict.details) == ("failed", ())


def test_course_passes_assignment_validation():
    spec = loading.build_validated_spec(ASSIGNMENT, "course")
    assert spec.points == sum(exercise.points for exercise in ASSIGNMENT.exercises)


def test_stubs_are_not_attempted():
    stubs = workbook.render_workbook(ASSIGNMENT, SPEC, solved=False)
    assert {verdict.status for verdict in check_workbook(stubs)} == {"not-attempted"}


def test_alternative_solutions_pass_in_sandbox():
    verdicts = check_workbook(CORRECT_ANSWERS_PATH.read_text(encoding="utf-8"))
    assert [verdict.text for verdict in verdicts if verdict.status != "passed"] == []


def test_known_mistakes_are_diagnosed_in_differently_written_code():
    # Each section of the file is a workbook. `# → x` after a def gives its diagnosis or status.
    for source in INCORRECT_ANSWERS_PATH.read_text(encoding="utf-8").split("\n# ----\n"):
        expected = dict(re.findall(r"(?m)^def (\w+)\(.*→ (.*)", source))
        actual = {
            verdict.name: verdict.diagnosis or verdict.status
            for verdict in check_workbook(source)
            if verdict.status != "not-attempted"
        }
        assert actual == expected


def test_every_exercise_has_hints_slide_and_lesson():
    for exercise in SPEC.exercises:
        assert exercise.hints and exercise.slide and exercise.lesson, exercise.name


def test_solutions_compose_to_fit_linear_and_logistic_models(solutions):
    X = solutions["design_matrix"]([[x] for x in LOGISTIC_X])
    assert solutions["normal_equations"](X, LOGISTIC_Y) == pytest.approx([0.25, 0.5])
    logistic_weights = solutions["logistic_fit"](X, LOGISTIC_Y, 0.02, 1000)
    assert logistic_weights == pytest.approx(LOGISTIC_WEIGHTS, abs=0.05)


@pytest.mark.parametrize(
    "name", ["squared_error_cost", "squared_error_gradient", "cross_entropy", "logistic_epoch"]
)
def test_target_lookup_with_list_index_fails_on_duplicate_rows(name, solutions):
    def solve_with_index_lookup(w, X, y, *other_arguments):
        """Call the solution with the target of each row's first occurrence in `X`."""
        return solutions[name](w, X, [y[X.index(x)] for x in X], *other_arguments)

    assert evaluate_function(SPEC.get_exercise(name), solve_with_index_lookup).status == "failed"
