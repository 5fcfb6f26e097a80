"""Splitting rows into a training set and a holdout set."""

from data.fit_helpers import get_weights, join_diagnostics
from purelr.data.holdout import split_rows
from support import fit_json, format_csv_columns, get_error_message


def test_split_rows_is_stable_across_releases_for_fixed_seed():
    assert split_rows(20, 0.25, seed=3)[1] == [1, 8, 15, 16, 17]
    assert split_rows(20, 0.25, seed=3, labels=[n % 3 for n in range(20)])[1] == [3, 9, 10, 14, 16]


def test_split_rows_with_labels_is_stratified_partition():
    labels = [0] * 40 + [1] * 20 + [2]
    for seed in range(20):
        training_rows, holdout_rows = split_rows(len(labels), 0.75, seed, labels)
        assert sorted(training_rows + holdout_rows) == list(range(61))
        assert [[labels[n] for n in holdout_rows].count(label) for label in range(3)] == [30, 15, 0]


def test_level_only_in_holdout_set_is_unknown_to_model(purelr):
    text = format_csv_columns(g="ababababac", y=[1, 5, 1, 5, 1, 5, 1, 5, 1, 99])
    reports = [fit_json(purelr, text, "--holdout", 0.3, "--seed", seed) for seed in range(9)]
    seed = next(
        seed
        for seed, report in enumerate(reports)
        if report["cost"] == 0 and len(get_weights(report)) == 2
    )
    report = fit_json(purelr, text, "--holdout", 0.3, "--seed", seed, "--save", "m.json")
    assert (report["metrics"]["holdout"]["rows"], report["metrics"]["holdout"]["rmse"]) == (2, 0)
    assert "c in g" in join_diagnostics(report)
    assert "new to the model" in get_error_message(purelr("predict", "m.json", "-", stdin="g\nc\n"))
