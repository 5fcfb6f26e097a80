"""A student's files, and the functions that they define. A tool receives them as a Program."""

from __future__ import annotations

import ast
import re
from types import CodeType, FrameType, ModuleType

from ...submission.statements import get_first_line_number
from .access_policy import STUDENT_MODULE_PREFIX, TRUSTED_FILENAME
from .bindings import BindingHistory
from .calls import call_function
from .imports import find_import_candidates

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection
    from typing import Any

    from ...outcome import Outcome
    from ...submission.statements import Statement
    from .calls import ExceptionInfoBuilder
    from .protocol import DiagnosticInfo, Job, JobFile

STUDENT_ID_PATTERN = re.compile(r"(?m)^STUDENT_ID *(?::[ \w]+)?=(.*?)(?:#.*)?$")
MAX_STUDENT_ID_LENGTH = 100
# An LMS may rename work.py to work-1.py or work (2).py, and Notepad may save it as work.py.txt.
MODULE_PATH_TEMPLATE = r"(?:^|/){}(?:-[\w-]+| ?\(\d+\))?\.(?i:py|ipynb)(?i:\.txt|\.json)?$"


class AnswerKey:
    """Identifies one answer in a Program: the exercise's name, and the file that defines it."""

    def __init__(self, name: str, file_index: int) -> None:
        self.name, self.file_index = name, file_index


class LoadedFile:
    """The source, statements and module of one file, or of several files with identical code."""

    def __init__(self, index: int, job_file: JobFile, exercise_names: Collection[str]) -> None:
        self.index = index
        self.file_names = job_file["names"]
        self.name = self.file_names[0]
        self.kind = job_file["kind"]
        self.cells = job_file["cells"]  # source code, by cell label
        self.source = "\n".join(self.cells.values())
        self.statements: list[Statement] = []
        self.main_block: list[Statement] = []  # those under `if __name__ == "__main__"`
        self.injected_names: set[str] = set()  # the exercises whose answer is another file's
        self.module = ModuleType(f"{STUDENT_MODULE_PREFIX}{index}")
        self.namespace = vars(self.module)
        self.history = BindingHistory(self.module, self.statements, exercise_names)
        self.namespace["__file__"] = self.name.rpartition("/")[2]
        if self.kind == "notebook":  # as in IPython
            self.namespace.update(__name__="__main__", display=print)

    def contains_identifier(self, identifier: str) -> bool:
        """Whether `identifier` is a whole token in the source, even in a comment or a string."""
        return identifier in self.source and bool(re.search(rf"\b{identifier}\b", self.source))

    def is_importable_as(self, module_name: str) -> bool:
        """Whether `module_name` names this file, ignoring a suffix such as "-1" or " (2)"."""
        pattern = MODULE_PATH_TEMPLATE.format(re.escape(module_name))
        return any(module_name in name and re.search(pattern, name) for name in self.file_names)

    def extract_student_id(self) -> str:
        """Return the last non-empty STUDENT_ID in the source, case-folded, or "".

        It is matched as text, so that 012345, curly quotes and missing quotes are all accepted.
        """
        values = [value.strip(" \t\"'‘’“”;") for value in STUDENT_ID_PATTERN.findall(self.source)]
        student_id = next(filter(None, reversed(values)), "")
        return student_id.casefold()[:MAX_STUDENT_ID_LENGTH].encode(errors="replace").decode()


class Program:
    """All the files of one submission, with look-ups between their functions and their source."""

    def __init__(self, job: Job) -> None:
        self.exercises = job["exercises"]
        self.files = [
            LoadedFile(index, job_file, self.exercises)
            for index, job_file in enumerate(job["files"])
        ]
        # A cell's label is also the `co_filename` of its code.
        self.files_by_cell = {cell: file for file in self.files for cell in file.cells}
        self.load_errors: dict[str, DiagnosticInfo] = {}  # why a name is undefined
        self.stubs: set[str] = set()
        self.line_cache: dict[str, list[str]] = {}  # by cell label

    def find_relevant_files(self) -> list[LoadedFile]:
        """Return the files that mention an exercise, and then the files that those import."""
        relevant = [
            file for file in self.files if any(map(file.contains_identifier, self.exercises))
        ]
        for importer in relevant:  # imported files extend the list
            if other_files := [file for file in self.files if file not in relevant]:
                dotted_names = find_import_candidates(importer.source)
                names = {name for dotted_name in dotted_names for name in dotted_name.split(".")}
                relevant += [file for file in other_files if any(map(file.is_importable_as, names))]
        return relevant

    def find_answers(self, name: str) -> list[tuple[LoadedFile, Any]]:
        """Return (file, function) for each distinct callable that a file binds to `name`.

        A function that several files import is paired with the file that defines it. A %%writefile
        file counts only if no earlier file has an answer.
        """
        answers_by_id: dict[int, tuple[LoadedFile, Any]] = {}
        for file in self.files:
            if file.kind == "writefile" and answers_by_id:  # it counts only as the sole answer
                break
            function = file.namespace.get(name)
            if callable(function) and name not in file.injected_names:
                is_defining_file = getattr(function, "__globals__", None) is file.namespace
                if is_defining_file or id(function) not in answers_by_id:
                    answers_by_id[id(function)] = file, function
        return list(answers_by_id.values())

    def get_function(self, answer: AnswerKey) -> Any:
        """Return the function that `answer` identifies, or None if it is undefined."""
        return self.files[answer.file_index].namespace.get(answer.name)

    def find_definition(self, function: Any) -> Statement | None:
        """Return the student's top-level statement that defines `function`, or None."""
        code = get_code_object(function)
        if code is None or code.co_filename not in self.files_by_cell:
            return None
        return self.find_statement(code.co_filename, code.co_firstlineno)

    def find_statement(self, cell: str, line_number: int) -> Statement | None:
        """Return the valid top-level statement of `cell` that contains `line_number`, if any."""
        for statement in self.files_by_cell[cell].statements:
            node = statement.node
            if statement.cell == cell and node and line_number <= (node.end_lineno or 0):
                return statement if line_number >= get_first_line_number(node) else None
        return None

    def get_line(self, cell: str, line_number: int) -> str:
        """Return the source line with this 1-based number, or "" if `cell` has no such line."""
        if cell not in self.line_cache:
            self.line_cache[cell] = self.files_by_cell[cell].cells[cell].split("\n")
        return "".join(self.line_cache[cell][line_number - 1 : line_number])

    def call_function(
        self,
        exercise_name: str,
        function: Any,
        packed_arguments: list[Any],
        exception_info_builder: ExceptionInfoBuilder | None = None,
    ) -> Outcome:
        """Call `function` on `packed_arguments`, and return the outcome, catching any exception.

        The options `in_place` and `compares_arguments` come from the exercise `exercise_name`.
        """
        exercise = self.exercises[exercise_name]
        return call_function(
            function,
            packed_arguments,
            exercise["in_place"],
            exercise["compares_arguments"],
            exception_info_builder,
            BaseException,
        )

    def is_student_or_trusted_code(self, code: CodeType) -> bool:
        """Whether `code` comes from the submission or the assignment, and not from a library."""
        return code.co_filename in self.files_by_cell or code.co_filename == TRUSTED_FILENAME

    def find_abort_location(self, frame: FrameType | None) -> str:
        """Return the source location to report for an abort in the call stack of `frame`.

        That is the innermost running `while` loop of student code, or else the innermost line of
        student code, or else "".
        """
        innermost_location = ""
        while frame:
            cell = frame.f_code.co_filename
            if cell in self.files_by_cell:
                line_number = frame.f_lineno or frame.f_code.co_firstlineno
                statement = self.find_statement(cell, line_number)
                if loop_line_number := find_enclosing_while_line(statement, line_number):
                    return f"{cell}, line {loop_line_number}"
                innermost_location = innermost_location or f"{cell}, line {line_number}"
            frame = frame.f_back
        return innermost_location


def get_code_object(function: Any) -> CodeType | None:
    """Return the code object of `function.__wrapped__` or else of `function`, or None."""
    return getattr(getattr(function, "__wrapped__", function), "__code__", None)


def get_parameter_names(function: Any) -> list[str]:
    """Return the names of the positional parameters of `function`, or [] if it has no code."""
    code = get_code_object(function)
    return list(code.co_varnames[: code.co_argcount]) if code else []


def find_enclosing_while_line(statement: Statement | None, line_number: int) -> int | None:
    """Return the line number of the innermost `while` around `line_number`, or None."""
    nodes = ast.walk(statement.node) if statement and statement.node else ()
    first_lines = [
        node.lineno
        for node in nodes
        if isinstance(node, ast.While) and node.lineno <= line_number <= (node.end_lineno or 0)
    ]
    return max(first_lines, default=None)
