import pickle

from purelr.common.diagnostics import Diagnostic, InvalidOptionError, OptionFormatter, Suggestion

FORMATTER = OptionFormatter(
    lambda name: f"--{name}", lambda suggestion: "go " + " ".join(suggestion.changes)
)


def test_format_lines_keeps_command_on_one_line():
    diagnostic = Diagnostic("kind", "It is so.", "l2", (Suggestion("To change it", {"a" * 90: 1}),))
    lines = ["- It is so (--l2).", "  To change it, run:", "    go " + "a" * 90]
    assert diagnostic.format_lines(FORMATTER, "- ", "  ") == lines
    assert diagnostic.format_inline() == "It is so."


def test_invalid_option_error_survives_pickling():
    error = pickle.loads(pickle.dumps(InvalidOptionError("l2", "must be 0 or more.")))
    assert error.format_inline(FORMATTER) == "--l2 must be 0 or more."
