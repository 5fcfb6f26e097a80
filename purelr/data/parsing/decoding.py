"""Decode a file's bytes to lines of text. Reject other file formats, and oversized files."""

import io
from itertools import islice

from ...common.diagnostics import InputError, Suggestion

MAX_BYTES = 200_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 5_000
MAX_LINE_LENGTH = 5_000_000  # characters
MAX_EXTRA_LINES = 100  # beyond MAX_ROWS, for a title, a header and summary rows
SIZE_LIMIT_ADVICE = "For data of that size, use scikit-learn."

SAVE_AS = "Open it in your spreadsheet program, choose Save As, and pick CSV UTF-8."
EXPORT = "Open it in the program that made it, and export the table as CSV."
UNPACK = "Unpack it, and give the CSV file that is inside."
# Each entry is a format's magic bytes, its description and the remedy. The first match is used.
UNSUPPORTED_FORMATS: list[tuple[bytes | tuple[bytes, ...], str, str]] = [
    (b"PK\x03\x04", "an Excel workbook (.xlsx), or another zip file", f"{SAVE_AS} Unpack a zip."),
    (b"\xd0\xcf\x11\xe0", "an Excel workbook (.xls)", SAVE_AS),
    (b"\x1f\x8b", "a compressed file (.gz, or R's .rds or .RData)", f"{UNPACK} In R: write.csv."),
    (b"PAR1\x15", "a Parquet file", EXPORT),
    (b"$FL2", "an SPSS file (.sav)", EXPORT),
    (b"<stata_dta>", "a Stata file (.dta)", EXPORT),
    (b"MATLAB 5", "a MATLAB file (.mat)", EXPORT),
    (b"\x93NUMPY", "a NumPy file (.npy)", "Write it with numpy.savetxt."),
    (b"SQLite format 3\0", "an SQLite database", EXPORT),
    (b"%PDF-", "a PDF document", "Copy the table into a spreadsheet, and save it as CSV."),
    ((b"<!DOCTYPE", b"<!doctype", b"<html"), "a web page", "Download the raw CSV file instead."),
    (b"<?xml", "an XML file", EXPORT),
    ((b'{"', b"{\n", b"{\r", b"[{", b"[\n", b"[\r", b"[["), "a JSON file", EXPORT),
]


def decode_lines(content: bytes, source_name: str, encoding: str = "utf-8") -> list[str]:
    """Decode `content` to lines, each of which ends in a line feed, except perhaps the last.

    Raise an InputError that names `source_name` if `content` is not text in `encoding`, or
    exceeds a size limit.
    """
    if len(content) > MAX_BYTES:
        raise make_size_limit_error(source_name, f"{MAX_BYTES // 10**6} MB")
    reject_unsupported_format(content, source_name)
    max_lines = MAX_ROWS + MAX_EXTRA_LINES
    try:
        lines = list(islice(io.TextIOWrapper(io.BytesIO(content), encoding), max_lines + 1))
    except UnicodeError:
        raise make_encoding_error(content, source_name, encoding) from None
    except LookupError:
        raise InputError(f'there is no text encoding "{encoding}".') from None
    if b"\0" in content and any("\0" in line for line in lines):
        raise make_encoding_error(content, source_name, encoding)
    if len(lines) > max_lines:
        raise make_size_limit_error(source_name, f"{MAX_ROWS:,} rows")
    if len(content) > MAX_LINE_LENGTH and max(map(len, lines)) > MAX_LINE_LENGTH:
        raise InputError(
            f"{source_name} has a line over the limit of {MAX_LINE_LENGTH:,} characters. "
            f"{SIZE_LIMIT_ADVICE}"
        )
    if lines:
        lines[0] = lines[0].lstrip("\ufeff")  # the byte-order mark that Excel writes
    return lines


def reject_unsupported_format(content: bytes, source_name: str) -> None:
    """Raise InputError if `content` starts like a known file format other than delimited text."""
    prefix = content[:1000].lstrip()
    for magic_bytes, description, remedy in UNSUPPORTED_FORMATS:
        if prefix.startswith(magic_bytes):
            raise InputError(
                f"{source_name} is {description}, and purelr reads only text tables. {remedy}"
            )
    first_lines = b"\n" + content[:100_000].lower().replace(b"\r", b"\n")
    if b"@relation" in first_lines and b"\n@attribute" in first_lines:
        raise InputError(
            f"{source_name} is a Weka file (.arff), and purelr reads only plain tables. "
            "Remove the lines down to @data, and put a line of column names in their place."
        )


def make_size_limit_error(source_name: str, limit: str) -> InputError:
    """Return the error for input that exceeds `limit`, a number with a unit such as "200 MB"."""
    return InputError(f"{source_name} is over the limit of {limit}. {SIZE_LIMIT_ADVICE}")


def make_encoding_error(content: bytes, source_name: str, encoding: str) -> InputError:
    """Return the error for `content` that is not in `encoding`, suggesting a probable encoding."""
    message = f"{source_name} is not {encoding} text. Save it as CSV UTF-8, or name its encoding."
    if b"\0" in content:
        purpose, probable_encoding = 'If it was saved as "Unicode Text"', "utf-16"
    else:
        purpose, probable_encoding = "If it was saved on Windows, in Latin letters", "cp1252"
    if probable_encoding == encoding:
        return InputError(message)
    return InputError(message, Suggestion(purpose, {"encoding": probable_encoding}))
