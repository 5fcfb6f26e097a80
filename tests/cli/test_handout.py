"""`purelr handout`, and the files that it writes for the built-in course."""

import ast
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support import ROOT, get_error_message, read_shell_commands


def read_directory(directory):
    """Return the content of each file in `directory`, by name."""
    return {path.name: path.read_bytes() for path in Path(directory).iterdir()}


def test_handout_restores_missing_file_and_never_overwrites_edited_file(purelr):
    assert purelr("handout", "work").status == 0
    original_files = read_directory("work")
    assert set(original_files) == {"README.md", "workbook.py", "test_workbook.py"}
    os.remove("work/README.md")
    assert purelr("handout", "work").status == 0 and read_directory("work") == original_files
    Path("work/workbook.py").write_bytes(b"edited")
    assert "workbook.py" in get_error_message(purelr("handout", "work"))
    assert "new folder" in get_error_message(purelr("handout", "work", "--solutions"))
    assert read_directory("work") == original_files | {"workbook.py": b"edited"}


def test_solutions_pass_and_match_docstring_examples(purelr):
    purelr("handout", "solved", "--solutions")
    assert purelr("check", "solved").status == 0
    source, namespace = Path("solved/workbook.py").read_text(encoding="utf-8"), {}
    exec(source, namespace)
    examples = re.findall(r"(?m)^    (\w+\(.*\))\s+returns (?:about )?(.*)", source)
    by_hand_count = source.count("decimal places")
    assert len(examples) + by_hand_count == source.count("\ndef ")
    for call, documented_result in examples:
        actual, expected = eval(call, namespace), ast.literal_eval(documented_result)
        assert actual == expected or actual == pytest.approx(expected, abs=5e-5), call


def test_readme_commands_exit_with_expected_statuses(purelr):
    purelr("handout", ".")
    commands = read_shell_commands(Path("README.md").resolve())
    assert [purelr(*shlex.split(command)[1:]).status for command in commands] == [1, 1, 0]


def test_pytest_file_reports_same_verdicts_as_check(purelr):
    purelr("handout", "work")
    with open("work/workbook.py", "a", encoding="utf-8") as file:
        file.write("def sigmoid(u): return 1 / (1 + math.exp(u))\n")
        file.write("def line_hypothesis(a, b, x): return a + b * x\n")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "work", "--junitxml", "report.xml"]
    subprocess.run(command, env=environment, capture_output=True)
    results_by_test = {
        test.get("name"): [(element.tag, element.text) for element in test]
        for test in ElementTree.parse("report.xml").iter("testcase")
    }
    verdicts = json.loads(purelr("check", Path("work").resolve(), "--json").out)["exercises"]
    assert results_by_test.pop("test_exercise[line_hypothesis]") == []
    assert results_by_test == {
        f"test_exercise[{verdict['name']}]": [("failure", verdict["message"])]
        for verdict in verdicts
        if verdict["name"] != "line_hypothesis"
    }
