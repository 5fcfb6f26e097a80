"""The figures and tables of the lessons. Readers see what these functions return, not their code.

The input is a lesson's variables, and the output is blocks. Read linear.py first. In each module,
the functions are in the order of the lessons, below a comment that names the lesson.

    linear.py         for the lessons on linear regression
    logistic.py       for the lessons on logistic regression
    extensions.py     for likelihood, polynomials and softmax, which the slides do not cover
    applications.py   for the applications
    layers.py         the layers that several figures use
"""
