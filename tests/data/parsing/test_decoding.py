"""Encodings, unsupported file formats and size limits."""

import gzip
import io
import tracemalloc
import zipfile
from pathlib import Path

import pytest

from purelr.data.parsing.table import read_table
from support import get_error_message


def make_xlsx_bytes():
    """Return a minimal zip archive that starts like an Excel workbook."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
    return file.getvalue()


ARFF_CONTENT = (
    b"% Weather\n@RELATION weather\n\n@ATTRIBUTE t numeric\n@ATTRIBUTE y {a,b}\n@DATA\n1,a\n2,b\n"
)


@pytest.mark.parametrize("options", [[], ["--encoding", "cp1252"]])
@pytest.mark.parametrize(
    "content, format_name, remedy",
    [
        (make_xlsx_bytes(), "Excel", "CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Excel", "CSV"),
        (ARFF_CONTENT, ".arff", "@data"),
        (gzip.compress(b"x,y\n1,2\n", mtime=0), ".gz", "Unpack"),
        (b"\n\n<!DOCTYPE html>\n<html>", "web page", "raw"),
        (b'[{"x": 1, "y": 2}]', "JSON", "CSV"),
    ],
    ids=["xlsx", "xls", "arff", "gz", "html", "json"],
)
def test_unsupported_format_error_names_format_and_remedy(
    purelr, content, format_name, remedy, options
):
    Path("data").write_bytes(content)
    message = get_error_message(purelr("fit", "data", *options))
    assert format_name in message
    assert remedy in message
    assert "encoding" not in message


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_suggested_encoding_decodes_file(purelr, encoding):
    Path("t.csv").write_text("größe,y\n0,1\n1,3\n2,5\n", encoding=encoding)
    _, *command = get_error_message(purelr("fit", "t.csv")).split("`")[1].split()
    assert "y = 1 + 2 größe" in purelr(*command).out


def test_read_table_rejects_too_many_rows_in_bounded_memory(monkeypatch):
    monkeypatch.setattr("purelr.data.parsing.decoding.MAX_ROWS", 1000)
    content = b"1,2\n" * 2_000_000
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="limit of 1,000 rows"):
            read_table(content, "t")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < len(content) / 8


def test_read_table_rejects_too_many_columns_and_oversized_line():
    with pytest.raises(ValueError, match="limit of 5,000 columns"):
        read_table((b"1," * 5000 + b"1\n") * 2, "t")
    with pytest.raises(ValueError, match="line over the limit"):
        read_table(b"1," * 3_000_000, "t")


def test_non_utf8_file_requires_encoding_option(purelr):
    Path("t.csv").write_text("größe,y\n0,1\n1,3\n2,5\n", encoding="cp1252")
    assert "--encoding" in get_error_message(purelr("fit", "t.csv"))
    assert "größe" in purelr("fit", "t.csv", "--encoding", "cp1252").out
