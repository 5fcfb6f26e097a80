"""Build a fit's matrices and solve least squares, in exact or high-precision arithmetic.

The input is a `Dataset` and a `Basis`. The output is a `DesignMatrix` and a `GramMatrix`, which the
iterative solvers also use, and for a linear model a `Solution`. Read design_matrix.py first.

    design_matrix.py   X: the value of each term in each row, and the penalty on each weight
    gram_matrix.py     XᵀX and its LDL factorization, which identifies the collinear terms
    solvers.py         the direct solvers of a linear model, and the variances of its weights

Arithmetic is on integers, and on Decimals at the precision that fit.py sets.
"""
