"""Exercises from a first programming course, with no known mistakes."""

from purelr.grading import Assignment, exercise

MONTHS = ["May", "June", "July", "August"]


def draw_numbers(rng):
    return [rng.randint(1, 9) for _ in range(rng.randint(1, 8))]


def draw_people(rng):
    """Return a list of (gender, age) pairs with distinct ages."""
    return [(rng.choice("MF"), age) for age in rng.sample(range(15, 40), rng.randint(1, 6))]


def draw_birthdays(rng):
    """Return a tuple of distinct (month, day) pairs."""
    dates = [(month, str(day)) for month in MONTHS for day in range(14, 18)]
    return tuple(rng.sample(dates, rng.randint(1, 6)))


@exercise(
    examples=[(5, (1, 5, 10)), (42, [-5, 1, 3]), (-7, (2, 4)), (3, []), (3, ())],
    cases=lambda rng: (
        rng.randint(0, 10),
        rng.choice([list, tuple])(sorted(set(draw_numbers(rng)))),
    ),
)
def search(x, seq):
    """Return the first position at which x can go, so that the sorted sequence stays sorted."""
    return len([item for item in seq if item < x])


@exercise(examples=[([1, 1, 1, 2, 3],), ([],)], cases=lambda rng: (draw_numbers(rng),))
def remove_extras(lst):
    """Return a new list without the repeats. Keep the first of each."""
    return list(dict.fromkeys(lst))


@exercise(examples=[([("F", 19), ("M", 30)],), ([],)], cases=lambda rng: (draw_people(rng),))
def sort_age(lst):
    """Return the (gender, age) pairs in a new list, the oldest first."""
    return sorted(lst, key=lambda person: -person[1])


def draw_list_and_count(rng):
    values = draw_numbers(rng)
    return values, rng.randint(1, len(values))


@exercise(in_place=True, examples=[([9, 9, 4, 7], 3), ([4, 5], 0)], cases=draw_list_and_count)
def top_k(lst, k):
    """Return the k greatest values, the greatest first."""
    return sorted(lst, reverse=True)[:k]


@exercise(
    examples=[("15", (("May", "15"), ("June", "16")))],
    cases=lambda rng: (str(rng.randint(14, 17)), draw_birthdays(rng)),
)
def unique_day(day, dates):
    """Return whether exactly one of the (month, day) pairs has this day."""
    return [other_day for _, other_day in dates].count(day) == 1


@exercise(
    examples=[("May", (("May", "15"), ("June", "16")))],
    cases=lambda rng: (rng.choice(MONTHS), draw_birthdays(rng)),
)
def contains_unique_day(month, dates):
    """Return whether this month has a day that no other pair has."""
    return any(other == month and unique_day(day, dates) for other, day in dates)


ASSIGNMENT = Assignment(
    "First year",
    [search, remove_extras, sort_age, top_k, unique_day, contains_unique_day],
    graded=False,
    visible=4,
    hidden=16,
)
