"""Find an exercise's code wherever it is: in any cell, comment, block or attachment.

The search is textual, so it also finds definitions that Python never executes.
"""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import StrEnum
from itertools import takewhile
from typing import NamedTuple

from .files import Attachment, SourceFile
from .statements import is_stub, try_parse_source
from .syntax_recovery import find_chunk_end

MAX_DEFINITION_LENGTH = 20_000  # characters
PARSED_FILENAME = "purelr-definition"
# The margin is indentation, comment signs or Markdown's quotation signs.
DEFINITION_PATTERN = re.compile(
    r"""(?mx) ^(?P<margin>[ \t\#>]*+) ["'`]*+
    (?P<start> def[ \t]+(?P<function>\w+)[ \t]*\( | (?P<variable>\w++)[ \t]*=[ \t]*lambda\b )"""
)

# Parsing a student's text must not print Python's warnings about it to the instructor.
warnings.filterwarnings("ignore", module=PARSED_FILENAME)


class Container(StrEnum):
    """The kind of text in which a definition was found."""

    CODE = "code"  # a source file or a code cell, including its comments and strings
    TEXT_CELL = "text-cell"
    ATTACHMENT = "attachment"


class TextualDefinition(NamedTuple):
    """The start of a `def`, or of the assignment of a lambda, in the text of a cell or a file."""

    name: str
    cell: str  # the label of the cell or the file
    line: int
    container: Container
    match: re.Match[str]

    @property
    def location(self) -> str:
        return f"{self.cell}, line {self.line}"

    @property
    def is_commented_out(self) -> bool:
        return self.container == Container.CODE and "#" in self.match["margin"]

    def extract_source(self) -> str:
        """Return the text of the whole definition, without its margin."""
        margin, start = self.match["margin"], self.match.start("start")
        first_line, *rest = self.match.string[start : start + MAX_DEFINITION_LENGTH].split("\n")
        lines = [first_line.rstrip("`")]
        for line in rest:
            if not line.startswith(margin) and line.strip() not in ("", margin.strip()):
                break
            if margin.endswith("#") and re.match(r" \S", line[len(margin) :]) and len(lines) > 1:
                break  # under `#def`, an ordinary `# comment` looks indented
            lines.append(line[len(margin) :])
        end = find_chunk_end(lines, 0, follow_brackets=True)
        if end == 1 and lines[0].rstrip().endswith(":"):  # the body may have lost its indentation
            paragraph = enumerate(takewhile(str.strip, lines), start=1)
            end = next((count for count, line in paragraph if line.startswith("return ")), end)
        return "\n".join(lines[:end]).rstrip()


def normalize_function_name(name: str) -> str:
    """Return a key that is equal for spellings such as rms_error, RMS_error and rmsError."""
    return name.casefold().replace("_", "")


def index_definitions(files: Iterable[SourceFile]) -> dict[str, list[TextualDefinition]]:
    """Return every definition in `files`, by normalized name."""
    definitions: dict[str, list[TextualDefinition]] = {}
    for file in files:
        for cell, text, container in iter_cells(file):
            line, offset = 1, 0
            for match in DEFINITION_PATTERN.finditer(text):
                line += text.count("\n", offset, match.start())
                offset, name = match.start(), match["function"] or match["variable"]
                definitions.setdefault(normalize_function_name(name), []).append(
                    TextualDefinition(name, cell, line, container, match)
                )
    return definitions


def iter_cells(file: SourceFile) -> Iterator[tuple[str, str, Container]]:
    """Yield (label, text, container) for each cell of `file`, or nothing if it is unreadable."""
    is_attachment = isinstance(file, Attachment)
    with suppress(ValueError):
        for label, text in file.get_code_cells():
            yield label, text, Container.ATTACHMENT if is_attachment else Container.CODE
        for label, text in file.get_text_cells():
            yield label, text, Container.ATTACHMENT if is_attachment else Container.TEXT_CELL


def parse_definition(source: str) -> ast.stmt | None:
    """Return the syntax tree of the definition `source`, or None if it has a syntax error."""
    tree = try_parse_source(source, PARSED_FILENAME)
    return tree.body[0] if tree else None


def is_unanswered(source: str, buggy_source: str | None) -> bool:
    """Whether the definition `source` is only a signature, a stub, or equal to `buggy_source`."""
    is_signature = "\n" not in source and source.endswith((":", ")")) and "return" not in source
    return (is_signature and "lambda" not in source) or is_stub(
        parse_definition(source), buggy_source
    )
