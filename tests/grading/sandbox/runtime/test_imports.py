"""Allowed modules work completely in the sandbox, and other modules cannot be imported."""

import sys

import pytest

from grading.sample_assignment import DOUBLE
from grading.sandbox.runner_helpers import (
    call_answer,
    get_load_diagnostics,
    get_outcome,
    get_return_value,
    load_code,
    with_both_runners,
)
from purelr.grading.sandbox.runner import GraderError
from purelr.grading.sandbox.runtime.imports import is_blocked_module
from purelr.grading.serialization import pack_value


def test_docstring_in_given_code_is_not_treated_as_import():
    source = 'def two():\n    """Two,\n    from the important table."""\n    return 2'
    assert get_return_value("def double(x): return two() * x", given_sources={"two": source}) == 6


def test_module_imported_by_given_code_is_forbidden_to_student():
    source = "import csv\ndef get_quoting(): return csv.QUOTE_ALL\n"
    code = f"{source}def double(x): return csv.QUOTE_ALL"
    exception = get_outcome(code, given_sources={"get_quoting": source})["exception"]
    assert exception["cause"] == "lost" and "importing csv is not allowed" in exception["text"]


@pytest.mark.parametrize(
    "module_name, expression",
    [
        ("collections", "collections.Counter('aab').most_common(1), collections.UserDict().copy()"),
        ("dataclasses", "dataclasses.asdict(dataclasses.dataclass(type('P', (), {}))())"),
        ("datetime", "datetime.datetime.strptime('2020', '%Y')"),
        ("decimal", "f'{decimal.Decimal(1).exp():.2f}', 'é'.encode('cp1252')"),
        ("fractions", "fractions.Fraction('1/3').limit_denominator(2)"),
        ("functools", "functools.singledispatch(abs)(1)"),
        ("random", "random.seed('a'), random.sample(range(9), 2)"),
        ("statistics", "statistics.mode([1]), statistics.stdev([1.0, 2.0])"),
        ("typing", "typing.NamedTuple('P', [('x', typing.List[int])])([1])"),
    ],
)
def test_allowed_module_can_import_dependencies_on_first_use(module_name, expression):
    code = f"def double(x):\n    import {module_name}\n    {expression}\n    return 2 * x\n"
    assert get_return_value(code, allowed_imports=[module_name]) == 6


def test_numpy_submodules_work_in_locked_sandbox():
    numpy = pytest.importorskip("numpy")
    code = """
        import numpy as np
        from numpy.polynomial import polynomial
        def double(x):
            return [
                [str(x.dtype), x.shape],
                np.median(x),
                np.unique([2, 1, 2]),
                np.linalg.solve([[2, 0], [0, 4]], [2, 2]),
                np.loadtxt("points.csv", delimiter=","),
                np.genfromtxt("points.csv", delimiter=",")[1],
                0 <= np.random.rand() < 1 > np.random.default_rng().random(),
                getattr(np, "f" + "ft").rfft([1, 1]).real,
                polynomial.polyval(2, [1, 1]),
                str(np.log(np.zeros(1))),
                np.testing.assert_allclose(x, x),
            ]
        """
    array = pack_value(numpy.array([[1, 5, 2]], dtype="int32"))
    files = {"points.csv": b"1,2\r\n3,4\r\n"}
    values = get_return_value(code, array, allowed_imports=["numpy"], files=files)
    assert values[:6] == [["int32", [1, 3]], 2, [1, 2], [1, 0.5], [[1, 2], [3, 4]], [3, 4]]
    assert values[6:] == [True, [2, 0], 3, "[-inf]", None]


def test_array_argument_is_unpacked_without_student_import():
    array = pack_value(pytest.importorskip("numpy").array([1, 2]))
    code = "def double(x): return 2 * x"
    assert get_return_value(code, array, allowed_imports=["numpy"]) == [2, 4]


def test_allowing_numpy_does_not_expose_other_installed_modules():
    pytest.importorskip("numpy")
    statements = [
        "import pytest",
        "__import__('pytest', globals(), None, [])",
        "import purelr.course",
        "eval('__import__(\"pytest\")', {'__name__': 'numpy'})",
        "import numpy.f2py.__main__",
    ]
    diagnostics = get_load_diagnostics("\n".join([*statements, DOUBLE]), allowed_imports=["numpy"])
    assert [diagnostic.kind for diagnostic in diagnostics] == ["raised"] * len(statements)


@pytest.fixture
def slow_package(tmp_path, monkeypatch):
    """Install the package `slow`. It and its lazily imported submodule each take 0.15 s of CPU."""
    spin = "import time\nend = time.process_time() + 0.15\nwhile time.process_time() < end: pass\n"
    lazy_function = "def two():\n    from .part import TWO\n    return TWO"
    (tmp_path / "slow").mkdir()
    (tmp_path / "slow" / "part.py").write_text(f"{spin}TWO = 2")
    (tmp_path / "slow" / "__init__.py").write_text(spin + lazy_function)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)


def test_package_import_time_does_not_count_toward_timeout(slow_package):
    code = "import slow\ndef double(x): return slow.two() * x"
    spec_fields = {"allowed_imports": ["slow"], "timeout_seconds": 0.1}
    with load_code(code, **spec_fields) as (runner, load_result, answers):
        assert runner.call_answer(answers["double"], [[3]], 0.1) == [{"value": 6}]
    assert load_result.diagnostics == []


@with_both_runners
@pytest.mark.parametrize("statement", ["import math, absent as a", "from absent.part import f"])
def test_missing_allowed_package_raises_with_install_command(runner_factory, statement):
    spec_fields = {"allowed_imports": ["math", "absent"], "packages": {"absent": "1.2"}}
    with pytest.raises(GraderError, match=r"uses absent, .* -m pip install absent$"):
        get_load_diagnostics(f"{statement}\n{DOUBLE}", runner_factory=runner_factory, **spec_fields)


@with_both_runners
def test_missing_package_named_only_in_comment_is_ignored(runner_factory):
    code = f"# I do not import absent\n{DOUBLE}"
    spec_fields = {"allowed_imports": ["math", "absent"], "packages": {"absent": "1.2"}}
    assert get_return_value(code, runner_factory=runner_factory, **spec_fields) == 6


@with_both_runners
def test_reference_override_may_use_forbidden_modules_and_withheld_names(runner_factory):
    overrides = {
        "double": "import math\ndef double(x):\n    import colorsys\n    return math.fsum([x, x])"
    }
    code = """
        import math
        def doubles(xs): return [double(x) for x in xs]
        def successor(n): return math.fsum([n, 1])
        """
    with load_code(code, runner_factory, withheld_names=["math.fsum"]) as (runner, _, answers):
        outcome = call_answer(runner, answers["doubles"], [1], reference_overrides=overrides)
        exception = call_answer(runner, answers["successor"], 1)["exception"]
    assert outcome == {"value": [2]}
    assert exception["cause"] == "refused"
    assert exception["text"] == "math.fsum is not allowed, because it does the exercise for you."


def test_is_blocked_module_matches_purelr_but_not_libraries():
    assert is_blocked_module("purelr.course")
    assert not is_blocked_module("numpy.ma")


@with_both_runners
@pytest.mark.skipif(sys.version_info < (3, 12), reason="type parameters came with Python 3.12")
def test_type_parameters_work_although_typing_is_not_allowed(runner_factory):
    code = """
        type Number = int | float
        class Box[T]:
            def __init__(self, value: T): self.value = value
        def double[T: Number](x: T): return Box[int](2 * x).value
        """
    assert get_return_value(code, runner_factory=runner_factory, allowed_imports=[]) == 6


def test_import_with_the_arguments_of_c_code_gives_student_no_module():
    code = "def double(x): return __import__('os', globals(), globals(), [], 0)"
    assert get_return_value(code) is None
