"""Time `check` and `grade` against pytest on one trivial test.

    python tests/benchmarks/grading.py [CLASS_SIZE ...]

Several class sizes, such as 30 300 1200, show whether peak memory grows with the class.
It needs pytest, with no plugins installed, and Linux or macOS.
"""

import csv
import random
import re
import shutil
import sys
from pathlib import Path

from timing import ROOT, measure_process, prepare_benchmark_directory

sys.path.insert(0, str(ROOT))

from purelr.course import ASSIGNMENT
from purelr.grading.authoring import source_inspection, workbook
from purelr.grading.authoring.build import build_spec


def generate_submissions(count):
    """Yield the text of `count` synthetic workbooks, which are the same on every call.

    Each answers the whole course, has its own variable names, and has up to three known mistakes.
    """
    solution = workbook.render_workbook(ASSIGNMENT, build_spec(ASSIGNMENT), solved=True)
    mutants = [
        (
            source.body,
            source_inspection.apply_edits(exercise.reference, variant).removeprefix(
                source.signature
            ),
        )
        for exercise in ASSIGNMENT.exercises
        for source in [source_inspection.get_source(exercise.reference)]
        for mistake in exercise.mistakes
        for variant in mistake.variants
        if isinstance(variant, dict) and exercise.places is None
    ]
    for index in range(count):
        rng = random.Random(index)
        text = solution
        for correct_body, mutant_body in rng.sample(mutants, rng.randint(0, 3)):
            text = text.replace(correct_body, mutant_body)
        yield re.sub(r"\b(row|total)\b", rf"\1_{index}", text)


def benchmark_grade(class_size, pytest_seconds):
    """Grade a synthetic class, and print the speed per student relative to `pytest_seconds`."""
    shutil.rmtree("class", ignore_errors=True)
    Path("class").mkdir()
    for index, text in enumerate(generate_submissions(class_size)):
        Path("class", f"student{index}.py").write_text(text, encoding="utf-8")
    seconds, peak_mib = measure_process(
        "-m", "purelr", "grade", "class", "--out", class_size, max_runs=1
    )
    with open(f"{class_size}/grades.csv", encoding="utf-8-sig") as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    print(
        f"grade, {class_size:4} workbooks: {seconds:6.2f} s, {seconds / class_size:.3f} s each,",
        f"{pytest_seconds * class_size / seconds:.1f}× speed, {peak_mib:.0f} MiB;",
        f"scores {min(scores):g} to {max(scores):g}",
    )


def main(class_sizes):
    Path("test_trivial.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    measure_process("-m", "purelr", "handout", "solved", "--solutions", max_runs=1)
    pytest_seconds, peak_mib = measure_process("-m", "pytest", "-q", "test_trivial.py")
    print(f"pytest, one trivial test: {pytest_seconds:.3f} s, {peak_mib:.0f} MiB")
    for title, command in [
        ("check, the solved workbook", ["purelr", "check", "solved"]),
        ("check --only sigmoid", ["purelr", "check", "solved", "--only", "sigmoid"]),
        ("pytest, the solved workbook", ["pytest", "-q", "solved"]),
    ]:
        seconds = measure_process("-m", *command).seconds
        print(f"{title}: {seconds:.3f} s, {pytest_seconds / seconds:.2f}× speed")
    for class_size in class_sizes:
        benchmark_grade(class_size, pytest_seconds)


if __name__ == "__main__":
    with prepare_benchmark_directory():
        main([*map(int, sys.argv[1:])] or [30, 300])
