"""Linear and logistic regression in pure Python, to read beside the slides.

Start with `slides`, which has the formulas. README.md in this directory describes the rest:

    data       reads a table, and turns its columns into a data set
    fitting    fits a model to a data set, and reports on it
    study      lessons, figures and the page
    course     the built-in exercises
    grading    checks answers to exercises, and grades a class
    common     utilities that the other packages share
    cli        the commands; only this package prints
"""

import sys

__version__ = "0.4.0"
__all__ = ["LinearRegression", "LogisticRegression", "check", "hint"]

# An older Python would fail later, with a SyntaxError. MicroPython reports 3.4.
if sys.version_info[:2] < (3, 11) and sys.implementation.name != "micropython":  # noqa: UP036
    raise SystemExit(
        "purelr needs Python 3.11 or later, and this is " + sys.version.split()[0] + "."
    )

TYPE_CHECKING = False  # importing typing is slow, and MicroPython does not have it
if TYPE_CHECKING:
    from .cli.notebook import check, hint
    from .fitting.estimators import LinearRegression, LogisticRegression


def __getattr__(name: str) -> object:
    """Import the public names on first use, so that importing `slides` loads nothing else."""
    if name in ("LinearRegression", "LogisticRegression"):
        from .fitting import estimators

        return getattr(estimators, name)
    if name in ("check", "hint"):
        from .cli import notebook

        return getattr(notebook, name)
    raise AttributeError(f"module 'purelr' has no attribute '{name}'")
