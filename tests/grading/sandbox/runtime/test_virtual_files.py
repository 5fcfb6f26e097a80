"""An answer can read the assignment's files, and no others."""

import pytest

from grading.sandbox.runner_helpers import get_outcome, get_return_value, with_both_runners

FILES = {"points.csv": b"1,2\r\n3,4\r\n", "data/name.txt": "José".encode()}


@with_both_runners
@pytest.mark.parametrize(
    "expression",
    [
        "open('data/name.txt').read()",
        "open('./data/name.txt', 'rb').read().decode()",
        "open('/content/data/name.txt', mode='rt', encoding='utf-8-sig').read()",
        r"open('C:\\Users\\me\\data\\name.txt').read()",
        "pathlib.Path('data', 'name.txt').read_text()",
    ],
)
def test_open_reads_virtual_file_instead_of_disk(runner_factory, expression, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "name.txt").write_text("edited")
    code = f"import pathlib\ndef double(x): return {expression}"
    spec_fields = {"files": FILES, "allowed_imports": ["pathlib"]}
    assert get_return_value(code, runner_factory=runner_factory, **spec_fields) == "José"


@with_both_runners
@pytest.mark.parametrize("arguments", [repr(__file__), "'points.csv', 'w'", "'my_points.csv'", "0"])
def test_open_rejects_other_files_and_writing(runner_factory, arguments):
    code = f"def double(x): open({arguments})"
    exception = get_outcome(code, runner_factory=runner_factory, files=FILES)["exception"]
    assert exception["cause"] == "refused" and "points.csv, data/name.txt" in exception["text"]


def test_numpy_cannot_read_other_files():
    pytest.importorskip("numpy")
    code = f"import numpy\ndef double(x): return numpy.loadtxt({__file__!r}, str, usecols=0)"
    outcome = get_outcome(code, allowed_imports=["numpy"], files=FILES)
    assert outcome["exception"]["cause"] == "refused"


def test_virtual_file_object_has_name():
    code = "def double(x): return [open('a.csv').name, open('a.csv', 'rb').name]"
    assert get_return_value(code, files={"a.csv": b"1"}) == ["a.csv", "a.csv"]
