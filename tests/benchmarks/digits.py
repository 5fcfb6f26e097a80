"""Count the correct digits on NIST's least-squares datasets.

    python tests/benchmarks/digits.py

It needs NumPy, scikit-learn and statsmodels, and the data in PURELR_REFERENCE_DATA.
"""

import json
import os
import subprocess
import sys
import warnings
from pathlib import Path

import numpy
import statsmodels.api
from sklearn import linear_model

sys.path[:0] = [str(directory) for directory in Path(__file__).resolve().parents[1:3]]

import purelr  # noqa: E402
from support import ROOT, count_correct_digits  # noqa: E402

COLUMN_TITLES = ["Set", "Command", "Its std. errors", "Library", "Its std. errors"]
COLUMN_TITLES += ["NumPy", "scikit-learn", "statsmodels"]


def measure_correct_digits(path, certified):
    """Fit the CSV file `path` with each tool, and yield its worst value's count of correct digits.

    The order is that of COLUMN_TITLES. `certified` holds NIST's model and certified values.
    """
    degree, has_intercept = certified["degree"], certified["intercept"]
    command = [sys.executable, "-m", "purelr", "fit", path, "--json", "--degree", str(degree)]
    command += [] if has_intercept else ["--no-intercept"]
    command_result = json.loads(subprocess.check_output(command, cwd=ROOT))
    data = numpy.loadtxt(path, delimiter=",", skiprows=1)
    x, y = data[:, :-1], data[:, -1]
    purelr_model = purelr.LinearRegression(degree=degree, fit_intercept=has_intercept).fit(x, y)
    powers = numpy.hstack([x**k for k in range(1, degree + 1)])
    X = numpy.column_stack([numpy.ones(len(y)), powers]) if has_intercept else powers
    sklearn_model = linear_model.LinearRegression(fit_intercept=has_intercept).fit(powers, y)
    first_index = 0 if has_intercept else 1
    for values, key in [
        (command_result["coefficients"].values(), "estimates"),
        (command_result["std_errors"].values(), "std_errors"),
        (purelr_model.weights_[first_index:], "estimates"),
        (purelr_model.std_errors_[first_index:], "std_errors"),
        (numpy.linalg.lstsq(X, y, rcond=None)[0], "estimates"),
        ([sklearn_model.intercept_, *sklearn_model.coef_][first_index:], "estimates"),
        (statsmodels.api.OLS(y, X).fit().params, "estimates"),
    ]:
        yield max(0, min(map(count_correct_digits, values, certified[key])))


def main():
    warnings.simplefilter("ignore")
    directory = Path(os.environ["PURELR_REFERENCE_DATA"]).resolve() / "nist"
    print("|", " | ".join(COLUMN_TITLES), "|\n|---" + "|--:" * 7 + "|")
    for name, certified in json.loads((directory / "certified.json").read_text()).items():
        digit_counts = measure_correct_digits(directory / f"{name}.csv", certified)
        print("|", " | ".join([name, *(f"{count:.1f}" for count in digit_counts)]), "|")


if __name__ == "__main__":
    main()
