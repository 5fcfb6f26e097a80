"""Describe a repair to the student: a hint, an instruction and new text for each edited line."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from ..submission.statements import is_same_code
from .ast_utils import get_blocks
from .client import Action, LineEdit
from .editable_statements import TopLevelStatement
from .mutations import Mutation
from .unparser import LogicalLine, Unparser

MAX_SHORT_LINE_LENGTH = 30  # for a longer line, the hint quotes the expression to look at

CHANGE_INSTRUCTION = "Change it to:"
DELETE_INSTRUCTION = "Delete it."
DELETE_BLOCK_INSTRUCTION = "Delete it, and the lines inside it."
REWRITE_INSTRUCTION = "Write this part of your code like this:"


def build_line_edits(
    top_levels: Sequence[TopLevelStatement],
    repaired_roots: Sequence[ast.stmt],
    mutations: Sequence[Mutation],
) -> list[LineEdit]:
    """Return a LineEdit for each line that `mutations` report, in source order.

    `repaired_roots` is the result of applying `mutations` to `top_levels`. If any change cannot be
    shown as a single line, every LineEdit shows the whole changed region.
    """
    old_lines, new_lines = unparse_changed_statements(top_levels, repaired_roots)
    # If a line is added, removed or moved, one changed line would not show the whole repair.
    has_same_layout = get_line_layout(old_lines) == get_line_layout(new_lines)
    mutations_by_line: dict[tuple[int, int], list[Mutation]] = {}
    for mutation in mutations:
        for line_number in set(mutation.line_numbers):
            mutations_by_line.setdefault((mutation.root_index, line_number), []).append(mutation)
    line_edits = []
    for (root_index, line_number), line_mutations in sorted(mutations_by_line.items()):
        top_level = top_levels[root_index]
        action = choose_action(line_mutations)
        rewritten = [
            line
            for line in new_lines
            if line.cell == top_level.cell and line_number in line.line_numbers
        ]
        is_local = all(is_local_mutation(mutation, has_same_layout) for mutation in line_mutations)
        if action == "delete":
            has_block = any(map(get_blocks, get_replaced_nodes(line_mutations)))
            instruction = DELETE_BLOCK_INSTRUCTION if has_block else DELETE_INSTRUCTION
            new_text = ""
        elif len(rewritten) == 1 and is_local:
            instruction, new_text = CHANGE_INSTRUCTION, rewritten[0].indented_text
        else:
            instruction, new_text = REWRITE_INSTRUCTION, ""  # the text is set below
        hint = " ".join(dict.fromkeys(mutation.hint for mutation in line_mutations))
        hint += format_expression_hint(top_level, line_number, line_mutations)
        old_text = top_level.source_lines[line_number]
        line_edits.append(
            LineEdit(top_level.cell, line_number, old_text, action, hint, instruction, new_text)
        )
    if all(line_edit.instruction != REWRITE_INSTRUCTION for line_edit in line_edits):
        return line_edits
    region = format_changed_region(old_lines, new_lines)  # includes the changes of every line
    return [
        replace(line_edit, instruction=REWRITE_INSTRUCTION, new_text=region)
        for line_edit in line_edits
    ]


def unparse_changed_statements(
    top_levels: Sequence[TopLevelStatement], repaired_roots: Sequence[ast.stmt]
) -> tuple[list[LogicalLine], list[LogicalLine]]:
    """Return (old lines, new lines) of the `top_levels` that differ from `repaired_roots`."""
    old_lines: list[LogicalLine] = []
    new_lines: list[LogicalLine] = []
    for top_level, root in zip(top_levels, repaired_roots, strict=True):
        if not is_same_code(top_level.node, root):
            unparser = Unparser(top_level)
            old_lines += unparser.unparse_block([top_level.node])
            if not isinstance(root, ast.Pass):  # a deleted root becomes `pass`
                new_lines += unparser.unparse_block([root])
    return old_lines, new_lines


def get_line_layout(lines: list[LogicalLine]) -> list[tuple[range, str]]:
    """Return (first source line number, indentation) for each of `lines`.

    The line number is a one-item range, or an empty range for a line such as `else:`.
    """
    return [(line.line_numbers[:1], line.indent) for line in lines]


def choose_action(mutations: Sequence[Mutation]) -> Action:
    """Return the first action of `mutations` other than "change", or else "change"."""
    for mutation in mutations:
        if mutation.action != "change":
            return mutation.action
    return "change"


def get_replaced_nodes(mutations: Sequence[Mutation]) -> list[ast.AST]:
    return [replacement.node for mutation in mutations for replacement in mutation.replacements]


def format_expression_hint(
    top_level: TopLevelStatement, line_number: int, mutations: Sequence[Mutation]
) -> str:
    """Return a sentence, with a leading space, that quotes the expression that `mutations` replace.

    Return "" unless exactly one node is replaced, it is an expression whose text is unique in line
    `line_number`, and that line is longer than both MAX_SHORT_LINE_LENGTH and twice the expression.
    """
    nodes = get_replaced_nodes(mutations)
    if len(nodes) > 1 or not isinstance(nodes[0], ast.expr):
        return ""
    expression = top_level.get_source_segment(nodes[0])
    line = top_level.source_lines[line_number].partition("#")[0].strip()
    whole_word_count = len(re.findall(rf"\b{re.escape(expression)}\b", line))
    is_unique = line.count(expression) == 1 or whole_word_count == 1
    is_small_part = len(line) > MAX_SHORT_LINE_LENGTH and len(expression) < len(line) / 2
    return f" Look at `{expression}`." if is_unique and is_small_part else ""


def is_local_mutation(mutation: Mutation, has_same_layout: bool) -> bool:
    """Whether `mutation` can be shown to the student as a change of only its reported lines.

    Every replaced node must start on one of those lines. Unless `has_same_layout` is True, the
    action must also be "change" and no replaced node may contain a block.
    """
    nodes = get_replaced_nodes([mutation])
    if any(node.lineno not in mutation.line_numbers for node in nodes if hasattr(node, "lineno")):
        return False
    return has_same_layout or (mutation.action == "change" and not any(map(get_blocks, nodes)))


def format_changed_region(old_lines: list[LogicalLine], new_lines: list[LogicalLine]) -> str:
    """Return the text of `new_lines` from their first difference from `old_lines` to their last.

    One line of context is included on each side. If nothing differs, all lines are included.
    """
    old_texts = [line.indented_text for line in old_lines]
    new_texts = [line.indented_text for line in new_lines]
    opcodes = SequenceMatcher(None, old_texts, new_texts, autojunk=False).get_opcodes()
    spans = [(start, end) for tag, _, _, start, end in opcodes if tag != "equal"]
    if spans:
        new_texts = new_texts[max(spans[0][0] - 1, 0) : spans[-1][1] + 1]
    return "\n".join(new_texts)
