"""Read one student's files and the archives among them, within size limits."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ..spec import SPEC_FILE
from .entries import CHECKPOINT_REASON, HIDDEN_REASON, FileEntry, list_archive_entries
from .files import SOURCE_SUFFIXES, TEST_FILE, Attachment, SourceFile, get_suffix

# Notebooks and archives may be larger, because they often hold images.
MAX_FILE_MB = {".py": 1, ".ipynb": 30, ".zip": 30}
MAX_ATTACHMENT_MB = 1  # a larger file of another type is not searched for answers
MAX_FILE_COUNT, MAX_TOTAL_MB = 100, 60  # per submission
HANDOUT_FILES = (TEST_FILE, SPEC_FILE, "README.md", "purelr.pyz")  # besides the workbook
ASSIGNMENT_PATTERN = re.compile(rb"^ASSIGNMENT = Assignment\(", re.MULTILINE)


class SubmissionFiles(NamedTuple):
    """The files of one student, with those in their archives."""

    sources: list[SourceFile]
    read_errors: list[str]  # a message for each file that is unreadable, a link or over a limit
    other_entries: list[FileEntry]  # not read yet: files of other types, and generated files


def read_source_files(entries: Iterable[FileEntry]) -> SubmissionFiles:
    """Read the source files among `entries` and in their archives.

    A clone of purelr and an instructor's assignment file are skipped silently, because they hold
    reference solutions.
    """
    sources: list[SourceFile] = []
    error_messages, other_entries = [], []
    remaining_bytes = MAX_TOTAL_MB * 2**20
    queue = exclude_purelr_files(list(entries))
    for index, entry in enumerate(queue):  # opening an archive extends the queue
        suffix = get_suffix(entry.name)
        if entry.ignore_reason:
            other_entries.append(entry)
            continue
        try:
            if entry.is_link or entry.error_message:
                raise ValueError(entry.error_message or "it is a link to another file")
            if suffix not in MAX_FILE_MB:
                other_entries.append(entry)
                continue
            if suffix == ".zip" and ".zip/" in entry.name.lower():
                raise ValueError("it is a zip inside a zip")
            if entry.size > MAX_FILE_MB[suffix] * 2**20:
                raise ValueError(f"it is larger than {MAX_FILE_MB[suffix]} MB")
            if entry.size > remaining_bytes or len(sources) >= MAX_FILE_COUNT:
                unread_count = sum(not other.ignore_reason for other in queue[index:])
                error_messages.append(f"{unread_count} files were not read: there are too many.")
                break
            remaining_bytes -= entry.size
            content = entry.read()
            if suffix == ".zip":
                members = list_archive_entries(io.BytesIO(content), f"{entry.name}/")
                queue += exclude_purelr_files(members)
            elif not ASSIGNMENT_PATTERN.search(content):
                sources.append(SourceFile(entry.name, content))
        except (ValueError, OSError) as error:
            error_messages.append(f"{entry.name} was not read: {str(error).rstrip('.')}.")
    return SubmissionFiles(sources, error_messages, other_entries)


def read_attachments(entries: Iterable[FileEntry]) -> list[Attachment]:
    """Return an Attachment for each non-empty file in `entries`, which may hold an answer.

    Of the ignored files, only hidden source files and Jupyter's checkpoints are included.
    """
    attachments: list[Attachment] = []
    remaining_bytes = MAX_TOTAL_MB * 2**20
    for entry in entries:
        suffix = get_suffix(entry.name)
        is_own_code = (
            entry.ignore_reason in (CHECKPOINT_REASON, HIDDEN_REASON) and suffix in SOURCE_SUFFIXES
        )
        if not entry.size or (entry.ignore_reason and not is_own_code):
            continue
        max_bytes = min(MAX_FILE_MB.get(suffix, MAX_ATTACHMENT_MB) * 2**20, remaining_bytes)
        content = None
        if entry.size <= max_bytes and len(attachments) < MAX_FILE_COUNT and not entry.is_link:
            remaining_bytes -= entry.size
            with suppress(ValueError, OSError):
                content = entry.read()
        if content and b"\0" not in content and not content.startswith(b"%PDF"):
            attachments.append(Attachment(entry.name, content))
        elif not entry.ignore_reason:
            attachments.append(Attachment(entry.name, b"", is_searchable=False))
    return attachments


def exclude_purelr_files(entries: list[FileEntry]) -> list[FileEntry]:
    """Return `entries` without the source and tests of any submitted clone of purelr."""
    marker = "purelr/grading/__init__.py"
    roots = [entry.name.removesuffix(marker) for entry in entries if entry.name.endswith(marker)]
    prefixes = tuple(root + directory for root in roots for directory in ("purelr/", "tests/"))
    return [entry for entry in entries if not entry.name.startswith(prefixes)]
