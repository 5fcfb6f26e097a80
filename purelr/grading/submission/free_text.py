"""Find a written answer where Python does not return it: in comments, strings and text cells."""

import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from ..spec import AssignmentSpec, ExerciseKind, ExerciseSpec
from .files import SourceFile, normalize_whitespace

# The fixed text of a handout. `authoring` writes it, and this module tells it from a student's.
WRITTEN_ANSWER_RULES = (
    'Write your answer as text, in the form: return "<your answer>"',
    "For several lines, put three quotes at each end. A person will mark it.",
)
NOTEBOOK_INTRODUCTION = "Run the cells at the top, down to the first exercise."
NOTEBOOK_CLOSING = ("## Check everything", "Run this cell before you hand the notebook in.")
PLACEHOLDERS = ("raise NotImplementedError", "pass", "...", "return", "return None", "return ...")
HEADING_PATTERN = re.compile(r"\s*#+ \d+\. `(\w+)`")
BOILERPLATE_PATTERN = re.compile(
    r"#+ \d+\. `\w+`$|\*Answer in words \(.*\*$|````(text)?$|purelr\.\w+\("
)


def extract_function_lines(name: str, sources: Sequence[SourceFile]) -> Iterator[str]:
    """Yield the body lines of each definition of `name` in `sources`, and any prose below it.

    The code is matched as text, so it may have syntax errors.
    """
    for source in sources:
        with suppress(ValueError):  # the file is unreadable, and already has a diagnostic
            for _, text in source.get_code_cells():
                yield from extract_body_lines(name, text)


def extract_body_lines(name: str, text: str) -> Iterator[str]:
    """Yield the lines of `text` that follow `def name(…):` or `name =`, starting on that line.

    Each body ends at the next top-level statement or exercise heading.
    """
    is_inside = is_in_string = False
    for line in text.split("\n"):
        if header := re.match(rf"(?:def +{name} *\(.*?\)[^:]*:?|{name} *=)(.*)", line):
            is_inside, is_in_string, line = True, False, header[1]
        elif re.match(r"# \d+\. |def ", line) or (not is_in_string and is_statement_start(line)):
            is_inside = False
        if is_inside:
            is_in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
            yield line


def is_statement_start(line: str) -> bool:
    """Whether `line` is unindented code, as opposed to a comment, a string or a bare sentence."""
    if sentence := re.match(r"(\w+)[,:]? \w+ \w", line):
        return keyword.iskeyword(sentence[1])
    return bool(re.match(r"[^\s#\"']", line))


def extract_cell_lines(
    name: str, spec: AssignmentSpec, sources: Sequence[SourceFile]
) -> tuple[list[str], list[str]]:
    """Return (lines of the cells under exercise `name`, lines of the student's other text cells).

    The first list excludes code cells that define a function. The second excludes the handout's own
    cells, and the cells under any written exercise. Only purelr's own notebooks are read.
    """
    written_names = {
        exercise.name for exercise in spec.exercises if exercise.kind == ExerciseKind.WRITTEN
    }
    adjacent_lines: list[str] = []
    other_lines: list[str] = []
    for source in sources:
        with suppress(ValueError):
            for owner, cell_type, text in assign_cells_to_exercises(source, spec):
                is_from_handout = HEADING_PATTERN.match(text) or NOTEBOOK_INTRODUCTION in text
                if owner == name and not (cell_type == "code" and re.search(r"(?m)^def ", text)):
                    adjacent_lines += text.split("\n")
                elif owner not in written_names and cell_type != "code" and not is_from_handout:
                    other_lines += text.split("\n")
    return adjacent_lines, other_lines


def find_stated_location(
    exercise: ExerciseSpec, spec: AssignmentSpec, sources: Sequence[SourceFile]
) -> str:
    """Return where the student may have answered `exercise` without its function, or "".

    That is a variable with the name of a question, or a text cell that they added to purelr's
    notebook: under the exercise, or outside all exercises with its name or a picture.
    """
    relevant_regex = rf"\b{exercise.name}\b|!\[|<img"
    is_function = exercise.kind == ExerciseKind.FUNCTION
    for source in sources:
        with suppress(ValueError):
            owned_cells = assign_cells_to_exercises(source, spec)
            for number, (owner, cell_type, text) in enumerate(owned_cells, start=1):
                is_own = owner == exercise.name or (not owner and re.search(relevant_regex, text))
                if is_own and cell_type != "code" and text.strip() and not is_handout_cell(text):
                    return f"{source.name}, cell {number}"
            for label, text in [] if is_function else source.get_code_cells():
                if match := re.search(rf"(?m)^{exercise.name} *=", text):
                    line_number = 1 + text.count("\n", 0, match.start())
                    return f"{label}, line {line_number}"
    return ""


def is_handout_cell(text: str) -> bool:
    """Whether `text` is that of a text cell that purelr wrote."""
    is_framing = NOTEBOOK_INTRODUCTION in text or text.startswith(NOTEBOOK_CLOSING[0])
    return is_framing or bool(HEADING_PATTERN.match(text))


def is_from_purelr(cells: Iterable[tuple[str, str]]) -> bool:
    """Whether a notebook's `cells` include a text cell of a handout."""
    return any(is_handout_cell(text) for _, text in cells)


def extract_foreign_texts(sources: Sequence[SourceFile]) -> dict[str, str]:
    """Return the text cells of each notebook that purelr did not write, joined, by file name."""
    texts = {}
    for source in sources:
        with suppress(ValueError):
            text = "\n".join(text for _, text in source.get_text_cells()).strip()
            if text and not is_from_purelr(source.get_notebook_cells()):
                texts[source.name] = text
    return texts


def extract_exported_lines(name: str, sources: Sequence[SourceFile]) -> Iterator[str]:
    """Yield the lines under exercise `name` in a notebook that was exported as a .py file.

    Jupyter exports text cells as comments, and Colab exports them as strings.
    """
    for source in sources:
        if source.is_notebook:
            continue
        is_inside = False
        for line in normalize_whitespace(source.content.decode(errors="replace")).split("\n"):
            text = re.sub(r'^(# |#$|""")|"""$', "", line)
            heading = HEADING_PATTERN.match(text)
            if heading or text.startswith(NOTEBOOK_CLOSING[0]):
                is_inside = bool(heading and heading[1] == name)
            if is_inside and not re.match(rf"In\[[\d ]*\]:|def {name}\(", text):
                yield text


def assign_cells_to_exercises(
    source: SourceFile, spec: AssignmentSpec
) -> Iterator[tuple[str, str, str]]:
    """Yield (exercise name, cell type, text) for each cell, if `source` is purelr's notebook.

    A cell belongs to the exercise with the most recent heading or function definition. The name is
    "" before the first exercise and in the closing section.
    """
    cells = source.get_notebook_cells()
    if not is_from_purelr(cells):
        return
    exercise_names, owner = {exercise.name for exercise in spec.exercises}, ""
    for cell_type, text in cells:
        heading = HEADING_PATTERN.match(text)
        if heading or text.startswith(NOTEBOOK_CLOSING[0]):
            owner = heading[1] if heading else ""
        for name in re.findall(r"(?m)^def +(\w+)", text) if cell_type == "code" else []:
            if name in exercise_names:
                owner = name
        yield owner, cell_type, text


def remove_boilerplate(lines: Iterable[str], handout_lines: Iterable[str]) -> list[str]:
    """Return the distinct, stripped `lines` that the student wrote.

    Blank lines, placeholders such as `pass`, `handout_lines` and fixed handout text are excluded.
    """
    boilerplate = set(
        map(make_comparison_key, [*handout_lines, *PLACEHOLDERS, *NOTEBOOK_CLOSING, ""])
    )
    return [
        line
        for line in dict.fromkeys(map(str.strip, lines))
        if make_comparison_key(line) not in boilerplate and not BOILERPLATE_PATTERN.match(line)
    ]


def make_comparison_key(line: str) -> str:
    """Return `line` without quotes, backticks or backslashes, and with its whitespace collapsed."""
    return " ".join(re.sub(r"[\"'`\\]", "", line).split())
