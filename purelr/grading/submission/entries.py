"""List the files in a directory or a zip archive, without reading them.

No file is omitted. One that must not run is listed with an `ignore_reason`.
"""

__lazy_modules__ = ["threading", "zipfile"]

import io
import os
import re
import stat
import threading
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial

from .files import get_stem, get_suffix

GENERATED_REASON = "a tool generated it"
CHECKPOINT_REASON = "it is a copy that Jupyter saved"
HIDDEN_REASON = "it is hidden"
SPECIAL_FILE_REASON = "it is not a regular file"

CHECKPOINT_DIRECTORY = ".ipynb_checkpoints"
GENERATED_NAMES = {
    ".git", ".hg", ".svn", ".github", ".idea", ".vs", ".vscode", ".history", ".spyproject",
    "__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".config", ".local",
    ".ipython", ".jupyter", ".virtual_documents", ".venv", ".conda", ".pixi", ".tox",
    "site-packages", "node_modules", "__MACOSX", ".DS_Store", ".Trash", ".Trashes", ".fseventsd",
    ".Spotlight-V100", "Thumbs.db", "desktop.ini",
}  # fmt: skip
# macOS metadata, and the lock files of Emacs, LibreOffice and Microsoft Office.
GENERATED_FILE_PREFIXES = ("._", ".#", ".~lock.", "~$")
# A directory with a marker is a virtual environment. Only these children are generated, because
# `python -m venv .` creates them beside the student's own files.
ENVIRONMENT_MARKERS = ("pyvenv.cfg", "conda-meta")
ENVIRONMENT_NAMES = {
    *ENVIRONMENT_MARKERS, "bin", "etc", "include", "lib", "lib64", "man", "share", "ssl",
    "DLLs", "Include", "Lib", "Library", "Scripts",
}  # fmt: skip

PathNode = dict[str, "PathNode"]  # a directory's children, by name


@dataclass(frozen=True)
class FileEntry:
    """A file on disk or in an archive, whose content is read on demand.

    A name that ends with a slash denotes a directory that is empty, unreadable or not walked.
    """

    name: str  # a relative path, with forward slashes
    size: int
    read: Callable[[], bytes]
    is_link: bool = False
    error_message: str = ""  # why it cannot be read
    ignore_reason: str = ""  # why it is never run, such as that a tool generated it


def list_file_entries(path: str, ignore_hidden: bool = True) -> list[FileEntry]:
    """Return the files in the directory or zip at `path`, or the file at `path`.

    Unless `ignore_hidden`, a leading dot alone is no reason to ignore a name.
    """
    if os.path.isdir(path):
        return list(iter_directory_entries(path, "", ignore_hidden))
    if get_suffix(path) == ".zip":
        return list_archive_entries(path, "", ignore_hidden)
    return [make_file_entry(os.path.realpath(path), os.path.basename(path))]


def get_ignore_reason(
    name: str, is_directory: bool, sibling_names: Collection[str], ignore_hidden: bool
) -> str:
    """Return why the path component `name` is ignored, or "" if it is not.

    `sibling_names` holds the names in its parent directory.
    """
    if name == CHECKPOINT_DIRECTORY:
        return CHECKPOINT_REASON
    if (
        name in GENERATED_NAMES
        or (not is_directory and name.startswith(GENERATED_FILE_PREFIXES))
        or (name in ENVIRONMENT_NAMES and any(key in sibling_names for key in ENVIRONMENT_MARKERS))
    ):
        return GENERATED_REASON
    return HIDDEN_REASON if ignore_hidden and name.startswith(".") else ""


def iter_directory_entries(
    directory: str, prefix: str, ignore_hidden: bool, parent_reason: str = ""
) -> Iterator[FileEntry]:
    """Yield the files below `directory`, with `prefix` before each name.

    `parent_reason` is the reason to ignore `directory` itself. Links are not followed. An ignored
    subdirectory may be huge, so it is not walked unless it holds checkpoints.
    """
    names = set(os.listdir(directory))
    for name in sorted(names):
        path = os.path.join(directory, name)
        try:
            mode = os.lstat(path).st_mode
        except FileNotFoundError:  # such as an editor's temporary file, deleted since the listing
            continue
        reason = get_ignore_reason(name, stat.S_ISDIR(mode), names, ignore_hidden) or parent_reason
        if stat.S_ISREG(mode) or stat.S_ISLNK(mode):
            yield replace(make_file_entry(path, prefix + name), ignore_reason=reason)
        elif stat.S_ISDIR(mode):
            subdirectory = f"{prefix}{name}/"
            placeholder = make_empty_entry(subdirectory, reason)
            if reason not in ("", CHECKPOINT_REASON):
                yield placeholder
                continue
            try:
                children = list(iter_directory_entries(path, subdirectory, ignore_hidden, reason))
            except OSError as error:
                children = [replace(placeholder, error_message=str(error.strerror))]
            yield from children or [placeholder]
        else:  # opening a pipe or a device could block
            yield make_empty_entry(prefix + name, reason or SPECIAL_FILE_REASON)


def make_empty_entry(name: str, ignore_reason: str) -> FileEntry:
    """Return an entry called `name` that has no content."""
    return FileEntry(replace_surrogates(name), 0, bytes, ignore_reason=ignore_reason)


def make_file_entry(path: str, name: str) -> FileEntry:
    """Return an entry called `name` for the file at `path`."""

    def read_content() -> bytes:
        with open(path, "rb") as file:
            return file.read()

    size = os.lstat(path).st_size
    return FileEntry(replace_surrogates(name), size, read_content, os.path.islink(path))


def replace_surrogates(name: str) -> str:
    """Replace the undecodable bytes of a file name with U+FFFD, so that it can be printed."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def list_archive_entries(
    file: str | io.BytesIO, prefix: str, ignore_hidden: bool = True
) -> list[FileEntry]:
    """Return the files in the zip `file`, sorted, with `prefix` before each name.

    Raise ValueError if `file` is not a valid zip. Members are read into memory only, so a path such
    as ../x cannot write to the disk.
    """
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise ValueError(f"{file if isinstance(file, str) else 'it'} is not a whole zip.") from None
    archive_lock = threading.Lock()

    def read_member(member: zipfile.ZipInfo) -> bytes:
        """Return the decompressed content of `member`. Raise ValueError if that fails."""
        # For other compression methods, zipfile does not bound the decompressed size of a read.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("it is packed in an unusual way. Zip it with the default settings")
        try:
            with archive_lock, archive.open(member) as stream:
                return stream.read(member.file_size)  # at most the declared size
        except Exception as error:  # corrupt and encrypted members raise many exception types
            raise ValueError(f"it cannot be unpacked: {error}") from None

    members = []
    root: PathNode = {}
    for member in archive.infolist():
        components = re.split(r"[/\\]", member.filename)
        is_directory = not components[-1]
        components = [name for name in components if name not in ("", ".", "..")]
        node = root
        for name in components:
            node = node.setdefault(name, {})
        if components:
            members.append((member, components, is_directory))

    # The name of a directory around everything is the student's or team's, even with a leading dot.
    top_reasons = [get_ignore_reason(name, True, root, ignore_hidden=False) for name in root]
    has_wrapper = top_reasons.count("") == 1
    entries = []
    for member, components, is_directory in members:
        node, reason = root, ""
        for depth, name in enumerate(components, start=1):
            if reason in ("", CHECKPOINT_REASON):
                has_children = is_directory or depth < len(components)
                may_be_hidden = ignore_hidden and not (has_wrapper and depth == 1)
                reason = get_ignore_reason(name, has_children, node, may_be_hidden) or reason
            node = node[name]
        path = prefix + "/".join(components)
        if not is_directory:
            read = partial(read_member, member)
            entries.append(FileEntry(path, member.file_size, read, ignore_reason=reason))
        elif not node:
            entries.append(make_empty_entry(f"{path}/", reason))
    return sorted(rename_duplicates(entries), key=lambda entry: entry.name)


def rename_duplicates(entries: list[FileEntry]) -> Iterator[FileEntry]:
    """Yield `entries` with unique file names: a second a.py becomes "a (2).py".

    A zip may have several members with one name.
    """
    used_names = {entry.name for entry in entries}
    copy_numbers: Counter[str] = Counter()
    for entry in entries:
        copy_numbers[entry.name] += 1
        name, stem = entry.name, get_stem(entry.name)
        if copy_numbers[name] > 1 and not name.endswith("/"):
            while name in used_names:
                name = f"{stem} ({copy_numbers[entry.name]}){entry.name.removeprefix(stem)}"
                copy_numbers[entry.name] += name in used_names
            used_names.add(name)
        yield replace(entry, name=name)
