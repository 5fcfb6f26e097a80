"""An assignment with one of each thing that format 2 can hold."""

from purelr.grading import (
    Assignment,
    Mistake,
    by_hand,
    choice,
    exercise,
    find_the_bug,
    given,
    written,
)

FILE = "prices.csv"


@given
def prices(path=FILE):
    """Return the price of each item."""
    with open(path) as file:
        return {line.split(",")[0]: int(line.split(",")[1]) for line in list(file)[1:]}


@exercise(
    examples=[("tea", 2)],
    cases=lambda rng: (rng.choice(["tea", "cake", "jam"]), rng.randint(2, 999)),
    hints=["Look the item up."],
    mistakes=[Mistake("added", "You add the count. Multiply by it.", {"* count": "+ count"})],
)
def cost(item, count):
    """Return the cost of so many of this item."""
    return prices()[item] * count


@exercise(
    parts={"total": 2, "items": 1},
    examples=[({("tea", 2), ("jam", 1)},)],
    cases=lambda rng: (
        {(item, rng.randint(2, 99)) for item in rng.sample(["tea", "cake", "jam"], 2)},
    ),
    mistakes=[Mistake("largest", "This is the largest cost. Add them.", {"sum(": "max("})],
)
def bill(order):
    """Return the total cost of a set of (item, count) pairs, and the set of its items."""
    return sum(cost(item, count) for item, count in order), {item for item, _ in order}


@exercise(in_place=True, examples=[([3, 1, 2],)], cases=lambda rng: (rng.sample(range(99), 4),))
def arrange(numbers):
    """Put the list in rising order."""
    numbers.sort()


@find_the_bug({"+ 1": "- 1"}, points=0, examples=[(1,), (2,)])
def successor(n):
    """Return the next number."""
    return n + 1


@by_hand(places=1, points=2, cases=lambda rng: (rng.randint(1, 999),))
def half(n):
    """What is half of {n}?"""
    return n / 2


@choice({"a": "2", "b": "4", "c": "5"})
def primes():
    """Which of these are prime?"""
    return ["a", "c"]


@written(points=2)
def why():
    """Why is 1 not prime?"""
    return "It has only one divisor."


ASSIGNMENT = Assignment(
    "The shop",
    [prices, cost, bill, arrange, successor, half, primes, why],
    files=["prices.csv"],
    visible=2,
    hidden=5,
)
