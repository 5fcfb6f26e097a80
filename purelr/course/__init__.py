"""The built-in exercises, written with the API that instructors use.

The input is the two slide decks. The output is `ASSIGNMENT`, which lists the exercises in the order
of the slides. Each is a reference solution with its task, hints and known mistakes. Read line.py
first.

    quiz.py      the opening quiz of the linear deck
    line.py      regression with one input
    vectors.py   regression with d inputs
    logistic.py  logistic regression
    stretch.py   numerically stable formulas, polynomial features and softmax
    draw.py      generators of random arguments

An exercise that is defined in one of the first five modules is added to `ASSIGNMENT` automatically.
Assignment files import exercises and generators from here. Students see the source of a reference
solution, and in graded work it also seeds the hidden cases, so any edit to it changes those cases.
"""

from purelr.grading.authoring.assignment import Assignment, Exercise

from . import line, logistic, quiz, stretch, vectors

ASSIGNMENT = Assignment(
    "Linear and logistic regression",
    [
        value
        for module in (quiz, line, vectors, logistic, stretch)
        for value in vars(module).values()
        if isinstance(value, Exercise) and value.reference.__module__ == module.__name__
    ],
    graded=False,
    visible=16,
    hidden=14,
)
