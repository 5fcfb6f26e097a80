"""Recovering source code from the namespace of a running notebook."""

import pytest

from purelr.grading.submission.notebook_namespace import extract_source_files


def test_extract_source_files_keeps_in_place_mutations():
    np = pytest.importorskip("numpy")
    rows, sums = np.zeros((1, 2)), []
    rows += 2
    sums.append({"all": rows.sum()})
    [snapshot] = extract_source_files(["rows", "sums"], {"rows": rows, "sums": sums})
    namespace = {}
    exec(snapshot.content, namespace)
    assert namespace["rows"].tolist() == [[2, 2]] and namespace["sums"] == [{"all": 4}]
