"""Generate reviews and images, because real ones are too large or not free to distribute.

The accuracy on these shows that the program works. It says nothing about real reviews or faces.
"""

import math
from random import Random
from typing import NamedTuple

from .examples import Examples
from .faces import SIDE, Image

SUBJECTS = ["kettle", "lamp", "battery", "screen", "handle", "cable", "lid", "finish", "manual"]
ADJECTIVES_BY_LABEL = [
    ["awful", "flimsy", "poor", "useless", "faulty", "noisy", "disappointing", "bad"],
    ["great", "sturdy", "lovely", "excellent", "reliable", "quiet", "perfect", "good"],
]
NEUTRAL_SENTENCES = [
    "It came on Monday.",
    "I bought two.",
    "We use it daily.",
    "It was a gift.",
    "",
]


class Ellipse(NamedTuple):
    """A blurred region of an image. Positions and radii are fractions of the image's width."""

    x: float
    y: float  # from the top
    x_radius: float
    y_radius: float
    brightness: float  # added to the background


FACE_ELLIPSES = [
    Ellipse(0.5, 0.5, 0.4, 0.5, 0.5),  # head
    Ellipse(0.32, 0.36, 0.1, 0.08, -0.45),  # left eye
    Ellipse(0.68, 0.36, 0.1, 0.08, -0.45),  # right eye
    Ellipse(0.5, 0.75, 0.2, 0.06, -0.4),  # mouth
]


def reviews(count: int = 600) -> Examples[str]:
    """Generate `count` labelled reviews from a fixed seed.

    Each review has three opinion sentences, and optionally a neutral sentence.
    """
    rng = Random(1)
    labels = [int(rng.random() < 0.6) for _ in range(count)]
    texts = []
    for label in labels:
        opinions = [generate_opinion(label, rng) for _ in range(3)]
        texts.append(" ".join([*opinions, rng.choice(NEUTRAL_SENTENCES)]).strip())
    return Examples(texts, labels, ["negative", "positive"])


def generate_opinion(label: int, rng: Random) -> str:
    """Return a random sentence whose sentiment is `label` with probability 0.9.

    With probability 0.1, the sentence negates an opposite adjective, as in "not bad".
    """
    polarity = label if rng.random() < 0.9 else 1 - label
    if rng.random() < 0.1:
        adjective = f"not {rng.choice(ADJECTIVES_BY_LABEL[1 - polarity])}"
    else:
        adjective = rng.choice(ADJECTIVES_BY_LABEL[polarity])
    return f"The {rng.choice(SUBJECTS)} is {adjective}."


def pictures(count: int = 160) -> Examples[Image]:
    """Generate `count` labelled images from a fixed seed. The images at odd indexes are faces."""
    rng = Random(1)
    labels = [index % 2 for index in range(count)]
    inputs = [generate_image(label == 1, rng) for label in labels]
    return Examples(inputs, labels, ["other", "face"])


def generate_image(is_face: bool, rng: Random) -> Image:
    """Return a noisy image of `FACE_ELLIPSES`.

    If `is_face`, all the ellipses share one small random offset. Otherwise each has a random
    position.
    """
    x_offset, y_offset = rng.gauss(0, 0.04), rng.gauss(0, 0.04)
    background = rng.uniform(0.15, 0.4)
    ellipses = [
        ellipse._replace(x=ellipse.x + x_offset, y=ellipse.y + y_offset)
        if is_face
        else ellipse._replace(x=rng.random(), y=rng.random())
        for ellipse in FACE_ELLIPSES
    ]

    def generate_pixel(x: float, y: float) -> float:
        """Return the brightness at (x, y): background, noise and ellipses, clamped to [0, 1]."""
        value = background + rng.gauss(0, 0.05)
        for centre_x, centre_y, x_radius, y_radius, brightness in ellipses:
            distance = math.hypot((x - centre_x) / x_radius, (y - centre_y) / y_radius)
            value += brightness * math.exp(-(distance**4))
        return min(max(value, 0), 1)

    pixel_centres = [(index + 0.5) / SIDE for index in range(SIDE)]
    return [[generate_pixel(x, y) for x in pixel_centres] for y in pixel_centres]
