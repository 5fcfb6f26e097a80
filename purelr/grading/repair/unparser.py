"""Convert a mutated syntax tree to text. Unchanged parts keep the student's formatting."""

import ast
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ..instrumentation import replace_fields
from ..submission.statements import is_same_code
from .ast_utils import get_blocks, get_children, is_constant_statement, map_children
from .editable_statements import TopLevelStatement

CompoundStatement = ast.If | ast.For | ast.While | ast.FunctionDef | ast.ClassDef | ast.Try
ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript)  # these never need parentheses
# The expressions whose original text is reused wherever they appear in new code.
FORMATTED_NODES = (ast.BinOp, ast.Call, ast.Subscript, ast.Compare, ast.Constant, ast.List)


class LogicalLine(NamedTuple):
    """A simple statement, or the header of a compound statement."""

    cell: str
    line_numbers: range  # in the original source; empty for `else:` and `finally:`
    indent: str
    text: str

    @property
    def indented_text(self) -> str:
        return self.indent + self.text


class Unparser:
    """Converts mutated copies of one top-level statement to text in the student's formatting."""

    def __init__(self, top_level: TopLevelStatement) -> None:
        self.top_level = top_level
        nodes = list(ast.walk(top_level.node))
        self.statements_by_start = {
            get_start_location(node): node for node in nodes if isinstance(node, ast.stmt)
        }
        inside_f_strings = {
            inner for node in nodes if isinstance(node, ast.JoinedStr) for inner in ast.walk(node)
        }
        self.original_texts = {  # by the text that `ast.unparse` gives
            ast.unparse(node): top_level.get_source_segment(node)
            for node in nodes
            if isinstance(node, FORMATTED_NODES)
            and node not in inside_f_strings
            and node.lineno == node.end_lineno
        }
        indents = (
            get_indent(top_level.source_lines[statement.lineno])
            for block in get_blocks(top_level.node)
            for statement in block
        )
        self.indent_unit = next(filter(None, indents), "    ")

    def unparse_block(self, block: Sequence[ast.stmt], indent: str = "") -> Iterator[LogicalLine]:
        """Yield the lines of the statements in `block`, without docstrings."""
        for statement in block:
            if isinstance(statement, CompoundStatement):
                yield from self.unparse_compound_statement(statement, indent)
            elif not is_constant_statement(statement):
                last_line = statement.end_lineno or statement.lineno
                line_numbers = range(statement.lineno, last_line + 1)
                text = self.unparse_simple_statement(statement, indent)
                yield LogicalLine(self.top_level.cell, line_numbers, indent, text)

    def unparse_compound_statement(
        self, statement: CompoundStatement, indent: str, is_elif: bool = False
    ) -> Iterator[LogicalLine]:
        """Yield the lines of every clause of `statement`. With `is_elif`, `if` becomes `elif`."""

        def unparse_clause(
            header: str, body: list[ast.stmt], line_number: int | None = None
        ) -> Iterator[LogicalLine]:
            """Yield the `header` line, located at `line_number`, and then the lines of `body`."""
            line_numbers = range(line_number, line_number + 1) if line_number else range(0)
            yield LogicalLine(self.top_level.cell, line_numbers, indent, header)
            yield from self.unparse_block(body, indent + self.indent_unit)

        header = ("el" if is_elif else "") + self.unparse_header(statement)
        yield from unparse_clause(header, statement.body, statement.lineno)
        for handler in getattr(statement, "handlers", []):
            yield from unparse_clause(unparse_first_line(handler), handler.body, handler.lineno)
        match statement:
            case ast.If(orelse=[ast.If() as branch]) if branch.col_offset <= statement.col_offset:
                yield from self.unparse_compound_statement(branch, indent, is_elif=True)
            case ast.If() | ast.For() | ast.While() | ast.Try() if statement.orelse:
                yield from unparse_clause("else:", statement.orelse)
        if isinstance(statement, ast.Try) and statement.finalbody:
            yield from unparse_clause("finally:", statement.finalbody)

    def unparse_header(self, statement: CompoundStatement) -> str:
        """Return the first line of a compound statement, up to its colon."""
        original = self.statements_by_start.get(get_start_location(statement))

        def unparse_field(name: str) -> str:
            """Return the text of the statement's field `name`, preserving original formatting."""
            return self.unparse_preserving_format(
                getattr(statement, name), getattr(original, name, None)
            )

        match statement:
            case ast.FunctionDef():
                line = self.top_level.source_lines[statement.lineno].strip()
                has_same_parameters = is_same_code(getattr(original, "args", None), statement.args)
                if line.endswith(":") and has_same_parameters:
                    return line
                return f"def {statement.name}({ast.unparse(statement.args)}):"
            case ast.For():
                target = unparse_field("target")
                if target.startswith("(") and target.count("(") == 1:
                    target = target[1:-1]
                return f"for {target} in {unparse_field('iter')}:"
            case ast.If():
                return f"if {unparse_field('test')}:"
            case ast.While():
                return f"while {unparse_field('test')}:"
        return unparse_first_line(statement)

    def unparse_simple_statement(self, statement: ast.stmt, indent: str) -> str:
        """Return the text of `statement`, preserving its original formatting where possible.

        A statement with a block, such as `with`, is unparsed whole, with `indent` before each
        continuation line.
        """
        if get_blocks(statement):
            return ast.unparse(statement).replace("\n", f"\n{indent}")
        original = self.statements_by_start.get(get_start_location(statement))
        if original is None or get_blocks(original):
            return self.unparse_new_node(statement)
        return self.unparse_preserving_format(statement, original)

    def unparse_preserving_format(self, node: ast.AST, original: ast.AST | None) -> str:
        """Return the text of `node`, made by patching the source text of `original`.

        If `original` is None or the patched text does not parse to `node`, unparse `node` instead.
        """
        if original:
            differences = list(diff_trees(original, node))
            for parenthesize in (False, True):
                text = self.patch_source(original, differences, parenthesize)
                if is_source_of(text, node):
                    return self.strip_redundant_parentheses(text, node, differences)
        return self.unparse_new_node(node)

    def strip_redundant_parentheses(
        self, text: str, node: ast.AST, differences: list[tuple[Any, Any]]
    ) -> str:
        """Return `text` without redundant parentheses around the new ATOMS in `differences`.

        A pair is removed only if the text still parses to `node`.
        """
        for _, new in differences:
            if isinstance(new, ATOMS):
                atom = self.unparse_new_node(new)
                shorter = text.replace(f"({atom})", atom, 1)
                if is_source_of(shorter, node):
                    text = shorter
        return text

    def patch_source(
        self, original: ast.AST, differences: list[tuple[Any, Any]], parenthesize: bool
    ) -> str:
        """Return the source text of `original` with each (old, new) of `differences` applied.

        If `parenthesize` is True, new nodes other than ATOMS are enclosed in parentheses.
        """
        text, rest = "", original
        for old, new in sorted(
            differences, key=lambda difference: get_start_location(difference[0])
        ):
            gap = replace_fields(rest, end_lineno=old.lineno, end_col_offset=old.col_offset)
            new_text = self.unparse_new_node(new)
            if parenthesize and not isinstance(new, ATOMS):
                new_text = f"({new_text})"
            text += self.top_level.get_source_segment(gap) + new_text
            rest = replace_fields(original, lineno=old.end_lineno, col_offset=old.end_col_offset)
        return text + self.top_level.get_source_segment(rest)

    def unparse_new_node(self, node: ast.AST) -> str:
        """Return `ast.unparse(node)`, keeping the original text of unchanged subexpressions.

        A tuple directly in an assignment or a `return` gets no parentheses.
        """
        text = ast.unparse(node)
        if isinstance(node, ast.Assign | ast.Return):
            for child in get_children(node):
                if isinstance(child, ast.Tuple):  # `a, b = b, a` is idiomatic without parentheses
                    text = text.replace(ast.unparse(child), ast.unparse(child)[1:-1], 1)
        queue = deque([node])
        while queue:
            subtree = queue.popleft()
            canonical = ast.unparse(subtree)
            if canonical in self.original_texts:
                formatted = text.replace(canonical, self.original_texts[canonical], 1)
                if is_source_of(formatted, node):
                    text = formatted
            else:
                queue += get_children(subtree)
        return text


def unparse_first_line(node: ast.AST) -> str:
    """Return the first line of `ast.unparse(node)`, ignoring decorators."""
    return ast.unparse(replace_fields(node, decorator_list=[])).strip().partition("\n")[0]


def get_indent(line: str) -> str:
    """Return the leading whitespace of `line`."""
    return line[: len(line) - len(line.lstrip())]


def get_start_location(node: ast.stmt | ast.expr) -> tuple[int, int]:
    """Return the line number and the column at which `node` starts."""
    return node.lineno, node.col_offset


def diff_trees(old: Any, new: Any) -> Iterator[tuple[Any, Any]]:
    """Yield (old subtree, new subtree) for each minimal difference between `old` and `new`.

    A difference in a node without a source location is reported at its nearest ancestor with one.
    """
    if is_same_code(old, new):
        return
    is_unpacking = isinstance(new, ast.Assign) and isinstance(new.targets[0], ast.Tuple)
    has_same_structure = is_same_code(mask_children(old), mask_children(new))
    if has_same_structure and (not is_unpacking or is_same_code(old.targets, new.targets)):
        child_pairs = zip(get_children(old), get_children(new), strict=True)
        differences = [difference for pair in child_pairs for difference in diff_trees(*pair)]
        if all(hasattr(old_subtree, "lineno") for old_subtree, _ in differences):
            yield from differences
            return
    yield old, new


def mask_children(node: ast.AST) -> ast.AST:
    """Return `node` with each child replaced by `pass`, to compare nodes without their children."""
    return map_children(node, lambda child: ast.Pass())


def is_source_of(text: str, node: ast.AST) -> bool:
    """Whether `text` parses to the same code as the statement or expression `node`."""
    is_statement = isinstance(node, ast.stmt)
    try:
        statement: Any = ast.parse(text if is_statement else f"({text})").body[0]
    except (SyntaxError, IndexError):
        return False
    return is_same_code(statement if is_statement else statement.value, node)
