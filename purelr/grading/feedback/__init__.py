"""Explain scores to a student.

A final `Scorecard` and the outcomes behind it go in. A `CheckResult` comes out, with a verdict on
each exercise. Nothing here changes a score. Read verdicts.py first.

    verdicts.py             builds the verdict on each exercise, by its kind
    function_answers.py     explains the score of a function
    stated_answers.py       explains the score of a by-hand or choice answer
    overlooked_answers.py   says where an answer is that was not scored
    result.py               the types of the results
    report.py, hints.py     the results as text and JSON

An incorrect function is run again, to learn more about it:

    evidence.py             decides what to collect, and calls the repair search
    probes.py               makes extra calls that reveal how the answer behaves
    trace/                  shows the answer's variables step by step

These modules describe the failure:

    diagnosis.py            names a known mistake
    observations.py         finds a relation to the expected result that holds in every case
    case_details.py         shows one failing case
    exception_messages.py   explains an exception
"""
