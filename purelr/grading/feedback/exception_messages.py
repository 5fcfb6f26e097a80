"""Explain an exception to a beginner: at which line, with which values, and what it means."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..outcome import ExceptionInfo, FrameInfo, Outcome
from .result import Explanation, make_explanation

MAX_SHOWN_VARIABLES = 8
IDENTIFIER_PATTERN = re.compile(r"(?<![\w.])[^\W\d]\w*")  # but not an attribute
SHADOWABLE_BUILTINS = ("sum", "len", "max", "min", "abs", "list", "range", "zip", "round", "sorted")

SEQUENCE = r"'(?:list|tuple|generator|zip|map|range)'"
NUMBER = r"'(?:int|float)'"
ITEM_ADVICE = "Use one item of the list, such as xs[i], or go through the items in a loop."
NONE_ADVICE = "A function with no return gives None. So do append, insert and sort."
TUPLE_ADVICE = "Make a list from it first, with list(...)."


class Rule(NamedTuple):
    """Explains an exception whose message matches `pattern`. The texts may use its groups."""

    kind: str
    pattern: str
    headline: str
    advice: str = ""


# By exception type. The first rule that matches is used.
RULES = {
    "TypeError": [
        Rule(
            "caret-as-power",
            r"for \^=?:|'bitwise_xor'",
            "^ is not a power in Python.",
            "A power is written **, as in x**2.",
        ),
        Rule(
            "list-times-number",
            "can't multiply sequence by non-int of type 'float'"
            rf"|for \*=?: ({SEQUENCE} and 'float'|'float' and {SEQUENCE})",
            "You multiply a whole list by a number.",
            ITEM_ADVICE,
        ),
        Rule(
            "list-times-list",
            "can't multiply sequence by non-int of type '(?:list|tuple)'"
            rf"|for \*=?: {SEQUENCE} and {SEQUENCE}",
            "You multiply a list by a list.",
            "Multiply their items in a loop: a[i] * b[i].",
        ),
        Rule(
            "list-plus-other",
            rf"can only concatenate (?:list|tuple)|for \+: {SEQUENCE} and {NUMBER}",
            "You use + on a whole list and something that is not the same kind of list.",
            "+ joins two lists. To add numbers, use one item, such as xs[i]. To put an item at "
            "the end of a list, use append.",
        ),
        Rule(
            "none-value",
            "(?:unsupported operand|bad operand|not supported between).*'NoneType'"
            "|'NoneType' object|(?:not|type) '?NoneType",
            "A value on this line is None.",
            NONE_ADVICE,
        ),
        Rule(
            "function-as-number",
            r"(?:unsupported|bad) operand.*'\w*function\w*'",
            "You calculate with a function, and not with its result.",
            "Call the function, with its arguments in brackets.",
        ),
        Rule(
            "list-as-number",
            rf"(?:(?:unsupported|bad) operand|not supported between).*{SEQUENCE}"
            r"|must be (?:a )?real number, not (?:list|tuple)",
            "You use a whole list where one number is needed.",
            ITEM_ADVICE,
        ),
        Rule(
            "number-subscripted",
            rf"{NUMBER} object is not subscriptable",
            "You use [ ] on a number.",
            "Only a list has items. Is there one [ ] too many?",
        ),
        Rule(
            "iterator-as-list",
            "'(?:generator|zip|map|filter)' (?:object is not subscriptable|has no len)",
            "You use an iterator as if it were a list.",
            "Put list(...) around it first.",
        ),
        Rule(
            "function-subscripted",
            r"'\w*function\w*' object is not subscriptable",
            "You use [ ] on a function.",
            "A function is called with round brackets: len(xs).",
        ),
        Rule(
            "number-as-list",
            rf"{NUMBER} object is not iterable|cannot unpack non-iterable (?:int|float)"
            rf"|object of type {NUMBER} has no len",
            "You use one number where a list is needed.",
            "To count from 0 to n - 1, write: for i in range(n).",
        ),
        Rule(
            "list-as-integer",
            "'list' object cannot be interpreted as an integer",
            "You give a list where a whole number is needed.",
            "For its length, write len(xs).",
        ),
        Rule(
            "float-as-integer",
            "'float' object cannot be interpreted as an integer",
            "You give a decimal number where a whole number is needed.",
            "/ always gives a decimal number. // gives a whole one.",
        ),
        Rule(
            "non-integer-index",
            "indices must be integers",
            "The index in [ ] is not a whole number.",
            "for x in xs gives the items. for i in range(len(xs)) gives their positions.",
        ),
        Rule(
            "tuple-mutated",
            "'tuple' object does not support item",
            "A tuple cannot be changed.",
            TUPLE_ADVICE,
        ),
        Rule(
            "signature-mismatch",
            r"missing \d+ required|takes .* (?:was|were) given|unexpected keyword",
            "A function is called with arguments that do not fit its def line.",
            "Check how many arguments it takes, and their names.",
        ),
        Rule(
            "number-called",
            rf"{NUMBER} object is not callable",
            "You call a number like a function.",
            "Is a * missing, as in 2(x + 1)?",
        ),
        Rule(
            "list-called",
            "'list' object is not callable",
            "You call a list like a function.",
            "An item is taken with square brackets: xs[i].",
        ),
        Rule(
            "array-as-number",
            "only (?:size-1|length-1|0-dimensional) arrays",
            "You give a whole array to a function that takes one number.",
            "Use NumPy's own function, such as np.exp in place of math.exp.",
        ),
    ],
    "ValueError": [
        Rule(
            "shape-mismatch",
            "could not be broadcast|mismatch in its core dimension|not aligned",
            "The shapes of two arrays do not fit together.",
            "Print the .shape of each. * multiplies item by item, and @ multiplies matrices.",
        ),
        Rule(
            "array-as-condition",
            "truth value of an array",
            "You use a whole array as one True or False.",
            "Test one item at a time, or use np.where.",
        ),
        Rule(
            "math-domain",
            "math domain error|expected a (?:positive|nonnegative) input",
            "A math function gets a number that it cannot take.",
            "log needs a number above 0, and sqrt needs one that is not negative.",
        ),
        Rule(
            "unpacking-mismatch",
            "values to unpack",
            "The number of names on the left is not the number of values.",
        ),
        Rule("empty-sequence", r"(max|min)\(\) .*empty", r"You ask for the \1 of an empty list."),
        Rule(
            "value-not-in-list",
            "not in (?:list|tuple)",
            "You look for a value that is not in the list.",
            "remove and index take a value. pop takes a position.",
        ),
    ],
    "IndexError": [
        Rule(
            "assignment-out-of-range",
            "assignment index",
            "You set an item that the list does not have.",
            "xs[i] = ... only replaces an item. To add one, use append.",
        ),
        Rule(
            "index-out-of-range",
            "out of (?:range|bounds)",
            "An index is past the end of a list.",
            "A list of length N has the indexes 0 to N - 1.",
        ),
    ],
    "KeyError": [Rule("missing-key", "", "You ask a dict for a key that it does not have.")],
    "ZeroDivisionError": [Rule("zero-division", "", "You divide by zero.")],
    "OverflowError": [
        Rule(
            "overflow",
            "",
            "A number becomes too large for Python.",
            "For example, math.exp(x) cannot be computed when x is above 709.",
        ),
    ],
    "AttributeError": [
        Rule("none-value", "'NoneType' object", "A value on this line is None.", NONE_ADVICE),
        Rule(
            "tuple-mutated",
            "'tuple' object has no attribute '(?:append|insert|pop|remove|sort)'",
            "A tuple cannot be changed.",
            TUPLE_ADVICE,
        ),
        Rule(
            "math-ln",
            "'math' has no attribute 'ln'",
            "There is no math.ln.",
            "The natural logarithm is math.log.",
        ),
        Rule(
            "list-as-array",
            "'list' object has no attribute '(?:shape|T|dot|size|sum|mean)'",
            "You use a list as if it were a NumPy array.",
            "Use len(...) and loops instead.",
        ),
    ],
    "NameError": [
        Rule(
            "missing-math-prefix",
            "name '(exp|log|sqrt|e|pi)' is not",
            r"Python does not know the name \1.",
            r"Write math.\1, with import math at the top of the file.",
        ),
        Rule(
            "missing-import",
            "name '(math|random|itertools)' is not",
            r"\1 has not been imported.",
            r"Write import \1 at the top of the file.",
        ),
        Rule(
            "undefined-name",
            r"name '(\w+)' is not",
            r"Python does not know the name \1.",
            "Check its spelling, and that it is given a value before this line.",
        ),
    ],
    "UnboundLocalError": [
        Rule(
            "unbound-local",
            r"'(\w+)'",
            r"You use \1 before it has a value.",
            "Give it a starting value inside the function, above this line.",
        ),
    ],
}
GENERIC_EXPLANATION = make_explanation("exception", "Your code stops with an error.")


def explain_exception(
    outcome: Outcome, passing_names: Collection[str] = (), given_names: Collection[str] = ()
) -> Explanation:
    """Explain the exception in `outcome`, with a headline, advice and a short traceback.

    `passing_names` and `given_names` name the passing answers and the @given functions, which get
    an extra line if the exception involves them.
    """
    if "exception" not in outcome:  # only its type was recorded
        return GENERIC_EXPLANATION._replace(details=(f"error     {outcome['raises']}",))
    info = outcome["exception"]
    details = (
        *format_traceback(info, passing_names),
        *format_given_call_reminders(info, given_names),
    )
    return interpret_exception(outcome["raises"], info)._replace(details=details)


def interpret_exception(type_name: str, info: ExceptionInfo) -> Explanation:
    """Return a headline and advice for an exception of type `type_name`, without details.

    A call to a shadowed built-in is checked first, and then RULES. Return GENERIC_EXPLANATION if
    neither matches, or if the sandbox already recognized the cause.
    """
    if info["cause"]:  # the sandbox's own text explains it
        return GENERIC_EXPLANATION
    frames = merge_anonymous_frames(info["frames"])
    is_bad_call = type_name == "TypeError" and "not callable" in info["message"]
    if is_bad_call and frames and (name := find_shadowed_builtin(frames[-1])):
        headline = f"Your variable {name} hides Python's function {name}()."
        return make_explanation("shadowed-builtin", headline, ["Give the variable another name."])
    for rule in RULES.get(type_name, []):
        if match := re.search(rule.pattern, info["message"]):
            advice = match.expand(rule.advice)
            advice = substitute_list_name(advice, frames[-1]) if frames else advice
            return make_explanation(rule.kind, match.expand(rule.headline), advice.splitlines())
    return GENERIC_EXPLANATION


def substitute_list_name(advice: str, frame: FrameInfo) -> str:
    """Return `advice` with `xs` replaced by the first list variable on the line of `frame`.

    `advice` is unchanged if that line uses no list, or uses one named `xs`.
    """
    values = frame["values"]
    names = IDENTIFIER_PATTERN.findall(frame["text"])
    list_names = [name for name in names if name in values and values[name]["type"] == "list"]
    if list_names and "xs" not in list_names:
        return re.sub(r"\bxs\b", list_names[0], advice)
    return advice


def find_shadowed_builtin(frame: FrameInfo) -> str | None:
    """Return a name in SHADOWABLE_BUILTINS that `frame` binds and its line calls, or None."""
    names = [name for name in SHADOWABLE_BUILTINS if name in frame["values"]]
    return next((name for name in names if contains_call(frame["text"], name)), None)


def contains_call(source_line: str, function_name: str) -> bool:
    return bool(re.search(rf"(?<![\w.]){function_name}\(", source_line))


def format_traceback(info: ExceptionInfo, passing_names: Collection[str]) -> list[str]:
    """Return lines that show the outermost and innermost frames of student code, and the error.

    If the traceback enters a function in `passing_names`, a last line advises checking its
    arguments.
    """
    frames, error_line = merge_anonymous_frames(info["frames"]), f"error     {info['text']}"
    if not frames:
        return [error_line]
    outer, inner = frames[0], frames[-1]
    lines = [f"It stops at line {outer['line']} of {outer['file']}:", *format_frame(outer)]
    if (inner["file"], inner["line"]) != (outer["file"], outer["line"]):
        file = "" if inner["file"] == outer["file"] else f" of {inner['file']}"
        lines.append(f"That leads to line {inner['line']}{file}, in {inner['function']}:")
        lines += format_frame(inner)
    lines.append(error_line)
    callees = [frame["function"] for frame in frames[1:] if frame["function"] in passing_names]
    if callees:
        lines.append(
            f"Your {callees[0]} passes its own check, so look at the values that it is given."
        )
    return lines


def format_given_call_reminders(info: ExceptionInfo, given_names: Collection[str]) -> list[str]:
    """Return a reminder line for each function in `given_names` that the failing line calls."""
    source_line = info["frames"][-1]["text"] if info["frames"] else ""
    return [
        f"{name} is given. The checker uses its own copy of it, without any change of yours."
        for name in given_names
        if contains_call(source_line, name)
    ]


def merge_anonymous_frames(frames: list[FrameInfo]) -> list[FrameInfo]:
    """Merge the frame of each comprehension or lambda into the frame of its enclosing function."""
    merged_frames: list[FrameInfo] = []
    for frame in frames:
        if merged_frames and frame["function"].startswith("<"):
            outer = merged_frames.pop()
            values = outer["values"] | frame["values"]
            frame = {**frame, "function": outer["function"], "values": values}
        merged_frames.append(frame)
    return merged_frames


def format_frame(frame: FrameInfo) -> list[str]:
    """Return the source line of `frame`, and the values of the first variables that it reads."""
    expression = re.sub(r"^\w+ *=(?!=)", "", frame["text"].partition("#")[0])
    names = [name for name in IDENTIFIER_PATTERN.findall(expression) if name in frame["values"]]
    rows: list[str] = []
    for name in list(dict.fromkeys(names))[:MAX_SHOWN_VARIABLES]:
        binding = f"{name} = {frame['values'][name]['text']}"
        if rows and len(rows[-1] + binding) < 70:
            rows[-1] += f", {binding}"
        else:
            rows.append(f"{'  and' if rows else 'where'} {binding}")
    source_line = format_source_line(frame["line"], frame["text"])
    indent = " " * (source_line.index("|") + 2)
    return [source_line, *(indent + row for row in rows)]


def format_source_line(line_number: int, text: str) -> str:
    """Return `text`, truncated to 200 characters, after its right-aligned `line_number`."""
    return f"{line_number:4} | {text.expandtabs(4).rstrip()[:200]}"
