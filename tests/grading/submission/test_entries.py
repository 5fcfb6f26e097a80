"""Listing a directory or a zip: no file is omitted, and each ignored one has its reason."""

import os

import pytest

from grading.classroom_fixtures import make_zip, write_files
from purelr.grading.submission.entries import (
    CHECKPOINT_REASON,
    GENERATED_REASON,
    HIDDEN_REASON,
    list_file_entries,
)

REASONS = {
    "hw.py": "",
    "lib/helper.py": "",
    "env/hw.py": "",
    "env/pyvenv.cfg": GENERATED_REASON,
    ".DS_Store": GENERATED_REASON,
    "._hw.py": GENERATED_REASON,
    ".draft.py": HIDDEN_REASON,
    ".ipynb_checkpoints/hw-checkpoint.py": CHECKPOINT_REASON,
}
DIRECTORY_REASONS = {
    ".git/": GENERATED_REASON,
    "env/bin/": GENERATED_REASON,
    "lib/__pycache__/": GENERATED_REASON,
    ".old/": HIDDEN_REASON,
}
NESTED_REASONS = {f"{name}sub/a.py": reason for name, reason in DIRECTORY_REASONS.items()}


def list_reasons(path):
    return {entry.name: entry.ignore_reason for entry in list_file_entries(str(path))}


def test_ignored_directory_on_disk_is_one_entry_and_is_not_walked(tmp_path, monkeypatch):
    write_files(tmp_path, dict.fromkeys(REASONS | NESTED_REASONS, ""))
    listed_paths, list_directory = [], os.listdir
    monkeypatch.setattr(
        os, "listdir", lambda path: listed_paths.append(path) or list_directory(path)
    )
    assert list_reasons(tmp_path) == REASONS | DIRECTORY_REASONS
    expected_names = {tmp_path.name, "lib", "env", ".ipynb_checkpoints"}
    assert set(map(os.path.basename, listed_paths)) == expected_names


def test_zip_lists_every_member(tmp_path):
    write_files(tmp_path, {"hw.zip": make_zip(dict.fromkeys(REASONS | NESTED_REASONS, ""))})
    assert list_reasons(tmp_path / "hw.zip") == REASONS | NESTED_REASONS


def test_only_directory_in_zip_is_not_hidden(tmp_path):
    reasons = {
        ".NET Crew/hw.py": "",
        ".NET Crew/.old/hw.py": HIDDEN_REASON,
        "__MACOSX/.NET Crew/._hw.py": GENERATED_REASON,
    }
    write_files(tmp_path, {"hw.zip": make_zip(dict.fromkeys(reasons, ""))})
    assert list_reasons(tmp_path / "hw.zip") == reasons


@pytest.mark.parametrize("name", [".draft.py", "._hw.py"])
def test_file_that_is_named_directly_is_not_ignored(tmp_path, name):
    write_files(tmp_path, {name: ""})
    assert list_reasons(tmp_path / name) == {name: ""}
