"""Time purelr and its peers in the same run, and print the ratios.

    python tests/benchmarks/speed.py [PART ...]

It needs pandas, scikit-learn and river, and Linux or macOS. The default part is `goals`.
`all` runs every part, which takes several minutes.
"""

import math
import random
import sys
import timeit
import warnings
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timing import ROOT, measure_process, prepare_benchmark_directory

sys.path.insert(0, str(ROOT))

PEER_PROGRAM = """
import sys, pandas
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures
path, kind, degree, l2 = sys.argv[1], sys.argv[2], int(sys.argv[3]), float(sys.argv[4])
X = pandas.read_csv(path)
y = X.pop("y")
X = pandas.get_dummies(X, drop_first=True)
X = PolynomialFeatures(degree, include_bias=False).fit_transform(X) if degree > 1 else X
if kind == "linear":
    model = Ridge(l2 * len(y)) if l2 else LinearRegression()
else:
    model = LogisticRegression(alpha=l2 * len(y), max_iter=1000)
print(model.fit(X, y).coef_)
"""


class DataFile(NamedTuple):
    path: str
    model_kind: str  # "linear" or "logistic"


def generate_examples(row_count, d, class_count=0):
    """Yield seeded (x, y) pairs with `d` Gaussian features. y is real if `class_count` is 0."""
    rng = random.Random(row_count + d)
    W = [[rng.gauss(0, 1 / math.sqrt(d)) for _ in range(d)] for _ in range(class_count or 1)]
    for _ in range(row_count):
        x = [rng.gauss(0, 1) for _ in range(d)]
        scores = [sum(a * b for a, b in zip(w, x, strict=True)) + rng.gauss(0, 1) for w in W]
        yield x, scores.index(max(scores)) if class_count else scores[0]


def write_data_file(row_count, d, class_count=0, number_format="{:.6f}", level_count=0, offset=0):
    """Write generated examples as CSV in the current directory, and return the DataFile.

    A nonzero `level_count` adds a categorical column. `offset` is added to every numeric feature.
    """
    path = f"{row_count}-{d}-{class_count}-{len(number_format)}-{level_count}-{offset}.csv"
    with open(path, "w") as file:
        header = [*(f"x{j}" for j in range(d)), *(["kind"] if level_count else []), "y"]
        print(*header, sep=",", file=file)
        for index, (x, y) in enumerate(generate_examples(row_count, d, class_count)):
            cells = [number_format.format(value + offset) for value in x]
            if level_count:
                cells.append(f"level{index % level_count}")
            cells.append(f"c{y}" if class_count else number_format.format(y))
            print(*cells, sep=",", file=file)
    return DataFile(path, "logistic" if class_count else "linear")


def compare_with_peer(title, data_file, degree=1, l2=0, method="auto"):
    """Print the time and memory of `purelr fit` and of PEER_PROGRAM. Return purelr's seconds."""
    options = ["--degree", degree, "--l2", l2, "--method", method]
    seconds, peak_mib = measure_process("-m", "purelr", "fit", data_file.path, *options)
    peer = measure_process("-c", PEER_PROGRAM, data_file.path, data_file.model_kind, degree, l2)
    print(
        f"{title:44} {seconds:7.3f} s {peak_mib:4.0f} MiB",
        f"  peer {peer.seconds:6.3f} s {peer.peak_mib:4.0f} MiB",
        f"  {peer.seconds / seconds:5.1f}× speed  {peak_mib / peer.peak_mib:.2f}× memory",
    )
    return seconds


def time_command(title, *arguments, **measure_options):
    """Print and return the seconds that the purelr command with `arguments` takes."""
    seconds = measure_process("-m", "purelr", *arguments, **measure_options).seconds
    print(f"{title:44} {seconds:7.3f} s")
    return seconds


def time_call(function, repeat):
    """Return the seconds of the fastest of `repeat` calls of `function`."""
    return min(timeit.repeat(function, number=1, repeat=repeat))


def benchmark_goals():
    """Time linear and logistic fits at the table sizes that have speed goals."""
    seconds = {}
    for row_count, d in [(1000, 5), (20_000, 10), (200_000, 10)]:
        for kind, class_count in [("linear", 0), ("logistic", 2)]:
            seconds[row_count, kind] = compare_with_peer(
                f"{kind}, {row_count:,} × {d}", write_data_file(row_count, d, class_count)
            )
    compare_with_peer("linear, not around 0, 200,000 × 10", write_data_file(200_000, 10, offset=50))
    time_ratio = seconds[200_000, "linear"] / seconds[20_000, "linear"]
    print(f"linear, 200,000 rows against 20,000: {time_ratio:.1f}× the time")


def benchmark_epoch():
    """Time one epoch of `slides.logistic` against river's online logistic regression."""
    from river import linear_model, optim

    from purelr.slides import logistic

    examples = list(generate_examples(20_000, 5, 2))
    X, y = [[1.0, *x] for x, _ in examples], [label for _, label in examples]
    river_examples = [(dict(enumerate(x)), label) for x, label in examples]

    def run_river_epoch():
        model = linear_model.LogisticRegression(optim.SGD(0.01))
        for x, label in river_examples:
            model.learn_one(x, label)

    seconds = time_call(lambda: logistic.epoch([0.0] * 6, X, y, 0.01), repeat=9)
    peer_seconds = time_call(run_river_epoch, repeat=9)
    print(
        f"epoch, 20,000 × 5: {seconds:.3f} s   river {peer_seconds:.3f} s  ",
        f"{peer_seconds / seconds:.1f}× speed",
    )


def benchmark_methods_and_commands():
    """Time full-precision input, polynomial terms, each --method, `predict`, the tour and page."""
    data_file = write_data_file(20_000, 10, number_format="{!r}")
    compare_with_peer("linear, 17 digits, 20,000 × 10", data_file)
    for row_count in (1000, 20_000):
        compare_with_peer(f"degree 3, {row_count:,} × 3", write_data_file(row_count, 3), degree=3)
        for method, d in [
            ("closed-form", 1),
            ("normal-equations", 5),
            ("gradient-descent", 5),
            ("per-example", 5),
        ]:
            data_file = write_data_file(row_count, d)
            compare_with_peer(f"{method}, {row_count:,} × {d}", data_file, method=method)
        path = write_data_file(row_count, 5, 2).path
        measure_process("-m", "purelr", "fit", path, "--save", "model.json", max_runs=1)
        time_command(f"predict, {row_count:,} × 5", "predict", "model.json", path)
    time_command("the tour")
    time_command("the page", "lesson", "--html", "page.html")


def benchmark_wide_regression():
    """Time a linear fit of 600 features, with and without a penalty."""
    data_file = write_data_file(1000, 600)
    penalized_seconds = compare_with_peer("linear, l2 0.01, 1,000 × 600", data_file, l2=0.01)
    seconds = compare_with_peer("linear, no penalty, 1,000 × 600", data_file)
    print(f"no penalty against l2 0.01: {seconds / penalized_seconds:.1f}× the time")


def benchmark_wide_classification():
    """Time logistic and softmax fits of 600 features."""
    for kind, class_count in [("logistic", 2), ("softmax of 3", 3)]:
        data_file = write_data_file(1000, 600, class_count)
        compare_with_peer(f"{kind}, l2 0.01, 1,000 × 600", data_file, l2=0.01)


def benchmark_softmax_and_text():
    """Time a softmax fit, and a logistic fit with a categorical column."""
    for row_count in (1000, 20_000):
        compare_with_peer(f"softmax of 4, {row_count:,} × 5", write_data_file(row_count, 5, 4))
        data_file = write_data_file(row_count, 3, 2, level_count=20)
        compare_with_peer(f"text of 20 levels, logistic, {row_count:,} × 4", data_file)


def benchmark_pathological_inputs():
    """Time small tables that could take far longer than their size suggests."""

    def time_fit(title, csv_lines, *options, expected_status=0):
        """Print and return the seconds that `purelr fit` takes on a file of `csv_lines`."""
        Path("awkward.csv").write_text("\n".join(csv_lines))
        arguments = ["fit", "awkward.csv", *options]
        return time_command(title, *arguments, max_runs=3, expected_status=expected_status)

    lines = Path(write_data_file(1000, 3, number_format="{:.3f}").path).read_text().split()
    baseline_seconds = time_fit("degree 6, 1,000 × 3", lines, "--degree", 6)
    tiny_row = "1e-300,1e-300,1e-300,1"
    seconds = time_fit("the same, with a row of 1e-300", [*lines, tiny_row], "--degree", 6)
    print(f"with that row against without: {seconds / baseline_seconds:.1f}× the time")

    options = ["--degree", 17, "--l2", 1]
    time_fit("degree 17, l2 1, 30 × 3 (refused)", lines[:31], *options, expected_status=2)

    lines = ["x,z,y"]  # y is whether x is positive, except at x = 0
    for index, ((z,), y) in enumerate(generate_examples(200, 1, 2)):
        x = index % 7 - 3
        lines.append(f"{x},{z:.3f},{y if x == 0 else int(x > 0)}")
    options = ["--method", "per-example"]
    time_fit("per-example, quasi-separable, 200 × 2", lines, *options, expected_status=1)

    rows = [",".join(str(i * j % 7 + 0.5) for j in range(5000)) for i in range(3)]
    time_fit("4,999 equal column names (refused)", ["x," * 4999 + "y", *rows], expected_status=2)


def benchmark_estimators():
    """Time the estimators' `fit` against scikit-learn's in this process, excluding imports."""
    from sklearn import linear_model

    import purelr

    warnings.simplefilter("ignore")
    for class_name, class_count, peer_options in [
        ("LinearRegression", 0, {}),
        ("LogisticRegression", 2, {"C": math.inf}),
    ]:
        for row_count in (20, 100, 1000, 20_000):
            X, y = map(list, zip(*generate_examples(row_count, 5, class_count), strict=True))
            model = getattr(purelr, class_name)()
            peer_model = getattr(linear_model, class_name)(**peer_options)
            seconds = time_call(partial(model.fit, X, y), repeat=7)
            peer_seconds = time_call(partial(peer_model.fit, X, y), repeat=7)
            print(
                f"{class_name}.fit, {row_count:,} × 5: {seconds:.4f} s  ",
                f"{peer_seconds / seconds:.2f}× speed",
            )


BENCHMARKS_BY_PART = {
    "goals": benchmark_goals,
    "epoch": benchmark_epoch,
    "softmax_and_text": benchmark_softmax_and_text,
    "wide": benchmark_wide_regression,
    "awkward": benchmark_pathological_inputs,
    "others": benchmark_methods_and_commands,
    "wide_classes": benchmark_wide_classification,
    "library": benchmark_estimators,
}

if __name__ == "__main__":
    parts = list(BENCHMARKS_BY_PART) if sys.argv[1:] == ["all"] else sys.argv[1:] or ["goals"]
    if not set(parts) <= BENCHMARKS_BY_PART.keys():
        sys.exit(f"Choose from: all, {', '.join(BENCHMARKS_BY_PART)}")
    with prepare_benchmark_directory():
        for part in parts:
            BENCHMARKS_BY_PART[part]()
