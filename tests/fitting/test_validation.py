"""The size limits of a fit."""

from support import format_csv_columns, get_error_message


def test_too_many_high_degree_terms_are_rejected_before_basis_is_built(purelr, monkeypatch):
    monkeypatch.delattr("purelr.fitting.fit.build_basis")
    csv_text = format_csv_columns(a=[1, 5, 2], b=[4, 1, 3], c=[2, 2, 7], y=[1.5, 2, 4])
    message = get_error_message(purelr("fit", "-", "--degree", 17, "--l2", 1, stdin=csv_text))
    assert "1,140 terms at degree 3 or more is over the limit of 600" in message
