"""Match and encode labels, such as red and blue. A column's distinct labels are its levels."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence


def normalize_label(label: str) -> str:
    """Return a comparison key for `label` that ignores case, spacing and Unicode variants."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def strip_zero_fraction(label: str) -> str:
    """Remove a suffix such as .0, .00 or ,0 from an integer code. Other labels are unchanged.

    pandas writes the code 3 as 3.0 if its column has a missing value.
    """
    match = label.endswith("0") and re.fullmatch(r"(-?\d+)[.,]00?", label)
    return match[1] if match else label


def encode_labels(labels: list[str], is_verbatim: bool = False) -> tuple[list[str], list[int]]:
    """Return the levels in alphabetical order, and the index of each label's level.

    Unless `is_verbatim`, Red and RED are one level, and so are 3 and 3.0. The level is named by
    its most frequent variant.

    >>> encode_labels(["red", "blue", "RED", "red"])
    (['blue', 'red'], [1, 0, 1, 1])
    """
    label_counts = Counter(labels)
    if is_verbatim:
        levels = sorted(label_counts, key=lambda label: (normalize_label(label), label))
    else:
        level_by_key: dict[str, str] = {}
        for label, _ in label_counts.most_common():
            key = strip_zero_fraction(normalize_label(label))
            level_by_key.setdefault(key, " ".join(label.split()))
        levels = [level_by_key[key] for key in sorted(level_by_key)]
    index_by_label = map_labels_to_levels(label_counts, levels, is_verbatim)
    return levels, list(map(index_by_label.__getitem__, labels))


def map_labels_to_levels(
    labels: Iterable[str], levels: Sequence[str], is_verbatim: bool
) -> dict[str, int]:
    """Map each label to the index of its level in `levels`. A label with no level is omitted.

    Unless `is_verbatim`, matching ignores case, spacing, Unicode variants and a suffix such as .0.
    """
    if is_verbatim:
        index_by_level = {level: index for index, level in enumerate(levels)}
        return {label: index_by_level[label] for label in set(labels) & index_by_level.keys()}
    index_by_key = {normalize_label(level): index for index, level in enumerate(levels)}
    for key, index in list(index_by_key.items()):
        index_by_key.setdefault(strip_zero_fraction(key), index)
    index_by_label = {}
    for label in set(labels):
        key = normalize_label(label)
        if key in index_by_key or (key := strip_zero_fraction(key)) in index_by_key:
            index_by_label[label] = index_by_key[key]
    return index_by_label
