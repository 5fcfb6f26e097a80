"""Messages about a user's input, and the errors for bad input, as plain values.

One option is `--learning-rate 0.1` in a command and `learning_rate=0.1` in Python. So no message
names an option in its text. It holds the option's Python name, and an `OptionFormatter` writes it.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from .formatting import wrap_text


class Suggestion(NamedTuple):
    """A proposal to repeat a fit with some options changed.

    Suggestion("To use a penalty", {"l2": 0.1, "standardise": True, "learning_rate": None})
    """

    purpose: str  # the start of a sentence
    changes: Mapping[str, object]  # None removes an option; a list extends the option's list


class OptionFormatter(NamedTuple):
    """Functions that format option names and suggestions for one interface, such as the CLI."""

    format_option: Callable[[str], str]  # returns "" if the interface lacks the option
    format_command: Callable[[Suggestion], str]  # returns "" if it cannot follow the suggestion


# For an interface that has no options, such as a lesson.
NO_OPTIONS = OptionFormatter(format_option=lambda name: "", format_command=lambda suggestion: "")


class Diagnostic(NamedTuple):
    """A message about the input, or about a decision made for it. Code branches only on `kind`."""

    kind: str
    text: str  # complete sentences
    option: str = ""  # the option that overrides this decision
    suggestions: tuple[Suggestion, ...] = ()

    def format_sentence(self, formatter: OptionFormatter) -> str:
        """Return `text`, with `option` appended in parentheses if `formatter` supports it."""
        option = formatter.format_option(self.option) if self.option else ""
        return f"{self.text.removesuffix('.')} ({option})." if option else self.text

    def format_commands(self, formatter: OptionFormatter) -> list[tuple[str, str]]:
        """Return (purpose, command) for each suggestion that `formatter` supports."""
        pairs = [(item.purpose, formatter.format_command(item)) for item in self.suggestions]
        return [(purpose, command) for purpose, command in pairs if command]

    def format_inline(self, formatter: OptionFormatter = NO_OPTIONS) -> str:
        """Return the text and its suggestions on one line, for JSON, a warning or an error."""
        commands = self.format_commands(formatter)
        sentences = [f"{purpose}, run `{command}`." for purpose, command in commands]
        return " ".join([self.format_sentence(formatter), *sentences])

    def format_lines(
        self,
        formatter: OptionFormatter = NO_OPTIONS,
        initial_indent: str = "",
        subsequent_indent: str = "",
    ) -> list[str]:
        """Return the text and its suggestions as wrapped lines. Commands are never wrapped."""
        lines = wrap_text(self.format_sentence(formatter), initial_indent, subsequent_indent)
        for purpose, command in self.format_commands(formatter):
            lines += wrap_text(f"{purpose}, run:", subsequent_indent, subsequent_indent)
            lines.append(f"{subsequent_indent}  {command}")
        return lines


class InputError(ValueError):
    """Bad input, with suggestions that each interface formats in its own syntax."""

    def __init__(self, text: str, *suggestions: Suggestion, option: str = "") -> None:
        super().__init__(text)
        self.suggestions, self.option = suggestions, option

    def format_inline(self, formatter: OptionFormatter) -> str:
        """Return the message and its suggestions on one line."""
        return Diagnostic("error", str(self), self.option, self.suggestions).format_inline(
            formatter
        )


class InvalidOptionError(InputError):
    """An option with an unusable value, as in InvalidOptionError("l2", "must be 0 or more.")."""

    def __init__(self, option: str, problem: str, *suggestions: Suggestion) -> None:
        super().__init__(f"{option} {problem}", *suggestions, option=option)
        self.problem = problem

    def __reduce__(self) -> tuple[object, ...]:
        """Support pickling, which scikit-learn's parallel searches need."""
        return InvalidOptionError, (self.option, self.problem, *self.suggestions)

    def format_inline(self, formatter: OptionFormatter) -> str:
        """Return the message and suggestions on one line, with `option` in `formatter` syntax."""
        text = f"{formatter.format_option(self.option) or self.option} {self.problem}"
        return InputError(text, *self.suggestions).format_inline(formatter)
