"""Labelled examples: split them into a training set and a test set, and evaluate a model."""

# ruff: noqa: B905 - a lesson lists `accuracy` for beginners, so its zip has no `strict`

from collections import Counter
from random import Random
from types import ModuleType
from typing import Generic, NamedTuple, TypeVar

from ...common.document import Paragraph, Table
from ...data import holdout
from ..blocks import LessonBlock

Input = TypeVar("Input")


class Examples(NamedTuple, Generic[Input]):
    """The inputs of a binary classification problem, each with its label."""

    inputs: list[Input]
    labels: list[int]  # each 0 or 1
    classes: list[str]  # the names of the labels 0 and 1


def split(examples: Examples[Input], seed: int = 0) -> tuple[Examples[Input], Examples[Input]]:
    """Return (shuffled training set, test set). The test set has about a quarter of each class.

    Raise ValueError if a class has fewer than 4 examples.
    """
    for label, name in enumerate(examples.classes):
        count = examples.labels.count(label)
        if count < 4:
            raise ValueError(f'each class needs 4 examples or more, and "{name}" has {count}.')
    labels = examples.labels
    training_indexes, test_indexes = holdout.split_rows(len(labels), 0.25, seed, labels)
    Random(seed).shuffle(training_indexes)  # stochastic descent does badly on sorted labels
    return select_examples(examples, training_indexes), select_examples(examples, test_indexes)


def accuracy(predicted: list[int], test: Examples[Input]) -> float:
    """Return the fraction of the labels in `predicted` that equal those of `test`."""
    right = sum(p == label for p, label in zip(predicted, test.labels))
    return right / len(test.labels)


def baseline(training: Examples[Input], test: Examples[Input]) -> float:
    """Return the accuracy on `test` of always predicting the more common class in `training`."""
    more_common = max((0, 1), key=training.labels.count)
    return accuracy([more_common] * len(test.labels), test)


def select_examples(examples: Examples[Input], indexes: list[int]) -> Examples[Input]:
    """Return the examples at `indexes`, in that order."""
    inputs = [examples.inputs[index] for index in indexes]
    labels = [examples.labels[index] for index in indexes]
    return Examples(inputs, labels, examples.classes)


def build_accuracy_blocks(
    predicted: list[int], training: Examples[Input], test: Examples[Input]
) -> list[LessonBlock]:
    """Return a paragraph with the accuracy of `predicted` on `test`, and a confusion matrix.

    The paragraph also gives the accuracy of always predicting the majority class of `training`.
    """
    summary = (
        f"The model learned from {len(training.labels)} examples, and was tested on "
        f"{len(test.labels)} others. Held-out accuracy: **{accuracy(predicted, test):.1%}**. "
        f"Always predicting the more common class: **{baseline(training, test):.1%}**."
    )
    counts = Counter(zip(test.labels, predicted, strict=True))
    header = ["true class", *(f"predicted {name}" for name in test.classes)]
    rows = [[name, counts[label, 0], counts[label, 1]] for label, name in enumerate(test.classes)]
    return [Paragraph(summary), Table(header, rows)]


def train_and_evaluate(application: ModuleType, examples: Examples[Input]) -> list[LessonBlock]:
    """Train the module `application` on part of `examples`, and test it on the rest.

    Return blocks that report the model's accuracy and weights.
    """
    training, test = split(examples)
    model = application.learn(training)
    predicted = [application.predict(model, test_input) for test_input in test.inputs]
    return [
        *build_accuracy_blocks(predicted, training, test),
        *application.build_weight_blocks(model, training),
    ]
