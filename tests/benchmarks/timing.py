"""Measure the wall-clock time and the peak memory of a whole Python process."""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
TIME_BUDGET_SECONDS = 3  # no further run starts once the runs have taken this long
RSS_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10

# A child's peak memory starts at its parent's, so this small intermediate process measures it.
MEASURING_PROGRAM = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.executable, sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss, status, file=sys.stderr)
"""


class Measurement(NamedTuple):
    seconds: float
    peak_mib: float


def measure_process(*arguments, max_runs=9, expected_status=0):
    """Run Python with `arguments` up to `max_runs` times, and return the fastest Measurement."""
    command = [sys.executable, "-S", "-c", MEASURING_PROGRAM, sys.executable, *map(str, arguments)]
    runs = []
    while len(runs) < max_runs and sum(run.seconds for run in runs) < TIME_BUDGET_SECONDS:
        stderr = subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ).stderr
        seconds, peak_rss, wait_status = map(float, stderr.split()[-3:])
        assert os.waitstatus_to_exitcode(int(wait_status)) == expected_status, stderr
        runs.append(Measurement(seconds, peak_rss / RSS_UNITS_PER_MIB))
    return min(runs)


@contextmanager
def prepare_benchmark_directory():
    """Change to a temporary directory, with purelr importable and byte-compiled as peers are."""
    compileall.compile_dir(ROOT / "purelr", quiet=1)
    os.environ["PYTHONPATH"] = str(ROOT)
    with tempfile.TemporaryDirectory() as directory, chdir(directory):
        yield
