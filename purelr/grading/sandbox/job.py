"""Build the job for a worker from a spec and a submission."""

import os
import re
import sys

from ...common.diagnostics import Diagnostic
from ...common.formatting import escape_unprintable
from ..spec import AssignmentSpec
from ..submission.files import SourceFile
from .runner import LoadDiagnosticKind
from .runtime.protocol import Job, JobFile

WRITEFILE_PATTERN = re.compile(
    r"\s*%%(?:writefile|file) +(?P<append>-a +)?(?P<name>\S+\.py) *(?=\n)"
)


def build_job(spec: AssignmentSpec, sources: list[SourceFile]) -> tuple[Job, list[Diagnostic]]:
    """Return the job for a worker's first session, and a diagnostic for each unreadable source."""
    files, diagnostics = build_job_files(sources)
    job: Job = {
        "files": files,
        "exercises": {
            exercise.name: {
                "buggy_source": exercise.buggy_source,
                "in_place": exercise.in_place,
                "compares_arguments": exercise.compares_arguments,
            }
            for exercise in spec.exercises
        },
        "given_sources": spec.given_sources,
        "data_files": {name: content.hex() for name, content in spec.files.items()},
        "allowed_imports": spec.allowed_imports,
        "withheld_names": spec.withheld_names,
        "package_directories": find_package_directories([*spec.allowed_imports, *spec.packages]),
        "timeout_seconds": spec.timeout_seconds,
        "memory_mb": spec.memory_mb,
        "output_mb": spec.output_mb,
        "late_imports": [],
        "aborted_steps": {},
        "skips_unneeded": False,
        "reference_overrides": {},
        "tool": "",
    }
    return job, diagnostics


def build_job_files(sources: list[SourceFile]) -> tuple[list[JobFile], list[Diagnostic]]:
    """Return the files to load, and a diagnostic for each unreadable one.

    Sources with identical code become one file with several names, so that the code runs once.
    """
    files_by_code: dict[tuple[str, ...], JobFile] = {}
    writefile_files, diagnostics = [], []
    used_labels: set[str] = set()
    for source in sources:
        name = escape_unprintable(source.name)
        try:
            code_cells = source.get_code_cells()
        except ValueError as error:
            text = f"{name} was not read: {error}."
            diagnostics.append(Diagnostic(LoadDiagnosticKind.UNREAD, text))
            continue
        code = tuple(text for _, text in code_cells)
        if code not in files_by_code:
            cells = {register_unique_label(label, used_labels): text for label, text in code_cells}
            files_by_code[code] = {
                "names": [],
                "kind": "notebook" if source.is_notebook else "module",
                "cells": cells,
            }
            writefile_files += extract_writefile_files(cells, used_labels)
        files_by_code[code]["names"].append(name)
    return [*files_by_code.values(), *writefile_files], diagnostics


def extract_writefile_files(cells: dict[str, str], used_labels: set[str]) -> list[JobFile]:
    """Return a JobFile for each .py file that a %%writefile cell in `cells` creates.

    Other cells may import these files. Their cell labels are added to `used_labels`.
    """
    cells_by_name: dict[str, dict[str, str]] = {}
    for label, text in cells.items():
        if magic := WRITEFILE_PATTERN.match(text):
            name = magic["name"]
            earlier_cells = cells_by_name.get(name, {}) if magic["append"] else {}
            code = "\n" * magic[0].count("\n") + text[magic.end() :]  # keeps the line numbers
            file_label = register_unique_label(f"{label} ({name})", used_labels)
            cells_by_name[name] = {**earlier_cells, file_label: code}
    return [
        {"names": [name], "kind": "writefile", "cells": file_cells}
        for name, file_cells in cells_by_name.items()
    ]


def register_unique_label(label: str, used_labels: set[str]) -> str:
    """Add a printable, unused variant of `label` to `used_labels`, and return that variant.

    Two archives may hold files with the same name, and a location must identify one of them.
    """
    unique_label = label = escape_unprintable(label)
    count = 1
    while unique_label in used_labels:
        count += 1
        unique_label = f"{label} ({count})"
    used_labels.add(unique_label)
    return unique_label


def find_package_directories(package_names: list[str]) -> list[str]:
    """Return the site-packages and PYTHONPATH directories in `sys.path`.

    Return [] if none of `package_names` is installed in any of them.
    """
    python_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    python_path = [os.path.abspath(directory) for directory in python_path if directory]
    directories = [path for path in sys.path if path.endswith("-packages") or path in python_path]
    paths = (os.path.join(directory, name) for directory in directories for name in package_names)
    is_any_installed = any(os.path.exists(path) or os.path.exists(f"{path}.py") for path in paths)
    return directories if is_any_installed else []
