"""A later assignment to a module or a function that an answer needs costs no points."""

import pytest

from grading.sample_assignment import check_code, get_passed_names
from grading.sandbox.runner_helpers import get_return_value, make_notebook, with_both_runners
from purelr.grading.feedback.report import format_report

ANSWERS = {
    "math": "import math\ndef double(x): return math.fsum([x, x])\n",
    "np": "import math as np\ndef double(x): return np.fsum([x, x])\n",
    "fsum": "from math import fsum\ndef double(x): return fsum([x, x])\n",
    "sum": "def double(x): return sum([x, x])\n",
    "add": "def add(a, b): return a + b\ndef double(x): return add(x, x)\n",
}


@with_both_runners
@pytest.mark.parametrize("name", ANSWERS)
def test_rebound_name_in_notebook_passes_with_a_warning(runner_factory, name):
    notebook = make_notebook(ANSWERS[name], f"{name} = [71, 64]", f"{name} = 3")
    result = check_code({"a.ipynb": notebook}, runner_factory)
    assert get_passed_names(result) == ["double"]
    assert [diagnostic.kind for diagnostic in result.diagnostics] == ["rebound"]
    assert f"Warning: a.ipynb, cell 2, line 1 gives {name} another value" in format_report(result)


@pytest.mark.parametrize(
    "statement", ["math = 5", "for math in [1]: pass", "del math", "import cmath as math"]
)
def test_rebound_module_in_script_passes_without_a_warning(statement):
    result = check_code(ANSWERS["math"] + statement)
    assert (get_passed_names(result), result.diagnostics) == (["double"], ())


@pytest.mark.parametrize(
    "code",
    [
        "print(max(1, 2))\nmax = 2\ndef double(x): return max * x",
        "def two(): pass\ndef demo(): two()\ntwo = 2\ndef double(x): return two * x",
        "def table(): return [2]\ntable = table()\ndef double(x): return table[0] * x",
        "import math\nmath = {'two': 2}\ndef double(x): return math.get('two') * x",
    ],
)
def test_name_that_is_rebound_on_purpose_keeps_its_new_value(code):
    assert get_return_value(code) == 6


@pytest.mark.parametrize(
    "code",
    [
        "def reset():\n    global sum\n    sum = 0\nreset()",
        "def unrelated(a):\n    sum = a.sum()\n    return sum.item()\nsum = 0",
    ],
)
def test_built_in_is_restored_despite_other_scopes(code):
    assert get_return_value(ANSWERS["sum"] + code) == 6


def test_replaced_data_is_not_kept_in_memory():
    code = "def double(x): return 2 * x\ndef show(): print(rows)\n" + "rows = [0] * 10**6\n" * 12
    result = check_code(code, memory_mb=40)
    assert (get_passed_names(result), result.diagnostics) == (["double"], ())


@with_both_runners
@pytest.mark.parametrize(
    "files",
    [
        {"a.ipynb": make_notebook("TWO = ONE + 1", "def double(x): return TWO * x", "ONE = 1")},
        "def double(x): return math.floor(TWO) * x\nif __name__ == '__main__':\n"
        "    import math\n    name = input()\n    ONE = 1\n    TWO = ONE + 1\n    while True: pass",
        "if __name__ == '__main__':\n    def double(x): return 2 * x",
        "TWO = 2\ndef double(x): return TWO * x\nif __name__ == '__main__':\n    TWO = 3",
    ],
)
def test_name_from_a_lower_cell_or_the_main_block_is_supplied_if_missing(runner_factory, files):
    result = check_code(files, runner_factory)
    assert (get_passed_names(result), result.diagnostics) == (["double"], ())
