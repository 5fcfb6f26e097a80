"""The operations that depend on the LMS. Each one dispatches to `canvas` or `moodle`."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Protocol

from . import canvas, moodle
from .csv_input import CsvTable, read_csv_table
from .gradebook import Gradebook, Lms
from .matching import GradebookMatch, ParsedPath, Submitter, make_failed_match


class Service(Protocol):
    """The functions that the module for each LMS defines."""

    def parse_path(self, path: str, known_ids: Collection[str]) -> ParsedPath | None: ...
    def is_gradebook(self, table: CsvTable) -> bool: ...
    def parse_gradebook(self, table: CsvTable, column_title: str | None) -> Gradebook: ...
    def match_submitters(
        self, gradebook: Gradebook, submitters: Sequence[Submitter]
    ) -> list[GradebookMatch]: ...
    def get_feedback_path(
        self, submitter: Submitter, match: GradebookMatch | None
    ) -> str | None: ...


# Moodle comes first, because some of its file names also match the pattern for Canvas.
SERVICES: dict[Lms, Service] = {Lms.MOODLE: moodle, Lms.CANVAS: canvas}

# A header starts with four non-empty cells. A title line above it has fewer.
HEADER_PATTERN = re.compile(r"[^,;\t\r\n]+([,;\t])(?:[^,;\t\r\n]+\1){2}[^,;\t\r\n]")


def parse_path(path: str, known_ids: Collection[str] = ()) -> ParsedPath | None:
    """Return the submitter and the file name in `path`, or None if it matches no LMS's pattern.

    `known_ids` holds the gradebook's member ids, which disambiguate a path with several numbers.
    """
    parsed_paths = (service.parse_path(path, known_ids) for service in SERVICES.values())
    return next(filter(None, parsed_paths), None)


def read_gradebook(path: str, column_title: str | None = None) -> Gradebook:
    """Return the gradebook in the Canvas or Moodle export at `path`.

    `column_title` selects the column for the grades. Raise ValueError if the file is not a valid
    export, or has no students.
    """
    table = read_csv_table(path, HEADER_PATTERN)
    if table and not table.rows:
        raise ValueError(f"{path}: it lists no students.")
    for service in reversed(SERVICES.values()):  # Moodle's `is_gradebook` is the more permissive
        if table and service.is_gradebook(table):
            try:
                return service.parse_gradebook(table, column_title)
            except ValueError as error:
                raise ValueError(f"{path}: {error}.") from None
    raise ValueError(
        f"{path}: this is neither a Canvas gradebook export (Student, ID, …, Section) nor a Moodle "
        "grading worksheet (Identifier, …, Grade, Maximum grade). Use the file as it was exported."
    )


def match_submitters(gradebook: Gradebook, submitters: Sequence[Submitter]) -> list[GradebookMatch]:
    """Return the match in `gradebook` of each of `submitters`, in order.

    A match fails if the submitter is not from the gradebook's LMS, or if another submitter matches
    one of the same members.
    """
    lms_submitters = [submitter for submitter in submitters if submitter.lms == gradebook.lms]
    lms_matches = iter(SERVICES[gradebook.lms].match_submitters(gradebook, lms_submitters))
    matches = [
        next(lms_matches)
        if submitter.lms == gradebook.lms
        else make_failed_match(f"the file names have no {gradebook.lms} id")
        for submitter in submitters
    ]
    match_counts = Counter(member.id for match in matches for member in match.members)
    return [
        make_failed_match("another submission fits the same row of the gradebook")
        if any(match_counts[member.id] > 1 for member in match.members)
        else match
        for match in matches
    ]


def get_feedback_path(submitter: Submitter, match: GradebookMatch | None) -> str | None:
    """Return the path in feedback.zip from which the LMS delivers the feedback for `submitter`.

    `match` is None if there is no gradebook. Return None if no recipient can be addressed.
    """
    return SERVICES[submitter.lms].get_feedback_path(submitter, match) if submitter.lms else None
