"""A loaded notebook defines what it would define in IPython."""

import json
import subprocess
import sys

import pytest

from grading.sandbox.runner_helpers import (
    get_load_diagnostics,
    get_return_value,
    make_notebook,
    summarize_diagnostics,
)
from purelr.grading.sandbox.local import LocalRunner

CORRECT = "def double(x):\n    return 2 * x\n"
INCORRECT = "def double(x):\n    return -x\n"

# Each list of cells follows a first cell, and after all of them double(3) is 6.
CELLS_AFTER_CORRECT = [
    [f"%%script false\n{INCORRECT}"],
    [f"\n\n%%markdown\n{INCORRECT}"],
    [f"%%writefile old.py\n{INCORRECT}"],
    [f"%%writefile old.py\n{INCORRECT}", "import old"],
    [f"%%timeit -n1 -r1\n{INCORRECT}"],
    [f"%%html\n<b>it's\n{INCORRECT}"],
    [f'%pwd\ntext = """\n%pwd\n{INCORRECT}"""'],
    [f"!echo one \\\n    two\n# {INCORRECT.splitlines()[0]}"],
]
CELLS_AFTER_INCORRECT = [
    [f"%%time\n{CORRECT}"],
    [f"%%capture out\n%%time\n{CORRECT}"],
    ["def double(x):\n    !echo it\\'s here\n    %pwd\n    return 2 * x"],
    ["def double(x):\n    if x:\n        !echo\n    names = !echo\n    return 2 * x"],
    ["%time TWO = sum([1, 1])\nTHREE = %time 1 + 2\ndef double(x): return TWO * THREE"],
    [">>> def double(x):\n...     return 2 * x\n...\n>>> double(1)"],
    ["In [1]: def double(x):\n   ...:     return 2 * x"],
    ["\n    def double(x):\n        return 2 * x\n    double(1)"],
    [f"abs?\n?abs\n{CORRECT}"],
    ["%pwd\ndef double(x):\n    return (13\n        % 7\n    ) if x \\\n        != 0 else 0"],
    ['%pwd\ndef double(x):\n    """Twice.\n    >>> double(1)\n    %s"""\n    return 2 * x'],
    ['%pwd\ndef double(x):\n    return len("""\n!a\n%b""")'],
    ["%pwd\ntime = 3\ntime -= 1\nrun = time\ndef double(x): return run * x"],
    [f"%%writefile new.py\n{CORRECT}", "%run new.py"],
    ["%%writefile two.py\nA = 1\n", f"%%writefile -a two.py\n{CORRECT}", "from two import double"],
    ["if __name__ == '__main__':\n    def double(x): return 2 * x"],
    ["def double(x):\n    display(x)\n    return 2 * x"],
]
NOTEBOOKS = [[CORRECT, *cells] for cells in CELLS_AFTER_CORRECT]
NOTEBOOKS += [[INCORRECT, *cells] for cells in CELLS_AFTER_INCORRECT]

IPYTHON_SCRIPT = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
shell, results = InteractiveShell.instance(), []
for cells in json.load(sys.stdin):
    for cell in cells:
        shell.run_cell(cell)
    results.append(shell.user_ns["double"](3))
print("\\n", json.dumps(results))
"""


@pytest.mark.parametrize("cells", NOTEBOOKS, ids=lambda cells: cells[1][:30])
def test_notebook_with_magics_defines_correct_answer(cells):
    assert get_return_value({"a.ipynb": make_notebook(*cells)}, runner_factory=LocalRunner) == 6


def test_ipython_defines_correct_answer_in_same_notebooks(tmp_path, monkeypatch):
    pytest.importorskip("IPython")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    command = [sys.executable, "-c", IPYTHON_SCRIPT]
    output = subprocess.check_output(command, input=json.dumps(NOTEBOOKS).encode(), cwd=tmp_path)
    assert json.loads(output.splitlines()[-1]) == [6] * len(NOTEBOOKS)


def test_commands_and_check_cells_produce_no_diagnostics():
    cells = ["%matplotlib inline\n!pip install purelr\npip install numpy", "import purelr", CORRECT]
    cells += ["purelr.check('double')\npurelr.hint(double)", "from purelr import check\ncheck()"]
    assert get_load_diagnostics({"a.ipynb": make_notebook(*cells)}) == []


def test_translation_preserves_line_numbers():
    notebook = make_notebook(CORRECT, "\n%%time\n!a \\\n b\n1 / 0\n%pwd\noops(")
    assert summarize_diagnostics(get_load_diagnostics({"a.ipynb": notebook})) == [
        ("raised", "a.ipynb, cell 2, line 5"),
        ("syntax-error", "a.ipynb, cell 2, line 7"),
    ]


def test_file_with_command_and_many_statements_loads_completely():
    rows = "DATA = []\n" + "DATA.append(1)\n" * 3000
    assert get_return_value(f"%matplotlib inline\n{rows}def double(x): return len(DATA)") == 3000
