"""Parse delimited text files, as spreadsheets and statistics programs export them.

Input: a file's bytes. Output: a `Table` of text cells, and from it typed `Column`s, each with the
`ColumnFormat` by which it was parsed. Ambiguous or malformed input raises an `InputError` that
names the line and the cause. Read table.py first, and then type_inference.py.

From bytes to a table:

    decoding.py           decodes bytes to lines; rejects other file formats and oversized files
    dialect.py            detects the delimiter, and splits lines into records
    header.py             detects the line that names the columns
    table.py              runs the three steps above, and defines `Table`
    summary_rows.py       detects rows such as Total and Mean, which are not examples

From a table to typed columns:

    type_inference.py     infers a column's `ColumnFormat` from its cells
    columns.py            parses a column according to a `ColumnFormat`
    fixed_point.py        `FixedPointColumn`, which stores a column of numbers exactly

The syntax of a cell:

    cells.py              missing values, numbers and units
    decimal_separator.py  decimal and thousands separators
    dates.py              ISO 8601 dates, and the date formats that are rejected
    labels.py             labels and their levels
"""
