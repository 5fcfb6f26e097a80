"""An autograder that names the student's mistake. It knows nothing of regression.

An assignment and students' code go in. Scores, feedback and grades come out. An assignment file
needs only the names that are exported here. Read spec.py first, and then pipeline.py.

    authoring/    assignment file → validated spec → handout
    submission/   files, archives and notebooks → source statements; runs nothing
    sandbox/      statements and cases → outcomes; decides nothing
    scoring/      outcomes → scores and flags; imports neither feedback nor repair
    feedback/     scores and outcomes → verdicts, messages and hints
    repair/       searches for a minimal edit that makes an answer pass
    classroom/    a download → students → grades → gradebook and feedback files

The stages share these modules:

    spec.py, spec_json.py   an assignment as immutable data, and as cases.json
    pipeline.py             passes one submission through the stages
    policy.py               what the reader of a result may see
    outcome.py              the result of one call
    comparison.py           whether an outcome is correct
    serialization.py        arguments and return values as JSON
    value_formatting.py     the same values as Python source
    instrumentation.py      the rewrite that lets a non-terminating loop be aborted
"""

__all__ = [
    "Assignment",
    "Mistake",
    "by_hand",
    "choice",
    "exercise",
    "find_the_bug",
    "given",
    "written",
]

TYPE_CHECKING = False  # the child process imports this package, and importing typing is slow
if TYPE_CHECKING:
    from .authoring.assignment import (
        Assignment,
        Mistake,
        by_hand,
        choice,
        exercise,
        find_the_bug,
        given,
        written,
    )


def __getattr__(name: str) -> object:
    """Import the authoring API on first use. A handout's copy of purelr does not contain it."""
    if name not in __all__:
        raise AttributeError(f"module 'purelr.grading' has no attribute '{name}'")
    from .authoring import assignment

    return getattr(assignment, name)
