"""The result of a fit: its model, metrics and inference, and their presentation and storage.

The input is a solver's `Solution`. The output is a `FitResult`, and from it text, HTML or JSON.
Read result.py first.

    result.py          `Solution`, `FitResult`, their status, and `FitError`
    model.py           the part of a result that predicts, with intervals
    metrics.py         goodness of fit: R², F, accuracy, AUC, AIC and others
    inference.py       each weight's p-value, 95% confidence interval and odds ratio
    distributions.py   tail probabilities of the normal, t and F distributions
    sections.py        the content of the report, as paragraphs and tables
    report.py          the report as text, HTML and JSON
    serialization.py   the saved model file
"""
