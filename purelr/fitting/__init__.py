"""Fit a model to real data: the slides' formulas, plus the numerical methods that they omit.

The input is a `Dataset` and `FitOptions`. The output is a `FitResult`, with weights, standard
errors, metrics and diagnostics. Read fit.py first. Imports point down this list.

    estimators.py      `LinearRegression` and `LogisticRegression`
    inputs.py          conversion of the estimators' X and y from lists, arrays and data frames
    fit.py             `fit_model`, the only function that selects a solver
    validation.py      size limits, and the other reasons to reject a fit
    iterative/         Newton's method, the slides' descents, and detection of separation
    least_squares/     the design matrix, the exact Gram matrix, and the direct solvers
    results/           the fitted model, its metrics and inference, the report and the saved file
    basis.py           a model's polynomial terms, in centred and uncentred form
    linalg.py          LDL factorization, conjugate gradients and power iteration
    options.py         `FitOptions`, and the names of the methods
    trace_records.py   the steps recorded for `--trace`, which study/trace.py formats
"""
