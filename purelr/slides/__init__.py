"""The two decks, formula by formula. README.md says which function goes with each slide.

Lists of numbers go in, and the slide's answer comes out. A vector is a list, and a matrix is a list
of rows. An input x starts with the constant 1, so x[i] is the slide's xᵢ. No function changes its
arguments. Read univariate.py first, then multivariate.py and logistic.py.

A line that starts with `checks.` is a guard. It raises a ValueError where the formula would give an
answer that looks right but is wrong. You can skip these lines: what is left is the slide.

This package imports only `math`. Whatever real data needs beyond the slides goes in `fitting`.
"""
