"""Flag what an instructor should review in one submission. These are the kinds of flag:

no-code           there is no .py or .ipynb file
unread            a file could not be read
no-answer         there is code, but it answers no exercise
syntax-error      a syntax error may have cost an exercise
several-answers   a function is written in several files, and the best one counts
answers-disagree  a by-hand or choice exercise has different answers, so a person must decide
several-ids       the files have different STUDENT_IDs
followed-through  a function earned its points despite a faulty dependency
lost-to-earlier   a function lost its points because of a faulty dependency
not-run           an answer is, or may be, where it is not run, so a person must decide
better-version    a version that is not the last would earn more, so a person must decide
out-of-time       an answer did not get its full timeout, so a person must decide
"""

from collections.abc import Callable, Sequence

from ...common.diagnostics import Diagnostic
from ...common.formatting import escape_unprintable, format_list
from ..spec import ExerciseKind
from .case_runs import SubmissionRun
from .scores import ExerciseScore, PendingReason, Status

MAX_UNREAD_FLAGS = 3
MAX_NAMES_PER_FLAG = 40
OVERLOOKED_LABELS = {
    PendingReason.NOT_RUN: "not run",
    PendingReason.BETTER_VERSION: "another version earns more",
}


def collect_flags(
    run: SubmissionRun, scores: Sequence[ExerciseScore], student_ids: Sequence[str]
) -> tuple[Diagnostic, ...]:
    """Return the flags that an instructor should review for one scored submission."""
    flags = collect_load_flags(run, scores)

    def add_flag(kind: str, label: str, names: Sequence[str]) -> None:
        """Append a flag that lists `names` after `label`, unless `names` is empty."""
        if names:
            flags.append(Diagnostic(kind, f"{label}: {format_list(names, MAX_NAMES_PER_FLAG)}"))

    def select_exercise_names(predicate: Callable[[ExerciseScore], object]) -> list[str]:
        return [score.name for score in scores if predicate(score)]

    functions = select_exercise_names(lambda score: score.exercise.kind == ExerciseKind.FUNCTION)
    repeated = [name for name in functions if len(run.get_case_runs(name)) > 1]
    add_flag("several-answers", "several answers", repeated)
    disagreeing = select_exercise_names(
        lambda score: score.pending_reason == PendingReason.DISAGREE
    )
    add_flag("answers-disagree", "answers disagree", disagreeing)
    add_flag("several-ids", "several STUDENT_IDs", student_ids if len(student_ids) > 1 else [])
    followed = select_exercise_names(
        lambda score: score.blamed_dependencies and score.status == Status.PASSED
    )
    add_flag("followed-through", "marks followed through", followed)
    lost = select_exercise_names(
        lambda score: score.blamed_dependencies and score.status != Status.PASSED
    )
    add_flag("lost-to-earlier", "mark lost to an earlier exercise", lost)
    inconclusive = select_exercise_names(
        lambda score: score.pending_reason == PendingReason.OUT_OF_TIME
    )
    add_flag("out-of-time", "no time left for", inconclusive)
    for reason, label in OVERLOOKED_LABELS.items():
        answers = [
            f"{score.name} ({overlooked.location or overlooked.replacement_location})"
            for score in scores
            if (overlooked := score.overlooked) and score.pending_reason == reason
            if score.exercise.kind != ExerciseKind.WRITTEN  # a person reads those in any case
        ]
        add_flag(reason, label, answers)
    return tuple(flag._replace(text=escape_unprintable(flag.text)) for flag in flags)


def collect_load_flags(run: SubmissionRun, scores: Sequence[ExerciseScore]) -> list[Diagnostic]:
    """Return the flags for code that is absent, unreadable, unparsable or contains no answer."""
    flags = [item for item in run.diagnostics if item.kind == "unread"][:MAX_UNREAD_FLAGS]
    if not flags and not run.sources:
        flags.append(Diagnostic("no-code", "no .py or .ipynb file"))
    elif not flags and not run.case_runs and not any(score.pending_reason for score in scores):
        flags.append(Diagnostic("no-answer", "no answer found"))
    has_error = any(score.status == Status.ERROR for score in scores)
    if has_error and any(item.kind == "syntax-error" for item in run.diagnostics):
        flags.append(Diagnostic("syntax-error", "syntax error"))
    return flags
