"""Exercises from the opening quiz. Linear deck, slides 3–4."""

from purelr.grading import Mistake, by_hand, exercise

from . import draw


@by_hand(
    places=2,
    slide="Linear deck, slides 3–4",
    lesson="quiz",
    examples=[([[2, 0, 0], [1, 3, 0], [-1, 0, 1]],)],
    hints=[
        "Look at where the zeros are. This matrix is triangular.",
        "The determinant of a triangular matrix is the product of its diagonal.",
        "det(A − λI) = (A₁₁ − λ)(A₂₂ − λ)(A₃₃ − λ). Which λ make it 0?",
    ],
    mistakes=[
        Mistake(
            "not-sorted",
            "These are the eigenvalues, in another order. Put the smallest first.",
            {"sorted(diagonal)": "diagonal"},
            {"sorted(diagonal)": "sorted(diagonal, reverse=True)"},
        ),
        Mistake(
            "sign-flipped",
            "Each eigenvalue has the wrong sign. The factor (a − λ) is 0 when λ = a.",
            {"A[i][i]": "-A[i][i]"},
        ),
    ],
)
def quiz_eigenvalues(A: list[list[float]]) -> list[float]:
    """Find the eigenvalues of this matrix, smallest first.

    Its rows are {A}.
    """
    diagonal = [A[i][i] for i in range(len(A))]
    return sorted(diagonal)


@exercise(
    slide="Linear deck, slides 3–4",
    lesson="quiz",
    examples=[(4, 8, 0.25)],
    cases=lambda rng: (abs(draw.number(rng, 9)), abs(draw.number(rng, 9)), rng.randint(0, 10) / 10),
    hints=[
        "Write out b − aᵀz with z = θx + (1 − θ)y, and expand the brackets.",
        "Write b as θb + (1 − θ)b. Then group the terms with x, and the terms with y.",
        "b − aᵀz = θ(b − aᵀx) + (1 − θ)(b − aᵀy)",
    ],
    mistakes=[
        Mistake(
            "ends-swapped",
            "You compute the slack of θy + (1 − θ)x, so x and y are swapped. θ multiplies the "
            "slack of x.",
            {"theta * slack_x + (1 - theta) * slack_y": "theta * slack_y + (1 - theta) * slack_x"},
        ),
    ],
)
def half_space_slack(slack_x: float, slack_y: float, theta: float) -> float:
    """Show that the half-space aᵀx ≤ b is convex.

    A point's slack is b − aᵀx, so the point is inside when its slack is 0 or more. Given only the
    slacks of x and y, return the slack of z = θx + (1 − θ)y. Then see why, for θ from 0 to 1,
    your formula cannot be negative when x and y are inside.
    """
    return theta * slack_x + (1 - theta) * slack_y
