"""The shop.

Fill in each function. README.md explains how to check your answers.
Keep this file beside cases.json, which holds the cases to check it on.
"""

from __future__ import annotations

# Write your student id between the quotes. Your numbers in some questions depend on it.
STUDENT_ID = ""


FILE = 'prices.csv'


# Given. You can call this function. The checker always uses its own copy of it.
def prices(path=FILE):
    """Return the price of each item."""
    with open(path) as file:
        return {line.split(",")[0]: int(line.split(",")[1]) for line in list(file)[1:]}


# 1. Write the function (1 point).
def cost(item, count):
    """Return the cost of so many of this item.

    You can build on: prices.
    cost('tea', 2) returns 6
    """
    raise NotImplementedError


# 2. Write the function (3 points).
def bill(order):
    """Return the total cost of a set of (item, count) pairs, and the set of its items.

    Each part of the result is marked on its own: total (2 points), items (1 point).
    Leave the arguments unchanged.
    You can build on: cost.
    bill({('jam', 1), ('tea', 2)}) returns (10, {'jam', 'tea'})
    """
    raise NotImplementedError


# 3. Write the function (1 point).
def arrange(numbers):
    """Put the list in rising order.

    Change the arguments in place. You do not need to return anything.
    arrange([3, 1, 2]) changes its argument to [1, 2, 3]
    """
    raise NotImplementedError


# 4. Find the bug (practice, no points).
def successor(n):
    """Return the next number.

    This function has one bug. Find it and fix it.
    successor(1) returns 2
    """
    return n - 1


# 5. Work it by hand (2 points).
# Version of half: 2d8e276e. Keep this line.
def half():
    """What is half of …?

    To see your numbers, fill in STUDENT_ID above, then check half.
    Give it to 1 decimal place, in the form: return <number>
    """
    raise NotImplementedError


# 6. Multiple choice (1 point).
# Version of primes: 9873a568. Keep this line.
def primes():
    """Which of these are prime?

    a) 2
    b) 4
    c) 5

    Choose all that are right, in the form: return ["<key>", "<key>", ...]
    """
    raise NotImplementedError


# 7. Answer in words (2 points).
def why():
    """Why is 1 not prime?

    Write your answer as text, in the form: return "<your answer>"
    For several lines, put three quotes at each end. A person will mark it.
    """
    raise NotImplementedError
