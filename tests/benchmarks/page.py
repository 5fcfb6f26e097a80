"""Time building the page, and the first and later verdicts in Chromium.

    python tests/benchmarks/page.py node_modules/pyodide

It needs Playwright, and `chromium` on PATH. The page embeds Pyodide, so no download is timed.
A verdict is timed inside the page, from the click on Check until the status is set.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from purelr.course import ASSIGNMENT  # noqa: E402
from purelr.grading.authoring import build, workbook  # noqa: E402

RUN_COUNT = 3
TIMED_CHECK_SCRIPT = """([name, code]) => new Promise((resolve) => {
  const card = document.getElementById(`exercise-${name}`);
  card.querySelector("textarea").value = code;
  const start = performance.now();
  card.querySelector('[data-do="check"]').click();
  new MutationObserver(() => {
    if (card.dataset.status) resolve([card.dataset.status, (performance.now() - start) / 1000]);
  }).observe(card, { attributes: true });
})"""
WRONG_ANSWER = "def dot(a, b):\n    for x, y in zip(a, b):\n        total = x * y\n    return total"


def time_page_build(path, *options):
    """Write the page to `path` in a new process, and return the seconds taken."""
    command = [sys.executable, "-m", "purelr", "lesson", "--html", path, *options]
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


def time_check(page, name, code, expected_status):
    """Check `code` as the answer to the exercise `name`, and return the seconds taken."""
    status, seconds = page.evaluate(TIMED_CHECK_SCRIPT, [name, code])
    assert status == expected_status, f"{name} has status {status}, expected {expected_status}"
    return seconds


def print_timings(title, durations):
    """Print the median and the maximum of `durations`, which are in seconds."""
    median = statistics.median(durations)
    print(f"{title:44}median {median:5.2f} s   longest {max(durations):5.2f} s")


def main(pyodide_directory, output_directory):
    plain_path, packed_path = output_directory / "plain.html", output_directory / "packed.html"
    print_timings("write the page", [time_page_build(plain_path) for _ in range(RUN_COUNT)])
    packed_seconds = time_page_build(packed_path, "--pyodide", pyodide_directory)
    print_timings("write the packed page", [packed_seconds])
    plain_mb, packed_mb = (path.stat().st_size / 1e6 for path in (plain_path, packed_path))
    print(f"sizes: {plain_mb:.1f} MB, {packed_mb:.1f} MB packed")

    sections = workbook.build_sections(ASSIGNMENT, build.build_spec(ASSIGNMENT))
    solutions = {section.name: section.signature + section.solution_body for section in sections}
    cold_durations = []
    with sync_playwright() as driver:
        for run_index in range(RUN_COUNT):  # a new browser for each run, so that nothing is cached
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(offline=True)
            page.goto(packed_path.as_uri())
            cold_durations.append(time_check(page, "sigmoid", solutions["sigmoid"], "passed"))
            if run_index == 0:
                repair_seconds = time_check(page, "dot", WRONG_ANSWER, "failed")
                warm_durations = [
                    time_check(page, name, code, "passed") for name, code in solutions.items()
                ]
            browser.close()
    print_timings("first verdict (goal: 5 s)", cold_durations)
    print_timings("later verdicts, each exercise (goal: 0.5 s)", warm_durations)
    print_timings("first wrong answer, with the search", [repair_seconds])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        main(Path(sys.argv[1]).resolve(), Path(directory))
