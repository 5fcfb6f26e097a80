"""Work that is somewhere in a student's files never gets a zero without a person deciding."""

import json
import random
import textwrap

import pytest

from grading.classroom_fixtures import make_zip, read_csv_rows, write_files
from grading.pipeline_fixtures import (
    DESCRIBE,
    MEAN,
    TOTAL,
    WRONG_TOTAL,
    build_sample_spec,
    check_exercise,
    check_files,
    get_flags,
)
from grading.sandbox.runner_helpers import make_notebook
from purelr.grading.pipeline import check_submission
from purelr.grading.policy import Policy
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.submission.entries import CHECKPOINT_REASON, FileEntry
from purelr.grading.submission.reading import read_attachments, read_source_files
from support import ROOT

STUB = 'def total(xs):\n    """Return the sum."""\n    raise NotImplementedError\n'
OTHER_WRONG_TOTAL = "def total(xs):\n    return max(xs)\n"


def grade_total(files, ignored_names=(), runner=LocalRunner):
    """Return the verdict on `total` for `files`, which are read as `grade` reads them."""
    contents = {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }
    entries = [
        FileEntry(
            name,
            len(content),
            content.__bytes__,
            ignore_reason=CHECKPOINT_REASON * (name in ignored_names),
        )
        for name, content in contents.items()
    ]
    sources, errors, other_entries = read_source_files(entries)
    policy, attachments = Policy(follow_through=True, only="total"), read_attachments(other_entries)
    result = check_submission(
        build_sample_spec(), sources, runner, policy, errors, attachments=attachments
    )
    return result.verdicts[0]


@pytest.mark.parametrize("runner", [LocalRunner, ProcessRunner])
def test_draft_below_correct_answer_is_pending_and_names_both(runner):
    result = check_files({"a.ipynb": make_notebook(TOTAL, "x = 1", WRONG_TOTAL)}, runner=runner)
    verdict = result.verdicts[0]
    assert (verdict.score, verdict.needs_review, verdict.kind) == (0, True, "replaced")
    assert verdict.message.startswith(
        "a.ipynb, cell 3, line 1 replaces the total of cell 1, line 1"
    )
    assert "total (a.ipynb, cell 1, line 1)" in get_flags(result)["better-version"]


@pytest.mark.parametrize(
    "code, score",
    [
        (WRONG_TOTAL + TOTAL, 1),
        (OTHER_WRONG_TOTAL + WRONG_TOTAL, 0),
        (WRONG_TOTAL * 2, 0),
        (STUB + WRONG_TOTAL, 0),
        (STUB, 0),
        (textwrap.indent(OTHER_WRONG_TOTAL, "# ") + WRONG_TOTAL, 0),
        ("# def total(xs):\n#     return sum(\n" + WRONG_TOTAL, 0),
        ("def total(xs)\n    return sum(xs)\n", 0),
        ("SCALE = 2\nSCALE = 3\ndef total(xs):\n    return SCALE * sum(xs)\n", 0),
    ],
)
def test_score_is_final_if_no_other_version_earns_more(code, score):
    verdict = check_exercise("total", code)
    assert (verdict.score, verdict.pending_reason) == (score, None)


@pytest.mark.parametrize(
    "code, name",
    [
        ("def add(xs): return sum(xs)\ndef total(xs): return add(xs)\ndef add(a, b): pass", "add"),
        ("START = 0\ndef total(xs): return sum(xs, START)\nSTART = 5", "START"),
        (f"{TOTAL}def sum(xs): return 0", "Python's own sum"),
        (f"total = lambda xs: sum(xs)\n{WRONG_TOTAL}", "total"),
        (
            "def add(xs): return sum(xs)\ndef total(xs): return add(xs)\n"
            "def add(xs): return 0\ndef total(xs): return add(xs) + 1",
            "add",
        ),
    ],
)
def test_replaced_helper_or_constant_is_pending_and_named(code, name):
    verdict = check_exercise("total", code)
    assert verdict.pending_reason == "better-version" and f"{name}" in verdict.message


@pytest.mark.parametrize("runner", [LocalRunner, ProcessRunner])
@pytest.mark.parametrize("change", ["START.append(5)", "START[0] = 5", "START = [5]", "START = 5"])
def test_data_that_a_later_statement_changes_is_pending_and_located(runner, change):
    code = f"START = [0]\ndef total(xs): return sum(xs + START)\nx = 1\n{change}"
    verdict = check_files(code, runner=runner, only="total").verdicts[0]
    assert (verdict.pending_reason, verdict.kind) == ("better-version", "changed-data")
    assert "START, which a.py, line 4" in verdict.answer_text


@pytest.mark.parametrize(
    "code, is_pending",
    [
        (f"{STUB}    return sum(xs)", True),
        (f"{STUB}    return max(xs)", False),
        (TOTAL.replace("total", "totla"), True),
        (STUB + TOTAL.replace("total", "total_v2"), True),
        (WRONG_TOTAL + TOTAL.replace("total", "total2"), True),
        (STUB + WRONG_TOTAL.replace("total", "total_of_squares"), False),
        (f"class A:\n    def total(self, xs): return sum(xs)\n{WRONG_TOTAL}", True),
        (f"#def total(xs):\n#    return sum(xs)\n# That was slow.\n{WRONG_TOTAL}", True),
        (f"# import math\n# def total(xs): return math.fsum(xs)\n{WRONG_TOTAL}", True),
    ],
)
def test_unreachable_misnamed_or_commented_version_is_tried(code, is_pending):
    assert check_exercise("total", code).needs_review == is_pending


@pytest.mark.parametrize(
    "files, location",
    [
        ({"a.py": "x = 1\nthird = 0.67"}, "a.py, line 2"),
        (
            {
                "a.ipynb": make_notebook(
                    ("markdown", "## Check everything"), ("raw", "third: 2 / 3")
                )
            },
            "a.ipynb, cell 2",
        ),
        (
            {
                "a.ipynb": make_notebook(
                    ("markdown", "## 8. `third`"), ("markdown", "![](scan.png)")
                )
            },
            "a.ipynb, cell 2",
        ),
    ],
)
def test_answer_stated_outside_its_function_is_pending(files, location):
    verdict = check_exercise("third", files)
    assert verdict.needs_review and verdict.answer_text.startswith(location)


def test_versions_that_use_up_the_time_defer_only_their_exercise(monkeypatch):
    monkeypatch.setattr("purelr.grading.sandbox.supervisor.MAX_TOTAL_SECONDS", 0.5)
    slow_drafts = [f"def total(xs):\n    return sum(range(10**6 + {n}))\n" for n in range(25)]
    code = "".join(slow_drafts) + WRONG_TOTAL + "def third(): return 0.67"
    verdicts = {verdict.name: verdict for verdict in check_files(code).verdicts}
    assert (verdicts["total"].needs_review, verdicts["third"].score) == (True, 2)


def test_earlier_version_that_earns_more_parts_is_pending():
    half, none = DESCRIBE.replace("- min", "+ min"), "def describe(xs):\n    return 0, 0\n"
    assert check_exercise("describe", TOTAL + MEAN + half + none).needs_review
    assert not check_exercise("describe", TOTAL + MEAN + none + half).needs_review


def test_earlier_version_that_passes_only_by_follow_through_is_pending():
    code = WRONG_TOTAL + MEAN + "def mean(xs):\n    return 0\n"
    assert check_exercise("mean", code, follow_through=True).needs_review
    assert not check_exercise("mean", code).needs_review


def test_correct_by_hand_answer_above_a_wrong_one_is_pending():
    assert check_exercise("third", "def third(): return 0.67\ndef third(): return 1.5").needs_review


def test_trying_other_versions_leaves_the_scored_one_in_place():
    code = f"{TOTAL}{WRONG_TOTAL}{MEAN}"
    verdict = check_files(code, only="total", trace=True).verdicts[0]
    assert "sum(xs) + max(xs)" in verdict.text


def test_endless_loops_in_other_versions_end_with_a_person_deciding():
    loops = [f"def total(xs):\n    while {n}: pass\n" for n in range(1, 9)]
    verdict = check_exercise("total", "".join(loops) + WRONG_TOTAL, build_sample_spec(seconds=0.02))
    assert verdict.pending_reason == "not-run"


def test_more_versions_than_are_tried_is_pending():
    drafts = [f"def total(xs):\n    return {n}\n" for n in range(60)]
    assert check_exercise("total", TOTAL + "".join(drafts)).needs_review


@pytest.mark.parametrize("cell_type", ["markdown", "raw"])
@pytest.mark.parametrize("code", [TOTAL, WRONG_TOTAL, f"My answer:\n```python\n{TOTAL}```"])
def test_only_answer_in_text_cell_is_pending_and_names_the_cell(cell_type, code):
    verdict = grade_total({"a.ipynb": make_notebook(STUB, (cell_type, code))})
    assert (verdict.status, verdict.needs_review, verdict.kind) == ("error", True, "text-cell")
    assert "a.ipynb, cell 2" in verdict.message and "a.ipynb, cell 2" in verdict.answer_text


@pytest.mark.parametrize("text", [STUB, "Write `def total(xs):` below.", "`def total(xs)`"])
def test_signature_or_stub_in_text_cell_is_not_an_answer(text):
    verdict = grade_total({"a.ipynb": make_notebook(("markdown", text), STUB)})
    assert (verdict.status, verdict.pending_reason) == ("not-attempted", None)


@pytest.mark.parametrize(
    "text", ["def total(xs):\nreturn sum(xs)", "import math\ndef total(xs): return math.fsum(xs)"]
)
def test_version_in_text_cell_that_cannot_run_alone_is_pending(text):
    verdict = grade_total({"a.ipynb": make_notebook(WRONG_TOTAL, ("markdown", text))})
    assert verdict.pending_reason == "not-run"


@pytest.mark.parametrize(
    "name, content, is_pending",
    [
        ("scan.png", b"\x89PNG\0", True),
        ("work.html", "<span>def</span> <span>total</span>(xs)", True),
        ("notes.txt", "I could not finish.", False),
        ("README.md", "purelr check --only total", False),
        ("purelr.pyz", b"PK\0", False),
        ("empty.pdf", b"", False),
    ],
)
def test_blank_answer_is_pending_only_if_an_attachment_may_hold_it(name, content, is_pending):
    verdict = grade_total({"a.py": STUB, name: content})
    assert (verdict.needs_review, name in verdict.answer_text) == (is_pending, is_pending)


def test_wrong_answer_beside_a_binary_attachment_is_final():
    assert not grade_total({"a.py": WRONG_TOTAL, "report.pdf": b"%PDF\0"}).needs_review


# Each takes the cells of a notebook and a correct answer, and hides the answer. It returns the
# files, and the text by which a person can find the answer.
HIDING_PLACES = [
    lambda cells, code: ({"a.ipynb": make_notebook(code, *cells)}, "cell 1"),
    lambda cells, code: ({"a.ipynb": make_notebook(("markdown", code), *cells)}, "cell 1"),
    lambda cells, code: ({"a.ipynb": make_notebook(("raw", code), *cells)}, "cell 1"),
    lambda cells, code: ({"a.ipynb": make_notebook(f"%%timeit\n{code}", *cells)}, "cell 1"),
    lambda cells, code: ({"a.py": make_notebook(("markdown", code), *cells)}, "cell 1"),
    lambda cells, code: ({"a.py": "".join([textwrap.indent(code, "# "), *cells])}, "line 1"),
    lambda cells, code: ({"a.py": "".join([f"'''\n{code}'''\n", *cells])}, "line 2"),
    lambda cells, code: ({"a.py": "".join([f"@numba.njit\n{code}", *cells])}, "line 2"),
    lambda cells, code: ({"a.py": "".join([code.replace("total", "Total"), *cells])}, "line 1"),
    *(
        lambda cells, code, header=header: (
            {"a.py": "".join([f"{header}:\n", textwrap.indent(code, "    "), *cells])},
            "line 2",
        )
        for header in ('if __name__ == "__main__"', "class Solution", "def main()")
    ),
    *(
        lambda cells, code, name=name: ({"a.py": "".join(cells), name: code}, name)
        for name in ("answers.txt", "workbook", "a.py.bak", "notes.md", "copy.py")
    ),
    lambda cells, code: (
        {"a.py": "".join(cells), "b.zip": make_zip({"b.txt": code})},
        "b.zip/b.txt",
    ),
    lambda cells, code: (
        {"a.py": "".join(cells), "checkpoint.ipynb": make_notebook(code)},
        "checkpoint.ipynb",
    ),
]
CORRECT_VERSIONS = [
    TOTAL,
    "total = lambda xs: sum(xs)\n",
    "def total(\n    xs,\n):\n    t = 0\n\n    for x in xs:\n        t += x\n    return t\n",
    "def total(xs):\n    return xs[0] + total(xs[1:]) if xs else 0\n",
]
DISTRACTIONS = [
    STUB,
    WRONG_TOTAL,
    OTHER_WRONG_TOTAL,
    MEAN,
    "print(total([1]))\n",
    "x = (\n",
    "y = 1\n",
]


@pytest.mark.parametrize("seed", range(4))
def test_correct_answer_anywhere_earns_its_points_or_is_located_for_a_person(seed):
    rng = random.Random(seed)
    for hide_answer in HIDING_PLACES * 3:
        cells = rng.choices(DISTRACTIONS, k=rng.randint(1, 4))
        files, location = hide_answer(cells, rng.choice(CORRECT_VERSIONS))
        verdict = grade_total(files, ignored_names=["checkpoint.ipynb"])
        is_located = verdict.needs_review and location in verdict.answer_text
        assert verdict.score == 1 or is_located, (files, verdict.text)


@pytest.mark.parametrize("name", ["homework.py", "admissions.py"])
def test_untouched_notebook_waits_for_nobody(purelr, name):
    assignment = ["--assignment", ROOT / "exercises/instructors" / name]
    purelr("handout", "class/one", "--notebook", *assignment)
    purelr("grade", "class", "--out", "marks", *assignment)
    assert [row["score"] for row in read_csv_rows("marks/grades.csv")] == ["0"]
    assert read_csv_rows("marks/marks.csv") == []


def test_grade_loses_no_mark_silently_in_edited_copies_of_the_solved_notebook(purelr):
    assignment = ["--assignment", ROOT / "exercises/instructors/homework.py"]
    purelr("handout", "solved", "--solutions", "--notebook", *assignment)
    with open("solved/workbook.ipynb", encoding="utf-8") as file:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.load(file)["cells"]]
    index, answer = next((i, text) for i, (_, text) in enumerate(cells) if "def rms_error" in text)
    files = {
        "as_py/workbook.py": make_notebook(*cells),
        "draft/workbook.ipynb": make_notebook(*cells, answer.replace(" / len(y)", "")),
        "markdown/workbook.ipynb": make_notebook(
            *cells[:index], ("markdown", answer), *cells[index + 1 :]
        ),
        "rebound/workbook.ipynb": make_notebook(*cells, "math = [71, 64, 90]"),
    }
    purelr("grade", write_files("class", files), "--out", "marks", *assignment)
    assert [row["rms_error"] for row in read_csv_rows("marks/grades.csv")] == ["4", "", "", "4"]
    pending_rows = read_csv_rows("marks/marks.csv")
    assert [row["student"] for row in pending_rows] == ["draft", "markdown"]
    assert all(f"cell {index + 1}," in row["answer"] for row in pending_rows)
