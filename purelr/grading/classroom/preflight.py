"""Read the whole class before any code runs, to find duplicates and detect a mismatched handout."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..spec import AssignmentSpec, find_fingerprints
from ..submission.files import SPEC_REQUIRED_NOTICE, Attachment, SourceFile, get_stem
from ..submission.reading import read_attachments, read_source_files
from .submission_discovery import Submission
from .versions import find_version_mismatches

# A lone file runs under this stem, so that identical files with different names need one run.
PLACEHOLDER_STEM = "purelr_submission"
MAX_UNRELATED_FRACTION = 0.75  # of the submissions that define a function

# Submissions with identical files: the original stem of each, by its index in the class.
DuplicateGroup = dict[int, str]


class NormalizedSubmission(NamedTuple):
    """A submission's source files, with a single file renamed to PLACEHOLDER_STEM."""

    sources: list[SourceFile]
    read_errors: list[str]
    attachments: list[Attachment]
    original_stem: str  # what PLACEHOLDER_STEM replaced


def read_normalized_submission(submission: Submission) -> NormalizedSubmission:
    """Read the source files and the attachments of `submission`.

    With exactly one source file and no read error, its stem is replaced by PLACEHOLDER_STEM.
    """
    sources, read_errors, other_entries = read_source_files(submission.files)
    attachments = read_attachments(other_entries)
    if len(sources) != 1 or read_errors:
        return NormalizedSubmission(sources, read_errors, attachments, PLACEHOLDER_STEM)
    [source] = sources
    stem = get_stem(source.name)
    renamed_source = SourceFile(PLACEHOLDER_STEM + source.name.removeprefix(stem), source.content)
    return NormalizedSubmission([renamed_source], read_errors, attachments, stem)


def validate_and_group_submissions(
    spec: AssignmentSpec, submissions: Sequence[Submission]
) -> list[DuplicateGroup]:
    """Return `submissions` grouped by identical content, reading each of them once.

    Raise ValueError if several submissions, and more than MAX_UNRELATED_FRACTION of those with a
    function, answer another assignment, or if most submissions with a fingerprint for an exercise
    have another version of it.
    """
    groups: dict[bytes, DuplicateGroup] = {}
    code_count = unrelated_count = 0
    fingerprint_counts: Counter[str] = Counter()
    mismatch_counts: Counter[str] = Counter()
    for index, submission in enumerate(submissions):
        normalized = read_normalized_submission(submission)
        groups.setdefault(hash_submission(normalized), {})[index] = normalized.original_stem
        code = b"\n".join(source.content for source in normalized.sources)
        if b"def " in code:
            code_count += 1
            unrelated_count += is_for_other_assignment(code, spec)
        fingerprint_counts.update(find_fingerprints(code).keys())
        mismatch_counts.update(find_version_mismatches(spec, normalized.sources))
    if unrelated_count > max(1, MAX_UNRELATED_FRACTION * code_count):
        raise ValueError(
            f'these are not answers to "{spec.title}". Give their file with --assignment.'
        )
    for name, mismatch_count in mismatch_counts.items():
        if mismatch_count > fingerprint_counts[name] / 2:
            raise ValueError(
                f"the question {name} was changed after the handout, so its answers would be "
                "marked against numbers or options that the students never had. "
                "Put its cases, numbers or options back as they were, and grade again."
            )
    return list(groups.values())


def is_for_other_assignment(code: bytes, spec: AssignmentSpec) -> bool:
    """Whether the submitted `code` appears to answer an assignment other than `spec`.

    True if `code` contains none of the exercise names, or if `spec` is the built-in course and
    `code` comes from the handout of an instructor's assignment.
    """
    # Only the workbook of an instructor's own assignment has this notice.
    if spec.is_built_in and SPEC_REQUIRED_NOTICE.encode() in code:
        return True
    return not re.search("|".join(exercise.name for exercise in spec.exercises).encode(), code)


def hash_submission(submission: NormalizedSubmission) -> bytes:
    """Return a digest of the file names, contents and read errors of `submission`."""
    files = [
        (source.name, hashlib.sha256(source.content).digest())
        for source in [*submission.sources, *submission.attachments]
    ]
    return hashlib.sha256(ascii((files, submission.read_errors)).encode()).digest()
