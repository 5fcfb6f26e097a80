"""Helpers that run `purelr fit --json`, and inspect its report."""

import json
import shlex
import shutil
from pathlib import Path

INPUT_DIRECTORY = Path(__file__).parent / "inputs"


def fit_input_file(purelr, name, *options):
    """Copy the input file `name` to the working directory, fit it, and return the JSON report."""
    shutil.copy(INPUT_DIRECTORY / name, name)
    result = purelr("fit", name, "--json", *options)
    assert result.status == 0, result.err
    return json.loads(result.out)


def read_input_rows(name):
    """Return the data rows of the input file `name`, which must have no quoted cells."""
    return [line.split(",") for line in (INPUT_DIRECTORY / name).read_text().splitlines()[1:]]


def run_suggested_command(purelr, message, command_index=0):
    """Run one of the commands that `message` quotes in backticks, and return its JSON report."""
    program, *arguments = shlex.split(message.split("`")[1::2][command_index])
    result = purelr(*arguments)
    assert (program, result.status) == ("purelr", 0), result.err
    return json.loads(result.out)


def join_diagnostics(report):
    """Return the choices and notes of a JSON report as one string."""
    return " ".join(report["choices"] + report["notes"])


def get_weights(report):
    return list(report["coefficients"].values())
