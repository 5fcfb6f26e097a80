"""Write to the terminal in any encoding, with control characters in users' text escaped."""

__lazy_modules__ = ["json", "shlex", "unicodedata"]

import codecs
import errno
import io
import json
import os
import shlex
import sys
import time
import unicodedata

ERROR_HANDLER = "purelr.transliterate"  # the registered name of `transliterate_unencodable`

# Accented letters, subscripts and most superscripts need no entry: Unicode decomposes them.
ASCII_REPLACEMENTS = {
    "−": "-", "–": "-", "—": "--", "×": "x", "·": "*", "±": "+/-", "≤": "<=", "≥": ">=",
    "≠": "!=", "≈": "~", "→": "->", "←": "<-", "↔": "<->", "∞": "inf", "√": "sqrt", "∈": "in",
    "Σ": "sum", "Π": "prod", "∂": "d", "∇": "grad ", "‖": "||", "ᵀ": "^T", "²": "^2", "³": "^3",
    "¼": "1/4", "½": "1/2", "ᵘ": "^u", "ʸ": "^y", "ᵈ": "^d", "ˣ": "^x", "ᵏ": "^k", "ⁿ": "^n",
    "⁻": "^-", "⁽": "^(", "ŷ": "y_hat", "α": "alpha", "θ": "theta", "σ": "sigma", "λ": "lambda",
    "ε": "epsilon", "π": "pi", "✓": "+", "✗": "x", "‘": "'", "’": "'", "“": '"', "”": '"',
    "─": "-", "│": "|", "└": "+", "┤": "+", "┬": "+", "█": "#", "•": "*", "…": "...",
}  # fmt: skip

# These can move the cursor, change colours or reorder a line. Tab and line feed are allowed.
CONTROL_CODES = [*range(9), *range(11, 32), *range(127, 160)]
BIDI_CONTROL_CODES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
CONTROL_ESCAPES = {code: ascii(chr(code))[1:-1] for code in CONTROL_CODES + BIDI_CONTROL_CODES}


def configure_streams() -> None:
    """Make stdout and stderr transliterate the characters that their encoding lacks."""
    codecs.register_error(ERROR_HANDLER, transliterate_unencodable)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=ERROR_HANDLER)


def transliterate_unencodable(error: UnicodeError) -> tuple[str, int]:
    """Return ASCII for the characters that `error` could not encode, and the index to resume at.

    This is the codec error handler that is registered as ERROR_HANDLER.
    """
    assert isinstance(error, UnicodeEncodeError)
    text, indexes = error.object, range(error.start, error.end)
    return "".join(
        transliterate_char(text[i], previous=text[i - 1 : i]) for i in indexes
    ), error.end


def transliterate_char(char: str, previous: str) -> str:
    """Return an ASCII replacement for `char`, or its backslash escape if it has none.

    `previous` is the preceding character. Consecutive superscripts share one caret: e⁻ᵘ is e^-u.
    """
    letters = unicodedata.normalize("NFKD", char).encode("ascii", "ignore").decode()
    text = ASCII_REPLACEMENTS.get(char, letters or ascii(char)[1:-1])
    follows_superscript = previous and unicodedata.decomposition(previous).startswith("<super>")
    return text.lstrip("^") if follows_superscript else text


def get_python_command() -> str:
    """Return the command name with which the user can start Python.

    That is the file name of `sys.executable`, except on Windows. There it is `python` in a virtual
    or conda environment, and otherwise `py`.
    """
    if sys.platform == "win32":
        is_in_environment = sys.prefix != sys.base_prefix or "CONDA_PREFIX" in os.environ
        return "python" if is_in_environment else "py"
    return os.path.basename(sys.executable or "python3")


def get_program_command() -> str:
    """Return the command that starts purelr in the way that the user started it."""
    script = sys.argv[0]
    if script.endswith("__main__.py"):
        return f"{get_python_command()} -m purelr"
    if script.endswith(".pyz"):
        return f"{get_python_command()} {quote_shell_argument(script)}"
    return "purelr"


def quote_shell_argument(argument: str) -> str:
    """Quote `argument` for this system's shell, if it needs quotes."""
    safe_chars = "_-./:+=@" + ("\\~" if sys.platform == "win32" else ",%")
    if argument and all(char.isalnum() or char in safe_chars for char in argument):
        return argument
    if sys.platform == "win32":  # double quotes work in both cmd and PowerShell
        # Trailing backslashes are doubled, or they would escape the closing quote.
        backslashes = argument.removeprefix(argument.rstrip("\\"))
        return '"' + argument.replace('"', '""') + backslashes + '"'
    return shlex.quote(argument)


def is_broken_pipe_error(error: OSError) -> bool:
    """Whether `error` means that a pipe's reader has exited. Windows reports that as EINVAL."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return True
    return isinstance(error, BrokenPipeError)


def print_line(text: str = "") -> None:
    """Clear the progress line, and print `text` to stdout with control characters escaped."""
    show_progress.clear()
    print(text.translate(CONTROL_ESCAPES))


def print_error(text: str) -> None:
    """Clear the progress line, and print "purelr: " and the escaped `text` to stderr."""
    show_progress.clear()
    print(f"purelr: {text.translate(CONTROL_ESCAPES)}", file=sys.stderr)


def print_json(value: object) -> None:
    print_line(json.dumps(value, indent=2, allow_nan=False))


class ProgressLine:
    """A progress message on stderr, which appears after 0.5 s. Each update overwrites it."""

    def __init__(self) -> None:
        self.next_update_time = time.monotonic() + 0.5
        self.width = 0

    def __call__(self, text: str) -> None:
        """Show `text`, unless stderr is not a terminal or `next_update_time` is in the future."""
        if time.monotonic() >= self.next_update_time and sys.stderr.isatty():
            self.next_update_time = time.monotonic() + 0.1
            text = text.translate(CONTROL_ESCAPES)[:79].ljust(self.width)
            self.width = len(text)
            print(f"\r{text}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        """Erase the progress message from the terminal, if one is shown."""
        if self.width:
            print(f"\r{' ' * self.width}\r", end="", file=sys.stderr, flush=True)
            self.width = 0


show_progress = ProgressLine()
