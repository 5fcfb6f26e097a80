"""Grade the submissions of a class in parallel. Identical submissions run only once."""

import os
import threading
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

from ...common.diagnostics import Diagnostic
from ..feedback.result import CheckResult
from ..policy import Policy
from ..sandbox.launcher import use_fork_servers
from ..sandbox.process import ProcessRunner
from ..sandbox.runner import RunnerFactory
from ..spec import AssignmentSpec
from .feedback_files import render_feedback
from .formatting import escape_line
from .grades import Grade, build_grade, build_manual_grade
from .lms.matching import GradebookMatch
from .manual_scores import ManualScore
from .preflight import (
    PLACEHOLDER_STEM,
    DuplicateGroup,
    read_normalized_submission,
    validate_and_group_submissions,
)
from .submission_discovery import Submission
from .versions import check_versioned_submission

MAX_QUEUED_GROUPS_PER_WORKER = 30  # bounds the feedback in memory, whatever the size of the class


class GradingJob(NamedTuple):
    """The submissions of a class, and all other inputs that determine their grades."""

    spec: AssignmentSpec
    policy: Policy
    submissions: Sequence[Submission]
    matches: Sequence[GradebookMatch | None]  # one per submission; None if there is no gradebook
    manual_scores: Mapping[str, Sequence[ManualScore]]  # by student


class GradedSubmission(NamedTuple):
    submission_index: int
    grade: Grade
    feedback: str


def grade_submissions(job: GradingJob) -> Generator[GradedSubmission, None, None]:
    """Yield the grade and the feedback of each submission in `job`, not necessarily in order.

    Raise ValueError, before any student code runs, if most submissions answer a different
    assignment or exercise version. Closing the generator cancels the remaining work.
    """
    groups = deque(validate_and_group_submissions(job.spec, job.submissions))
    worker_count = count_usable_cpus() + 1
    cancel_event = threading.Event()
    futures: deque[Future[list[GradedSubmission]]] = deque()
    with use_fork_servers() as child_starter:
        runner_factory = partial(ProcessRunner, cancel=cancel_event, child_starter=child_starter)
        executor = ThreadPoolExecutor(worker_count)
        try:
            while groups or futures:
                while groups and len(futures) < MAX_QUEUED_GROUPS_PER_WORKER * worker_count:
                    group = groups.popleft()
                    futures.append(
                        executor.submit(grade_duplicate_group, job, group, runner_factory)
                    )
                yield from futures.popleft().result()
        finally:
            cancel_event.set()
            executor.shutdown(cancel_futures=True)


def count_usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def grade_duplicate_group(
    job: GradingJob, group: DuplicateGroup, runner_factory: RunnerFactory
) -> list[GradedSubmission]:
    """Run the checker once for the identical submissions in `group`, and return each one's grade.

    An exception in the checker is caught, and leaves these submissions to be scored manually.
    """
    result, error_message = None, ""
    try:
        sources, read_errors, attachments, _ = read_normalized_submission(
            job.submissions[min(group)]
        )
        if read_errors and not sources:
            raise ValueError(" ".join(read_errors[:3]))
        result = check_versioned_submission(
            job.spec, sources, runner_factory, job.policy, read_errors, attachments
        )
    except (ValueError, OSError) as error:
        error_message = str(error)
    except Exception as error:
        error_message = f"grader fault: {error!r}"
    return [
        build_graded_submission(
            job,
            index,
            result and restore_file_names(result, stem),
            error_message.replace(PLACEHOLDER_STEM, stem),
        )
        for index, stem in group.items()
    ]


def build_graded_submission(
    job: GradingJob, index: int, result: CheckResult | None, error_message: str
) -> GradedSubmission:
    """Return the grade and feedback of submission `index`.

    `result` is None if the checker failed, and `error_message` then gives the reason.
    """
    submission, match = job.submissions[index], job.matches[index]
    manual_scores = job.manual_scores.get(submission.student, ())
    if result is None:
        grade = build_manual_grade(job.spec, submission, match, error_message, manual_scores)
    else:
        grade = build_grade(job.spec, submission, match, result, manual_scores)
    return GradedSubmission(index, grade, render_feedback(job.spec, grade, result))


def restore_file_names(result: CheckResult, original_stem: str) -> CheckResult:
    """Return a copy of `result` with PLACEHOLDER_STEM replaced by `original_stem` in every text."""

    def restore_stem(text: str) -> str:
        return text.replace(PLACEHOLDER_STEM, escape_line(original_stem))

    def restore_diagnostics(diagnostics: Sequence[Diagnostic]) -> tuple[Diagnostic, ...]:
        return tuple(item._replace(text=restore_stem(item.text)) for item in diagnostics)

    verdicts = [
        verdict._replace(
            message=restore_stem(verdict.message),
            details=tuple(map(restore_stem, verdict.details)),
            advice=tuple(map(restore_stem, verdict.advice)),
            answer_text=restore_stem(verdict.answer_text),
        )
        for verdict in result.verdicts
    ]
    return result._replace(
        verdicts=tuple(verdicts),
        diagnostics=restore_diagnostics(result.diagnostics),
        flags=restore_diagnostics(result.flags),
    )
