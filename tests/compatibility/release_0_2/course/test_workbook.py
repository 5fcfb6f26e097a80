"""Lets pytest check the workbook. The verdicts are those of `purelr check`."""

from pathlib import Path

import pytest

from purelr.cli.check import exercise_names, results

FOLDER = str(Path(__file__).parent)


@pytest.fixture(scope="module")
def verdicts():
    return {verdict["name"]: verdict for verdict in results(FOLDER)["exercises"]}


@pytest.mark.parametrize("name", exercise_names(FOLDER))
def test_exercise(name, verdicts):
    if verdicts[name]["status"] != "passed":
        pytest.fail(verdicts[name]["message"], pytrace=False)
