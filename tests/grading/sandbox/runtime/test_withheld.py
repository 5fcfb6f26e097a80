"""A withheld function is refused under every name, and only to the student's own code."""

import sys

import pytest

from grading.sandbox.runner_helpers import get_outcome, get_return_value, with_both_runners

WITHHELD = {"withheld_names": ["math.fsum", "sum", "collections.Counter", "builtins.sorted"]}


@with_both_runners
@pytest.mark.parametrize(
    "code",
    [
        "import math\ndef double(xs): return math.fsum(xs)",
        "from math import fsum as double",
        "import math\ndouble = math.fsum",
        "from math import *\ndouble = fsum",
        "import statistics\ndef double(xs): return statistics.fsum(xs)",
        "import statistics\ndef double(xs): return statistics.math.fsum(xs)",
        "import functools, math\ndouble = functools.singledispatch(math.fsum)",
        "def double(xs): return getattr(__import__('math', fromlist=['a']), 'f' + 'sum')(xs)",
        "def double(xs): return sum(xs)",
        "double = sum",
        "def double(xs): return eval('sum(xs)')",
        "def double(xs): return sorted(xs)",
        "from collections import Counter\ndef double(xs): return Counter(xs)",
    ],
)
def test_withheld_function_is_refused_under_any_name(runner_factory, code):
    exception = get_outcome(code, [1, 2], runner_factory=runner_factory, **WITHHELD)["exception"]
    assert exception["cause"] == "refused" and "does the exercise for you" in exception["text"]


@with_both_runners
@pytest.mark.parametrize(
    "code",
    [
        "import statistics\ndef double(xs): return 2 * statistics.fmean(xs) * statistics.mode(xs)",
        "def sum(xs): return 3\ndef double(xs): return sum(xs)",
        "def double(xs):\n    sum = 3\n    return sum",
        "from math import *\ndef double(xs): return floor(pi)",
        "def double(xs): return add(xs)",
        "import math\ndef double(xs): return vars(math)['floor'](3.5)",
        "import dataclasses, typing\n@dataclasses.dataclass\nclass A: n: typing.ClassVar[int]\n"
        "def double(xs): return 3 + len(dataclasses.fields(A()))",
    ],
)
def test_libraries_given_code_and_own_names_are_unaffected(runner_factory, code):
    given_sources = {"add": "def add(xs): return sum(xs)"}
    options = {"runner_factory": runner_factory, "given_sources": given_sources, **WITHHELD}
    assert get_return_value(code, [1, 2], **options) == 3


@pytest.mark.parametrize(
    "expression", ["np.linalg.norm(xs)", "np.vectorize(norm)(xs)", "np.linalg._linalg.norm(xs)"]
)
def test_withheld_function_of_a_subpackage_is_refused(expression):
    pytest.importorskip("numpy")
    code = f"import numpy as np\nfrom numpy.linalg import norm\ndef double(xs): return {expression}"
    options = {"allowed_imports": ["numpy"], "withheld_names": ["numpy.linalg.norm"]}
    assert get_outcome(code, [3, 4], **options)["exception"]["cause"] == "refused"


def test_assignment_to_a_module_attribute_reaches_the_module():
    code = """
        import io, sys
        def double(x):
            sys.stdout = buffer = io.StringIO()
            print(2 * x)
            return int(buffer.getvalue())
        """
    assert get_return_value(code, allowed_imports=["io", "sys"]) == 6


@pytest.mark.skipif(sys.version_info < (3, 12), reason="math.sumprod came with Python 3.12")
@pytest.mark.parametrize(
    "code",
    [
        "from math import sumprod as double",
        "import math\ndouble = math.sumprod",
        "import statistics\ndef double(a, b): return statistics.sumprod(a, b)",
    ],
)
def test_function_that_is_withheld_by_default_is_refused_under_any_name(code):
    assert get_outcome(code, [1], [2])["exception"]["cause"] == "refused"


def test_init_var_works_although_dataclasses_imports_a_module_with_a_withheld_function():
    code = """
        import dataclasses
        @dataclasses.dataclass
        class A: n: dataclasses.InitVar[int]
        def double(x): return len(dataclasses.fields(A(x)))
        """
    assert get_return_value(code, withheld_names=["itertools.chain", "sys.getsizeof"]) == 0
