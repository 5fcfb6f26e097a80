"""Repair a function with a syntax error. It has no syntax tree, so its text is edited."""

import ast
import re
from collections.abc import Iterator

from ..sandbox.runtime.program import Program
from .client import LineEdit
from .editable_statements import ParsedStatement
from .mutations.calls import MISSING_MULTIPLICATION
from .repair_messages import CHANGE_INSTRUCTION
from .unparser import get_indent

MAX_FUNCTION_LINES = 200
MAX_LINE_LENGTH = 200  # the rest of a longer line is not edited
MAX_SUSPECT_LINES = 3  # the parser often reports an error only on a later line

# Hints for the student.
MISSING_COLON = "A colon is missing on this line."
UNBALANCED_BRACKETS = "The brackets on this line do not come in pairs."
INVALID_COMPARISON = "A comparison on this line is not written in Python's way."
MISSING_COMMA = "A comma is missing on this line."
INVALID_TOKEN = "Something on this line is not written in Python's way."
WRONG_INDENTATION = "This line does not start in the right column. Check its indentation."

# Each entry is (hint, regular expression, replacement).
SUBSTITUTIONS = [
    (MISSING_COLON, r"^(\s*(?:def|for|while|if|elif|else|try|except)\b.*?);?$", r"\1:"),
    (INVALID_COMPARISON, r"(?<![=!<>])=(?!=)", "=="),
    (INVALID_COMPARISON, r"=([<>])", r"\1="),
    (MISSING_MULTIPLICATION, r"(?<=[\d)\]])(?=[A-Za-z])|(?<=[\w)\]]) +(?=\w)", " * "),
    (MISSING_MULTIPLICATION, r"[×·]", "*"),
    (MISSING_COMMA, r"(?<=[\w)\]]) +(?=\w)", ", "),
    (INVALID_TOKEN, r"[−–]", "-"),
    (INVALID_TOKEN, r"²", "**2"),
    (INVALID_TOKEN, r"\belse if\b|\belseif\b|\belse(?= \w)", "elif"),
    (INVALID_TOKEN, r"&&", "and"),
    (INVALID_TOKEN, r"\|\|", "or"),
    (INVALID_TOKEN, r"([+-])\1$", r" \1= 1"),
    (INVALID_TOKEN, r"\b(?:Return|retrun|retun|reutrn)\b", "return"),
    (INVALID_TOKEN, r"\blambda\b", "lambda_"),
    (UNBALANCED_BRACKETS, r"[()\[\]]", ""),
    (UNBALANCED_BRACKETS, r"(?<=[\w)\]])(?!\w)", ")"),
    (UNBALANCED_BRACKETS, r"(?<=[\w)\]])(?!\w)", "]"),
    (UNBALANCED_BRACKETS, r"\]", ")"),
    (UNBALANCED_BRACKETS, r"\)", "]"),
    (UNBALANCED_BRACKETS, r"(?<![\w.)\]])(?=[\w(-])", "("),
]


def generate_parsable_edits(
    program: Program, function_name: str
) -> Iterator[tuple[ParsedStatement, LineEdit]]:
    """Yield (parsed function, line edit) for each line correction that lets `function_name` parse.

    `generate_line_corrections` is applied to the last MAX_SUSPECT_LINES non-blank lines up to and
    including the line of the syntax error.
    """
    unparsed = [
        statement
        for file in program.files
        for statement in file.statements
        if statement.node is None and function_name in statement.bound_names
    ]
    if not unparsed:
        return
    cell, error_line = unparsed[-1].cell, unparsed[-1].line
    lines = extract_function_lines(program.files_by_cell[cell].cells[cell].split("\n"), error_line)
    nonblank_indexes = [index for index, line in enumerate(lines[:error_line]) if line.strip()]
    for index in reversed(nonblank_indexes[-MAX_SUSPECT_LINES:]):
        for hint, new_line in generate_line_corrections(lines[index], lines):
            try:
                tree = ast.parse("\n".join([*lines[:index], new_line, *lines[index + 1 :]]))
            except (SyntaxError, ValueError, RecursionError, MemoryError):
                continue
            if [getattr(node, "name", "") for node in tree.body] == [function_name]:
                line_edit = LineEdit(
                    cell, index + 1, lines[index], "change", hint, CHANGE_INSTRUCTION, new_line
                )
                yield ParsedStatement(cell, tree.body[0]), line_edit


def extract_function_lines(lines: list[str], line_number: int) -> list[str]:
    """Return the `lines` of the top-level function at `line_number`, at most MAX_FUNCTION_LINES.

    They are preceded by an empty string for each earlier line, so that line numbers are preserved.
    """
    def_indexes = [i for i, line in enumerate(lines[:line_number]) if line.startswith("def ")]
    start = def_indexes[-1] if def_indexes else line_number
    unindented = (i for i in range(line_number, len(lines)) if re.match(r"[^\s#)\]]", lines[i]))
    end = min(next(unindented, len(lines)), start + MAX_FUNCTION_LINES)
    return [""] * start + lines[start:end]


def generate_line_corrections(line: str, function_lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yield (hint, new line) for each match of SUBSTITUTIONS in `line`, and each re-indentation.

    Matches are searched in the first MAX_LINE_LENGTH characters, up to any `#`. The indentations
    tried are those in `function_lines`, and one deeper level.
    """
    code = line[:MAX_LINE_LENGTH].partition("#")[0].rstrip()
    for hint, pattern, replacement in SUBSTITUTIONS:
        for match in reversed(list(re.finditer(pattern, code))):
            yield hint, line[: match.start()] + match.expand(replacement) + line[match.end() :]
    indents = sorted({get_indent(other) for other in function_lines if other.strip()})
    for indent in [*indents, f"{indents[-1]}    "]:
        yield WRONG_INDENTATION, indent + line.lstrip()
