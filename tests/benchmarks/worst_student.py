"""Measure the CPU time that `grade` spends on one student who hands in something pathological.

    python tests/benchmarks/worst_student.py

It needs Linux or macOS.
"""

import csv
import os
import subprocess
import sys
from pathlib import Path

from timing import prepare_benchmark_directory

ENDLESS_BODY = "    while True: pass\n"


def run_purelr(*arguments):
    """Run the command, and return the CPU seconds of it and of its child processes."""
    before = os.times()
    subprocess.run([sys.executable, "-m", "purelr", *arguments], stdout=subprocess.DEVNULL)
    after = os.times()
    return (after.children_user + after.children_system) - (
        before.children_user + before.children_system
    )


def build_submissions():
    """Return the list of workbook texts that the student hands in, by the title of the case."""
    run_purelr("handout", "blank")
    run_purelr("handout", "solved", "--solutions")
    blank = Path("blank/workbook.py").read_text(encoding="utf-8")
    solved = Path("solved/workbook.py").read_text(encoding="utf-8")
    with_loop = f"{solved}\ndef sigmoid(u):\n{ENDLESS_BODY}"
    data_lines = "".join(f"    [{index}, 0.5, 1],\n" for index in range(16_000))
    return {
        "an endless loop in every answer": [
            blank.replace("    raise NotImplementedError\n", ENDLESS_BODY)
        ],
        "100 copies, with one endless loop": [with_loop] * 100,
        "100 different workbooks, with that loop": [
            f"{with_loop}version = {index}\n" for index in range(100)
        ],
        "solved, with 52 slow calls": [solved + "\nsum(x * x for x in range(10**9))" * 52],
        "solved, with 16,000 lines of data": [
            f"%matplotlib inline\n{solved}\ndata = [\n{data_lines}]\n"
        ],
    }


def main():
    for case_index, (title, workbooks) in enumerate(build_submissions().items()):
        student_directory = Path(f"class{case_index}", "student")
        student_directory.mkdir(parents=True)
        for index, text in enumerate(workbooks):
            (student_directory / f"workbook{index}.py").write_text(text, encoding="utf-8")
        seconds = run_purelr("grade", student_directory.parent, "--out", f"out{case_index}")
        with open(f"out{case_index}/grades.csv", encoding="utf-8-sig") as file:
            [row] = csv.DictReader(file)
        print(f"{title:42} {seconds:5.1f} s   score {row['score'] or 'not marked'}", flush=True)


if __name__ == "__main__":
    with prepare_benchmark_directory():
        main()
