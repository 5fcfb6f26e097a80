"""The conversion of formulas, paragraphs and code to HTML."""

import re
import unicodedata
from collections import Counter
from html import unescape
from xml.etree import ElementTree

import pytest

from purelr.common.document import Formula
from purelr.study import lessons
from purelr.study.blocks import CodeListing
from purelr.study.page import markup, mathml

CHILD_COUNTS = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "msubsup": 3}


def summarize_mathml(element):
    """Return the structure of the MathML `element` in a compact form, such as "mfrac(1 N)"."""
    content = " ".join(filter(None, map(summarize_mathml, element))) or element.text or ""
    is_tag_omitted = element.tag in ("p", "math", "mrow", "mi", "mn", "mo", "mtext", "mspace")
    return content if is_tag_omitted else f"{element.tag}({content})"


def convert_to_element(formula):
    return ElementTree.fromstring(f"<p>{mathml.render_mathml(formula)}</p>")


def collect_blocks(lesson, block_type):
    """Return the blocks of `block_type` in all the lessons."""
    blocks = [block for name in lessons.NAMES for block in lesson(name).blocks]
    return [block for block in blocks if isinstance(block, block_type)]


@pytest.mark.parametrize(
    "formula, expected",
    [
        ("1/(2N) Σᵢ x", "mfrac(1 2 N) munder(∑ i) x"),
        ("∂J/∂θ₀", "mfrac(∂ J ∂ msub(θ 0))"),
        ("xⱼ⁽ⁱ⁾", "msubsup(x j ( i ))"),
        ("(a + b)² < e^(−u)", "msup(( a + b ) 2) < msup(e − u)"),
        ("(XᵀX)⁻¹", "msup(( msup(X T) X ) − 1)"),
        ("log √(2π) = λ_max", "log msqrt(2 π) = msub(λ max)"),
    ],
)
def test_render_mathml_produces_expected_structure(formula, expected):
    assert summarize_mathml(convert_to_element(formula)) == expected


@pytest.mark.parametrize("formula", ["(a + b", "x⁽ⁱ⁾^2"])
def test_render_mathml_rejects_malformed_formula(formula):
    with pytest.raises(ValueError):
        mathml.render_mathml(formula)


def test_lesson_formulas_keep_their_symbols_and_are_well_formed(lesson):
    def count_symbols(text):
        """Count the normalized characters of `text`, except those that only express structure."""
        text = unicodedata.normalize("NFKC", text).translate(str.maketrans("ŷ∑∏", "yΣΠ"))
        return Counter(re.sub(r"[ ()/^_√]", "", text))

    for formula in collect_blocks(lesson, Formula):
        root = convert_to_element(formula.text)
        assert count_symbols("".join(root.itertext())) == count_symbols(formula.text)
        for tag, child_count in CHILD_COUNTS.items():
            assert all(len(element) == child_count for element in root.iter(tag)), formula.text


def test_render_code_lines_preserves_every_character(lesson):
    for listing in collect_blocks(lesson, CodeListing):
        html = markup.render_code_lines(listing.full_code)
        assert unescape(re.sub("<.*?>", "", html)) == listing.full_code + "\n"


def test_render_inline_escapes_text_and_links_to_lessons():
    text = "**h_θ** < x₁₀ + x₁ in `sum_x < 2` `purelr lesson line`"
    assert markup.render_inline(text, {"line": "A & B"}) == (
        "<strong>h<sub>θ</sub></strong> &lt; x<sub>10</sub> + x<sub>1</sub> in "
        '<code>sum_x &lt; 2</code> <a href="#line">A &amp; B</a>'
    )


def test_render_inline_does_not_subscript_snake_case_name():
    assert markup.render_inline("worst_concave_points") == "worst_concave_points"


def test_paragraph_with_command_offers_download_and_keeps_options_unbroken():
    html = markup.render_paragraph("Run `purelr check --only dot`.")
    assert '<code>python purelr.pyz check <span class="whole">--only</span> dot</code>' in html
    assert "download purelr.pyz" in html
    assert (
        markup.render_paragraph("`purelr fit` does it.")
        == "<p><code>purelr fit</code> does it.</p>"
    )


def test_paragraph_uses_no_break_spaces_around_operators_except_in_code():
    assert markup.render_paragraph("h = 1 or `h = 1`") == "<p>h\xa0=\xa01 or <code>h = 1</code></p>"
