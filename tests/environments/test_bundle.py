"""purelr.pyz, on a Python without site-packages, run from a read-only directory."""

import csv
import json
import os
import subprocess
import sys

import pytest

from purelr.cli import main
from support import get_error_message

ISOLATED_FLAGS = ("-I", "-S", "-X", "utf8=0")
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """The path of purelr.pyz, alone in a read-only directory."""
    path = tmp_path_factory.mktemp("read-only") / "purelr.pyz"
    assert main(["bundle", str(path)]) == 0
    path.parent.chmod(0o555)
    yield path
    path.parent.chmod(0o755)
    assert list(path.parent.iterdir()) == [path]  # needed because root ignores the permissions


def run_bundle(bundle, *arguments, flags=ISOLATED_FLAGS, variables=ASCII_LOCALE, encoding="ascii"):
    """Run `bundle` with extra environment `variables`, assert success, and return its stdout."""
    command = [sys.executable, *flags, bundle.name, *map(str, arguments)]
    environment = os.environ | variables
    process = subprocess.run(command, cwd=bundle.parent, env=environment, capture_output=True)
    assert (process.returncode, process.stderr) == (0, b"")
    return process.stdout.decode(encoding)


def test_bundle_rebuilds_itself_identically(bundle, tmp_path):
    run_bundle(bundle, "bundle", tmp_path / "rebuilt.pyz")
    assert (tmp_path / "rebuilt.pyz").read_bytes() == bundle.read_bytes()


def test_ascii_locale_transliterates_terminal_output_but_not_html(bundle, tmp_path):
    tour = run_bundle(bundle)
    assert "P(sex = male) = sigma(" in tour and "purelr.pyz lesson" in tour
    assert "w0 = w0 + alpha (y - h)" in run_bundle(bundle, "lesson", "learning")
    run_bundle(bundle, "lesson", "--html", tmp_path / "page.html")
    assert "w₀ = w₀ + α (y − h)" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_cp1252_output_transliterates_only_unencodable_symbols(bundle):
    options = {"flags": ["-S"], "variables": {"PYTHONIOENCODING": "cp1252"}, "encoding": "cp1252"}
    output = run_bundle(bundle, "fit", "energy", "--trace", "--plot", **options)
    assert "R²" in output and "X^TX" in output and "\\u" not in output


def test_bundle_fits_saves_and_predicts(bundle, tmp_path):
    data_path, model_path = tmp_path / "data.csv", tmp_path / "model.json"
    data_path.write_bytes("größe,y\n0,1\n1,3\n2,5\n".encode())
    result = json.loads(run_bundle(bundle, "fit", data_path, "--save", model_path, "--json"))
    assert result["coefficients"] == {"intercept": 1, "größe": 2}
    predictions = run_bundle(bundle, "predict", model_path, data_path, encoding="utf-8")
    assert predictions.split()[-1] == "2,5,5"


def test_bundle_writes_checks_and_grades_handout(bundle, tmp_path):
    run_bundle(bundle, "handout", tmp_path / "class/one", "--solutions")
    assert "\n++++" in run_bundle(bundle, "check", tmp_path / "class/one")
    run_bundle(bundle, "grade", tmp_path / "class", "--out", tmp_path / "graded")
    [row] = csv.DictReader((tmp_path / "graded/grades.csv").read_text("utf-8-sig").splitlines())
    assert (row["student"], row["score"]) == ("one", row["max_score"])


def test_bundle_command_rejects_path_without_pyz_suffix(purelr):
    assert "does not end in .pyz" in get_error_message(purelr("bundle", "workbook.py"))
