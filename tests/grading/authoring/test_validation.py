"""An invalid assignment is rejected, with a message that identifies the problem."""

from pathlib import Path

import pytest

from grading.authoring.handout_helpers import (
    ASSIGNMENT_CALL,
    BY_HAND_EXERCISE,
    create_handout,
    extend_assignment,
)
from grading.classroom_fixtures import ASSIGNMENT_SOURCE, CORRECT_ANSWERS, grade_files, write_files
from support import get_error_message

CASES_LINE = "    cases=lambda rng: (rng.randint(10**8, 10**9),),\n"
MISTAKE_EDIT = '{"2 * x": "x * x"}'
# (text in the valid assignment, its replacement, part of the expected error message)
INVALID_EDITS = [
    ("ASSIGNMENT =", "HOMEWORK =", "must end with ASSIGNMENT = "),
    ("def double(x):", "def double(x)", "SyntaxError"),
    (ASSIGNMENT_CALL, f"1 / 0\n{ASSIGNMENT_CALL}", "small.py, line 22: ZeroDivisionError"),
    (ASSIGNMENT_CALL, f"raise SystemExit(0)\n{ASSIGNMENT_CALL}", "line 22: SystemExit"),
    ("[double, odd]", "[]", "no exercises"),
    ("[double, odd]", "[double, double]", 'the name "double" is taken'),
    ("[double, odd]", "[double, len]", "len is not an exercise"),
    ("seconds=0.2", "seconds=0", "must be above 0"),
    ("seconds=0.2", 'imports="math"', 'such as ["math"]'),
    ("seconds=0.2", 'imports=["maths"]', '"maths", which is not a top-level module'),
    *(
        ("seconds=0.2", f'withheld=["sum", "{name}"]', f'withheld has "{name}", which is neither')
        for name in ("math.sumprd", "maths.fsum", "summ", "math.pi", "list.sort", "os.path", "")
    ),
    ("points=1", "points=-1", "exercise double: its points"),
    ("points=1", "points=1e999", "exercise double: its points"),
    ("points=1", "point=1", 'no option "point"'),
    ("points=1", 'hints="Add."', "list of strings"),
    ('    """Return twice x."""\n', "", "exercise double: it has no docstring"),
    ("    examples=[(3,)],\n", "", "it needs examples"),
    ("[(3,)]", "[3]", "a case is a tuple"),
    ("[(3,)]", "[(3j,)]", "a case holds a value of type complex. Use numbers"),
    ("[(3,)]", "[(abs,)]", "double: a case holds a function. A function cannot be an argument"),
    ("[(3,)]", "[([0.5] * 10**5,)]", "put the data in files="),
    ("return 2 * x", "return lambda: x", "returns a function on double(3)"),
    ("[double, odd]", "[double, dict]", "dict is a class"),
    ("seconds=0.2", 'files="a.csv"', 'files must be a list, such as ["a.csv"]'),
    ("seconds=0.2", 'files=["a.csv"]', '"a.csv", but there is no such file'),
    ("seconds=0.2", 'files=["../a.csv"]', "Keep it in the folder"),
    ("seconds=0.2", 'files=["./small.py"]', "holds the answers"),
    ("seconds=0.2", 'files=["Cases.json"]', "a handout has its own"),
    ("seconds=0.2", 'lines="no"', "lines must be True or False"),
    ("points=1", 'parts=["a", "b"]', "parts gives each part its points"),
    ("points=1", 'points=1, parts={"a": 1, "b": 1}', "do not add up"),
    ("points=1", 'parts={"a": 1, "b": 1}', "one item for each of its 2 parts"),
    (f"[(3,)],\n{CASES_LINE}", "[(3,), (4,)],\n", "no case is hidden"),
    (CASES_LINE, "    cases=lambda rng: (3,),\n", "a constant would pass"),
    (
        CASES_LINE,
        "    cases=lambda rng: (__import__('random').random(),),\n",
        "differ from run to run",
    ),
    ("[(3,)]", "[(3.0,)], absolute=1e12", "a constant would pass"),
    ("return 2 * x", "return 2 * x / 0", "raises ZeroDivisionError"),
    ("return 2 * x", "return 2 * x * float('nan')", "returns NaN"),
    (MISTAKE_EDIT, '{"3 * x": "x"}', "matches nothing"),
    (MISTAKE_EDIT, '{"2 * x": "x + x"}', 'the mistake "squared" passes every case'),
    (MISTAKE_EDIT, '{"2 * x": "2 * y"}', "a name that is not defined"),
    (
        MISTAKE_EDIT,
        f'{MISTAKE_EDIT}), Mistake("power", "", lambda x: x**2',
        'tells the mistake "squared" from',
    ),
    ("@exercise(points=2", '@find_the_bug({"- 1": "+ -1"}', '"bug-still-there" passes every case'),
    (
        ASSIGNMENT_CALL,
        BY_HAND_EXERCISE.replace("{b}", "b") + ASSIGNMENT_CALL.replace("odd]", "add]"),
        "exactly {a}, {b}",
    ),
    (
        ASSIGNMENT_CALL,
        BY_HAND_EXERCISE.replace("a + b", "max(a, 900)") + ASSIGNMENT_CALL.replace("odd]", "add]"),
        "a guess",
    ),
    ('(n):\n    """Return the', '(n, k=DOUBLE):\n    """Return the', "students lack DOUBLE"),
    ('twice x."""\n    return 2', 'DOUBLE times x."""\n    return DOUBLE // 2 * 2', "lack DOUBLE"),
    ("from purelr.grading", '{"format": 1}\nfrom purelr.grading', "the instructor's .py file"),
]


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_message"),
    INVALID_EDITS,
    ids=[message for _, _, message in INVALID_EDITS],
)
def test_grade_rejects_invalid_assignment(purelr, old_text, new_text, expected_message):
    assert ASSIGNMENT_SOURCE.count(old_text) == 1
    source = ASSIGNMENT_SOURCE.replace(old_text, new_text)
    # Define the names that some edits use on the import line, which keeps the line numbers.
    source = source.replace("written\n", "written, find_the_bug; DOUBLE = 2\n")
    result = grade_files(purelr, {"one.py": CORRECT_ANSWERS}, assignment=source)
    assert expected_message in get_error_message(result)
    assert not Path("marks").exists()


CHOICES = '{"a": "Yes.", "b": "No."}'
LIST_CASES = "examples=[([2, 1],)], cases=lambda rng: (rng.sample(range(99), 3),)"
# (code that defines the additional exercise `extra`, part of the expected error message)
INVALID_EXERCISES = [
    ("@exercise()\nclass extra:\n    pass", "extra is a class, and purelr takes only functions"),
    ("@given\nclass extra:\n    pass", "Write each method as a function"),
    ("@given\ndef extra():\n    import no_plots.pyplot", "extra imports no_plots. Install"),
    ("@written\ndef extra():\n    'Why?'\n    return 'So.'", "needs brackets"),
    ("@written()\ndef extra():\n    'Why?'", "the guide for the person who marks it"),
    (
        f"@choice({CHOICES})\ndef extra():\n    'Is it?'\n    return 'c'",
        '"c", which is not the key',
    ),
    (f"@choice({CHOICES})\ndef extra(x):\n    'Is it?'\n    return 'a'", "takes no arguments"),
    ("@choice(['Yes', 'No'])\ndef extra():\n    'Is it?'\n    return 0", "must be a dict"),
    ("@choice({'a': '1', 'A': '2'})\ndef extra():\n    'Is it?'\n    return 'a'", "two options"),
    (f"@exercise({LIST_CASES})\ndef extra(xs):\n    'Sort.'\n    xs.sort()", "in_place=True"),
    (
        f"@exercise(parts={{'least': 1, 'sign': 1}}, {LIST_CASES})\n"
        "def extra(xs):\n    'Both.'\n    return min(xs), 1",
        'the part "sign" is the same in every case',
    ),
    (
        "def secret(x):\n    return x\n@given\ndef extra(x):\n    return secret(x)",
        "the given function extra calls secret",
    ),
    (
        f"@given\ndef least(xs):\n    return min(xs)\n@exercise({LIST_CASES})\n"
        "def extra(xs):\n    'Least.'\n    return least(xs)",
        "the given function least. List that",
    ),
    (
        f"class Bag(list):\n    pass\n@exercise({LIST_CASES})\n"
        "def extra(xs):\n    'Least.'\n    return min(Bag(xs))",
        "extra uses Bag, which is a class",
    ),
    (
        f"@exercise({LIST_CASES})\ndef extra(xs):\n    'Add.'\n"
        "    return sum(xs) + len(open('small.py').read())",
        "extra: the model answer does not pass",
    ),
]


@pytest.mark.parametrize(
    ("code", "expected_message"),
    INVALID_EXERCISES,
    ids=[message for _, message in INVALID_EXERCISES],
)
def test_handout_rejects_invalid_exercise(purelr, code, expected_message):
    write_files(".", {"small.py": extend_assignment(code)})
    result = purelr("handout", "work", "--assignment", "small.py")
    assert result.status == 2 and expected_message in result.err
    assert not Path("work").exists()


def test_arrays_become_lists_without_numpy_and_error_suggests_allowing_it(purelr):
    pytest.importorskip("numpy")
    source = extend_assignment(
        "import numpy\n"
        "@exercise(examples=[(numpy.ones(2),)], cases=lambda r: (numpy.ones(2) * r.random(),))\n"
        "def extra(xs):\n    'Add them.'\n    return sum(xs)"
    )
    assert b"extra([1.0, 1.0]) returns 2.0" in create_handout(purelr, source)["workbook.py"]
    write_files(".", {"a.py": source.replace("sum(xs)", "xs.sum()")})
    result = purelr("handout", "other", "--assignment", "a.py")
    assert '"numpy" is among the imports' in get_error_message(result)


def test_reference_solution_with_forbidden_import_is_rejected(purelr):
    source = ASSIGNMENT_SOURCE.replace("return 2 * x", "import os\n    return 2 * x")
    result = grade_files(purelr, {"one.py": CORRECT_ANSWERS}, assignment=source)
    assert result.status == 2 and "exercise double: the model answer does not pass" in result.err
    assert "importing os is not allowed" in result.err


def test_withheld_built_in_is_stated_in_the_handout_and_enforced(purelr):
    source = ASSIGNMENT_SOURCE.replace("seconds=0.2", 'withheld=["sum", "json.decoder.scanstring"]')
    write_files(".", {"rules.py": source, "a.py": "def double(x): return sum([x, x])"})
    assert purelr("handout", "hw", "--assignment", "rules.py").status == 0
    assert "You may not use `sum`." in " ".join(Path("hw/README.md").read_text().split())
    assert "sum is not allowed" in purelr("check", "a.py", "--assignment", "rules.py").out
