"""Encode feedback as a file of a given type, in which the text is neither run nor rendered.

Canvas names a feedback file after the student's own file, so it must open as that type. Feedback
quotes the student's output, so it is untrusted.
"""

import html
import io
import json
import zipfile
from collections.abc import Callable

# A bare "# " would let a line become a directive, such as the cell marker "# %% [markdown]".
COMMENT_PREFIX = "# > "


def prefix_lines(prefix: str, text: str) -> list[str]:
    """Split `text` at every kind of line break, and return each line with `prefix` prepended."""
    return [f"{prefix}{line}".rstrip() + "\n" for line in text.splitlines()]


def encode_python(text: str) -> bytes:
    """Return a Python module that has `text` in comments, and no statement."""
    # Python uses the first encoding declaration, so `text` cannot supply another.
    return "".join(["# coding: utf-8\n", *prefix_lines(COMMENT_PREFIX, text)]).encode()


def encode_notebook(text: str) -> bytes:
    """Return a notebook with one code cell, which has `text` in comments.

    A Markdown cell would render the text, and converters copy a raw cell into HTML unescaped.
    """
    cell: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "id": "feedback",
        "metadata": {},
        "outputs": [],
        "source": prefix_lines(COMMENT_PREFIX, text),
    }
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": [cell], "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def encode_markdown(text: str) -> bytes:
    """Return Markdown that has `text` in an indented code block."""
    return "".join(prefix_lines("    ", text)).encode()


def encode_html(text: str) -> bytes:
    """Return an HTML page that has `text` escaped, in a <pre> element."""
    head = '<!DOCTYPE html>\n<meta charset="utf-8">\n<title>Feedback</title>\n'
    return f"{head}<pre>{html.escape(text)}</pre>\n".encode()


def encode_zip(text: str) -> bytes:
    """Return a zip that has `text` in feedback.txt."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        write_zip_member(archive, "feedback.txt", text.encode())
    return buffer.getvalue()


def write_zip_member(archive: zipfile.ZipFile, name: str, content: bytes) -> None:
    """Add a regular file to `archive`, with a fixed date so that a regrade gives the same bytes."""
    member = zipfile.ZipInfo(name)
    member.external_attr = 0o100644 << 16
    archive.writestr(member, content, zipfile.ZIP_DEFLATED)


ENCODERS: dict[str, Callable[[str], bytes]] = {  # by lower-case suffix
    ".py": encode_python,
    ".ipynb": encode_notebook,
    ".zip": encode_zip,
    ".txt": str.encode,
    ".md": encode_markdown,
    ".html": encode_html,
}


def get_file_type(file_name: str) -> str:
    """Return the last suffix of `file_name` in lower case if it is in ENCODERS, or else ""."""
    return next((suffix for suffix in ENCODERS if file_name.lower().endswith(suffix)), "")


def encode_feedback(text: str, file_name: str) -> bytes:
    """Return `text` as the content of a file named `file_name`, whose type must be in ENCODERS."""
    return ENCODERS[get_file_type(file_name)](text)
