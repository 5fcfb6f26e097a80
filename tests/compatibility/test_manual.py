"""A program that follows the manual of an earlier release still works."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest

from support import ROOT, read_shell_commands

MANUAL_0_1 = "tests/compatibility/format_1/manual.md"
MANUAL_0_2 = "tests/compatibility/release_0_2/manual.md"
LESSONS_0_2 = "tests/compatibility/release_0_2/lessons.md"
INSTALL_COMMANDS = (
    "python3 -m venv .venv && .venv/bin/pip install -q pytest && .venv/bin/pytest -q",
    "python3 -m pip install .",
)


def read_page(page):
    return (ROOT / page).read_text(encoding="utf-8")


def assert_doctest_passes(text):
    example = doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, "manual", None, 0)
    flags = doctest.IGNORE_EXCEPTION_DETAIL | doctest.NORMALIZE_WHITESPACE
    failed_count, attempted_count = doctest.DocTestRunner(optionflags=flags).run(example)
    assert attempted_count and not failed_count


def run_commands(purelr, page):
    """Run every command of `page`. Those that install packages are listed, and left to CI."""
    for line in read_shell_commands(page):
        if line in INSTALL_COMMANDS:
            continue
        program, *arguments = shlex.split(line.removeprefix("python3 -m "))
        assert program == "purelr", line
        result = purelr(*arguments)
        assert result.status == (arguments[:1] == ["check"]), (line, result.err)


@pytest.mark.parametrize("page", [MANUAL_0_1, MANUAL_0_2])
def test_python_examples_give_same_results(page):
    assert_doctest_passes(read_page(page).replace("```", ""))


def test_lesson_examples_give_same_results():
    lessons = [text for text in read_page(LESSONS_0_2).split("\n## ") if ">>>" in text]
    assert len(lessons) > 20
    for lesson in lessons:
        assert_doctest_passes(lesson)


@pytest.mark.parametrize("page", [MANUAL_0_1, MANUAL_0_2])
def test_manual_commands_succeed_in_order(purelr, page):
    run_commands(purelr, page)
    assert Path("purelr.pyz").exists() and Path("model.json").exists()


def test_workbook_commands_succeed(purelr):
    purelr("handout", ".")
    run_commands(purelr, "tests/compatibility/release_0_2/workbook.md")


def test_console_examples_print_same_output(purelr):
    text = read_page(MANUAL_0_2)
    Path("workbook.py").write_text(re.search(r"(?s)```python\n(.*?)```", text)[1])
    examples = re.findall(r"(?s)```console\n\$ purelr (.*?)\n(.*?)```", text)
    assert len(examples) == 2
    for command, output in examples:
        assert output in purelr(*shlex.split(command)).out


def test_wrong_answer_gets_same_diagnosis(purelr):
    Path("workbook.py").write_text(re.search(r"(?s)```python\n(.*?)```", read_page(MANUAL_0_1))[1])
    [verdict] = json.loads(purelr("check", "--only", "logistic_epoch", "--json").out)["exercises"]
    assert verdict["diagnosis"] == "h-recomputed"


def test_fit_gives_same_numbers(purelr):
    fit = json.loads(purelr("fit", "houses", "--features", "size,age", "--json").out)
    weights = {"intercept": 76513.9, "size": 95.9151, "age": -1085.82}
    std_errors = {"intercept": 3194, "size": 1.758, "age": 29.34}
    assert fit["coefficients"] == pytest.approx(weights, rel=1e-5)
    assert fit["std_errors"] == pytest.approx(std_errors, rel=1e-3)
    assert round(fit["cost"]) == 1087480232
