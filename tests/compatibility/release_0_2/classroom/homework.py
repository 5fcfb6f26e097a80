from purelr.grading import Assignment, Mistake, by_hand, exercise, written


@exercise(
    points=3,
    examples=[(3,)],
    cases=lambda rng: (rng.randint(10, 999),),
    mistakes=[Mistake("squared", "That is the square. Multiply by 2.", {"2 * x": "x * x"})],
)
def double(x):
    """Return twice x."""
    return 2 * x


@by_hand(places=0, points=2, cases=lambda rng: (rng.randint(11, 9999),))
def sevenfold(x):
    """What is 7 times {x}?"""
    return 7 * x


@written(points=5)
def explain():
    """Why is twice a whole number even?"""
    return "It has the factor 2."


ASSIGNMENT = Assignment("Doubling", [double, sevenfold, explain])
