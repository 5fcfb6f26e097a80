"""The iterative solvers: Newton's method and the slides' two descents, in floating point.

The input is a `DesignMatrix`, and the output is a `Solution`. Read newton_solver.py first.

    newton_solver.py            a fit by Newton's method, the default for a classifier
    descent_solver.py           a fit by batch or per-example gradient descent
    scaling.py                  exact terms → scaled float columns, and weights → a `Solution`
    newton.py                   Newton's iteration, with a line search
    descent.py                  the descent loop, and the choice of a learning rate
    objective.py                the cost, gradient and Hessian as functions of the weights
    losses.py                   the squared, logistic and softmax losses as functions of the scores
    matrix.py                   matrix products that exploit sparse columns
    separation.py               detection of complete separation and quasi-separation
    separation_diagnostics.py   the terms that cause separation, and the remaining variances
    convergence_hints.py        why a descent did not converge, and which options to try
"""
