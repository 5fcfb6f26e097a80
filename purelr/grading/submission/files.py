"""A student's source file or notebook, and its cells as text."""

import io
import json
import os
import re
import tokenize
from dataclasses import dataclass
from functools import cached_property

WORKBOOK_FILE, TEST_FILE = "workbook.py", "test_workbook.py"
SOURCE_SUFFIXES = (".py", ".ipynb")
SPEC_REQUIRED_NOTICE = "Keep this file beside cases.json, which holds the cases to check it on."

NOTEBOOK_START_PATTERN = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat\w*)"\s*:')
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"
# A string literal, or else a comment or a no-break space.
LITERAL_OR_SPACE_REGEX = rf"""(?sx)
    (?P<format_prefix>\b[fF])? (?P<literal>
        (?P<triple>"{{3}}|'{{3}}) (?:\\.|.)*?(?:(?P=triple)|\Z)
      | (?P<quote>["']) (?:\\.|[^\n])*?(?:(?P=quote)|(?=\n)|\Z)
    )
    | \#[^\n]* | {NO_BREAK_SPACE}
"""


@dataclass(frozen=True)
class SourceFile:
    """The name and content of a .py file or a notebook."""

    name: str
    content: bytes

    @property
    def is_notebook(self) -> bool:
        """Whether the file is named as a notebook, or holds one under any other name."""
        return get_suffix(self.name) == ".ipynb" or bool(NOTEBOOK_START_PATTERN.match(self.content))

    def get_code_cells(self) -> list[tuple[str, str]]:
        """Return (label, source) for each code cell. A file that is no notebook is one cell.

        Raise ValueError if the content cannot be decoded.
        """
        if not self.is_notebook:
            return [(self.name, normalize_whitespace(self.decode_text()))]
        return self.select_labelled_cells(is_code=True)

    def get_text_cells(self) -> list[tuple[str, str]]:
        """Return (label, text) for each Markdown or raw cell. Raise ValueError if it is invalid."""
        return self.select_labelled_cells(is_code=False)

    def select_labelled_cells(self, is_code: bool) -> list[tuple[str, str]]:
        """Return (label, text) for the notebook's code cells if `is_code`, or else its others."""
        return [
            (f"{self.name}, cell {number}", text)
            for number, (cell_type, text) in enumerate(self.get_notebook_cells(), start=1)
            if (cell_type == "code") == is_code
        ]

    def get_notebook_cells(self) -> list[tuple[str, str]]:
        """Return (cell type, text) for each notebook cell, or [] if the file is not a notebook.

        The type is "code", "markdown" or "raw". Raise ValueError if the notebook is invalid.
        """
        return self.parsed_cells if self.is_notebook else []

    @cached_property
    def parsed_cells(self) -> list[tuple[str, str]]:
        """The result of `get_notebook_cells`, which is computed once."""
        text = self.decode_text()
        try:
            cells = json.loads(text)["cells"]
            return [
                (cell["cell_type"], normalize_whitespace("".join(cell.get("source", ""))))
                for cell in cells
            ]
        except (ValueError, KeyError, TypeError, RecursionError):
            raise ValueError("it is not a whole notebook. Save it from Jupyter again") from None

    def decode_text(self) -> str:
        """Return the content in the encoding that Python would use, with invalid bytes replaced.

        Raise ValueError for an invalid `# coding:` line, or if the first 100 bytes include a NUL,
        as in a binary or UTF-16 file.
        """
        if b"\0" in self.content[:100]:
            raise ValueError("it is not UTF-8 text. Save it again, with the encoding UTF-8")
        # A stray byte in a comment on the first two lines would make `detect_encoding` raise.
        start = self.content[:1000].decode(errors="replace").encode()
        try:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(start).readline)
            return self.content.decode(encoding, "replace")
        except (SyntaxError, LookupError):
            raise ValueError("its `# coding:` line is wrong. Delete that line") from None


@dataclass(frozen=True)
class Attachment(SourceFile):
    """A submitted file that is not loaded as code, such as a PDF or an editor's backup copy."""

    is_searchable: bool = True  # if not, it is binary or too large, and `content` is empty


def normalize_whitespace(text: str) -> str:
    """Convert all line endings to newlines, and no-break spaces outside string literals to spaces.

    Code that is pasted from a web page is often indented with no-break spaces.
    """
    text = re.sub(r"\r\n?", "\n", text)
    if NO_BREAK_SPACE not in text:
        return text

    def replace_spaces(match: re.Match[str]) -> str:
        return match[0].replace(NO_BREAK_SPACE, " ")

    def normalize_token(match: re.Match[str]) -> str:
        """Return the token, with its spaces replaced unless they are in a string's own text."""
        if match["format_prefix"]:
            return re.sub(r"\{[^{}]*\}", replace_spaces, match[0])
        return match["literal"] or replace_spaces(match)

    return re.sub(LITERAL_OR_SPACE_REGEX, normalize_token, text)


def split_suffix(name: str) -> tuple[str, str]:
    """Return the stem and suffix of `name`, ignoring a final .txt or .json.

    Notepad saves workbook.py.txt, and some browsers save work.ipynb.json.
    """
    return os.path.splitext(re.sub(r"(?i)\.(txt|json)$", "", name))


def get_suffix(name: str) -> str:
    """Return the lower-case suffix of `name`, such as ".py" for both a.PY and a.py.txt."""
    return split_suffix(name)[1].lower()


def get_stem(name: str) -> str:
    """Return `name` without its suffix, such as "a" for both a.py and a.py.txt."""
    return split_suffix(name)[0]
