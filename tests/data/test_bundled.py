"""Loading the bundled datasets."""

import pytest

from purelr.data import bundled


@pytest.mark.parametrize(
    "name, row_count", [("houses", 2930), ("penguins", 333), ("cancer", 569), ("energy", 60)]
)
def test_load_returns_every_complete_row(name, row_count):
    assert len(bundled.load(name)[1]) == row_count
