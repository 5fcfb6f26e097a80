"""Sentiment analysis: predict from its words whether a review is positive or negative."""
# ruff: noqa: B905 - a lesson lists `learn` for beginners, so its zips have no `strict`

import re
import unicodedata

from ...common.document import Table
from ...slides import logistic
from ..blocks import LessonBlock
from .examples import Examples

INTERCEPT = "(intercept)"


def bag(text: str) -> list[str]:
    """Return the bag of words of `text`: INTERCEPT, for x₀ = 1, and then each distinct word.

    >>> bag("Good, good value. Isn't it?")
    ['(intercept)', 'good', 'value', "isn't", 'it']
    """
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    return [INTERCEPT, *dict.fromkeys(re.findall(r"\w+(?:'\w+)*", text))]


def learn(training: Examples[str], alpha: float = 0.05, passes: int = 10) -> dict[str, float]:
    """Return a weight for each word in `training`, after `passes` passes of per-example descent.

    Each review updates only the intercept and the weights of its own words, with step size `alpha`.
    """
    bags = [bag(text) for text in training.inputs]
    w = {word: 0.0 for words in bags for word in words}
    for _ in range(passes):
        for words, y in zip(bags, training.labels):
            moved = logistic.update([w[word] for word in words], [1] * len(words), y, alpha)
            w.update(zip(words, moved))
    return w


def predict(w: dict[str, float], text: str) -> int:
    """Return 1 if the intercept and the weights of the words in `text` sum to over 0, else 0.

    A word that is not in `w` has weight 0.
    """
    weights = [w.get(word, 0) for word in bag(text)]
    return logistic.predict(weights, [1] * len(weights))


def build_weight_blocks(
    w: dict[str, float], training: Examples[str], max_rows: int = 8
) -> list[LessonBlock]:
    """Return a table of the most negative and most positive words of `w`, as a list of blocks.

    Each of at most `max_rows` rows pairs a word of each sign. `training` supplies the class names.
    """
    words = sorted(w.keys() - {INTERCEPT}, key=lambda word: (w[word], word))
    negative_words = [word for word in words if w[word] < 0]
    positive_words = [word for word in reversed(words) if w[word] > 0]
    rows = [
        [negative, w[negative], positive, w[positive]]
        for negative, positive in zip(negative_words, positive_words, strict=False)
    ]
    negative_class, positive_class = training.classes
    header = [f"suggests {negative_class}", "weight", f"suggests {positive_class}", "weight"]
    return [Table(header, rows[:max_rows])]
