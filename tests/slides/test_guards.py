"""The rule for guards: strike out each `checks.require_…` line, and the slide still runs."""

import ast
import doctest
import inspect
import math
import re
import sys
from importlib import import_module

import pytest

from purelr.slides import checks, descent, logistic, multivariate, softmax, univariate, vectors
from support import ROOT

DIRECTORY = ROOT / "purelr" / "slides"
FORMULAS = sorted({p.stem for p in DIRECTORY.glob("*.py")} - {"__init__", "checks", "precision"})
GUARD_PATTERN = re.compile(r"(?m)^ +checks\.require_\w+\(.*\)\n")


def strip_guards(name):
    return GUARD_PATTERN.sub("", (DIRECTORY / f"{name}.py").read_text(encoding="utf-8"))


@pytest.fixture
def import_unguarded(tmp_path, monkeypatch):
    """Import a module from a copy of the slides that has no guards, and an empty checks.py."""
    (tmp_path / "bare").mkdir()
    for path in DIRECTORY.glob("*.py"):
        text = "" if path.stem == "checks" else strip_guards(path.stem)
        (tmp_path / "bare" / path.name).write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    yield lambda name: import_module(f"bare.{name}")
    for name in [name for name in sys.modules if name.split(".")[0] == "bare"]:
        del sys.modules[name]


@pytest.mark.parametrize("name", FORMULAS)
def test_doctests_pass_without_guards(import_unguarded, name):
    failed, attempted = doctest.testmod(import_unguarded(name))
    assert attempted and not failed


@pytest.mark.parametrize("name", FORMULAS)
def test_slides_raise_only_through_guards(name):
    for node in ast.walk(ast.parse(strip_guards(name))):
        assert not isinstance(node, (ast.Raise, ast.Assert, ast.Try))
        assert not (isinstance(node, ast.Name) and node.id == "checks")


def test_unguarded_copy_accepts_invalid_label(import_unguarded):
    assert import_unguarded("logistic").update([0], [1], y=2, alpha=1) == [1.5]


def test_guards_return_none():
    used = re.findall(
        r"checks\.(\w+)\(", "".join(p.read_text("utf-8") for p in DIRECTORY.glob("*.py"))
    )
    for name in used:
        assert inspect.signature(getattr(checks, name)).return_annotation is None, name


@pytest.mark.parametrize("name", FORMULAS)
def test_every_variable_is_used_without_guards(name):
    tree = ast.parse(strip_guards(name))
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        assigned = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        assigned |= {parameter.arg for parameter in function.args.args}
        used = {node.id for node in names if isinstance(node.ctx, ast.Load)}
        assert assigned - used <= {"_"}, function.name


@pytest.mark.parametrize(
    "function, arguments, message",
    [
        (multivariate.cost, ([0], [[1]] * 3, [1] * 4), "X has 3 rows, but y has 4 values"),
        (vectors.transpose, ([[1, 2], [3]],), "row 0 has 2 entries, but row 1 has 1"),
        (univariate.gradient_descent, ([1], [1], -2), "alpha must be above 0, not -2"),
        (univariate.gradient_descent, ([0], [2], 3), "the cost has risen from 2 to 8"),
    ],
)
def test_guard_message_names_offending_values(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_inf_and_nan_propagate():
    assert vectors.dot([1e200], [1e200]) == math.inf
    assert univariate.cost(0, 1e200, [1.0], [0]) == math.inf
    assert descent.step([0], [1e300], 1e300) == [-math.inf]
    assert logistic.update([0, 0], [1, 1e300], 1, 1e300)[1] == math.inf
    nan = math.nan
    results = [
        logistic.sigmoid(nan),
        logistic.probability([nan], [1], 0),
        logistic.probability([nan], [1], 1),
        logistic.cost([nan], [[1]], [0]),
        logistic.cross_entropy([nan], [[1]], [1]),
        *softmax.softmax([0, nan]),
        softmax.cost([[0], [nan]], [[1]], [0]),
        *multivariate.gradient([0], [[1]], [nan]),
    ]
    assert all(map(math.isnan, results))
