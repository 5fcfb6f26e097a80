"""Read examples from the user's tables, reviews and images.

Each reader returns the examples, and paragraphs that tell the user how the data was read.
"""

import re
import struct
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ...common.document import Paragraph
from ...common.formatting import format_list
from ...data.parsing.decoding import decode_lines
from ...data.parsing.dialect import Record, count_used_cells, detect_delimiter, iter_records
from ...data.parsing.labels import encode_labels, normalize_label
from ...data.parsing.table import Table
from ...data.selection import SelectionOptions, select_dataset
from .diagnosis import Patient
from .examples import Examples
from .faces import Image, resize_image

PGM_SEPARATOR = rb"(?:\s|#[^\r\n]*[\r\n])+"  # whitespace and comments
# The groups are the format number, the width, the height and the maximum grey value.
PGM_HEADER_PATTERN = re.compile(rb"P([25])" + (PGM_SEPARATOR + rb"(\d{1,9})") * 3 + rb"\s")


class Review(NamedTuple):
    """One row of a reviews file."""

    line_number: int
    label: str  # empty if the line lacks a label or a text
    text: str


def patients(table: Table, target: str | None = None) -> tuple[Examples[Patient], list[Paragraph]]:
    """Return (examples, diagnostics) for the rows of `table` that have no missing value.

    The column `target` (default: the last) holds the labels. Raise ValueError unless it has exactly
    two classes.
    """
    selection = select_dataset(table, SelectionOptions(target, model="logistic"))
    dataset = selection.training_set
    if len(dataset.classes) != 2:
        raise ValueError(
            f"a diagnosis needs two classes, but {dataset.target} has {len(dataset.classes)}: "
            f"{format_list(dataset.classes)}. Name the column of diagnoses with --target."
        )
    names = dataset.get_column_names()
    rows = zip(*(column.to_floats() for column in dataset.columns), strict=True)
    inputs = [dict(zip(names, row, strict=True)) for row in rows]
    diagnostics = [Paragraph(diagnostic.text) for diagnostic in selection.choices + selection.notes]
    return Examples(inputs, list(dataset.y.numerators), dataset.classes), diagnostics


def read_reviews(
    content: bytes, file_name: str, encoding: str = "utf-8"
) -> tuple[Examples[str], list[Paragraph]]:
    """Return (examples, diagnostics) for `content`, which has a review and a label on each line.

    A header is skipped. The columns may be in either order, and the delimiter may be a tab, a comma
    or a semicolon. Raise ValueError if a row lacks one of the two most common labels.
    """
    rows = parse_reviews(decode_lines(content, file_name, encoding), file_name)
    label_counts = count_labels(rows)
    main_labels = [label for label, _ in label_counts.most_common(2)]
    # A header is the rows before the first one whose label also occurs on another row.
    start_index = next(
        index for index, row in enumerate(rows) if label_counts[normalize_label(row.label)] > 1
    )
    rows = rows[start_index:]
    for line_number, label, _ in rows:
        if normalize_label(label) not in main_labels:
            problem = f'"{label[:40]}" is not one of' if label else "it needs a review, and one of"
            raise ValueError(
                f"{file_name}, line {line_number}: {problem} the labels "
                f"{format_list(sorted(main_labels))}. Fix the line, or remove it."
            )
    classes, labels = encode_labels([row.label for row in rows])
    examples = Examples([row.text for row in rows], labels, classes)
    message = f"The reviews start at line {rows[0].line_number}; what is above is skipped."
    return examples, [Paragraph(message)] if start_index else []


def parse_reviews(lines: list[str], file_name: str) -> list[Review]:
    """Parse `lines` as reviews, detecting the quoting rule and the label column.

    The combination with the highest `count_rows_with_top_two_labels` is used. Raise ValueError if
    that count is at most half of the rows, or if two columns tie.
    """
    candidates = max(
        map(parse_with_each_label_column, split_by_each_quoting_rule(lines)),
        key=lambda candidates: max(map(count_rows_with_top_two_labels, candidates)),
    )
    best, second_best, *_ = sorted(candidates, key=count_rows_with_top_two_labels, reverse=True)
    labelled_count = count_rows_with_top_two_labels(best)
    if 2 * labelled_count <= len(best):
        raise ValueError(
            f"{file_name} does not hold reviews with two labels, such as good and bad. "
            "Give each line a label, then a tab, then the review."
        )
    if count_rows_with_top_two_labels(second_best) == labelled_count:
        raise ValueError(
            f"{file_name} has two columns that could be the labels. Remove one of them."
        )
    return best


def split_by_each_quoting_rule(lines: list[str]) -> list[list[Record]]:
    """Split `lines` into records once for each quoting rule, and return the lists of records.

    The rules are CSV quoting, unless a quotation mark is unclosed, and no quoting, if the delimiter
    is a tab. If neither applies, the result is one empty list.
    """
    text = "".join(lines).replace('"', "")
    delimiter = detect_delimiter(text, "\t;,") if text.strip(",; \t\n") else ","
    candidates = []
    if delimiter == "\t":  # such a file seldom escapes the quotation marks inside its reviews
        numbered_lines = [pair for pair in enumerate(lines, 1) if pair[1].strip()]
        candidates.append([(line_number, line.split("\t")) for line_number, line in numbered_lines])
    with suppress(ValueError):  # an unclosed quotation mark
        candidates.append(list(iter_records(lines, delimiter)))
    return [
        [(line_number, cells[: count_used_cells(cells)]) for line_number, cells in records]
        for records in candidates or [[]]
    ]


def parse_with_each_label_column(records: list[Record]) -> list[list[Review]]:
    """Return one list of reviews from `records` for each column that could hold the labels."""
    width_counts = Counter(len(cells) for _, cells in records)
    width, record_count = width_counts.most_common(1)[0] if records else (0, 0)
    if width > 2 and record_count > 0.9 * len(records):
        # The file is a table, and the column with the most text holds the reviews.
        records = [
            (line_number, cells if len(cells) == width else [""] * width)
            for line_number, cells in records
        ]
        text_index = max(range(width), key=lambda j: sum(len(cells[j]) for _, cells in records))
        text_slice = slice(text_index, text_index + 1)
        layouts = [(slice(j, j + 1), text_slice) for j in range(width) if j != text_index]
    else:
        # The label is the first or the last cell, and any other delimiters are part of the review.
        layouts = [(slice(1), slice(1, None)), (slice(-1, None), slice(-1))]
    return [[build_review(record, *layout) for record in records] for layout in layouts]


def build_review(record: Record, label_slice: slice, text_slice: slice) -> Review:
    """Return a Review from the cells of `record` at `label_slice` and `text_slice`.

    If the text is blank, the label is empty.
    """
    line_number, cells = record
    label, text = "".join(cells[label_slice]), " ".join(cells[text_slice])
    return Review(line_number, label.strip().strip('"') if text.strip() else "", text)


def count_labels(rows: list[Review]) -> Counter[str]:
    """Return the number of rows with each normalized, non-empty label."""
    return Counter(normalize_label(row.label) for row in rows if row.label)


def count_rows_with_top_two_labels(rows: list[Review]) -> int:
    """Return the number of `rows` that have one of the two most common labels.

    Return 0 if fewer than two labels occur more than once.
    """
    counts = [count for _, count in count_labels(rows).most_common(2)]
    return sum(counts) if len(counts) == 2 and min(counts) > 1 else 0


def read_images(directory: str) -> tuple[Examples[Image], list[Paragraph]]:
    """Return (examples, diagnostics) for the PGM images in `directory`, resized to SIDE × SIDE.

    Raise ValueError unless `directory` has two subdirectories, one for each class, with valid PGM
    files. The classes are sorted by name, except that "face" or "faces" is class 1.
    """
    class_directories = sorted(
        (path for path in Path(directory).iterdir() if path.is_dir() and not is_hidden_path(path)),
        key=lambda path: (path.name.lower() in ("face", "faces"), path.name),
    )
    if len(class_directories) != 2:
        raise ValueError(
            f"{directory} must hold two folders of PGM images, one for each class, "
            f"but it holds {len(class_directories)}."
        )
    inputs, labels, skipped_names = [], [], []
    for label, class_directory in enumerate(class_directories):
        paths = sorted(class_directory.rglob("*"))
        files = [path for path in paths if path.is_file() and not is_hidden_path(path)]
        pgm_files = [path for path in files if path.suffix.lower() == ".pgm"]
        if not pgm_files:
            raise ValueError(
                f"{class_directory} has no .pgm files. Export the pictures as greyscale PGM."
            )
        skipped_names += [path.name for path in files if path.suffix.lower() != ".pgm"]
        inputs += [resize_image(parse_pgm(path.read_bytes(), str(path))) for path in pgm_files]
        labels += [label] * len(pgm_files)
    examples = Examples(inputs, labels, [path.name for path in class_directories])
    message = f"Left out, as not PGM: {format_list(skipped_names)}."
    return examples, [Paragraph(message)] if skipped_names else []


def is_hidden_path(path: Path) -> bool:
    """Whether the last component of `path` is a dotfile or macOS archive metadata."""
    return path.name.startswith((".", "__MACOSX"))


def parse_pgm(content: bytes, file_name: str) -> Image:
    """Parse `content` as a text (P2) or binary (P5) PGM image, with pixels scaled to [0, 1].

    Raise ValueError, naming `file_name`, if `content` is malformed.
    """
    header = PGM_HEADER_PATTERN.match(content)
    if not header:
        raise ValueError(
            f"{file_name} is not a PGM image. Export it as greyscale PGM, or remove it."
        )
    format_number, width, height, max_value = map(int, header.groups())
    raster, pixel_count = content[header.end() :], width * height
    pixels: list[int] = []
    with suppress(ValueError, struct.error):  # `pixels` stays empty, which is rejected below
        if format_number == 2:
            pixels = [int(token) for token in re.sub(rb"#[^\r\n]*", b"", raster).split()]
        else:
            type_code = "B" if max_value < 256 else "H"
            pixels = list(struct.unpack_from(f">{pixel_count}{type_code}", raster))
    if not 0 < pixel_count == len(pixels) or min(pixels) < 0 or max(1, *pixels) > max_value:
        raise ValueError(
            f"{file_name} is damaged: it should hold {width} × {height} pixels "
            f"from 0 to {max_value}. Export it again, or remove it."
        )
    values = [pixel / max_value for pixel in pixels]
    return [values[start : start + width] for start in range(0, pixel_count, width)]
