"""Group a class's files by student: loose files, subdirectories, or a Canvas or Moodle download.

Each file belongs to exactly one student, or is ignored for a stated reason.
"""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..submission.entries import (
    CHECKPOINT_DIRECTORY,
    CHECKPOINT_REASON,
    ENVIRONMENT_NAMES,
    GENERATED_NAMES,
    GENERATED_REASON,
    HIDDEN_REASON,
    FileEntry,
    list_file_entries,
    make_file_entry,
    replace_surrogates,
)
from ..submission.files import TEST_FILE, get_stem, get_suffix
from ..submission.reading import ASSIGNMENT_PATTERN, HANDOUT_FILES, MAX_FILE_MB, read_source_files
from . import merge_evidence
from .formatting import escape_line
from .lms import services
from .lms.gradebook import Lms
from .lms.matching import ParsedPath, Submitter
from .merge_evidence import (
    Merge,
    OwnedFile,
    find_defined_exercises,
    is_hidden_code,
    is_runnable,
    read_small_file,
)

OUTPUT_REASON = "it is the output of an earlier run"
BESIDE_OUTPUT_REASON = "it is in the folder that an earlier run wrote"
HANDOUT_REASON = "it is part of the handout"
ASSIGNMENT_REASON = "it is an assignment file"
NOT_CODE_REASON = "it is not a student's code"

TOOL_DIRECTORIES = {*GENERATED_NAMES, *ENVIRONMENT_NAMES, "venv", "env"}
OUTPUT_NAME_PATTERN = re.compile(r"(grades|marks|gradebook)\.csv|report\.txt|feedback/[\w-]+\.txt")
MAX_OUTPUT_MB = 30
# How these files start in every release. A spreadsheet may have saved grades.csv again.
OUTPUT_SIGNATURES = {
    "grades.csv": re.compile(rb"\W*student\W+score\W+max_score\W"),
    "report.txt": re.compile(rb".*: \d+ of [\d,]+ students? marked"),
}


@dataclass(frozen=True)
class Submission:
    """The files of one student or team."""

    submitter: Submitter
    files: tuple[FileEntry, ...] = ()  # including ignored checkpoints and hidden code
    merge: Merge = Merge.CERTAIN  # the evidence that they are not several students' files

    @property
    def student(self) -> str:
        """The name that identifies this submission in grades.csv and marks.csv."""
        name, lms_id = self.submitter.name, self.submitter.id
        return escape_line(f"{name} ({lms_id})".strip() if lms_id else name)


class Download(NamedTuple):
    """The submissions of a class, and the files that were ignored."""

    submissions: list[Submission]  # sorted by name
    ignored_files: list[FileEntry]  # each named by its path in the download

    @property
    def student_file_count(self) -> int:
        """The number of files that belong to a student and are not ignored."""
        files = (file for submission in self.submissions for file in submission.files)
        return sum(not file.ignore_reason for file in files)


def find_submissions(
    path: str,
    exercise_names: Sequence[str],
    member_names: Mapping[str, str] | None = None,
    output_directory: str | None = None,
) -> Download:
    """Return the submissions and the ignored files in `path`: a directory, a zip or one file.

    `member_names` holds the gradebook's names, by id. `output_directory` is empty, and is not a
    student. Raise ValueError if the files cannot be assigned to students unambiguously.
    """
    member_names = member_names or {}
    entries = list_file_entries(path, ignore_hidden=False)
    if output_directory and os.path.isdir(path):
        class_prefix = os.path.join(os.path.realpath(path), "")
        name = os.path.realpath(output_directory).removeprefix(class_prefix).replace(os.sep, "/")
        entries = [entry for entry in entries if entry.name != f"{name}/"]
    entries = mark_earlier_outputs(entries)

    base_name = replace_surrogates(os.path.basename(os.path.abspath(path)))
    if not is_one_submission(base_name, entries, exercise_names, member_names):
        root = find_class_root(entries, exercise_names, is_zip=get_suffix(path) == ".zip")
    elif os.path.isdir(path):
        root, entries = "", [replace(entry, name=f"{base_name}/{entry.name}") for entry in entries]
    else:
        root, entries = "", [make_file_entry(os.path.realpath(path), base_name)]

    owned_files, ignored_files = assign_submitters(entries, root, exercise_names, member_names)
    submissions = build_submissions(owned_files, exercise_names, member_names)
    reject_indistinguishable_names(submissions)
    ignored_files += [file.entry for file in owned_files if file.entry.ignore_reason]
    return Download(submissions, sorted(ignored_files, key=lambda entry: entry.name))


def mark_earlier_outputs(entries: list[FileEntry]) -> list[FileEntry]:
    """Return `entries`, with the files that an earlier run of `grade` wrote marked as ignored.

    An output directory is recognized by OUTPUT_SIGNATURES. The other files in it are ignored too,
    unless they include code, or it is the download itself or a student's directory in an LMS.
    """
    signature_names: defaultdict[str, set[str]] = defaultdict(set)  # by directory prefix
    for entry in entries:
        name = entry.name.rpartition("/")[2]
        signature = OUTPUT_SIGNATURES.get(name)
        if signature and signature.match(read_small_file(entry, MAX_OUTPUT_MB)):
            signature_names[entry.name.removesuffix(name)].add(name)
    contents: dict[str, list[FileEntry]] = {
        prefix: [] for prefix, names in signature_names.items() if names == set(OUTPUT_SIGNATURES)
    }
    if not contents:
        return entries
    for entry in entries:
        for length in [0, *(slash.end() for slash in re.finditer("/", entry.name))]:
            contents.get(entry.name[:length], []).append(entry)

    reasons: dict[str, str] = {}  # by path
    for prefix, files in contents.items():
        reasons |= {file.name: OUTPUT_REASON for file in files if is_output_file(file, prefix)}
        other_files = [file for file in files if file.name not in reasons]
        if prefix and not services.parse_path(prefix) and not any(map(is_runnable, other_files)):
            for file in other_files:
                reasons[file.name] = OUTPUT_REASON if file.ignore_reason else BESIDE_OUTPUT_REASON
    return [
        replace(entry, ignore_reason=reasons.get(entry.name, entry.ignore_reason))
        for entry in entries
    ]


def is_output_file(entry: FileEntry, prefix: str) -> bool:
    """Whether `grade` writes `entry` in the output directory whose paths start with `prefix`."""
    name = entry.name.removeprefix(prefix)
    if name != "feedback.zip":
        return bool(OUTPUT_NAME_PATTERN.fullmatch(name))
    members = merge_evidence.list_zip_members(entry)
    return all(services.parse_path(member.name[len(entry.name) + 1 :]) for member in members)


def is_one_submission(
    base_name: str,
    entries: list[FileEntry],
    exercise_names: Sequence[str],
    known_ids: Collection[str],
) -> bool:
    """Whether the directory or zip called `base_name`, which holds `entries`, is one student's."""
    parsed_path = services.parse_path(base_name, known_ids)
    if parsed_path and (
        parsed_path.submitter.lms == Lms.MOODLE or parsed_path.submitter.id in known_ids
    ):
        return True
    has_test_file = any(entry.name == TEST_FILE for entry in entries)
    return has_test_file and is_single_handout(entries, exercise_names)


def is_single_handout(entries: list[FileEntry], exercise_names: Sequence[str]) -> bool:
    """Whether `entries` is one student's copy of the handout, rather than the files of a class.

    True if `entries` has a workbook under its original name, and no other file has an LMS name, is
    unreadable, or defines one of `exercise_names`.
    """
    entries = [entry for entry in entries if not entry.ignore_reason]
    others = [entry for entry in entries if get_stem(entry.name) != merge_evidence.WORKBOOK_STEM]
    if len(others) == len(entries) or any(services.parse_path(entry.name) for entry in others):
        return False
    for entry in others:
        sources, read_errors, _ = read_source_files([entry])
        code = b"\n".join(source.content for source in sources)
        if read_errors or find_defined_exercises(code, exercise_names):
            return False
    return True


def find_class_root(entries: list[FileEntry], exercise_names: Sequence[str], is_zip: bool) -> str:
    """Return the path prefix of the directory that wraps the class in `entries`, or "".

    A wrapper holds all code and all other directories. It is either an LMS download, at any depth,
    or, if `is_zip`, a top-level directory with several children that are not one student's handout.
    """
    root = fallback_root = ""
    while True:
        entries = [
            entry
            for entry in entries
            if not is_unowned(entry)
            if "/" in entry.name or not explain_loose_file(entry, exercise_names)
        ]
        children = {"".join(entry.name.partition("/")[:2]) for entry in entries}
        if root and merge_evidence.find_lms_submitters(children):
            return root
        is_zipped_directory = is_zip and root.count("/") == 1
        if is_zipped_directory and (len(children) > 1 or sum(map(is_runnable, entries)) > 1):
            fallback_root = "" if is_single_handout(entries, exercise_names) else root
        directory = min(children, default="")
        if len(children) != 1 or not directory.endswith("/") or services.parse_path(directory):
            return fallback_root
        root += directory
        entries = [replace(entry, name=entry.name.removeprefix(directory)) for entry in entries]


def is_unowned(entry: FileEntry) -> bool:
    """Whether `entry`, named relative to the class, is ignored and is in no student's directory."""
    directory, slash, _ = entry.name.partition("/")
    if entry.ignore_reason == GENERATED_REASON and directory in TOOL_DIRECTORIES:
        return True
    return bool(entry.ignore_reason) and (
        not slash
        or directory == CHECKPOINT_DIRECTORY
        or entry.ignore_reason in (OUTPUT_REASON, BESIDE_OUTPUT_REASON)
    )


def explain_loose_file(entry: FileEntry, exercise_names: Sequence[str]) -> str:
    """Return why `entry`, a file in no student's directory, does not make a student, or "".

    A file that is not code makes one if its text defines one of `exercise_names`.
    """
    name = entry.name.rpartition("/")[2]
    if services.parse_path(name):
        return ""
    if name in HANDOUT_FILES:
        return HANDOUT_REASON
    if get_suffix(name) == ".py" and ASSIGNMENT_PATTERN.search(read_small_file(entry)):
        return ASSIGNMENT_REASON
    if is_runnable(entry) or (entry.is_link and not get_suffix(name)):  # may link to a directory
        return ""
    return "" if find_defined_exercises(read_small_file(entry), exercise_names) else NOT_CODE_REASON


def assign_submitters(
    entries: list[FileEntry], root: str, exercise_names: Sequence[str], known_ids: Collection[str]
) -> tuple[list[OwnedFile], list[FileEntry]]:
    """Return (those of `entries` that have a submitter, the others, each with its ignore reason).

    `root` is the prefix of the paths in the class. A loose file that is not code, such as one.pdf,
    belongs to the student of that name, if there is one.
    """
    owned_files, ignored_files, attachments = [], [], []
    for entry in entries:
        path = entry.name.removeprefix(root)
        is_in_class = entry.name.startswith(root)
        if entry.ignore_reason and (not is_in_class or is_unowned(replace(entry, name=path))):
            ignored_files.append(entry)
            continue
        reason = "" if is_in_class and "/" in path else explain_loose_file(entry, exercise_names)
        if "/." in path and not entry.ignore_reason:  # hidden below the student's directory
            entry = replace(entry, ignore_reason=HIDDEN_REASON)
        file = OwnedFile(entry, *(services.parse_path(path, known_ids) or parse_non_lms_path(path)))
        if not reason:
            owned_files.append(file)
        elif reason == NOT_CODE_REASON and is_in_class:
            attachments.append(file)
        else:
            ignored_files.append(replace(entry, ignore_reason=reason))
    submitters = {file.submitter for file in owned_files}
    for file in attachments:
        if file.submitter in submitters:
            owned_files.append(file)
        else:
            ignored_files.append(replace(file.entry, ignore_reason=NOT_CODE_REASON))
    return owned_files, ignored_files


def parse_non_lms_path(path: str) -> ParsedPath:
    """Split `path` into a submitter and a file name, for a path that no LMS generated.

    The submitter is named after the top-level directory or, if there is none, the file's stem.
    """
    directory, slash, subpath = path.partition("/")
    if slash:
        return ParsedPath(Submitter(directory), subpath)
    stem = get_stem(path) if get_suffix(path) in MAX_FILE_MB else os.path.splitext(path)[0]
    return ParsedPath(Submitter(stem), path)


def build_submissions(
    files: list[OwnedFile], exercise_names: Sequence[str], member_names: Mapping[str, str]
) -> list[Submission]:
    """Return `files` as submissions, sorted by name. Raise ValueError if a merge is ambiguous."""
    groups = group_by_submitter(files)
    canvas_groups = [group for group in groups if group[0].submitter.lms == Lms.CANVAS]
    merges = merge_evidence.classify_canvas_groups(canvas_groups, member_names, exercise_names)
    submissions = [merge_files(group) for group in groups if group[0].submitter.lms == Lms.MOODLE]
    non_lms_files = [file for file in files if not file.submitter.lms]
    for group, merge in zip(canvas_groups, merges, strict=True):
        if merge == Merge.REFUTED:
            non_lms_files += [
                OwnedFile(entry, *parse_non_lms_path(entry.name.rpartition("/")[2]))
                for entry, _, _ in group
            ]
        else:
            submissions.append(merge_files(group, merge))
    non_lms_groups = group_by_submitter(non_lms_files)
    merges = merge_evidence.classify_non_lms_groups(
        non_lms_groups, len(submissions) + len(non_lms_groups), exercise_names
    )
    submissions += map(merge_files, non_lms_groups, merges)
    return sorted(submissions, key=lambda item: (item.submitter.name.casefold(), item.submitter.id))


def group_by_submitter(files: Sequence[OwnedFile]) -> list[list[OwnedFile]]:
    """Return `files` grouped by the LMS, name and id of their submitter.

    An id alone joins no files, because it may be a course's, as in one_101_20231_hw.py.
    """
    groups: defaultdict[tuple[Lms | None, str, str], list[OwnedFile]] = defaultdict(list)
    for file in files:
        groups[file.submitter.lms, file.submitter.id, file.submitter.name].append(file)
    return list(groups.values())


def merge_files(files: Sequence[OwnedFile], merge: Merge = Merge.CERTAIN) -> Submission:
    """Return the submission that consists of `files`, which have one submitter.

    It omits empty directories, and the ignored files that cannot hold an answer. A file whose name
    is already used keeps its path in the download.
    """
    submitters = [file.submitter for file in files]
    submitter = next((item for item in submitters if item.file_id), submitters[0])
    entries, used_names = [], set()
    for entry, _, file_name in files:
        is_empty_directory = entry.name.endswith("/") and not entry.error_message
        may_hold_answer = entry.ignore_reason in ("", CHECKPOINT_REASON) or is_hidden_code(entry)
        if may_hold_answer and not is_empty_directory:
            is_usable = file_name and file_name not in used_names
            entries.append(replace(entry, name=file_name) if is_usable else entry)
            used_names.add(file_name)
    is_late = any(item.is_late for item in submitters)
    return Submission(submitter._replace(is_late=is_late), tuple(entries), merge)


def reject_indistinguishable_names(submissions: Sequence[Submission]) -> None:
    """Raise ValueError if two of `submissions` have names that look the same in marks.csv."""
    names = set()
    for submission in submissions:
        name = " ".join(unicodedata.normalize("NFC", submission.student).split())
        if name in names:
            raise ValueError(
                f'two submissions have names that look like "{name}". If they are one student\'s, '
                "put their files in one folder. If not, rename one."
            )
        names.add(name)
