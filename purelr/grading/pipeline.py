"""Check one submission. The commands, Gradescope, notebooks and the page all call this."""

from collections.abc import Callable, Sequence
from contextlib import closing

from .feedback.result import CheckResult
from .feedback.verdicts import explain_scores
from .policy import STRICT_POLICY, Policy, remove_lesson_links_if_graded
from .sandbox.runner import RunnerFactory
from .scoring.case_runs import run_submission
from .scoring.scorer import score_submission
from .spec import AssignmentSpec
from .submission.files import Attachment, SourceFile


def check_submission(
    spec: AssignmentSpec,
    sources: list[SourceFile],
    runner_factory: RunnerFactory,
    policy: Policy = STRICT_POLICY,
    read_errors: Sequence[str] = (),
    report_progress: Callable[[str], None] = lambda exercise_name: None,
    attachments: Sequence[Attachment] = (),
) -> CheckResult:
    """Run, score and explain the answers in `sources`.

    `read_errors` has a message for each file of the submission that could not be read.
    `attachments` earn nothing, but are searched for an answer to an exercise that lost points.
    Raises GraderError if a score cannot be determined.
    """
    spec = remove_lesson_links_if_graded(spec)
    exercises = [spec.get_exercise(policy.only)] if policy.only else spec.exercises
    with closing(runner_factory(spec, sources)) as runner:
        run = run_submission(spec, exercises, sources, read_errors, runner, report_progress)
        run = run._replace(attachments=attachments)
        scorecard = score_submission(run, runner, policy.follow_through)
        # The scores are final. Feedback may run more code, but only to explain them.
        return explain_scores(scorecard, run, runner, policy, report_progress)
