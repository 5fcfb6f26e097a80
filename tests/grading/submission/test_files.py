"""Reading one student's source files from directories and archives."""

import os
import struct
import zipfile

import pytest

from grading.classroom_fixtures import make_notebook, make_zip, write_files
from purelr.grading.submission.entries import list_file_entries
from purelr.grading.submission.files import SourceFile
from purelr.grading.submission.reading import read_source_files


def read_directory(directory):
    """Return the names of the source files in `directory`, and the error messages."""
    sources, error_messages, _ = read_source_files(list_file_entries(str(directory)))
    return [source.name for source in sources], error_messages


def test_get_code_cells_omits_markdown_and_outputs():
    content = make_notebook("a = 1\nb = 2", "  c = 3", markdown="d = 4", output="e = 5")
    assert SourceFile("hw.IPYNB", content.encode()).get_code_cells() == [
        ("hw.IPYNB, cell 2", "a = 1\nb = 2"),
        ("hw.IPYNB, cell 3", "  c = 3"),
    ]


def test_read_source_files_skips_generated_directories_and_purelr_clone(tmp_path):
    clone = ["purelr/grading/__init__.py", "purelr/course/line.py", "tests/test_a.py", ".git/a.py"]
    names = [*clone, "venv/lib/site-packages/a.py", "exercises/workbook.py"]
    write_files(tmp_path, {"clone.zip": make_zip({f"clone/{name}": "" for name in names})})
    assert read_directory(tmp_path) == (["clone.zip/clone/exercises/workbook.py"], [])


def test_read_source_files_rejects_only_the_oversized_file(tmp_path):
    write_files(
        tmp_path, {"hw.zip": make_zip({"big.py": "#" * (2**20 + 1), "fits.py": "#" * 2**20})}
    )
    error_message = "hw.zip/big.py was not read: it is larger than 1 MB."
    assert read_directory(tmp_path) == (["hw.zip/fits.py"], [error_message])


def test_read_source_files_rejects_member_with_understated_size(tmp_path):
    size = 2**21
    archive = make_zip({"big.py": "#" * size})
    write_files(
        tmp_path, {"hw.zip": archive.replace(struct.pack("<L", size), struct.pack("<L", 10))}
    )
    names, [error_message] = read_directory(tmp_path)
    assert names == [] and "cannot be unpacked" in error_message


def test_read_source_files_rejects_unbounded_compression_method(tmp_path):
    archive = bytearray(make_zip({"a.py": "1"}))
    archive[archive.index(b"PK\1\2") + 10] = zipfile.ZIP_BZIP2  # in the central directory
    write_files(tmp_path, {"hw.zip": archive})
    _, [error_message] = read_directory(tmp_path)
    assert "a.py was not read: it is packed in an unusual way" in error_message


def test_read_source_files_stops_at_max_file_count(tmp_path):
    write_files(tmp_path, {"hw.zip": make_zip({f"{index:03}.py": "" for index in range(103)})})
    names, error_messages = read_directory(tmp_path)
    assert (len(names), error_messages) == (100, ["3 files were not read: there are too many."])


def test_read_source_files_rejects_symbolic_links(tmp_path):
    write_files(tmp_path, {"two/hw.py": "", "one/own.py": ""})
    (tmp_path / "one/hw.py").symlink_to(tmp_path / "two/hw.py")
    (tmp_path / "one/theirs").symlink_to(tmp_path / "two")
    names, error_messages = read_directory(tmp_path / "one")
    assert names == ["own.py"]
    assert ["it is a link" in message for message in error_messages] == [True, True]


def test_read_source_files_continues_after_unlistable_directory(tmp_path, monkeypatch):
    write_files(tmp_path, {"one/hw.py": "", "two/hw.py": ""})
    real_listdir = os.listdir

    def list_directory_or_fail(path):  # real permissions would not apply to root
        if path.endswith("one"):
            raise PermissionError(13, "Permission denied")
        return real_listdir(path)

    monkeypatch.setattr(os, "listdir", list_directory_or_fail)
    assert read_directory(tmp_path) == (["two/hw.py"], ["one/ was not read: Permission denied."])


@pytest.mark.parametrize(
    "content, expected",
    [
        ("# coding: latin-1\ncafé = 'é'".encode("latin-1"), "é"),
        (
            "#!/usr/bin/python\n# -*- coding: cp1251 -*-\ncafé = 'я'".replace("é", "e").encode(
                "cp1251"
            ),
            "я",
        ),
        ("\ufeffcafé = 'é'".encode(), "é"),
        ("# é\n".encode("latin-1") + b"cafe = 'a'", "a"),
        ("cafe = 'a\xa0b'".encode(), "a\xa0b"),
        ("cafe = f'\xa0{1\xa0+ 1}'".encode(), "\xa02"),
        (
            'if 1:  # it\'s\n\xa0\xa0cafe\xa0= \'\\\'\xa0\' + """\n\xa0\'"""'.encode(),
            "'\xa0\n\xa0'",
        ),
    ],
)
def test_source_is_decoded_as_python_does_and_literals_are_kept(content, expected):
    [(_, source)], namespace = SourceFile("a.py", content).get_code_cells(), {}
    exec(source, {}, namespace)
    assert list(namespace.values()) == [expected]


@pytest.mark.parametrize("encoding", ["utf-9", "hex"])
def test_unknown_encoding_raises_value_error(encoding):
    with pytest.raises(ValueError, match="coding"):
        SourceFile("a.py", f"# coding: {encoding}\n".encode()).get_code_cells()


def test_notebook_is_recognized_by_content_under_any_name():
    content = b'{\n "cells": [{"cell_type": "code", "source": ["x = 1"]}]}'
    assert SourceFile("a.py", content).get_code_cells() == [("a.py, cell 1", "x = 1")]
    assert not SourceFile("a.py", b'{"a": 1}\nx = 1').is_notebook
