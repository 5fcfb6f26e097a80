"""Package purelr as one executable zip file, from a directory or from inside such a file."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from importlib import resources
from importlib.resources.abc import Traversable

ZIPAPP_FILE = "purelr.pyz"
# Every Python 3 must parse this, so that an unsupported version reaches purelr's version check.
MAIN_SOURCE = b"import sys\n\nfrom purelr.cli import main\n\nsys.exit(main())\n"
INCLUDED_SUFFIXES = (".py", ".md", ".csv", ".html", ".css", ".js")

# The modules and packages that `check`, `hint` and `purelr.check` import. Students receive them
# with graded work, so none may contain anything about regression.
CHECKER_PATHS = (
    "__init__.py",
    "cli/__init__.py",
    "cli/assignments.py",
    "cli/check.py",
    "cli/hint.py",
    "cli/notebook.py",
    "cli/terminal.py",
    "common/",
    "grading/__init__.py",
    "grading/comparison.py",
    "grading/feedback/",
    "grading/instrumentation.py",
    "grading/outcome.py",
    "grading/pipeline.py",
    "grading/policy.py",
    "grading/repair/",
    "grading/sandbox/",
    "grading/scoring/",
    "grading/serialization.py",
    "grading/spec.py",
    "grading/spec_json.py",
    "grading/submission/",
    "grading/value_formatting.py",
)

ArchiveMember = tuple[str, bytes]  # a path such as "purelr/cli/check.py", and the file's content


def read_package_files() -> list[ArchiveMember]:
    """Return the path and content of purelr's files with INCLUDED_SUFFIXES, in a fixed order."""
    return list(read_directory_tree(resources.files("purelr"), "purelr"))


def read_checker_files() -> list[ArchiveMember]:
    """Return the path and content of each file under CHECKER_PATHS. None holds a solution."""
    return [
        (path, content)
        for path, content in read_package_files()
        if path.removeprefix("purelr/").startswith(CHECKER_PATHS)
    ]


def read_directory_tree(directory: Traversable, archive_path: str) -> Iterator[ArchiveMember]:
    """Recursively yield (path, content) for the files in `directory`, sorted by name.

    Each path starts with `archive_path`. Hidden entries, and files without one of
    INCLUDED_SUFFIXES, are skipped.
    """
    for entry in sorted(directory.iterdir(), key=lambda entry: entry.name):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from read_directory_tree(entry, f"{archive_path}/{entry.name}")
        elif entry.name.endswith(INCLUDED_SUFFIXES):
            yield f"{archive_path}/{entry.name}", entry.read_bytes()


def build_zipapp(members: Iterable[ArchiveMember]) -> bytes:
    """Return an executable zip of `members` and a `__main__.py` that starts purelr's CLI.

    The same members always give the same bytes.
    """
    buffer = io.BytesIO()
    buffer.write(b"#!/usr/bin/env python3\n")
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in [("__main__.py", MAIN_SOURCE), *members]:
            archive.writestr(zipfile.ZipInfo(path), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
