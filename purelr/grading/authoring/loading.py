"""Execute an assignment file, and build its validated spec. Any error becomes one ValueError."""

__lazy_modules__ = ["importlib.metadata"]

import _thread
import ast
import importlib.metadata
import os
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager, redirect_stdout
from dataclasses import replace
from functools import cache

from ..spec import MAX_STORED_MISTAKES, AssignmentSpec, ExerciseSpec
from . import validation, workbook
from .assignment import Assignment, execute_assignment_file
from .build import assemble_spec, build_exercise_spec
from .dependency_analysis import find_imported_modules, find_module_origin
from .reproducibility import require_same_cases, start_other_processes

LOAD_TIMEOUT_SECONDS = 60.0  # for executing the file, or for one exercise and all its mutants


def load_assignment_file(path: str) -> tuple[Assignment, AssignmentSpec]:
    """Execute the file at `path`, and return its ASSIGNMENT and that assignment's spec."""
    with open(path, "rb") as file:
        content = file.read()
    if content.lstrip().startswith(b"{"):
        raise ValueError(f"{path} is not an assignment. Give the instructor's .py file.")
    absolute_path = os.path.abspath(path)
    # A known mistake may take log(0) on purpose, and NumPy would warn of it in every case.
    warnings.filterwarnings("ignore", category=RuntimeWarning, module="assignment$")
    # A relative entry has one meaning here, and another in the assignment's directory.
    search_path = list(dict.fromkeys([*map(os.path.abspath, sys.path), *sys.path]))
    with ExitStack() as cleanup:
        with guard_instructor_code(path):
            tree = ast.parse(content, absolute_path)
            processes = cleanup.enter_context(
                start_other_processes(absolute_path, tree, search_path)
            )
            assignment = execute_assignment_file(tree, absolute_path)
        spec = build_validated_spec(assignment, path)
        with guard_instructor_code(path):
            require_same_cases(assignment, processes)
    return assignment, spec


def build_validated_spec(assignment: Assignment, path: str) -> AssignmentSpec:
    """Validate `assignment`, which the file at `path` defines, and return its complete spec."""
    with guard_instructor_code(path):
        validation.validate_assignment(assignment)
        files = validation.read_data_files(assignment)
    exercise_specs = []
    for exercise in assignment.student_exercises:
        with guard_instructor_code(path, exercise.name):
            validation.validate_exercise_options(exercise)
            exercise_spec = build_exercise_spec(exercise, assignment)
            validation.validate_exercise_spec(exercise, exercise_spec, assignment)
            exercise_specs.append(
                precompute_derived_mistakes(exercise_spec) if files else exercise_spec
            )
    with guard_instructor_code(path):
        spec = assemble_spec(assignment, exercise_specs)
        spec = replace(spec, files=files, packages=find_required_packages(assignment))
        solved_workbook = workbook.render_workbook(assignment, spec, solved=True)
    validation.validate_solved_workbook(spec, solved_workbook, path)
    return spec


def precompute_derived_mistakes(exercise_spec: ExerciseSpec) -> ExerciseSpec:
    """Return a copy of `exercise_spec` whose derived mistakes have precomputed outcomes.

    Only the first MAX_STORED_MISTAKES are kept. Their mutants may open data files, so call this
    while the current directory is that of the assignment file.
    """
    signatures = [
        signature._replace(outcomes=list(signature.outcomes))
        for signature in exercise_spec.get_derived_mistakes()[:MAX_STORED_MISTAKES]
    ]
    return replace(exercise_spec, get_derived_mistakes=signatures.copy)


def find_required_packages(assignment: Assignment) -> dict[str, str]:
    """Return the installed version of each package that students need, by distribution name.

    These are the third-party packages in `assignment.imports` or imported by a given function.
    """
    module_names = list(assignment.imports)
    for given in assignment.given_functions:
        module_names += find_imported_modules(given.function)
    # Third-party modules are in a directory named site-packages or dist-packages.
    third_party_names = [
        name for name in module_names if "-packages" in (find_module_origin(name) or "")
    ]
    package_names = [
        scan_installed_distributions().get(name, [name])[0] for name in third_party_names
    ]
    return {
        name: distribution.version
        for name in package_names
        for distribution in importlib.metadata.distributions(name=name)
    }


@cache
def scan_installed_distributions() -> Mapping[str, list[str]]:
    """Return the names of the installed distributions, by top-level module. The scan is slow."""
    return importlib.metadata.packages_distributions()


@contextmanager
def guard_instructor_code(path: str, exercise_name: str = "") -> Iterator[None]:
    """Run the block in the directory of `path`, with a timeout and with stdout sent to stderr.

    An exception or a timeout is raised as a ValueError that names `path` and `exercise_name`. For
    an exception, it also names the innermost line of `path` in the traceback, if any.
    """
    absolute_path = os.path.abspath(path)
    location = f"{path}, exercise {exercise_name}" if exercise_name else path
    timer = threading.Timer(LOAD_TIMEOUT_SECONDS, _thread.interrupt_main)
    with chdir(os.path.dirname(absolute_path)), redirect_stdout(sys.stderr):
        try:
            timer.start()
            yield
        except KeyboardInterrupt:
            timer.join(0.2)
            if timer.is_alive():  # the timer has not fired, so the user pressed Ctrl-C
                raise
            raise ValueError(
                f"{location}: still running after {LOAD_TIMEOUT_SECONDS:g} s. Is a loop endless?"
            ) from None
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            line_numbers = [frame.lineno for frame in frames if frame.filename == absolute_path]
            if line_numbers:
                location += f", line {line_numbers[-1]}"
            type_prefix = "" if type(error) is ValueError else f"{type(error).__name__}: "
            raise ValueError(f"{location}: {type_prefix}{str(error).rstrip('.')}.") from None
        finally:
            timer.cancel()
