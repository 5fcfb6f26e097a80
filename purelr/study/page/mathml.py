"""Convert a formula from plain text to MathML, by recursive descent.

The notation is that of the comments in `slides`: a/b, √a, a_b and a^b, or Unicode's subscript and
superscript characters. Brackets around an operand of these, as in 1/(2N), only group it, and are
not displayed. Two spaces make a wide gap.

Each `parse_` function removes the tokens that it consumes from the front of its list.
"""

import re
import unicodedata
from html import escape
from typing import NamedTuple

SUBSCRIPT_CHARS = "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ₊₋"
SUPERSCRIPT_CHARS = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁱⁿᵀᵈᵘ⁽⁾⁺⁻"
WORD_PATTERN = r"[A-Za-z][a-z]{2,}|\b(?:if|is|so|in|of)\b"
TOKEN_PATTERN = re.compile(
    rf"[{SUBSCRIPT_CHARS}]+|[{SUPERSCRIPT_CHARS}]+|[0-9]+(?:\.[0-9]+)?|{WORD_PATTERN}| +|."
)
CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
OPERATORS = "=+−×·<>≤≥≈←∈,;:|"
LARGE_OPERATORS = {"Σ": "∑", "Π": "∏"}
THIN_SPACE, WORD_SPACE, WIDE_SPACE = (
    f'<mspace width="{width}em"></mspace>' for width in (0.17, 0.3, 1.2)
)


class Element(NamedTuple):
    """The MathML of a subexpression, in two forms."""

    markup: str
    operand_markup: str  # without outer brackets, for use in a fraction, a root or a script


def render_mathml(formula: str) -> str:
    """Return `formula` as <math> elements.

    A new element starts at each top-level =, ≈ and wide gap, so that a long formula can wrap there.
    A malformed `formula` may raise ValueError or IndexError.
    """
    segments = [""]
    for markup in parse_sequence(TOKEN_PATTERN.findall(formula)):
        if markup in ("<mo>=</mo>", "<mo>≈</mo>", WIDE_SPACE):
            segments.append("<mrow></mrow>")  # an empty left operand keeps the operator's spacing
        segments[-1] += markup
    return "".join(f'<math displaystyle="true">{segment}</math>' for segment in segments)


def parse_sequence(tokens: list[str], closing_bracket: str = "") -> list[str]:
    """Consume `tokens` up to `closing_bracket` or the end, and return the MathML of each element.

    An element is a term, a fraction or a space. `closing_bracket` is not consumed. Raise ValueError
    if it is specified but missing from `tokens`.
    """
    elements: list[str] = []
    while tokens and tokens[0] != closing_bracket:
        if not tokens[0].isspace():
            markup = parse_fraction(tokens)
            if markup == "<mo>−</mo>" and (not elements or elements[-1] == "<mo>=</mo>"):
                markup = '<mo form="prefix">−</mo>'
            elements.append(markup)
        elif len(tokens.pop(0)) > 1:
            elements.append(WIDE_SPACE)
        elif not elements[-1].startswith("<mo>") and tokens[0] not in OPERATORS:
            is_beside_word = len(tokens[0]) > 1 or elements[-1].startswith("<mtext>")
            elements.append(WORD_SPACE if is_beside_word else THIN_SPACE)
    if closing_bracket and not tokens:
        raise ValueError(f"formula ends before the closing bracket {closing_bracket!r}")
    return elements


def parse_fraction(tokens: list[str]) -> str:
    """Consume a term from `tokens`, and a denominator if "/" follows. Return the MathML."""
    term = parse_term(tokens)
    if tokens[:1] != ["/"]:
        return term.markup
    del tokens[0]
    return f"<mfrac>{term.operand_markup}{parse_term(tokens).operand_markup}</mfrac>"


def parse_term(tokens: list[str]) -> Element:
    """Consume an atom and its optional subscript and superscript from `tokens`."""
    is_large_operator = tokens[0] in LARGE_OPERATORS
    base = parse_atom(tokens)
    scripts = {}
    while tokens and tokens[0][0] in SUBSCRIPT_CHARS + SUPERSCRIPT_CHARS + "_^":
        token = tokens.pop(0)
        position = "sub" if token[0] in SUBSCRIPT_CHARS + "_" else "sup"
        if position in scripts:  # as in x⁽ⁱ⁾^2
            raise ValueError(f"{token!r} starts a second {position} script of a term: add brackets")
        if token in "_^":
            script = parse_atom(tokens)
        else:
            script = parse_atom(["(", *unicodedata.normalize("NFKC", token), ")"])
        scripts[position] = script.operand_markup
    if not scripts:
        return base
    tag = "munder" if is_large_operator else "m" + "".join(sorted(scripts))
    markup = f"<{tag}>{base.markup}{scripts.get('sub', '')}{scripts.get('sup', '')}</{tag}>"
    return Element(markup, markup)


def parse_atom(tokens: list[str]) -> Element:
    """Consume one symbol, word, number, root, differential or bracketed sequence from `tokens`."""
    token = tokens.pop(0)
    if token in CLOSING_BRACKETS:
        content = "".join(parse_sequence(tokens, CLOSING_BRACKETS[token]))
        is_tall = "<mfrac>" in content or "∑" in content
        start_tag = "<mo>" if is_tall else '<mo stretchy="false">'
        markup = f"<mrow>{start_tag}{token}</mo>{content}{start_tag}{tokens.pop(0)}</mo></mrow>"
        return Element(markup, f"<mrow>{content}</mrow>")
    if token == "√":
        markup = f"<msqrt>{parse_atom(tokens).operand_markup}</msqrt>"
    elif token in "∂∇":
        markup = f'<mrow><mi mathvariant="normal">{token}</mi>{parse_term(tokens).markup}</mrow>'
    elif token == "‖":
        markup = '<mo stretchy="false" lspace="0.1em" rspace="0.1em">‖</mo>'
    elif token == "ŷ":
        markup = '<mover accent="true"><mi>y</mi><mo>^</mo></mover>'
    elif token in OPERATORS or token in LARGE_OPERATORS:
        markup = f"<mo>{escape(LARGE_OPERATORS.get(token, token))}</mo>"
    else:
        tag = "mn" if token[0].isdigit() else "mi" if len(token) == 1 else "mtext"
        markup = f"<{tag}>{escape(token)}</{tag}>"
    return Element(markup, markup)
