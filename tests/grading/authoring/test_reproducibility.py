"""An assignment has the same cases in every process, or it is refused."""

import os
import random
import subprocess
import sys

import pytest

from purelr.grading.authoring.loading import load_assignment_file
from purelr.grading.authoring.reproducibility import HASH_SEEDS
from support import ROOT

TEMPLATE = """\
import os, random
from purelr.grading import Assignment, exercise
print("loading")
WORDS = {words}

@exercise(examples=[("a",)], cases=lambda rng: (rng.choice(list(WORDS)) * rng.randint(2, 99),))
def shout(word):
    "Return it in capitals."
    return word.upper()

ASSIGNMENT = Assignment("Words", [shout])
"""
PRINT_CASES = (
    "import sys; from purelr.grading.authoring.loading import load_assignment_file;"
    "print(load_assignment_file(sys.argv[1])[1].exercises[0].cases)"
)


@pytest.fixture(autouse=True)
def other_processes(monkeypatch):
    """Restore the seeds, which conftest.py removes."""
    monkeypatch.setattr("purelr.grading.authoring.reproducibility.HASH_SEEDS", HASH_SEEDS)


def write_assignment(directory, words):
    path = directory / "homework.py"
    path.write_text(TEMPLATE.format(words=words))
    return str(path)


@pytest.mark.parametrize(
    "words", ["{'yes', 'no'}", "[f'w{random.random()}']", "[f'w{os.getpid()}']"]
)
def test_cases_that_depend_on_the_process_are_refused_by_name(tmp_path, words):
    with pytest.raises(ValueError, match="the cases of shout differ from run to run"):
        load_assignment_file(write_assignment(tmp_path, words))


def test_accepted_cases_are_equal_under_any_hash_seed(tmp_path):
    rng = random.Random(0)
    path = write_assignment(tmp_path, "sorted({'yes', 'no', 'maybe', 'never'})")
    expected = f"{load_assignment_file(path)[1].exercises[0].cases}\n"
    for seed in rng.sample(range(2**32), 2):
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        command = [sys.executable, "-c", PRINT_CASES, path]
        process = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
        assert process.stdout == expected, process.stderr
