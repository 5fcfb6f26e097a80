"""Face detection: predict from its pixels whether a small greyscale image shows a face."""

import math

from ...slides import logistic
from ..blocks import LessonBlock
from ..plotting.figure import Cells, Figure, Shading
from .examples import Examples

SIDE = 16  # the width and the height of an image, in pixels
Image = list[list[float]]  # rows of pixels, top first, from 0 for black to 1 for white


def resize_image(image: Image) -> Image:
    """Resample `image` to SIDE × SIDE. Each new pixel is the mean of the pixels it overlaps."""

    def compute_source_slices(length: int) -> list[slice]:
        """Return the slice of the `length` source pixels that each output pixel overlaps."""
        return [slice(i * length // SIDE, math.ceil((i + 1) * length / SIDE)) for i in range(SIDE)]

    def compute_block_mean(row_slice: slice, column_slice: slice) -> float:
        pixels = [pixel for row in image[row_slice] for pixel in row[column_slice]]
        return sum(pixels) / len(pixels)

    row_slices = compute_source_slices(len(image))
    column_slices = compute_source_slices(len(image[0]))
    return [[compute_block_mean(rows, columns) for columns in column_slices] for rows in row_slices]


def extract_features(picture: Image) -> list[float]:
    """Return the feature vector of the image `picture`: 1, then each standardised pixel.

    The standard deviation is clamped to at least 0.01, to avoid division by zero.
    """
    pixels = [pixel for row in picture for pixel in row]
    mean = sum(pixels) / len(pixels)
    contrast = math.sqrt(sum((pixel - mean) ** 2 for pixel in pixels) / len(pixels))
    return [1, *((pixel - mean) / max(contrast, 0.01) for pixel in pixels)]


def learn(training: Examples[Image], alpha: float = 0.002, passes: int = 10) -> list[float]:
    """Return the weights after `passes` passes of per-example descent with step size `alpha`."""
    X = [extract_features(picture) for picture in training.inputs]
    w = [0.0] * len(X[0])
    for _ in range(passes):
        w = logistic.epoch(w, X, list(training.labels), alpha)
    return w


def predict(w: list[float], picture: Image) -> int:
    """Return the class, 0 or 1, that the weights `w` predict for the image `picture`."""
    return logistic.predict(w, extract_features(picture))


def plot_image(title: str, image: Image, shading: Shading = Shading.GREY) -> Figure:
    """Return a figure of the SIDE × SIDE values of `image`, coloured by `shading`."""
    limits = (0, SIDE)
    layers = [Cells(image, shading)]
    return Figure(title, "pixels across", "pixels up", layers, limits, limits, square=True)


def build_weight_blocks(w: list[float], training: Examples[Image]) -> list[LessonBlock]:
    """Return a heat map of the pixel weights in `w`, as a list of blocks.

    The intercept is excluded. `training` supplies the name of class 1, for the title.
    """
    rows = [w[start : start + SIDE] for start in range(1, len(w), SIDE)]
    return [
        plot_image(f"Positive: light here suggests {training.classes[1]}", rows, Shading.SIGNED)
    ]
