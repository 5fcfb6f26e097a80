"""Feedback opens as each type of file, and the student's text in it stays text."""

import pytest

from grading.classroom.lms.canvas_model import open_attachment
from purelr.grading.classroom.lms.feedback_formats import encode_feedback

FILE_NAMES = ["hw.py", "hw.IPYNB", "hw.zip", "hw.py.txt", "README.md", "hw.html"]
ACTIVE_TEXT = '''\
coding: unicode_escape
\\nprint("✓") \\

%% [markdown]
""" ``` </pre><script>alert(1)</script> &lt; [link](x)
'''


@pytest.mark.parametrize("file_name", FILE_NAMES)
def test_text_is_shown_verbatim(file_name):
    assert open_attachment(file_name, encode_feedback(ACTIVE_TEXT, file_name)) == ACTIVE_TEXT


@pytest.mark.parametrize("file_name", ["hw.py", "hw.ipynb", "hw.md"])
@pytest.mark.parametrize("line_break", ["\r", "\r\n", "\f", "\u2028"])
def test_no_line_break_ends_quoting(file_name, line_break):
    content = encode_feedback(f"a{line_break}print(1)\n", file_name)
    assert open_attachment(file_name, content) == "a\nprint(1)\n"
