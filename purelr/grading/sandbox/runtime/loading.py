"""Execute a student's files one statement at a time. A failed statement leaves a diagnostic."""

from __future__ import annotations

import ast

from ...submission.statements import (
    COMPILER_FLAGS,
    build_main_block,
    is_constant_or_plain_def,
    is_stub,
    iter_referenced_names,
    parse_cell,
)
from .access_policy import TRUSTED_FILENAME
from .dependencies import adapt_signature
from .exception_info import build_exception_info, get_undefined_name
from .imports import has_import_statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    from ...submission.statements import Compiler, Statement
    from .program import LoadedFile, Program
    from .protocol import DiagnosticInfo, Job, LoadStep

PARSING_TIMEOUT_SECONDS = 10
UNPARSABLE_REASON = "it is too large, or it has too many syntax errors."
SKIPPED_MESSAGE = (
    "Some code outside your functions is slow, or was stopped. So the lines that only try your "
    "functions out were not run."
)
REBOUND_MESSAGE = (
    "{location} gives {name} another value, but your functions need the old one. That costs no "
    "points. But in the notebook they fail once that cell has run, so use another name there."
)


class Loader:
    """Parses and executes the files of a Program, and collects diagnostics."""

    def __init__(
        self, program: Program, job: Job, begin_step: Callable[[LoadStep, float], None]
    ) -> None:
        """Create the loader. `begin_step(step, timeout_seconds)` runs before each timed step."""
        self.program, self.job, self.begin_step = program, job, begin_step
        self.files = program.find_relevant_files()
        self.diagnostics: list[DiagnosticInfo] = []
        self.statements_to_skip: set[Statement] = set()
        self.has_skipped_statement = False
        # For a statement that failed because an earlier one left a name undefined, the first error.
        self.root_causes: dict[Statement, DiagnosticInfo] = {}
        self.early_statements: set[Statement] = set()  # those that failed on an undefined name
        self.reported_causes: set[str] = set()
        self.started_files: set[LoadedFile] = set()
        self.step_stack: list[LoadStep] = []  # a statement may import a file, which has its own
        self.given_namespaces: dict[LoadedFile, dict[str, Any]] = {}  # the globals of given code

    def parse_files(self, compiler: Compiler) -> None:
        """Parse each file, and compile its statements with `compiler`. No student code runs.

        A file whose parsing was aborted earlier only gets a diagnostic. If the job skips unneeded
        statements, also compute `statements_to_skip`.
        """
        for file in self.files:
            key = str(file.index)
            if key in self.job["aborted_steps"]:
                text = f"{file.name} was not read: {UNPARSABLE_REASON}"
                self.diagnostics.append({"kind": "unread", "text": text})
                continue
            self.begin_step({"key": key, "location": file.name}, PARSING_TIMEOUT_SECONDS)
            for cell, source in file.cells.items():
                statements = parse_cell(cell, source, compiler)
                if file.kind == "notebook":
                    statements = drop_redefinitions_in_invalid_cell(statements, file)
                self.add_statements(file, statements)
                if file.kind != "notebook" and "__main__" in source:
                    for statement in statements:
                        file.main_block += build_main_block(statement, compiler)
        if self.job["skips_unneeded"]:
            # Few submissions need it, and __lazy_modules__ would not defer it before Python 3.15.
            from ...submission.slicing import find_unneeded_statements

            self.statements_to_skip = find_unneeded_statements(
                [file.statements for file in self.files], set(self.program.exercises)
            )

    def add_statements(self, file: LoadedFile, statements: list[Statement]) -> None:
        """Append `statements` to `file`, except for stubs and redefinitions of a given name.

        A stub is only recorded in `program.stubs`, so that it never replaces an earlier answer.
        """
        for statement in statements:
            name = statement.bound_names[0] if len(statement.bound_names) == 1 else ""
            if self.is_stub(statement):
                self.program.stubs.add(name)
            elif name not in self.job["given_sources"]:
                file.statements.append(statement)

    def is_stub(self, statement: Statement) -> bool:
        """Whether `statement` defines an exercise as it was handed out."""
        exercise = self.program.exercises.get("".join(statement.bound_names[:1]))
        return exercise is not None and is_stub(statement.node, exercise["buggy_source"])

    def execute_files(self) -> None:
        """Execute the files, and then make each answer available in the files that lack it.

        A %%writefile file runs only if it is imported, or if it can supply a missing answer.
        """
        for file in self.files:
            if file.kind != "writefile" or self.can_supply_missing_answer(file):
                self.execute_file(file)
        for name in self.program.exercises:
            for _, function in self.program.find_answers(name)[:1]:
                for file in self.files:
                    if name not in file.namespace:
                        file.namespace[name] = function
                        file.injected_names.add(name)
        for file in self.started_files:
            self.inject_answers_into_given_code(file)
        if self.has_skipped_statement:
            self.diagnostics.append({"kind": "skipped", "text": SKIPPED_MESSAGE})

    def can_supply_missing_answer(self, file: LoadedFile) -> bool:
        """Whether `file` defines an exercise for which no executed file has an answer."""
        names = {name for statement in file.statements for name in statement.bound_names}
        return not all(map(self.program.find_answers, names & self.program.exercises.keys()))

    def import_student_file(
        self, module_name: str, importer_globals: dict[str, Any] | None
    ) -> ModuleType | None:
        """Return the student's module `module_name`, executed once, or None if no file matches.

        The file that owns `importer_globals` is excluded, and a .py file takes precedence over a
        notebook.
        """
        candidates = [
            file
            for file in self.files
            if file.is_importable_as(module_name) and file.namespace is not importer_globals
        ]
        if not candidates:
            return None
        file = min(candidates, key=lambda candidate: candidate.kind == "notebook")
        self.execute_file(file)
        if self.step_stack:  # resume the statement that has the import
            self.begin_step(self.step_stack[-1], self.job["timeout_seconds"])
        return file.module

    def execute_file(self, file: LoadedFile) -> None:
        """Execute the trusted code and the statements of `file`, unless it was already started.

        A failed statement is recorded in `program.load_errors`, and in `diagnostics` if it is
        reportable and has a new cause.
        """
        if file in self.started_files:
            return
        self.started_files.add(file)
        trusted_values = self.execute_trusted_code(file)
        protected_values = dict(trusted_values)
        file.namespace.update(protected_values)
        failures: dict[Statement, DiagnosticInfo] = {}
        for index, statement in enumerate(file.statements):
            old_values = file.history.get_values(statement)
            failure = self.execute_statement(file, statement, f"{file.index}.{index}")
            for name in self.job["reference_overrides"]:
                if (answer := file.namespace.get(name)) is not protected_values[name]:
                    protected_values[name] = adapt_signature(trusted_values[name], answer)
            file.namespace.update(protected_values)
            file.history.record_changes(index, old_values)
            self.inject_answers_into_given_code(file)
            if failure:
                failures[statement] = failure
                cause = self.root_causes.get(statement, failure)
                self.program.load_errors.update(dict.fromkeys(statement.bound_names, cause))
        self.supply_missing_names(file, failures)
        file.namespace.update(protected_values)
        for statement, failure in failures.items():
            cause = self.root_causes.get(statement, failure)
            is_new_cause = cause["text"] not in self.reported_causes
            if is_new_cause and self.should_report_failure(failure, statement, file):
                self.reported_causes.add(cause["text"])
                self.diagnostics.append(failure)
        for rebinding in file.history.restore_unusable_names():
            if file.kind == "notebook":
                text = REBOUND_MESSAGE.format(location=rebinding.location, name=rebinding.name)
                self.diagnostics.append({"kind": "rebound", "text": text})

    def supply_missing_names(
        self, file: LoadedFile, failures: dict[Statement, DiagnosticInfo]
    ) -> None:
        """Execute the statements that bind a name which a function needs, if it is still undefined.

        They come from the block under `if __name__ == "__main__"` or, as a notebook's cells may be
        run in any order, from those in `failures` that lacked a name. A success leaves `failures`.
        """
        candidates = file.main_block
        if file.kind == "notebook":
            candidates = [statement for statement in failures if statement in self.early_statements]
        needed_names, needed_indexes = set(self.program.exercises), []
        for index, statement in reversed(list(enumerate(candidates))):
            missing_names = set(statement.bound_names) - file.namespace.keys()
            is_needed = any(
                name in needed_names or file.history.find_readers(name) for name in missing_names
            )
            if is_needed and statement.code and not self.is_stub(statement):
                needed_names.update(iter_referenced_names(statement.code))
                needed_indexes.append(index)
        for index in reversed(needed_indexes):
            statement = candidates[index]
            if not self.execute_statement(file, statement, f"{file.index}.late.{index}"):
                failures.pop(statement, None)
                for name in statement.bound_names:
                    self.program.load_errors.pop(name, None)

    def execute_trusted_code(self, file: LoadedFile) -> dict[str, Any]:
        """Execute the given code and reference overrides for `file`, and return {name: value}."""

        def execute_source(source: str, namespace: dict[str, Any]) -> None:
            code = compile(source, TRUSTED_FILENAME, "exec", COMPILER_FLAGS, dont_inherit=True)
            exec(code, namespace)

        given_namespace = self.given_namespaces[file] = {"__name__": "assignment"}
        for source in self.job["given_sources"].values():
            execute_source(source, given_namespace)
        values = {name: given_namespace[name] for name in self.job["given_sources"]}
        for name, source in self.job["reference_overrides"].items():
            reference_namespace = {"__name__": "assignment", **values}
            execute_source(source, reference_namespace)
            values[name] = reference_namespace[name]
        return values

    def inject_answers_into_given_code(self, file: LoadedFile) -> None:
        """Copy the answers in `file` to the globals of its given code, which may call them."""
        if self.job["given_sources"]:
            for name in self.program.exercises.keys() & file.namespace.keys():
                self.given_namespaces[file][name] = file.namespace[name]

    def execute_statement(
        self, file: LoadedFile, statement: Statement, step_key: str
    ) -> DiagnosticInfo | None:
        """Execute `statement` in the namespace of `file`, and return a diagnostic if it fails.

        A statement that is invalid, or whose `step_key` was aborted earlier, returns its diagnostic
        without running. Return None if it succeeds or is skipped as unneeded.
        """
        if statement.error:
            kind, text = statement.error
            return {"kind": kind, "text": text}
        assert statement.code
        if step_key in self.job["aborted_steps"]:
            return {"kind": "stopped", "text": self.job["aborted_steps"][step_key]}
        namespace = file.namespace
        if is_constant_or_plain_def(statement.node):
            exec(statement.code, namespace)
            return None
        if statement in self.statements_to_skip:
            self.has_skipped_statement = True
            return None
        step: LoadStep = {"key": step_key, "location": statement.location}
        self.begin_step(step, self.job["timeout_seconds"])
        self.step_stack.append(step)
        answers = {name: namespace[name] for name in self.program.exercises if name in namespace}
        try:
            exec(statement.code, namespace)
        except BaseException as error:
            info = build_exception_info(self.program, error)
            undefined_name = get_undefined_name(error)
            if undefined_name:
                self.early_statements.add(statement)
            if root_cause := self.program.load_errors.get(undefined_name):
                self.root_causes[statement] = root_cause
            return {"kind": "raised", "text": f"{statement.location}: {info['text']}"}
        finally:
            self.step_stack.pop()
            # A statement such as `dot = dot(a, b)` must not replace the answer with its result.
            for name, function in answers.items():
                if not callable(namespace.get(name)):
                    namespace[name] = function
        return None

    def should_report_failure(
        self, failure: DiagnosticInfo, statement: Statement, file: LoadedFile
    ) -> bool:
        """Whether to show the `failure` of `statement` to the student.

        Two expected failures are suppressed: an IPython command in a notebook, and a forbidden
        import that is also in the given code.
        """
        node = statement.node
        if isinstance(node, ast.Import | ast.ImportFrom):
            module_name = getattr(node, "module", None) or node.names[0].name
            is_allowed = module_name.partition(".")[0] in self.job["allowed_imports"]
            given_source = "\n".join(self.job["given_sources"].values())
            return is_allowed or not has_import_statement(given_source, module_name)
        return not (failure["kind"] == "notebook-command" and file.kind == "notebook")


def drop_redefinitions_in_invalid_cell(
    statements: list[Statement], file: LoadedFile
) -> list[Statement]:
    """Return a cell's `statements`, excluding redefinitions if the cell has a syntax error.

    IPython runs no part of such a cell, so it must not replace what `file` has already defined.
    """
    if all(statement.is_parsed for statement in statements):
        return statements
    defined_names = {
        name for statement in file.statements if statement.node for name in statement.bound_names
    }
    return [
        statement
        for statement in statements
        if not statement.node or defined_names.isdisjoint(statement.bound_names)
    ]
