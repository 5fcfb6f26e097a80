"""Build a verdict from each final score."""

# A submission that passes needs none of these.
__lazy_modules__ = [
    "purelr.grading.feedback.evidence",
    "purelr.grading.feedback.function_answers",
    "purelr.grading.feedback.overlooked_answers",
]

from collections.abc import Callable, Sequence

from ..policy import Policy, SearchScope
from ..sandbox.runner import Runner
from ..scoring.case_runs import SubmissionRun
from ..scoring.scores import ExerciseScore, PendingReason, Scorecard, Status
from ..spec import ExerciseKind, ExerciseSpec
from ..submission.files import TEST_FILE
from .evidence import collect_evidence, search_syntax_repair
from .function_answers import build_function_verdict, make_repair_location_messages
from .overlooked_answers import add_overlooked_answer
from .result import CORRECT, CheckResult, Explanation, Verdict, make_explanation
from .stated_answers import MISSING_ID, build_stated_verdict, get_question_lines

NOT_WRITTEN = "Not written yet."
WRITTEN_ADVICE = ['Return your text between triple quotes: return """My answer is ..."""']
SYNTAX_ADVICE = (
    "Python cannot read this function. Look at that line, and at the line before it.",
    "Is a colon or a bracket missing? Is the indentation right?",
)


def explain_scores(
    scorecard: Scorecard,
    run: SubmissionRun,
    runner: Runner,
    policy: Policy,
    report_progress: Callable[[str], None],
) -> CheckResult:
    """Return a CheckResult with a verdict for each score in `scorecard`.

    `runner` executes the probes, repair searches and traces that the explanations need.
    """
    first_to_fix = select_exercise_to_fix(scorecard.scores)
    verdicts = []
    for score in scorecard.scores:
        is_searched = policy.search == SearchScope.ALL or (
            policy.search == SearchScope.FIRST and score.name == first_to_fix
        )
        # If another version does better, an edit to this one would blame a line that may be right.
        show_repair = is_searched and score.pending_reason != PendingReason.BETTER_VERSION
        if score.exercise.kind == ExerciseKind.WRITTEN:
            verdict = Verdict.from_score(score, explain_written_answer(score))
        elif score.case_run is None:
            verdict = build_unanswered_verdict(score, run, runner, policy, show_repair)
        elif score.exercise.kind != ExerciseKind.FUNCTION:
            verdict = build_stated_verdict(score, score.case_run, scorecard.student_ids, policy)
        elif score.case_run.is_passing and not policy.trace:
            verdict = Verdict.from_score(score, CORRECT)
        else:
            report_progress(score.name)
            evidence = collect_evidence(run, runner, score, score.case_run, policy, show_repair)
            verdict = build_function_verdict(score, score.case_run, evidence, policy)
        if score.overlooked:
            verdict = add_overlooked_answer(verdict, score.overlooked)
        verdicts.append(verdict)
    names = [source.name for source in run.sources if source.name.rpartition("/")[2] != TEST_FILE]
    return CheckResult(
        verdicts=tuple(verdicts),
        diagnostics=run.diagnostics,
        flags=scorecard.flags,
        student_ids=scorecard.student_ids,
        file_names=tuple(names),
        first_to_fix=first_to_fix,
    )


def select_exercise_to_fix(scores: Sequence[ExerciseScore]) -> str | None:
    """Return the name of the exercise to fix first, or None if all `scores` passed.

    That is the first failing exercise, or its first blamed dependency in `scores`. If no attempt
    fails, it is the first unattempted exercise.
    """
    names = {score.name for score in scores}
    for score in scores:
        if score.status not in (Status.PASSED, Status.NOT_ATTEMPTED):
            return next((name for name in score.blamed_dependencies if name in names), score.name)
    return next((score.name for score in scores if score.status != Status.PASSED), None)


def explain_written_answer(score: ExerciseScore) -> Explanation:
    """Explain that a written answer awaits review, is missing, or was typed but not returned."""
    if score.status == Status.PASSED:
        return make_explanation("awaiting-review", "A person will read this answer and mark it.")
    if score.status == Status.NOT_ATTEMPTED:
        return make_explanation("not-written", NOT_WRITTEN, WRITTEN_ADVICE)
    if not score.answer_text.count("\n"):  # it only points to a notebook
        headline = "Your function does not return an answer. A person will look in your notebook."
        return make_explanation("text-not-returned", headline, WRITTEN_ADVICE)
    headline = "Your function does not return your answer. A person will read what you typed:"
    _, *typed_lines = score.answer_text.split("\n")  # the first line is for the instructor
    explanation = make_explanation("text-not-returned", headline, WRITTEN_ADVICE)
    return explanation._replace(details=tuple(line[:200] for line in typed_lines[:5]))


def build_unanswered_verdict(
    score: ExerciseScore, run: SubmissionRun, runner: Runner, policy: Policy, show_repair: bool
) -> Verdict:
    """Return the verdict on an exercise for which no answer was loaded.

    With `show_repair`, search for a repair if a function exercise failed to load with a syntax
    error.
    """
    exercise, student_id = score.exercise, run.load_result.student_id
    explanation, repair = explain_missing_answer(run, exercise), None
    is_function = exercise.kind == ExerciseKind.FUNCTION
    if show_repair and is_function and explanation.headline.kind == "syntax-error":
        repair = search_syntax_repair(run, runner, exercise, policy)
        if repair:
            explanation = explanation._replace(advice=make_repair_location_messages(repair, "it"))
    if exercise.is_personalized and not student_id:
        if score.status == Status.NOT_ATTEMPTED:
            explanation = MISSING_ID
    elif not is_function:
        explanation = explanation._replace(details=get_question_lines(exercise, student_id))
    return Verdict.from_score(score, explanation)._replace(repair=repair)


def explain_missing_answer(run: SubmissionRun, exercise: ExerciseSpec) -> Explanation:
    """Explain why loading the submission defined no answer to `exercise`."""
    if error := run.load_result.load_errors.get(exercise.name):
        advice = SYNTAX_ADVICE if error.kind == "syntax-error" else ()
        return make_explanation(error.kind, error.text, advice)
    if exercise.name not in run.load_result.stubs:
        causes = [diagnostic.text for diagnostic in run.unparsed_code_diagnostics[:1]]
        headline = " ".join([f"There is no function named {exercise.name}.", *causes])
        return make_explanation("no-function", headline)
    if exercise.buggy_source:
        return make_explanation("unchanged", "The function is as it was given. Find its bug.")
    return make_explanation("not-written", NOT_WRITTEN)
