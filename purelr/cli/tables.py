"""The DATA argument that `fit` and `predict` share, and the options for parsing it."""

import argparse
import os
import re
import sys
from collections.abc import Sequence

from ..common.diagnostics import InputError, InvalidOptionError
from ..data import bundled
from ..data.parsing.decoding import MAX_BYTES
from ..data.parsing.table import Table, read_table

DATASET_LIST = ", ".join(bundled.DATASETS)


class AppendNaValues(argparse.Action):
    """Collects the comma-separated tokens of every --missing option in one list."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: str | Sequence[object] | None,
        option_string: str | None = None,
    ) -> None:
        """Split `values` at commas, and append the stripped tokens to `namespace.missing`."""
        # Before Python 3.13, argparse passes [] for --missing=--.
        text = values if isinstance(values, str) else "--"
        namespace.missing = [*(namespace.missing or []), *map(str.strip, text.split(","))]


def add_table_arguments(parser: argparse.ArgumentParser) -> None:
    """Add DATA, --header, --encoding, --decimal and --missing to `parser`."""
    # argparse would mistake the value in `--missing -9,-99` or `--start -1,1` for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument(
        "data", metavar="DATA", help=f"a file, - for stdin, or one of: {DATASET_LIST}"
    )
    add = parser.add_argument_group("reading the table").add_argument
    add("--header", type=int, metavar="LINE", help="the line of column names, or 0 for none")
    add("--encoding", metavar="NAME", help="such as cp1252 or utf-16 (default: utf-8)")
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or , if the file leaves a doubt")
    add("--missing", action=AppendNaValues, metavar="A,B", help="more marks for a missing cell")


def load_table(source: str, args: argparse.Namespace, single_column_name: str = "") -> Table:
    """Load the table that `source` names: a path, "-" for stdin, or a bundled dataset.

    `single_column_name` is as in `parsing.header.detect_layout`.
    """
    if args.header is not None and args.header < 0:
        raise InvalidOptionError("header", "must be a line number, or 0 if there is no header.")
    if source in bundled.DATASETS and not os.path.isfile(source):
        return bundled.table(source)
    if source == "-":
        content, name = sys.stdin.buffer.read(MAX_BYTES + 1), "the input"
    elif os.path.exists(source):
        with open(source, "rb") as file:
            content, name = file.read(MAX_BYTES + 1), source
    else:
        raise InputError(f"{source}: no such file. The bundled data sets are: {DATASET_LIST}.")
    return read_table(content, name, args.encoding or "utf-8", args.header, single_column_name)


def parse_column_names(option_values: list[str] | None, table: Table) -> list[str]:
    """Split the values of an option such as `--features a,b` into column names.

    A comma that is part of a column name in `table` does not split it.
    """
    if not option_values:
        return []
    text = ",".join(option_values)
    names_with_commas = [name for name in table.column_names if "," in name]
    if not names_with_commas:
        return text.split(",")
    names_with_commas.sort(key=len, reverse=True)  # so that the longest match wins
    name_regex = "|".join([*map(re.escape, names_with_commas), "[^,]*"])
    return re.findall(f"(?i)(?:^|,) *({name_regex})(?=,|$)", text)
