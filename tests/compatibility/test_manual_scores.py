"""A marks.csv that release 0.2 wrote still gives the same grades.

purelr at commit 14c5c90 wrote the marks.csv and the grades.csv in release_0_2/classroom, from the
synthetic submissions beside them. The rows cover written answers, an override, a penalty, points
for a submission that is only a link, a comment without a score, and a score that is still pending.
"""

from pathlib import Path

from support import ROOT

STORED_DIRECTORY = ROOT / "tests/compatibility/release_0_2/classroom"


def test_stored_manual_scores_give_identical_grades_and_are_rewritten_unchanged(purelr):
    result = purelr(
        "grade",
        STORED_DIRECTORY / "submissions",
        *("--assignment", STORED_DIRECTORY / "homework.py"),
        *("--marks", STORED_DIRECTORY / "marks.csv"),
        *("--out", "output"),
    )
    assert result.status == 0, result.err
    for name in ("grades.csv", "marks.csv"):
        assert Path("output", name).read_bytes() == (STORED_DIRECTORY / name).read_bytes()
