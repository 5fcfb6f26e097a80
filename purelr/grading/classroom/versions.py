"""Withhold the score of an answer to an exercise whose numbers or options differ from the spec's.

A workbook records the version of each such exercise as a fingerprint in a comment.
"""

from collections.abc import Sequence

from ...common.diagnostics import Diagnostic
from ..feedback.result import CheckResult, Verdict
from ..pipeline import check_submission
from ..policy import Policy
from ..sandbox.runner import RunnerFactory
from ..scoring.scores import PendingReason, Status
from ..spec import AssignmentSpec, find_fingerprints
from ..submission.files import Attachment, SourceFile

OTHER_VERSION_FLAG = "other-version"  # the kind of the flag


def find_version_mismatches(spec: AssignmentSpec, sources: Sequence[SourceFile]) -> list[str]:
    """Return the names of the exercises that `sources` answers in a different version from `spec`.

    Such an exercise has at least one fingerprint in `sources`, but none that equals the spec's.
    """
    file_fingerprints = [find_fingerprints(source.content) for source in sources]
    mismatched_names = []
    for exercise in spec.exercises:
        versions = {
            fingerprints[exercise.name]
            for fingerprints in file_fingerprints
            if exercise.name in fingerprints
        }
        if versions and exercise.fingerprint not in versions:
            mismatched_names.append(exercise.name)
    return mismatched_names


def check_versioned_submission(
    spec: AssignmentSpec,
    sources: list[SourceFile],
    runner_factory: RunnerFactory,
    policy: Policy,
    read_errors: Sequence[str],
    attachments: Sequence[Attachment],
) -> CheckResult:
    """Return the result of `check_submission`, adjusted for exercise version mismatches.

    Each exercise whose fingerprint in `sources` differs from that in `spec` is flagged and, if it
    was attempted, left for manual scoring.
    """
    result = check_submission(
        spec, sources, runner_factory, policy, read_errors, attachments=attachments
    )
    mismatched_names = find_version_mismatches(spec, sources)
    verdicts = [
        withhold_score(verdict)
        if verdict.name in mismatched_names and verdict.status != Status.NOT_ATTEMPTED
        else verdict
        for verdict in result.verdicts
    ]
    flags = [
        Diagnostic(OTHER_VERSION_FLAG, f"another version of the question: {name}")
        for name in mismatched_names
    ]
    return result._replace(verdicts=tuple(verdicts), flags=(*result.flags, *flags))


def withhold_score(verdict: Verdict) -> Verdict:
    """Return a copy of `verdict` that scores 0 and awaits manual review for a version mismatch."""
    return verdict._replace(
        status=Status.FAILED,
        score=0,
        message="Your workbook has another version of this question. A person must mark it.",
        details=(),
        kind=OTHER_VERSION_FLAG,
        advice=(),
        advice_kinds=(),
        diagnosis=None,
        pending_reason=PendingReason.OTHER_VERSION,
        answer_text="The workbook has another version of this question. Look at it there.",
    )
