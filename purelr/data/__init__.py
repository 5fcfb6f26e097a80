"""Turn a table into the numbers that a model is fitted to.

Input: a `Table` from parsing/, and the user's `SelectionOptions`. Output: a `Dataset`, with a
diagnostic for every decision that was made. Read selection.py first.

    parsing/              bytes → a table of text cells → typed columns
    selection.py          selects the target, the features and the rows, using the modules below
    target.py             infers whether the target is numeric or has classes
    feature_exclusion.py  detects columns that are not features, such as ids and names
    row_exclusion.py      drops the rows that have a missing value
    column_warnings.py    describes how columns were parsed, and warns of suspicious values
    holdout.py            splits the rows into a training set and a holdout set
    features.py           `Feature` and `Dataset`; encodes labels as indicator columns
    transform.py          parses a new table like the fitted one, for prediction and testing
    bundled.py            loads the datasets in sets/

This package imports no other part of purelr except `common`.
"""
