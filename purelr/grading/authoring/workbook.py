"""Build each exercise's task, stub and solution, and render them as workbook.py."""

import textwrap
from collections.abc import Iterable
from typing import Any, NamedTuple

from ...common.formatting import format_count
from ..serialization import TAG, make_tagged_dict
from ..spec import AssignmentSpec, ExerciseKind, ExerciseSpec, format_fingerprint_comment
from ..submission.files import SPEC_REQUIRED_NOTICE
from ..submission.free_text import WRITTEN_ANSWER_RULES
from ..value_formatting import format_call, format_value
from .assignment import Assignment, Exercise
from .build import render_task
from .dependency_analysis import (
    FUTURE_IMPORT,
    NUMPY_IMPORT,
    build_dependency_statements,
    find_callees,
    find_signature_globals,
    is_import_statement,
)
from .source_inspection import get_positional_parameter_names, get_source

SOLUTIONS_STUDENT_ID = "solutions"
STUB_BODY = "    raise NotImplementedError\n"
ANSWER_TEMPLATE_PREFIX = "in the form: "  # whatever follows this in a rule is code
MAX_EXAMPLE_LENGTH = 600  # characters
MAX_DOCSTRING_WIDTH = 96
TITLES_BY_KIND = {
    ExerciseKind.FUNCTION: "Write the function",
    ExerciseKind.BY_HAND: "Work it by hand",
    ExerciseKind.CHOICE: "Multiple choice",
    ExerciseKind.WRITTEN: "Answer in words",
}


class WorkbookSection(NamedTuple):
    """The texts of one exercise, from which workbook.py, a notebook or the page is rendered."""

    name: str
    number: int  # counted from 1
    title: str  # such as "Write the function (2 points)"
    slide: str
    lesson: str
    task: str
    instructions: list[str]  # sentences on how to answer
    example: str  # a call and its result, or empty
    fingerprint_comment: str  # or empty
    signature: str  # the def line
    stub_body: str
    solution_body: str

    @property
    def stub(self) -> str:
        """This exercise's text in the workbook.py that students receive."""
        return self.render_with_body(self.stub_body)

    @property
    def solution(self) -> str:
        """This exercise's text in the solved workbook.py."""
        return self.render_with_body(self.solution_body)

    def render_with_body(self, body: str) -> str:
        """Return the heading comment, the signature and the docstring, followed by `body`."""
        heading = f"# {self.number}. {self.title}. {self.slide}".rstrip()
        comments = join_lines(heading, self.fingerprint_comment)
        docstring = format_docstring(
            f"{self.task}\n\n{join_lines(*self.instructions, self.example)}"
        )
        return f"{comments}\n{self.signature}{textwrap.indent(docstring, '    ')}\n{body}"


def render_workbook(
    assignment: Assignment, spec: AssignmentSpec, solved: bool, has_spec_file: bool = False
) -> str:
    """Return workbook.py, with the reference solutions if `solved`, and otherwise with stubs.

    `has_spec_file` says whether the handout includes a cases.json.
    """
    definitions = [
        section.solution if solved else section.stub
        for section in build_sections(assignment, spec, has_spec_file)
    ]
    return join_blocks([render_preamble(assignment, spec, solved, has_spec_file), *definitions])


def render_preamble(
    assignment: Assignment, spec: AssignmentSpec, solved: bool = False, has_spec_file: bool = False
) -> str:
    """Return the part of workbook.py that precedes the first exercise."""
    instructions = join_lines(
        "Fill in each function. README.md explains how to check your answers.",
        SPEC_REQUIRED_NOTICE if has_spec_file else "",
    )
    header_blocks = [
        format_docstring(f"{spec.title}.\n\n{instructions}"),
        render_imports(assignment, solved),
        render_student_id(spec, solved),
    ]
    header = "\n\n".join(filter(None, header_blocks))
    return join_blocks([header, *render_shared_definitions(assignment, solved)])


def render_imports(assignment: Assignment, solved: bool) -> str:
    """Return the import statements of the workbook, one per line."""
    statements = sorted(
        filter(is_import_statement, collect_dependency_statements(assignment, solved))
    )
    functions = [*assignment.given_functions, *assignment.function_exercises]
    if any(find_signature_globals(item.function) for item in functions):
        statements.insert(0, FUTURE_IMPORT)
    return join_lines(*statements)


def render_student_id(spec: AssignmentSpec, solved: bool) -> str:
    """Return the workbook's `STUDENT_ID = ...` statement, or "" if no exercise is personalized."""
    if not any(exercise_spec.is_personalized for exercise_spec in spec.exercises):
        return ""
    comment = (
        "# Write your student id between the quotes. Your numbers in some questions depend on it."
    )
    return f'{comment}\nSTUDENT_ID = "{SOLUTIONS_STUDENT_ID if solved else ""}"'


def render_shared_definitions(assignment: Assignment, solved: bool) -> list[str]:
    """Return the source of the workbook's constants and helpers, and then its given functions."""
    definitions = [
        statement
        for statement in collect_dependency_statements(assignment, solved)
        if not is_import_statement(statement)
    ]
    comment = "# Given. You can call this function. The checker always uses its own copy of it.\n"
    for given in assignment.given_functions:
        definitions.append(comment + "".join(get_source(given.function)))
    return definitions


def collect_dependency_statements(assignment: Assignment, solved: bool) -> list[str]:
    """Return the statements that define the imports, constants and helpers of the workbook.

    They cover the given functions, the starter code and, if `solved`, the reference solutions. The
    `import module` statements of the reference solutions are always included.
    """
    exercises, given_functions = assignment.function_exercises, assignment.given_functions
    defined_names = [item.name for item in [*given_functions, *exercises]]
    functions_with_body = [given.function for given in given_functions]
    functions_with_body += [exercise.reference for exercise in exercises if solved or exercise.bug]
    required_statements = build_dependency_statements(functions_with_body, defined_names)
    # A stub comes with `import math`, but `from math import hypot` would reveal its solution.
    references = [exercise.reference for exercise in exercises]
    module_imports = {
        name: statement
        for name, statement in build_dependency_statements(references, defined_names).items()
        if statement.startswith("import ")
    }
    if "numpy" in assignment.imports:  # so that a call that contains np.array can be pasted
        module_imports.setdefault("np", NUMPY_IMPORT)
    return list((module_imports | required_statements).values())


def build_sections(
    assignment: Assignment, spec: AssignmentSpec, has_spec_file: bool = False
) -> list[WorkbookSection]:
    """Return the workbook section of each exercise in `assignment`, in order.

    With `has_spec_file`, the sections include fingerprint comments, because the handout then comes
    from an assignment file, which the instructor may edit before grading.
    """
    pairs = zip(assignment.student_exercises, spec.exercises, strict=True)
    return [
        build_section(number, exercise, exercise_spec, assignment, has_spec_file)
        for number, (exercise, exercise_spec) in enumerate(pairs, start=1)
    ]


def build_section(
    number: int,
    exercise: Exercise[Any],
    exercise_spec: ExerciseSpec,
    assignment: Assignment,
    has_spec_file: bool,
) -> WorkbookSection:
    """Return the section of `exercise`, whose `number` in the workbook counts from 1."""
    if exercise_spec.kind == ExerciseKind.FUNCTION:
        signature, _, solution_body = get_source(exercise.reference)
        task = render_task(exercise, [])
        instructions = build_function_instructions(exercise, exercise_spec, assignment)
        example = format_example(exercise_spec)
    else:
        signature = f"def {exercise.name}():\n"
        solution_body = f"    return {format_correct_answer(exercise, exercise_spec)}\n"
        if exercise_spec.is_personalized:
            task = render_task(
                exercise, ["…"] * len(get_positional_parameter_names(exercise.reference))
            )
        else:
            task = exercise_spec.cases[0]
        instructions = build_answer_instructions(exercise, exercise_spec)
        example = ""
    buggy_source = exercise_spec.buggy_source
    title = "Find the bug" if buggy_source else TITLES_BY_KIND[exercise_spec.kind]
    points = (
        format_points_with_unit(exercise_spec.points)
        if exercise_spec.points
        else "practice, no points"
    )
    has_fingerprint = has_spec_file and exercise_spec.fingerprint
    return WorkbookSection(
        name=exercise_spec.name,
        number=number,
        title=f"{title} ({points})",
        slide=exercise_spec.slide,
        lesson=exercise_spec.lesson,
        task=task,
        instructions=instructions,
        example=example,
        fingerprint_comment=format_fingerprint_comment(exercise_spec) if has_fingerprint else "",
        signature=signature,
        stub_body=buggy_source.removeprefix(signature) if buggy_source else STUB_BODY,
        solution_body=solution_body,
    )


def format_points_with_unit(points: float) -> str:
    """Return `points` with its unit, such as "1 point" or "2.5 points"."""
    return "1 point" if points == 1 else f"{points:g} points"


def build_function_instructions(
    exercise: Exercise[Any], exercise_spec: ExerciseSpec, assignment: Assignment
) -> list[str]:
    """Return the instructions that follow the task of a function exercise, one string per rule.

    Where applicable, they say that the function has a bug, how its parts are scored, whether it may
    mutate its arguments, and which other functions it can call.
    """
    instructions = []
    if exercise_spec.buggy_source:
        instructions.append("This function has one bug. Find it and fix it.")
    if exercise_spec.parts:
        parts = ", ".join(
            f"{name} ({format_points_with_unit(points)})"
            for name, points in exercise_spec.parts.items()
        )
        instructions.append(f"Each part of the result is marked on its own: {parts}.")
    if exercise_spec.compares_arguments:
        instructions.append("Change the arguments in place. You do not need to return anything.")
    elif exercise_spec.in_place:
        instructions.append("You may change the arguments. Only what you return is checked.")
    elif type_names := find_mutable_type_names(exercise_spec.cases[0]):
        plurals = " and ".join(f"{name}s" for name in type_names)
        instructions.append(f"Do not change the {plurals} that you are given.")
    listed_names = assignment.listed_names
    callees = find_callees(exercise.reference, leaf_names=listed_names)
    if callee_names := [name for name in listed_names if name in callees]:
        instructions.append(f"You can call: {', '.join(callee_names)}.")
    return instructions


def find_mutable_type_names(packed_arguments: list[Any]) -> list[str]:
    """Return which of "list", "dict", "set" and "array" are types of `packed_arguments`.

    Each name appears once, in argument order. Nested values are ignored.
    """
    type_names = [
        argument.get(TAG, "dict") if isinstance(argument, dict) else type(argument).__name__
        for argument in packed_arguments
    ]
    return [name for name in dict.fromkeys(type_names) if name in ("list", "dict", "set", "array")]


def format_example(exercise_spec: ExerciseSpec) -> str:
    """Return the first case as a call and its result, or "" if that exceeds MAX_EXAMPLE_LENGTH."""
    case = exercise_spec.cases[0]
    call, result = format_call(exercise_spec.name, case), describe_example_result(exercise_spec)
    if len(call + result) > MAX_EXAMPLE_LENGTH:
        return ""
    if len(call) > MAX_DOCSTRING_WIDTH:
        argument_lines = [f"    {format_value(argument, None)}," for argument in case]
        return join_lines(f"{exercise_spec.name}(", *argument_lines, f") {result}")
    return f"{call} {result}" if len(call + result) < MAX_DOCSTRING_WIDTH else f"{call}\n{result}"


def describe_example_result(exercise_spec: ExerciseSpec) -> str:
    """Return the first case's expected outcome as a phrase, such as "returns about 0.6667"."""
    outcome = exercise_spec.expected[0]
    if "raises" in outcome:
        return f"raises {outcome['raises']}"
    verb, value = "returns", outcome["value"]
    if exercise_spec.compares_arguments and len(value) == 1:
        verb, value = "changes its argument to", value[0]
    elif exercise_spec.compares_arguments:
        verb, value = "changes its arguments to", make_tagged_dict("tuple", value)
    elif exercise_spec.parts:
        value = make_tagged_dict("tuple", value)
    rounded_value = format_value(value)
    is_exact = rounded_value == format_value(value, 12)
    return f"{verb} {rounded_value}" if is_exact else f"{verb} about {rounded_value}"


def build_answer_instructions(exercise: Exercise[Any], exercise_spec: ExerciseSpec) -> list[str]:
    """Return the instructions on how to format a written, choice or by-hand answer.

    They may show the shape of the correct answer, but never its value.
    """
    if exercise_spec.kind == ExerciseKind.WRITTEN:
        return list(WRITTEN_ANSWER_RULES)
    if exercise_spec.select_all:
        return [
            f'Choose all that are right, {ANSWER_TEMPLATE_PREFIX}return ["<key>", "<key>", ...]'
        ]
    if exercise_spec.kind == ExerciseKind.CHOICE:
        return [f'Choose one, {ANSWER_TEMPLATE_PREFIX}return "<key>"']
    instructions = []
    if exercise_spec.is_personalized:
        instructions.append(
            f"To see your numbers, fill in STUDENT_ID above, then check {exercise.name}."
        )
    precision = format_count(exercise.places or 0, "decimal place")
    if exercise_spec.answer_shape is None:
        instruction, template = f"Round any number to {precision}. Write it", "<your answer>"
    else:
        instruction = f"Round to {precision}, and answer"
        template = format_value(exercise_spec.answer_shape).replace("0", "<number>")
    return [*instructions, f"{instruction} {ANSWER_TEMPLATE_PREFIX}return {template}"]


def format_correct_answer(exercise: Exercise[Any], exercise_spec: ExerciseSpec) -> str:
    """Return the source of the value that the solved workbook returns for a non-function exercise.

    This is the grading guide of a written exercise, the correct key or keys of a choice, or the
    rounded by-hand result for SOLUTIONS_STUDENT_ID.
    """
    if exercise_spec.kind == ExerciseKind.WRITTEN:
        return repr(exercise_spec.grading_guide)
    value = exercise_spec.expected[exercise_spec.get_case_index(SOLUTIONS_STUDENT_ID)]["value"]
    if exercise_spec.kind == ExerciseKind.CHOICE and not exercise_spec.select_all:
        return repr(value[0])
    return format_value(value, exercise.places or 0)


def join_lines(*lines: str) -> str:
    """Join the non-empty `lines` with newlines."""
    return "\n".join(filter(None, lines))


def join_blocks(blocks: Iterable[str]) -> str:
    """Join top-level blocks of code with two blank lines, and end with a newline."""
    return "\n\n\n".join(block.rstrip() for block in blocks) + "\n"


def format_docstring(content: str) -> str:
    """Return `content` as a triple-quoted literal, with the closing quotes on their own line."""
    escaped_content = content.rstrip().replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    return f'"""{escaped_content}\n"""'
