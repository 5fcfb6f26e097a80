"""Decide what each answer earns.

A spec and a runner for one submission go in. A `Scorecard` comes out, with a score for each
exercise and flags for the instructor. Nothing here imports `feedback` or `repair`, so neither can
change or delay a score. Read scorer.py first.

    case_runs.py         runs every answer on its cases
    scorer.py            scores each exercise by its kind, and scores functions itself
    dependencies.py      whether a function fails only because of another exercise that it calls
    stated_answers.py    scores by-hand and choice answers
    written_answers.py   collects a written answer for a person to score
    overlooked_answers.py  finds work that a score does not reflect, for a person to decide
    flags.py             what an instructor should review
    scores.py            the types of the results
"""
