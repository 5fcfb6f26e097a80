"""Run code as the interactive interpreter does, and capture the output of each statement."""

import ast
import io
from collections.abc import Iterator
from contextlib import redirect_stderr, redirect_stdout
from typing import Any, NamedTuple

MAX_OUTPUT_LENGTH = 20_000  # in characters, for one statement

Namespace = dict[str, Any]


class StatementResult(NamedTuple):
    source: str  # the statement, as it would be entered at the prompt
    output: str  # if the statement raised, the last line describes the exception
    raised: bool


class TooMuchOutput(BaseException):
    """A statement printed more than `MAX_OUTPUT_LENGTH` characters.

    The class name appears in the output that users see. It derives from BaseException so that
    `except Exception` in a loop does not suppress it.
    """


class BoundedOutput(io.StringIO):
    """A text buffer that holds at most `MAX_OUTPUT_LENGTH` characters."""

    def write(self, text: str) -> int:
        """Append `text` and return its length. On overflow, truncate and raise TooMuchOutput."""
        remaining_capacity = MAX_OUTPUT_LENGTH - self.tell()
        written_length = super().write(text[:remaining_capacity])
        if len(text) > remaining_capacity:
            raise TooMuchOutput("the rest is not shown. Is there a loop that never ends?")
        return written_length


def run_statements(code: str, namespace: Namespace) -> Iterator[StatementResult]:
    """Run each top-level statement of `code` in `namespace`, and yield its result.

    As at the prompt, an exception does not prevent the next statement from running. If `code` has
    a syntax error, nothing runs, and the only result describes that error.
    """
    lines = code.split("\n")
    try:
        statements = ast.parse(code).body
    except SyntaxError as error:
        line_number = min(error.lineno or 1, len(lines))
        message = f"{type(error).__name__}: {error.msg} (line {line_number})"
        yield StatementResult(lines[line_number - 1], message, raised=True)
        return
    for statement in statements:
        first_node = [*getattr(statement, "decorator_list", []), statement][0]
        source = "\n".join(lines[first_node.lineno - 1 : statement.end_lineno])
        if hasattr(statement, "body"):  # at the prompt, a blank line ends a compound statement
            source += "\n"
        yield execute_statement(statement, source, namespace)


def execute_statement(statement: ast.stmt, source: str, namespace: Namespace) -> StatementResult:
    """Execute `statement` in `namespace`, and return its `source` with the captured output.

    The output has stdout, stderr and the value of an expression. An exception is caught, and its
    message is appended to the output.
    """
    output, error_message = BoundedOutput(), ""
    try:
        with redirect_stdout(output), redirect_stderr(output):
            compiled = compile(ast.Interactive([statement]), "<stdin>", "single", dont_inherit=True)
            exec(compiled, namespace)
    except (Exception, SystemExit, TooMuchOutput) as error:
        error_message = f"{type(error).__name__}: {error}".removesuffix(": ")[:MAX_OUTPUT_LENGTH]
    chunks = filter(None, [output.getvalue().removesuffix("\n"), error_message])
    return StatementResult(source, "\n".join(chunks), raised=bool(error_message))
