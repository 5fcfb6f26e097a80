"""Find statement boundaries in code that has syntax errors, so that the rest can be parsed.

The tokenize module cannot do this, because it gives up at an unclosed string or bracket.
"""

import ast
import re
from collections.abc import Callable, Iterator

STATEMENT_START_PATTERN = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
# An escape, a line continuation, a quote, the start of a comment, or a bracket.
TOKEN_PATTERN = re.compile(r"""\\.|\\$|\"\"\"|'''|["'#()\[\]{}]""")


def parse_chunks(
    lines: list[str], try_parse_source: Callable[[str], ast.Module | None]
) -> Iterator[ast.stmt | range]:
    """Split `lines` at each unindented statement, and parse each chunk on its own.

    Yield the statements of each valid chunk, and the range of line indexes of each invalid one.
    `try_parse_source` returns None for invalid source.
    """
    start = 0
    while start < len(lines):
        # A string or a bracket may span unindented lines. If the chunk does not parse that way
        # either, it was left open by mistake, and the lines after it are parsed separately.
        short_end = find_chunk_end(lines, start, follow_brackets=False)
        long_end = find_chunk_end(lines, start, follow_brackets=True)
        for end in sorted({short_end, long_end}):
            if tree := try_parse_source("\n".join(lines[start:end])):
                yield from ast.increment_lineno(tree, start).body
                break
        else:
            end = short_end
            yield range(start, end)
        start = end


def find_chunk_end(lines: list[str], start: int, follow_brackets: bool) -> int:
    """Return the index of the first line after the top-level statement that begins at `start`.

    With `follow_brackets`, a line inside a bracket or a string does not start a statement.
    """
    index, follows_decorator = start, False
    while index < len(lines):
        if STATEMENT_START_PATTERN.match(lines[index]):
            if index > start and not follows_decorator:
                break
            follows_decorator = lines[index].startswith("@")
        index = find_logical_line_end(lines, index) if follow_brackets else index + 1
    return index


def find_logical_line_end(lines: list[str], start: int) -> int:
    """Return the index of the first line after the logical line that begins at `start`.

    Brackets, strings and backslashes continue a line. Return `start + 1` if the line is still open
    at the end of `lines`, or at an unindented `def` outside a string.
    """
    depth, open_quote = 0, ""
    for index in range(start, len(lines)):
        if index > start and not open_quote and lines[index].startswith("def "):
            break
        token = ""
        for token in TOKEN_PATTERN.findall(lines[index]):
            if open_quote:
                open_quote = "" if token.startswith(open_quote) else open_quote
            elif token == "#":
                break
            elif token[0] in "\"'":
                open_quote = token
            else:
                depth += (token in "([{") - (token in ")]}")
        if token != "\\":
            open_quote = open_quote if len(open_quote) == 3 else ""
            if depth <= 0 and not open_quote:
                return index + 1
    return start + 1
