"""Who submitted a file according to its path, and which gradebook members they are."""

import re
import unicodedata
from typing import NamedTuple

from ....common.diagnostics import Diagnostic
from .gradebook import Lms, LmsFlag, Member


class Submitter(NamedTuple):
    """A student or a team, as described by the paths in a download."""

    name: str
    lms: Lms | None = None  # the LMS that named the files
    id: str = ""  # the user, participant or group id in those names
    is_late: bool = False
    file_id: str = ""  # Canvas attaches feedback to one of the submitted files
    file_type: str = ""  # the suffix of that file, and therefore of the feedback
    is_anonymous: bool = False  # `id` is Canvas's anonymous id, which no gradebook has
    directory_suffix: str = "_assignsubmission_file"  # what follows the id in Moodle's names


class ParsedPath(NamedTuple):
    """A path in a download, split into its submitter and the file's original name."""

    submitter: Submitter
    file_name: str


class GradebookMatch(NamedTuple):
    """The members who get the grade of a submission. A failed match has no members."""

    members: tuple[Member, ...] = ()
    flags: tuple[Diagnostic, ...] = ()


def make_failed_match(reason: str) -> GradebookMatch:
    """Return a match with no members, and with a flag that gives `reason`."""
    return GradebookMatch(flags=(Diagnostic(LmsFlag.UNMATCHED, f"could not be matched: {reason}"),))


def tokenize_name(name: str) -> list[str]:
    """Return the tokens of `name`, case-folded and without accents or punctuation.

    >>> tokenize_name("O'Neill, Zoë")
    ['oneill', 'zoe']
    """
    decomposed_name = unicodedata.normalize("NFKD", name.casefold())
    unaccented_name = "".join(
        char for char in decomposed_name if not unicodedata.combining(char) and char not in "'’"
    )
    return re.findall(r"[^\W_]+", unaccented_name)
