"""Explain the score of a function, from its outcomes and the evidence about it."""

from collections.abc import Sequence

from ..comparison import compare_parts, is_correct
from ..outcome import Outcome
from ..policy import Policy
from ..repair import Repair
from ..sandbox.runner import AbortReason
from ..scoring.case_runs import CaseRun
from ..scoring.dependencies import DependencyStatus
from ..scoring.scores import ExerciseScore, PendingReason, Status
from .case_details import explain_case, format_case_call, select_case_to_show
from .diagnosis import diagnose_function
from .evidence import Evidence
from .exception_messages import format_source_line
from .result import CORRECT, Explanation, Message, Verdict, explain_abort, make_explanation

FAILS_HIDDEN_CASE = make_explanation(
    "fails-hidden-case", "It is right on the cases that you can see, but not on the hidden ones."
)
MUTATION_COSTS_ALL_PARTS = (
    "Your function also changes an argument, and that loses every part. Work on a copy."
)
OUT_OF_TIME = Message(
    "out-of-time",
    "Your other answers used up most of the time, so this one did not get its full share. "
    "Fix those first.",
)


def build_function_verdict(
    score: ExerciseScore, case_run: CaseRun, evidence: Evidence, policy: Policy
) -> Verdict:
    """Return the verdict on a function answer: its `score`, explained with `evidence`.

    A failure with a diagnosis gets the status FAILED, even if `score` has the status ERROR.
    """
    trace = [Message("trace", line) for line in evidence.trace_lines]
    if case_run.is_passing:
        return Verdict.from_score(score, CORRECT.add_advice(trace))
    if score.status == Status.PASSED:
        clause = describe_faulty_calls(score.blamed_dependencies)
        headline = f"Your code is right, so it earns its points. But {clause}."
        explanation = make_explanation("followed-through", headline)
        return Verdict.from_score(score, explanation.add_advice(trace))

    failure = explain_failure(case_run, score.dependencies, evidence, policy)
    explanation = add_dependency_feedback(failure, score.dependencies)
    is_plotting = case_run.abort and case_run.abort.reason == AbortReason.PLOTTING
    has_less_time = score.pending_reason == PendingReason.OUT_OF_TIME and not is_plotting
    advice = [OUT_OF_TIME] if has_less_time else []
    advice += [*explanation.advice, *make_part_messages(score, case_run, explanation, policy)]
    if evidence.repair:
        target = "it" if evidence.repaired_name == score.name else evidence.repaired_name
        advice += make_repair_location_messages(evidence.repair, target)
    verdict = Verdict.from_score(score, explanation._replace(advice=(*advice, *trace)))
    # An exception that a known mistake explains is reported as that mistake, not as an error.
    status = Status.FAILED if failure.diagnosis else score.status
    return verdict._replace(status=status, repair=evidence.repair, observation=evidence.observation)


def explain_failure(
    case_run: CaseRun, dependencies: DependencyStatus, evidence: Evidence, policy: Policy
) -> Explanation:
    """Explain a failing case or the abort. Hidden cases are shown only if `policy` allows it."""
    exercise, abort = case_run.exercise, case_run.abort
    case_index = select_case_to_show(case_run, evidence.observation)
    if case_index is None:
        assert abort, "a run with no failing case fails only if it was aborted"
        if abort.is_on_hidden_case and not policy.show_hidden:
            return make_explanation("hidden-case-aborted", f"On a hidden case: {abort.description}")
        details = (
            () if abort.case_index is None else (format_case_call(exercise, abort.case_index),)
        )
        return explain_abort(abort)._replace(details=details)

    explanation = FAILS_HIDDEN_CASE
    is_shown = case_index < exercise.visible_count or policy.show_hidden
    if is_shown:
        explanation = explain_case(
            case_run, case_index, evidence.observation, dependencies.passing, evidence.given_names
        )
    diagnosis = diagnose_function(case_run, case_index, is_shown, evidence.max_mistake_count)
    return diagnosis._replace(details=explanation.details) if diagnosis else explanation


def add_dependency_feedback(failure: Explanation, dependencies: DependencyStatus) -> Explanation:
    """Return the explanation `failure`, adjusted for the answer's `dependencies`.

    If any dependency is blamed, only the details of `failure` are kept. Otherwise, advice is
    appended about faulty dependencies and, if `failure` has no diagnosis, about those that return
    an iterator.
    """
    if blamed := dependencies.blamed:
        clause, advice = describe_faulty_calls(blamed), f"Fix {blamed[0]} first."
        if dependencies.passes_with_reference:
            kind, headline = "caused-by-dependency", f"Your code is right, but {clause}."
        else:
            kind, headline = "calls-faulty-dependency", f"It does not pass, and {clause}."
            advice += " This one may then pass as it is."
        return make_explanation(kind, headline, [advice])._replace(details=failure.details)
    messages = []
    if dependencies.faulty:
        text = f"Also, {describe_faulty_calls(dependencies.faulty)}."
        messages.append(Message("calls-faulty-dependency", text))
    for name in () if failure.diagnosis else dependencies.returning_iterators:
        text = (
            f"Your {name} returns an iterator, which can be read only once. "
            "Put list(...) around what it returns."
        )
        messages.append(Message("dependency-returns-iterator", text))
    return failure.add_advice(messages)


def describe_faulty_calls(names: Sequence[str]) -> str:
    """Return a clause such as "it calls dot, which does not pass yet"."""
    verb = "does" if len(names) == 1 else "do"
    return f"it calls {' and '.join(names)}, which {verb} not pass yet"


def make_part_messages(
    score: ExerciseScore, case_run: CaseRun, explanation: Explanation, policy: Policy
) -> list[Message]:
    """Return a message with each part's score, or [] if there are no parts or no points.

    Before it comes the reason for each lost part that the case in `explanation` does not show.
    """
    exercise = score.exercise
    if not exercise.parts or not exercise.points:
        return []
    reasons = [
        explain_lost_part(case_run, part_index, explanation, policy)
        for part_index, is_earned in enumerate(score.earned_parts)
        if not is_earned
    ]
    texts = [
        f"{name} {points if is_earned else 0:g} of {points:g}"
        for (name, points), is_earned in zip(
            exercise.parts.items(), score.earned_parts, strict=True
        )
    ]
    return [
        *(Message("lost-part", reason) for reason in dict.fromkeys(reasons) if reason),
        Message("part-scores", f"Points: {', '.join(texts)}."),
    ]


def explain_lost_part(
    case_run: CaseRun, part_index: int, explanation: Explanation, policy: Policy
) -> str:
    """Return why the part `part_index` earns nothing, or "" if `explanation` already shows it."""
    exercise = case_run.exercise

    def is_part_wrong(case_index: int, outcome: Outcome) -> bool:
        """Whether the part is wrong in this case, regardless of any change to the arguments."""
        outcome = outcome.copy()
        outcome.pop("mutates_arguments", None)
        matches = compare_parts(exercise, outcome, exercise.expected[case_index])
        return not is_correct(exercise, outcome, case_index) and not matches[part_index]

    wrong_indexes = [item[0] for item in case_run.outcomes.items() if is_part_wrong(*item)]
    calls = [format_case_call(exercise, case_index) for case_index in wrong_indexes]
    if explanation.details and explanation.details[0] in calls:
        return ""
    name = list(exercise.parts)[part_index]
    if wrong_indexes:
        if wrong_indexes[0] >= exercise.visible_count and not policy.show_hidden:
            return f"The {name} is not right on a hidden case."
        return f"The {name} is not right on {calls[0]}"
    if case_run.abort:
        is_shown = explanation.headline.kind in (case_run.abort.reason, "hidden-case-aborted")
        return (
            ""
            if is_shown
            else f"Every part is lost, as a run was stopped: {case_run.abort.description}"
        )
    is_shown = explanation.headline.kind == "mutates-arguments"
    return "" if is_shown else MUTATION_COSTS_ALL_PARTS


def make_repair_location_messages(repair: Repair, target: str) -> tuple[Message, ...]:
    """Return messages that quote the lines that `repair` edits, without revealing the edits.

    `target` is the text that names the repaired function, such as "dot" or "it".
    """
    edits = repair.line_edits
    numbers_by_file: dict[str, list[str]] = {}
    for edit in edits:
        numbers_by_file.setdefault(edit.file, []).append(str(edit.line_number))
    location = " and ".join(
        f"{'line' if len(numbers) == 1 else 'lines'} {' and '.join(numbers)} of {file}"
        for file, numbers in numbers_by_file.items()
    )
    if all(edit.action == "add" for edit in edits):
        text = f"Something is missing near {location}. A small addition there makes {target} pass:"
    elif len(edits) == 1:
        text = f"Look at {location}. One small change there makes {target} pass:"
    else:
        text = f"Look at {location}. Small changes there make {target} pass:"
    lines = [format_source_line(edit.line_number, edit.original_text) for edit in edits]
    return tuple(Message("repair-location", line) for line in [text, *lines])
