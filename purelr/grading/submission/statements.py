"""Split a student's code into top-level statements, so that each can fail on its own."""

from __future__ import annotations
import __future__

import ast
import re
from types import CodeType

TYPE_CHECKING = False  # the child process imports this module, and importing typing is slow
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any, Literal

    Compiler = Callable[[ast.stmt, str], CodeType]  # takes a node and the label of its cell

# Annotations are never evaluated, so that `x: np.ndarray` works even if NumPy is not allowed.
COMPILER_FLAGS = __future__.annotations.compiler_flag
PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Statement:
    """A top-level statement, with either its AST `node` and compiled `code`, or an `error`."""

    def __init__(self, cell: str, line: int, bound_names: list[str]) -> None:
        self.cell = cell  # the label of its file or notebook cell, and its code's `co_filename`
        self.line = line
        self.bound_names = bound_names
        self.location = f"{cell}, line {line}"
        self.node: ast.stmt | None = None
        self.code: CodeType | None = None
        # The kind and the text of a diagnostic.
        self.error: tuple[Literal["syntax-error", "notebook-command"], str] | None = None
        self.is_parsed = True  # also true if only the compiler rejected it, as for `break`


def compile_node(node: ast.stmt, cell: str) -> CodeType:
    """Compile one statement as a module, with `cell` as its file name."""
    module = ast.Module([node], [])
    code: CodeType = compile(module, cell, "exec", COMPILER_FLAGS, dont_inherit=True)
    return code


def parse_cell(cell: str, text: str, compiler: Compiler) -> list[Statement]:
    """Parse and compile `text`, the source of the file or cell labelled `cell`, into Statements.

    Invalid code does not raise: it becomes a Statement with an `error`.
    """
    tree = try_parse_source(text, cell)
    statements: list[Statement] = []
    for item in tree.body if tree else recover_statements(cell, text):
        if isinstance(item, Statement):
            statements.append(item)
        else:
            statements += build_statements(cell, item, compiler)
    return statements


def try_parse_source(text: str, cell: str) -> ast.Module | None:
    """Return the syntax tree of `text`, or None if it cannot be parsed."""
    try:
        return ast.parse(text, cell)
    except PARSE_ERRORS:
        return None


def recover_statements(cell: str, text: str) -> list[ast.stmt | Statement]:
    """Parse `text`, which has IPython commands or syntax errors, as far as possible.

    Return, in line order, a node for each valid statement, and a Statement with an `error` for each
    syntax error or disabled IPython command.
    """
    # Few submissions need these, and __lazy_modules__ would not defer them before Python 3.15.
    from .ipython_magics import translate_cell
    from .syntax_recovery import parse_chunks

    lines, command_line_numbers = translate_cell(text)
    tree = try_parse_source("\n".join(lines), cell)
    chunks = (
        tree.body if tree else parse_chunks(lines, lambda source: try_parse_source(source, cell))
    )
    items = [
        make_unparsed_statement(cell, lines, chunk) if isinstance(chunk, range) else chunk
        for chunk in chunks
    ]
    for line_number in command_line_numbers:
        statement = Statement(cell, line_number, [])
        message = f"{statement.location}: this is a notebook command, not Python."
        statement.error = "notebook-command", message
        items.append(statement)
    return sorted(items, key=lambda item: item.line if isinstance(item, Statement) else item.lineno)


def build_statements(cell: str, root: ast.stmt, compiler: Compiler) -> Iterator[Statement]:
    """Compile the node `root`, and yield its Statement, which holds any compilation error.

    `import a, b` yields one Statement per module.
    """
    nodes = [root]
    if isinstance(root, ast.Import):  # `import numpy, math` must bind math even if numpy fails
        nodes = [ast.copy_location(ast.Import([alias]), root) for alias in root.names]
    for node in nodes:
        statement = Statement(cell, node.lineno, get_simple_bound_names(node))
        try:
            statement.code, statement.node = compiler(node, cell), node
        except PARSE_ERRORS as error:
            statement = make_invalid_statement(cell, node.lineno, statement.bound_names, error)
        yield statement


def build_main_block(statement: Statement, compiler: Compiler) -> Iterator[Statement]:
    """Yield the statements inside `statement` if it is `if __name__ == "__main__":`."""
    match statement.node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), body
        ):
            for node in body:
                yield from build_statements(statement.cell, node, compiler)


def make_unparsed_statement(cell: str, lines: list[str], indexes: range) -> Statement:
    """Return a Statement that holds the syntax error in the `lines` at `indexes`."""
    source = "\n".join(lines[indexes.start : indexes.stop])
    error: Exception = SyntaxError("invalid syntax")
    try:
        ast.parse("\n" * indexes.start + source, cell)  # padded, to get the original line numbers
    except PARSE_ERRORS as parse_error:
        error = parse_error
    function_names = re.findall(r"(?m)^ *def +(\w+)", source)
    statement = make_invalid_statement(cell, indexes.start + 1, function_names, error)
    statement.is_parsed = False
    return statement


def make_invalid_statement(
    cell: str, line: int, bound_names: list[str], error: Exception
) -> Statement:
    """Return a Statement with a diagnostic for `error`, located at `error.lineno` or `line`."""
    statement = Statement(cell, getattr(error, "lineno", None) or line, bound_names)
    error_name = "SyntaxError" if isinstance(error, SyntaxError) else type(error).__name__
    message = f"{statement.location}: {error_name}: {getattr(error, 'msg', error)}"
    source = getattr(error, "text", None) or ""
    column = getattr(error, "offset", None) or 0
    if not source[column - 1 : column].isascii():
        message += ". This character may have come from a paste. Delete it, and type it yourself."
    if re.search(r"(return|[\[(,]) *<[^<>]+>", source):
        message += f". Remove the signs < and > from: {source.strip()[:100]}"
    statement.error = "syntax-error", message
    return statement


def get_first_line_number(node: ast.stmt) -> int:
    """Return the number of the line on which a statement starts, including its decorators."""
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])


def get_simple_bound_names(node: ast.stmt) -> list[str]:
    """Return the names that `node` binds if it is a `def`, `class`, import, assignment or `for`.

    Other bindings are omitted, such as those of unpacking, `async def`, `with` and nested blocks.
    """
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return [name]
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        case ast.Assign(targets=targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
        case ast.AugAssign(target=target) | ast.AnnAssign(target=target) | ast.For(target=target):
            return [target.id] if isinstance(target, ast.Name) else []
    return []


def iter_referenced_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code`, including those in its nested functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from iter_referenced_names(constant)


def is_constant_or_plain_def(node: ast.stmt | None) -> bool:
    """Whether `node` is a constant expression or a plain `def`, and so needs no timeout.

    A plain `def` has no decorators, default values or keyword-only parameters, so executing it runs
    no student code.
    """
    match node:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=[], kw_defaults=[])):
            return True
        case ast.Expr(value=ast.Constant()):
            return True
    return False


def is_stub(node: ast.stmt | None, buggy_source: str | None) -> bool:
    """Whether `node` is a function whose body is a placeholder or unchanged from `buggy_source`.

    The docstring of `node` is ignored.
    """
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node, clean=False) is not None else node.body
    if len(body) == 1 and is_placeholder(body[0]):
        return True
    buggy_function = ast.parse(buggy_source).body[0] if buggy_source else None
    return isinstance(buggy_function, ast.FunctionDef) and is_same_code(body, buggy_function.body)


def is_same_code(first: Any, second: Any) -> bool:
    """Whether two trees, or lists of trees, are equal apart from locations and contexts.

    Comparing `ast.dump` would be shorter, but on Python 3.15 its imports take about 20 ms.
    """
    if type(first) is not type(second):
        return False
    if type(first) is list:
        return len(first) == len(second) and all(map(is_same_code, first, second))
    if isinstance(first, ast.AST):
        return all(
            is_same_code(getattr(first, field, None), getattr(second, field, None))
            for field in first._fields
            if field != "ctx"
        )
    return bool(first == second)


def is_placeholder(node: ast.stmt) -> bool:
    """Whether `node` is `pass`, a `raise` that mentions NotImplemented, or has the value `...`.

    The last covers `...`, `return ...` and `x = ...`.
    """
    if isinstance(node, ast.Raise):
        fields = [value for child in ast.walk(node) for _, value in ast.iter_fields(child)]
        return any(isinstance(value, str) and "NotImplemented" in value for value in fields)
    value = getattr(node, "value", None)
    return isinstance(node, ast.Pass) or (isinstance(value, ast.Constant) and value.value is ...)
