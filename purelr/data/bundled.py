"""Load the bundled datasets. sets/README.md lists their columns, sources and licences."""

__lazy_modules__ = ["pkgutil"]

import pkgutil
from typing import Any

from ..common.diagnostics import Diagnostic
from .parsing.table import Table, read_table
from .selection import SelectionOptions, select_dataset

DATASETS = {
    "houses": "House sales in Ames, Iowa, 2006–2010 (De Cock, 2011; from modeldata, MIT)",
    "penguins": "Palmer penguins (Gorman, Palmer Station LTER; Horst, Hill and Gorman, 2020; CC0)",
    "cancer": "Wisconsin breast cancer (Wolberg, Mangasarian and Street; UCI; CC BY 4.0)",
    "energy": "Energy used to heat a room (synthetic)",
}


def table(name: str) -> Table:
    """Return the bundled dataset `name` as a table of text, with a diagnostic that credits it."""
    if name not in DATASETS:
        raise ValueError(
            f'there is no bundled data set "{name}". Choose from: {", ".join(DATASETS)}.'
        )
    content = pkgutil.get_data(__package__, f"sets/{name}.csv") or b""
    credit = Diagnostic("source", f"Data: {DATASETS[name]}.")
    return read_table(content, name)._replace(choices=[credit])


def load(
    name: str, features: list[str] | None = None, target: str | None = None
) -> tuple[list[list[float]], list[Any]]:
    """Return the encoded feature rows of the bundled dataset `name`, and their targets.

    Rows with a missing feature or target are dropped. A target is a float, or a class name.

    >>> X, y = load("penguins", ["bill_length_mm", "body_mass_g"], "species")
    >>> X[0], y[0], len(y)
    ([39.1, 3750.0], 'Adelie', 342)
    """
    dataset = select_dataset(table(name), SelectionOptions(target, features)).training_set
    columns = [column.to_floats() for column in dataset.columns]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if dataset.classes:
        return rows, [dataset.classes[class_index] for class_index in dataset.y.numerators]
    return rows, dataset.y.to_floats()
