"""Read the source of a reference solution, and apply a mistake's or a bug's edits to it."""

import __future__

import ast
import io
import linecache
import tokenize
from functools import cache
from typing import NamedTuple

from ..submission.statements import get_first_line_number
from .assignment import Edits, Function, Variant


class FunctionSource(NamedTuple):
    """The source of a function as it is written, without its decorators."""

    signature: str  # the lines from `def` up to the docstring or the body
    docstring: str  # with its quotes and indentation, or empty
    body: str

    @property
    def code(self) -> str:
        """The definition without its docstring."""
        return self.signature + self.body


@cache
def get_source(function: Function) -> FunctionSource:
    """Return the source of `function`, split into its signature, docstring and body.

    Raise ValueError unless it is a top-level `def` whose body starts below the `def` line.
    """
    path = function.__code__.co_filename
    linecache.checkcache(path)
    lines = linecache.getlines(path, function.__globals__)
    definition = parse_function_definitions("".join(lines)).get(function.__code__.co_firstlineno)
    if definition is None or definition.body[0].lineno == definition.lineno:
        raise ValueError(f"write {function.__name__} as a top-level def of two lines or more")
    first_statement = definition.body[0]
    signature_end = first_statement.lineno - 1
    body_start = first_statement.end_lineno if ast.get_docstring(definition) else signature_end
    return FunctionSource(
        signature="".join(lines[definition.lineno - 1 : signature_end]),
        docstring="".join(lines[signature_end:body_start]),
        body="".join(lines[body_start : definition.end_lineno]),
    )


@cache
def parse_function_definitions(source: str) -> dict[int, ast.FunctionDef]:
    """Return the top-level function definitions in `source`, keyed by first line number.

    The first line of a decorated function is that of its first decorator.
    """
    return {
        get_first_line_number(node): node
        for node in ast.parse(source).body
        if isinstance(node, ast.FunctionDef)
    }


def get_positional_parameter_names(function: Function) -> list[str]:
    """Return the names of the positional parameters of `function`."""
    return list(function.__code__.co_varnames[: function.__code__.co_argcount])


def apply_edits(function: Function, *edit_sets: Edits) -> str:
    """Return the source of `function`, without its docstring, after applying `edit_sets` in order.

    Each edit replaces every occurrence of its old text in the body. Raise ValueError if an old text
    does not occur.
    """
    signature, _, body = get_source(function)
    for edits in edit_sets:
        for old_text, new_text in edits.items():
            if old_text not in body:
                raise ValueError(f"the edit {old_text!r} matches nothing in the model answer")
            body = body.replace(old_text, new_text)
    return signature + body


def build_buggy_source(function: Function, bug: Edits) -> str:
    """Return the code of `function` with `bug` applied, and no comments that could reveal it."""
    signature = get_source(function).signature
    return signature + strip_comments(apply_edits(function, bug).removeprefix(signature))


def strip_comments(source: str) -> str:
    """Return `source` without its comments, and without the lines that held only a comment."""
    if "#" not in source:
        return source
    lines = io.StringIO(source).readlines()
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT:
            line_number, column = token.start
            code = lines[line_number - 1][:column].rstrip()
            lines[line_number - 1] = f"{code}\n" if code else ""
    return "".join(lines)


def build_mutant(reference: Function, variant: Variant) -> Function:
    """Return `reference` with the edits in `variant` applied, or `variant` if it is a function."""
    if not isinstance(variant, dict):
        return variant
    namespace = dict(reference.__globals__)
    flags = __future__.annotations.compiler_flag  # a type hint may use a name that is undefined
    exec(compile(apply_edits(reference, variant), "<string>", "exec", flags), namespace)
    mutant: Function = namespace[reference.__name__]
    return mutant
