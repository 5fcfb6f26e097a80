"""Expected values that are computed without purelr, and small inputs that several tests share."""

import json
import math
import re
import shutil
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# One in four is positive at x = 0 and three in four at x = 1, so the weights are (−ln 3, 2 ln 3).
LOGISTIC_X, LOGISTIC_Y = [0, 0, 0, 0, 1, 1, 1, 1], [1, 0, 0, 0, 1, 1, 1, 0]
LOGISTIC_WEIGHTS = [-math.log(3), 2 * math.log(3)]


def format_csv_columns(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def fit_json(purelr, text, *options):
    """Fit the table in `text`, and return the parsed output of --json."""
    result = purelr("fit", "-", "--json", *options, stdin=text)
    assert result.status in (0, 1), result.err
    document = json.loads(result.out)
    assert result.status == (document["status"] == "not-converged")
    return document


def get_error_message(result):
    """Return the one line that a command printed for bad input."""
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1), result
    return result.err


def invert_exactly(A):
    """Return the inverse of A, by Gauss–Jordan elimination in Fractions."""
    n = len(A)
    M = [[*map(Fraction, row), *(Fraction(i == j) for j in range(n))] for i, row in enumerate(A)]
    for k in range(n):
        p = next(i for i in range(k, n) if M[i][k])
        M[k], M[p] = M[p], M[k]
        M[k] = [a / M[k][k] for a in M[k]]
        M = [
            r if i == k else [a - r[k] * b for a, b in zip(r, M[k], strict=True)]
            for i, r in enumerate(M)
        ]
    return [row[n:] for row in M]


def solve_least_squares_exactly(X, y, l2=0, intercept=True):
    """Return the weights, and their standard errors or None. X includes its column of ones."""
    X, y = [list(map(Fraction, row)) for row in X], list(map(Fraction, y))
    N, js = len(X), range(len(X[0]))
    G = [[sum(x[i] * x[j] for x in X) for j in js] for i in js]
    for j in js[intercept:]:
        G[j][j] += N * Fraction(l2)
    V, b = invert_exactly(G), [sum(x[j] * t for x, t in zip(X, y, strict=True)) for j in js]
    w = [sum(v * c for v, c in zip(row, b, strict=True)) for row in V]
    rss = sum(
        (sum(a * c for a, c in zip(x, w, strict=True)) - t) ** 2 for x, t in zip(X, y, strict=True)
    )
    errors = [math.sqrt(rss / (N - len(w)) * V[j][j]) for j in js] if len(w) < N else None
    return list(map(float, w)), errors


def count_correct_digits(actual, certified):
    """Return NIST's log relative error, or the log absolute error if `certified` is 0."""
    certified = Fraction(certified)
    error = abs(Fraction(actual) - certified) / (abs(certified) or 1)
    return min(15.0, -math.log10(error)) if error else 15.0


def read_shell_commands(page):
    """Return each command in the ```sh blocks of a Markdown file, without its comment."""
    blocks = re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / page).read_text(encoding="utf-8"))
    return [line.split("  #")[0].strip() for block in blocks for line in block.splitlines() if line]


def list_modules(part):
    """Return the name of each module in the subpackage `part`, or in all of purelr for ""."""
    paths = (path.relative_to(ROOT) for path in (ROOT / "purelr" / part).rglob("*.py"))
    return sorted(".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in paths)


def require_python(command):
    """Return a mark that skips a test unless `command` runs. A pyenv shim may exist, but fail."""
    can_run = (
        shutil.which(command)
        and not subprocess.run([command, "-V"], capture_output=True).returncode
    )
    return pytest.mark.skipif(not can_run, reason=f"{command} is not on PATH")
