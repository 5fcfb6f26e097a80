"""Convert a notebook cell to Python that defines what IPython would define.

Every line keeps its line number. A command that defines nothing, such as !ls, becomes `pass`.
"""

import re

from .syntax_recovery import find_logical_line_end

# These run the rest of their cell as Python. Under any other, such as %%timeit, nothing is defined.
EXECUTING_CELL_MAGICS = ("time", "capture", "prun")

CELL_MAGIC_PATTERN = re.compile(r"%%(\w+)(?![\w?])")
FIRST_PROMPT_PATTERN = re.compile(r"\s*(>>>|In \[\d*\]:)")
PROMPT_PATTERN = re.compile(r"^\s*(>>>|In \[\d*\]:|\.\.\.+:|\.\.\.)( |$)")
COMMAND_PATTERN = re.compile(
    r"""[%!?,;/]               # one of IPython's escape characters,
    | [\w.*]+\?\??\s*$         # a request for help, or a common magic without its %
    | (pip|conda|cd|ls|cat|mkdir|matplotlib|load_ext|autoreload|timeit|time|run)
      \ +(?!(if|in|is|and|or|not)\b)(--?[a-z]|[\w~"']|\.\.)
    """,
    re.VERBOSE,
)
ASSIGNED_COMMAND_PATTERN = re.compile(r"([\w.,\[\]() ]+=) *[%!]")
# %time and %prun execute the statement that follows them.
TIMING_MAGIC_PATTERN = re.compile(r"^(\s*(?:[\w.,\[\]() ]+= *)?)%(?:time|prun) +(?=\S)")
RUN_MAGIC_PATTERN = re.compile(
    r"""%?run +(?:-\w +)*["']?(?:\S*/)?([^\W\d]\w*)(?:\.py|\.ipynb)?["']?(?: |$)"""
)


def translate_cell(text: str) -> tuple[list[str], list[int]]:
    """Translate the IPython cell `text`, and return (Python lines, command line numbers).

    The 1-based line numbers are those of the IPython commands that were disabled, such as `!ls`.
    They exclude commands that keep their effect, such as `%run` and `%time`.
    """
    lines = strip_leading_indent(strip_prompts(text.split("\n")))
    first_index = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if cell_magic := CELL_MAGIC_PATTERN.match(lines[first_index]):
        body_start = first_index + 1
        if cell_magic[1] in EXECUTING_CELL_MAGICS:
            return translate_cell("\n" * body_start + "\n".join(lines[body_start:]))
        return [""], [first_index + 1]
    command_line_numbers = []
    index = 0
    while index < len(lines):
        lines[index] = TIMING_MAGIC_PATTERN.sub(r"\1", lines[index])
        code = lines[index].lstrip()
        translation = translate_command(code)
        if translation is None:
            index = find_logical_line_end(lines, index)
            continue
        if not RUN_MAGIC_PATTERN.match(code):
            command_line_numbers.append(index + 1)
        lines[index] = lines[index].removesuffix(code) + translation
        index += 1
        while code.endswith("\\") and index < len(lines):  # a continuation line of the command
            code, lines[index] = lines[index], ""
            index += 1
    return lines, command_line_numbers


def translate_command(code: str) -> str | None:
    """Translate the IPython command `code` to Python, or return None if it is not a command.

    `%run a.py` becomes `from a import *`, `x = !ls` assigns [] to x, and the rest become `pass`.
    """
    if assignment := ASSIGNED_COMMAND_PATTERN.match(code):
        return f"{assignment[1]} []"
    if not COMMAND_PATTERN.match(code):
        return None
    run_magic = RUN_MAGIC_PATTERN.match(code)
    return f"from {run_magic[1]} import *" if run_magic else "pass"


def strip_prompts(lines: list[str]) -> list[str]:
    """Remove the prompts, such as >>> and ..., from lines pasted from an interactive session."""
    index = 0
    while index < len(lines) and not FIRST_PROMPT_PATTERN.match(lines[index]):
        index = find_logical_line_end(lines, index)  # a >>> inside a docstring is not a prompt
    return lines[:index] + [PROMPT_PATTERN.sub("", line) for line in lines[index:]]


def strip_leading_indent(lines: list[str]) -> list[str]:
    """Remove the indentation of the first line of code from every line that starts with it."""
    first_line = next((line for line in lines if line.strip() and line.strip()[0] != "#"), "")
    indent = first_line.removesuffix(first_line.lstrip())
    return [line.removeprefix(indent) for line in lines]
