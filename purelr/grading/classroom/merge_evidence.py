"""Decide whether several files are one student's, where their paths alone do not prove it.

A student gets the best answer among their files, so a wrong merge gives two students the better
mark. Two layouts are ambiguous. The name cs_101_20231_one.py has Canvas's format, but 101 may be a
course. And a directory or zip may hold one student's drafts, or a whole section of the class.
"""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ...common.formatting import format_list
from ..submission.entries import HIDDEN_REASON, FileEntry, list_archive_entries
from ..submission.files import TEST_FILE, WORKBOOK_FILE, get_stem, get_suffix
from ..submission.reading import MAX_FILE_MB, read_source_files
from .formatting import escape_line
from .lms import canvas, services
from .lms.gradebook import Lms
from .lms.matching import Submitter, tokenize_name

WORKBOOK_STEM = get_stem(WORKBOOK_FILE)
CLASH_SUFFIX_PATTERN = re.compile(r"-([1-7]|[0-9a-f-]{36})$")  # Canvas adds it to a repeated name
MIN_CANVAS_NAME_COUNT = 5  # fewer prefixes could be the names of courses or sections
MIN_SECTION_SIZE = 3  # two answers in one directory are often a draft and a final version
MAX_LISTED_NAMES = 3

# The code of a submission, by the file or subdirectory that could be another student's.
Parts = dict[str, list[FileEntry]]


class OwnedFile(NamedTuple):
    """An entry of the download, with its submitter and its name within their submission."""

    entry: FileEntry
    submitter: Submitter
    file_name: str


class Merge(Enum):
    """What is known about files whose paths give the same submitter."""

    CERTAIN = auto()  # they are one student's
    PROBABLE = auto()  # the layout suggests so, unless they turn out to answer the same exercise
    UNSUPPORTED = auto()  # there is no evidence for or against
    DOUBTFUL = auto()  # they seem to be a section of the class, so a person decides
    REFUTED = auto()  # their names only look like Canvas's


def classify_canvas_groups(
    groups: Sequence[Sequence[OwnedFile]],
    member_names: Mapping[str, str],
    exercise_names: Sequence[str],
) -> list[Merge]:
    """Return what is known about each of `groups`, whose files have one name and one id.

    `member_names` holds the gradebook's names, by id. Raise ValueError if nothing shows that the
    download is from Canvas, and several files of a group define the same exercise.
    """
    is_from_canvas = is_canvas_download(groups, member_names)
    # Many ids under one name, as in cs_101_… and cs_102_…, do not identify people.
    has_common_prefix = len(groups) > 1 and len({group[0].submitter.name for group in groups}) == 1
    if not is_from_canvas and has_common_prefix and any(len(group) > 1 for group in groups):
        return [Merge.REFUTED] * len(groups)

    def classify_group(group: Sequence[OwnedFile]) -> Merge:
        if len(group) == 1 or is_confirmed_member(group[0].submitter, member_names):
            return Merge.CERTAIN
        # Canvas gives each file its own id, so it did not name both hw_1_2_a.py and hw_1_2_b.py.
        if has_duplicates(file.submitter.file_id for file in group if file.submitter.file_id):
            return Merge.REFUTED
        has_one_stem = len(set(map(get_original_stem, group))) == 1
        are_versions = has_one_stem and not has_duplicates(file.file_name for file in group)
        if is_from_canvas:
            return Merge.CERTAIN if are_versions else Merge.PROBABLE
        parts = {file.entry.name: [file.entry] for file in group}
        if not are_versions and (names := find_competing_parts(parts, exercise_names)):
            raise ValueError(
                f"{format_names(names)} answer the same exercise, and are named as Canvas names "
                "the files of one student. If they are one student's, give Canvas's export with "
                "--gradebook, or keep only the file that counts. If not, put each student's files "
                "in a folder of their own."
            )
        return Merge.UNSUPPORTED

    return list(map(classify_group, groups))


def is_canvas_download(
    groups: Sequence[Sequence[OwnedFile]], member_names: Mapping[str, str]
) -> bool:
    """Whether `groups` shows more of Canvas than two numbers in each file's name."""
    submitters = [file.submitter for group in groups for file in group]
    if any(
        submitter.is_late
        or not submitter.file_id  # a text or a link
        or submitter.name == canvas.ANONYMOUS_NAME
        or is_confirmed_member(submitter, member_names)
        for submitter in submitters
    ):
        return True
    names = {submitter.name for submitter in submitters}
    ids = {submitter.id for submitter in submitters}
    if len(ids) < len(names) or len(names) <= len(groups) / 2:
        return False  # students have their own ids, and most have their own names
    if len(names) > 1 and all(submitter.id in member_names for submitter in submitters):
        return True  # such as groups, whose names are not in the gradebook
    if any(has_duplicates(file.file_name for file in group) for group in groups):
        return False  # the second number may identify the student
    # Otherwise a student could be identified only by the part after the ids.
    stems_by_name: defaultdict[str, set[str]] = defaultdict(set)
    for group in groups:
        stems_by_name[group[0].submitter.name].update(map(get_original_stem, group))
    single_file_count = sum(len(group) == 1 for group in groups)
    return has_generic_stem(stems_by_name.values()) or (
        len(names) >= MIN_CANVAS_NAME_COUNT and single_file_count > len(groups) / 2
    )


def is_confirmed_member(submitter: Submitter, member_names: Mapping[str, str]) -> bool:
    """Whether `member_names` has the id of `submitter`, with a name that is part of theirs."""
    tokens = tokenize_name(member_names.get(submitter.id, ""))
    name = "".join(tokenize_name(submitter.name))
    return bool(tokens) and all(token in name for token in tokens)


def get_original_stem(file: OwnedFile) -> str:
    """Return the stem that the student gave `file`, such as "hw" for hw-1.py."""
    return CLASH_SUFFIX_PATTERN.sub("", get_stem(file.file_name))


def has_generic_stem(stem_sets: Iterable[set[str]]) -> bool:
    """Whether a stem is the workbook's or is in several of `stem_sets`, and so names no student."""
    return has_duplicates([WORKBOOK_STEM, *(stem for stems in stem_sets for stem in stems)])


def has_duplicates(values: Iterable[str]) -> bool:
    return any(count > 1 for count in Counter(values).values())


def classify_non_lms_groups(
    groups: Sequence[Sequence[OwnedFile]], submission_count: int, exercise_names: Sequence[str]
) -> list[Merge]:
    """Return what is known about each of `groups`, whose files have one directory or one stem.

    Raise ValueError if parts of a group define the same exercise, and an LMS named them for several
    students. A group is DOUBTFUL if it has at least MIN_SECTION_SIZE such parts, in a class where
    no part has a generic name, and where most of the `submission_count` submissions have several.
    """
    part_names = [list(split_parts(group)) for group in groups]  # retains no zip's content
    is_most_divided = sum(len(names) > 1 for names in part_names) > submission_count / 2
    may_be_sections = is_most_divided and not has_generic_stem(
        set(map(get_stem, names)) for names in part_names
    )
    merges = []
    for group, names in zip(groups, part_names, strict=True):
        submitters = find_lms_submitters(names)
        id_count = len({submitter.id for submitter in submitters})
        is_download = id_count > 1 and len({submitter.name for submitter in submitters}) > 1
        parts = split_parts(group) if is_download or may_be_sections else {}
        competing_names = find_competing_parts(parts, exercise_names)
        if competing_names and is_download:
            student = escape_line(group[0].submitter.name)
            raise ValueError(
                f"{student} may hold several students: {format_names(competing_names)} answer the "
                f"same exercise. If so, grade {student} by itself, or move it out of the class's "
                "folder. If it is one student's, keep only the files that count."
            )
        if len(competing_names) >= MIN_SECTION_SIZE:
            merges.append(Merge.DOUBTFUL)
        else:
            merges.append(Merge.PROBABLE if len(names) > 1 else Merge.CERTAIN)
    return merges


def split_parts(files: Sequence[OwnedFile]) -> Parts:
    """Return the code in `files` and their zips, grouped by child of their common directory.

    Files with one stem, such as a.py and a.ipynb, are one part, under the name of the first. Hidden
    code is included, because in a section its name would be a student's.
    """
    entries = [
        replace(entry, ignore_reason="")
        for file in files
        for entry in list_zip_members(file.entry) or [file.entry]
        if (is_runnable(entry) or is_hidden_code(entry)) and not entry.name.endswith(TEST_FILE)
    ]
    directories = [entry.name.split("/")[:-1] for entry in entries]
    levels = zip(*directories, strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    parts: Parts = {}
    names_by_stem: dict[str, str] = {}
    for entry in entries:
        name, *subpath = entry.name.split("/")[depth:]
        stem = f"{name}/" if subpath else get_stem(name)
        parts.setdefault(names_by_stem.setdefault(stem, name), []).append(entry)
    return parts


def find_lms_submitters(names: Collection[str]) -> list[Submitter]:
    """Return the submitters in the file or directory `names`, or [] unless an LMS named most."""
    submitters = [parsed.submitter for parsed in map(services.parse_path, names) if parsed]
    is_moodle = any(submitter.lms == Lms.MOODLE for submitter in submitters)
    return submitters if is_moodle or len(submitters) > len(names) / 2 else []


def is_runnable(entry: FileEntry) -> bool:
    """Whether `entry` is a .py, .ipynb or .zip file that is not ignored."""
    return not entry.ignore_reason and get_suffix(entry.name) in MAX_FILE_MB


def is_hidden_code(entry: FileEntry) -> bool:
    """Whether `entry` is a .py, .ipynb or .zip file that is ignored only for a leading dot."""
    return entry.ignore_reason == HIDDEN_REASON and get_suffix(entry.name) in MAX_FILE_MB


def list_zip_members(entry: FileEntry) -> list[FileEntry]:
    """Return the members of `entry`, or [] unless it is a valid zip that the checker would read."""
    if get_suffix(entry.name) != ".zip" or entry.ignore_reason:
        return []
    try:
        content = read_small_file(entry, MAX_FILE_MB[".zip"])
        return list_archive_entries(io.BytesIO(content), f"{entry.name}/")
    except ValueError:
        return []


def read_small_file(entry: FileEntry, max_mb: int = MAX_FILE_MB[".py"]) -> bytes:
    """Return the content of `entry`, or b"" if it is a link, unreadable or over `max_mb`."""
    if entry.is_link or entry.size > max_mb * 2**20:
        return b""
    try:
        return entry.read()
    except (ValueError, OSError):
        return b""


def find_competing_parts(parts: Parts, exercise_names: Sequence[str]) -> list[str]:
    """Return the names of the largest set of `parts` that define the same exercise, or []."""
    names_by_exercise: defaultdict[bytes, list[str]] = defaultdict(list)
    for name, entries in parts.items():
        code = b"\n".join(source.content for source in read_source_files(entries).sources)
        for exercise_name in sorted(find_defined_exercises(code, exercise_names)):
            names_by_exercise[exercise_name].append(name)
    names = max(names_by_exercise.values(), key=len, default=[])
    return names if len(names) > 1 else []


def find_defined_exercises(content: bytes, exercise_names: Sequence[str]) -> set[bytes]:
    """Return those of `exercise_names` that follow a `def` in `content`, encoded as UTF-8."""
    return set(re.findall(rf"def\s+({'|'.join(exercise_names)})\b".encode(), content))


def format_names(names: Iterable[str]) -> str:
    """Return the first few file `names` as a list on one line."""
    return escape_line(format_list(names, MAX_LISTED_NAMES))
