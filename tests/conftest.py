import compileall
import gc
import io
import os
from collections import namedtuple
from pathlib import Path

import pytest

from caching import install_caches
from purelr.cli import main
from support import ROOT

CommandResult = namedtuple("CommandResult", "status out err")
REFERENCE_DIRECTORY = os.environ.get("PURELR_REFERENCE_DATA")
REFERENCE_PATH = REFERENCE_DIRECTORY and Path(REFERENCE_DIRECTORY).resolve()


def pytest_sessionstart():
    """Cache the bytecode, which child processes cannot do if PYTHONDONTWRITEBYTECODE is set."""
    compileall.compile_dir(ROOT / "purelr", quiet=2)


def pytest_collection_finish():
    """Exclude the collected tests from garbage collection, and collect as seldom as `main` does."""
    gc.freeze()
    gc.set_threshold(100_000)


@pytest.fixture(scope="session", autouse=True)
def session_caches():
    with pytest.MonkeyPatch.context() as monkeypatch:
        install_caches(monkeypatch)
        # Each seed starts a process for every assignment file. test_reproducibility.py covers them.
        monkeypatch.setattr("purelr.grading.authoring.reproducibility.HASH_SEEDS", ())
        yield


@pytest.fixture
def purelr(capsys, monkeypatch, tmp_path):
    """A function that runs the command in this process, in an empty directory."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["purelr"])

    def run_command(*args, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        status = main([str(arg) for arg in args])
        return CommandResult(status, *capsys.readouterr())

    return run_command


@pytest.fixture(scope="session")
def reference():
    """The directory of NIST and course data, which is not part of the repository."""
    return REFERENCE_PATH or pytest.skip("set PURELR_REFERENCE_DATA to the reference data")
