"""Find work that a score does not reflect, so that a person decides instead.

Python uses the last top-level definition of a name, and so does scoring. If that loses points, the
student's other versions are looked for: those that a later statement replaces, and those in text
that is never executed. None of them earns points by itself.
"""

__lazy_modules__ = ["difflib"]

import difflib
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from ...common.formatting import format_list
from ..sandbox.runner import Answer, GraderError, LoadDiagnosticKind, Runner
from ..spec import ExerciseKind, ExerciseSpec
from ..submission.definition_search import (
    Container,
    TextualDefinition,
    index_definitions,
    is_unanswered,
    normalize_function_name,
    parse_definition,
)
from ..submission.files import SOURCE_SUFFIXES, get_suffix
from ..submission.free_text import find_stated_location
from ..submission.reading import HANDOUT_FILES
from .case_runs import CaseRun, SubmissionRun, run_answers
from .scores import ExerciseScore, OverlookedAnswer, PendingReason, Status, Whereabouts

MAX_VERSIONS = 30  # run per exercise; a person decides on any further ones
MAX_DEFINITIONS = 200  # likewise for those that are read, which may be equal
MIN_NAME_SIMILARITY = 0.8
STUB_RAISE_PATTERN = re.compile(r"\braise NotImplementedError\b.*")
INERT_WHEREABOUTS = (Whereabouts.TEXT_CELL, Whereabouts.ATTACHMENT, Whereabouts.COMMENT)

Version = tuple[Answer, OverlookedAnswer]


class OverlookedAnswerFinder:
    """Reviews the scores of one submission, after all of them are known."""

    def __init__(
        self, run: SubmissionRun, runner: Runner, score_version: Callable[[CaseRun], ExerciseScore]
    ) -> None:
        self.run, self.runner, self.score_version = run, runner, score_version
        self.case_runs = list(run.case_runs)  # with those of the other versions so far
        self.taken_names = {*run.spec.given_sources, *(item.name for item in run.spec.exercises)}

    @cached_property
    def definitions_by_name(self) -> dict[str, list[TextualDefinition]]:
        return index_definitions([*self.run.sources, *self.run.attachments])

    @cached_property
    def other_names(self) -> list[str]:
        """The first normalized names of the student's own functions."""
        names = self.definitions_by_name.keys() - map(normalize_function_name, self.taken_names)
        return sorted(names)[:MAX_DEFINITIONS]

    def review_score(self, score: ExerciseScore) -> ExerciseScore:
        """Return `score`, made pending if it lost points and the files may hold a better answer."""
        if score.status == Status.PASSED or score.pending_reason:
            return score
        candidates = self.find_candidate_definitions(score.exercise)
        if len(candidates) > MAX_DEFINITIONS:
            return defer_score(score, describe_definition(candidates[0], score))
        definitions = self.select_unscored_definitions(candidates, score.exercise)
        load_error = self.run.load_result.load_errors.get(score.name)
        if score.case_run or (load_error and load_error.kind == LoadDiagnosticKind.SYNTAX_ERROR):
            return self.compare_versions(score, definitions)
        for definition in definitions.values():
            if normalize_function_name(definition.name) == normalize_function_name(score.name):
                overlooked = describe_definition(definition, score)
                return defer_score(score._replace(status=Status.ERROR), overlooked)
        if location := find_stated_location(score.exercise, self.run.spec, self.run.sources):
            overlooked = OverlookedAnswer(Whereabouts.STATED, location, score.name)
            return defer_score(score._replace(status=Status.ERROR), overlooked)
        if names := self.find_attachment_names(score.exercise):
            return defer_score(score, OverlookedAnswer(Whereabouts.UNSEARCHED, format_list(names)))
        return self.compare_versions(score, definitions)

    def find_candidate_definitions(self, exercise: ExerciseSpec) -> list[TextualDefinition]:
        """Return the definitions whose name is that of `exercise`, or is like it and not taken."""
        name = normalize_function_name(exercise.name)
        similar_names = [
            other
            for other in self.other_names
            if name in other or difflib.get_close_matches(name, [other], 1, MIN_NAME_SIMILARITY)
        ]
        return [
            definition
            for key in [name, *similar_names]
            for definition in self.definitions_by_name.get(key, [])
            if definition.name == exercise.name or definition.name not in self.taken_names
        ]

    def select_unscored_definitions(
        self, definitions: list[TextualDefinition], exercise: ExerciseSpec
    ) -> dict[str, TextualDefinition]:
        """Return the distinct `definitions` by source, except stubs and those that were run."""
        locations = {run.answer.location for run in self.run.get_case_runs(exercise.name)}
        if all(definition.location in locations for definition in definitions):
            return {}
        pairs = [(definition.extract_source(), definition) for definition in definitions]
        scored_sources = {source for source, item in pairs if item.location in locations}
        return {
            source: definition
            for source, definition in dict(pairs[::-1]).items()  # of equal ones, the first
            if source not in scored_sources and not is_unanswered(source, exercise.buggy_source)
        }

    def compare_versions(
        self, score: ExerciseScore, definitions: dict[str, TextualDefinition]
    ) -> ExerciseScore:
        """Run an answer's other versions, and defer `score` if one earns more or cannot run."""
        undecided = None
        for index, (answer, overlooked) in enumerate(self.iter_versions(score, definitions)):
            if index == MAX_VERSIONS:
                return defer_score(score, overlooked)
            try:
                [case_run] = run_answers(
                    self.run.spec, self.runner, [answer], earlier_runs=self.case_runs
                )
                other = self.score_version(case_run)
            except GraderError:  # as when time runs out; the other scores are still valid
                return defer_score(score, overlooked)
            self.case_runs.append(case_run)
            if other.score > score.score or other.status == Status.PASSED:
                is_blank = score.status == Status.NOT_ATTEMPTED
                score = score._replace(status=Status.ERROR) if is_blank else score
                return defer_score(score, overlooked, PendingReason.BETTER_VERSION)
            if other.pending_reason or lacks_context(case_run, overlooked):
                undecided = undecided or overlooked
        return defer_score(score, undecided) if undecided else score

    def iter_versions(
        self, score: ExerciseScore, definitions: dict[str, TextualDefinition]
    ) -> Iterator[Version]:
        """Yield the answer as it was before later statements changed it, and then `definitions`."""
        answers = [case_run.answer for case_run in self.run.get_case_runs(score.name)]
        student_id = self.run.load_result.student_id
        scored_answer = score.case_run.answer if score.case_run else None
        # Another version may call any exercise.
        dependencies = tuple(exercise.name for exercise in self.run.spec.exercises)
        for answer in answers:
            for name, statement_index, location, old_location in reversed(answer.rebindings):
                yield (
                    answer._replace(rollback_index=statement_index, dependencies=dependencies),
                    OverlookedAnswer(Whereabouts.REPLACED, old_location, name, location),
                )
            if source := self.find_source_below_stub(answer):
                yield (
                    answer._replace(source=source, dependencies=dependencies),
                    OverlookedAnswer(Whereabouts.UNREACHABLE, answer.location, answer.name),
                )
            if answer.later_uses:
                name, _, location, _ = answer.later_uses[0]
                indexes = tuple(use.statement_index for use in answer.later_uses)
                yield (
                    answer._replace(skipped_indexes=indexes, dependencies=dependencies),
                    OverlookedAnswer(Whereabouts.CHANGED_DATA, location, name),
                )
        for source, definition in definitions.items():
            is_broken_code = definition.container == Container.CODE and not parse_definition(source)
            if not is_broken_code:
                answer = (scored_answer or Answer(score.name, 0, student_id, ()))._replace(
                    source=convert_to_answer(source, definition.name, score.name),
                    dependencies=dependencies,
                )
                yield answer, describe_definition(definition, score)

    def find_source_below_stub(self, answer: Answer) -> str:
        """Return the source of `answer` without the `raise` of its stub, or "" if it has none."""
        for definition in self.definitions_by_name.get(normalize_function_name(answer.name), []):
            if definition.location == answer.location:
                source, count = STUB_RAISE_PATTERN.subn("pass", definition.extract_source())
                return source if count else ""
        return ""

    def find_attachment_names(self, exercise: ExerciseSpec) -> list[str]:
        """Return the names of the attachments that may answer the unanswered `exercise`.

        A text file must mention the exercise, unless the answer is written in words.
        """
        is_written = exercise.kind == ExerciseKind.WRITTEN
        if not self.run.sources and not is_written:  # the flag "no-code" defers the total
            return []
        handout_names = tuple(f"/{name}" for name in (*HANDOUT_FILES, *self.run.spec.files))
        return [
            attachment.name
            for attachment in self.run.attachments
            if not f"/{attachment.name}".endswith(handout_names)
            if get_suffix(attachment.name) not in SOURCE_SUFFIXES
            if not attachment.is_searchable
            or is_written
            or re.search(rf"\b{exercise.name}\b".encode(), attachment.content)
        ]


def convert_to_answer(source: str, name: str, exercise_name: str) -> str:
    """Return the definition `source` of `name`, renamed `exercise_name` and without a `self`."""
    return re.sub(rf"\b{name}\b(?:(\s*\()\s*self\b,?)?", rf"{exercise_name}\1", source, count=1)


def describe_definition(definition: TextualDefinition, score: ExerciseScore) -> OverlookedAnswer:
    """Return where `definition` is, and why `score` is not for it."""
    if definition.container != Container.CODE:
        whereabouts = Whereabouts(definition.container)
    elif definition.is_commented_out:
        whereabouts = Whereabouts.COMMENT
    elif definition.name != score.name:
        whereabouts = Whereabouts.MISNAMED
    else:
        whereabouts = Whereabouts.NOT_EXECUTED
    return OverlookedAnswer(whereabouts, definition.location, definition.name)


def lacks_context(case_run: CaseRun, overlooked: OverlookedAnswer) -> bool:
    """Whether a version from outside the code may have failed only for being taken out of its text.

    Its indentation may be lost, or it may need an import or a helper that stands beside it.
    """
    if overlooked.whereabouts not in INERT_WHEREABOUTS:
        return False
    has_name_error = any(item.get("raises") == "NameError" for item in case_run.outcomes.values())
    return has_name_error or not parse_definition(case_run.answer.source)


def defer_score(
    score: ExerciseScore,
    overlooked: OverlookedAnswer,
    reason: PendingReason = PendingReason.NOT_RUN,
) -> ExerciseScore:
    """Return a copy of `score` that waits for a person, who is pointed to `overlooked`."""
    return score._replace(pending_reason=reason, overlooked=overlooked)
