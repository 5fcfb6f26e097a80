"""CPython for Windows, under Wine. Skipped unless PURELR_WINDOWS_PYTHON is its python.exe.

The interpreter and its Win32 calls are those of Windows; only their implementation is Wine's.
"""

import csv
import json
import os
import shutil
import subprocess
from importlib.util import find_spec

import pytest

from support import ROOT

WINDOWS_PYTHON = os.environ.get("PURELR_WINDOWS_PYTHON")
PYTEST_MODULES = ["pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments"]
TESTS_TO_RUN_ON_WINDOWS = [
    "grading/sandbox",
    "grading/submission/test_ipython_magics.py",
    "grading/submission/test_slicing.py",
    "grading/submission/test_syntax_recovery.py",
    "cli/test_terminal.py",
]

pytestmark = pytest.mark.skipif(
    not (WINDOWS_PYTHON and shutil.which("wine")),
    reason="set PURELR_WINDOWS_PYTHON, and install wine",
)


def to_wine_path(path):
    """Return the absolute POSIX `path` as a path on Wine's drive Z."""
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def wine_environment(tmp_path_factory):
    """The environment variables for Wine, with a new prefix unless WINEPREFIX is set."""
    environment = os.environ | {
        "WINEDLLOVERRIDES": "mscoree,mshtml=",
        "WINEDEBUG": "-all",
        "PYTHONPATH": to_wine_path(ROOT),
    }
    environment.pop("CONDA_PREFIX", None)
    if "WINEPREFIX" not in environment:
        environment["WINEPREFIX"] = str(tmp_path_factory.mktemp("wine"))
        discard_output = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        for command in (["wineboot", "-i"], ["wine", "winecfg", "-v", "win10"]):
            subprocess.run(command, env=environment, check=True, **discard_output)
    return environment


@pytest.fixture
def run_on_windows(wine_environment, tmp_path):
    """A function that runs Windows Python in `tmp_path`, asserts success, and returns stdout."""

    def run_python(*arguments):
        process = subprocess.run(
            ["wine", WINDOWS_PYTHON, *map(str, arguments)],
            env=wine_environment,
            cwd=tmp_path,
            input="",
            capture_output=True,
            encoding="cp1252",  # Windows Python's encoding for a pipe
            timeout=900,
        )
        assert process.returncode == 0, process.stdout[-6000:] + process.stderr[-2000:]
        return process.stdout

    return run_python


def test_tour_suggests_py_launcher(run_on_windows):
    tour = run_on_windows("-m", "purelr")
    assert "py -m purelr lesson" in tour
    assert "python3" not in tour and "python.exe" not in tour


def test_fit_and_predict_read_windows_csv_files(run_on_windows, tmp_path):
    (tmp_path / "my line.csv").write_bytes("größe,y\r\n0,1\r\n1,3\r\n2,5\r\n".encode("utf-8-sig"))
    (tmp_path / "new.csv").write_bytes("größe\r\n10\r\n".encode())
    report = run_on_windows("-m", "purelr", "fit", "my line.csv", "--save", "m.json")
    assert "y = 1 + 2 größe" in report
    predictions = run_on_windows("-m", "purelr", "predict", "m.json", "new.csv")
    _, row = csv.reader(predictions.splitlines())
    assert float(row[-1]) == pytest.approx(21)


def test_check_command_suggested_by_handout_runs_in_shell(run_on_windows):
    output = run_on_windows("-m", "purelr", "handout", "Zoë & me", "--solutions")
    command = output[output.index("py -m purelr check") :].splitlines()[0]
    arguments = command.removeprefix("py") + " --json"
    program = f"import os, sys; sys.exit(os.system(sys.executable + {arguments!a}))"
    result = json.loads(run_on_windows("-c", program))
    assert result["score"] == result["max_score"] > 0


def test_grades_csv_is_identical_on_windows_and_host(run_on_windows, purelr, tmp_path):
    purelr("handout", "solved", "--solutions")
    solution = (tmp_path / "solved" / "workbook.py").read_text(encoding="utf-8")
    submissions = {
        "Zoë": solution,
        "huge": f"{solution}\ndef quiz_eigenvalues(*arguments): return 10**10**10\n",
        "none": "x = 1",
    }
    (tmp_path / "class").mkdir()
    for student, code in submissions.items():
        (tmp_path / "class" / f"{student}.py").write_text(code, encoding="utf-8")
    assert purelr("grade", "class", "--out", "host").status == 0
    run_on_windows("-m", "purelr", "grade", "class", "--out", "windows")
    windows_grades = (tmp_path / "windows" / "grades.csv").read_bytes()
    assert windows_grades == (tmp_path / "host" / "grades.csv").read_bytes()
    assert windows_grades.startswith(b"\xef\xbb\xbf")  # Excel needs the byte-order mark


def test_closed_stdout_pipe_exits_without_error(run_on_windows):
    program = """if True:
        import os, subprocess, sys
        read_end, write_end = os.pipe()
        os.close(read_end)
        command = [sys.executable, "-m", "purelr", "fit", "houses"]
        process = subprocess.run(command, stdout=write_end, stderr=subprocess.PIPE)
        print(process.returncode, process.stderr)
        """
    assert run_on_windows("-c", program).strip() == "0 b''"


def test_sandbox_and_terminal_tests_pass_on_windows(run_on_windows, tmp_path):
    """pytest is pure Python, so Windows Python imports this environment's copy through symlinks."""
    for module_name in PYTEST_MODULES:
        module_spec = find_spec(module_name)
        source = (module_spec.submodule_search_locations or [module_spec.origin])[0]
        (tmp_path / os.path.basename(source)).symlink_to(source)
    test_paths = [ROOT / "tests" / path for path in TESTS_TO_RUN_ON_WINDOWS]
    options = ["-q", "--tb=short", "--color=no", "-p", "no:cacheprovider", "--basetemp=temp"]
    assert " passed" in run_on_windows("-m", "pytest", *options, *map(to_wine_path, test_paths))
