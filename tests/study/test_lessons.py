"""Properties that every lesson must have. test_claims.py checks the statements of each one."""

import code
import inspect
import re
import sys
from importlib import import_module
from pathlib import Path

import pytest

import purelr
from purelr.common.document import Formula, Heading, Paragraph
from purelr.course import ASSIGNMENT
from purelr.study import lessons
from purelr.study.blocks import Animation, CodeListing, ReplTranscript
from purelr.study.lessons import parser
from purelr.study.text_renderer import render_blocks

PACKAGE_DIRECTORY = Path(purelr.__file__).parent
for_every_lesson = pytest.mark.parametrize("name", lessons.NAMES)


def filter_blocks(lesson, block_type):
    return [block for block in lesson.blocks if isinstance(block, block_type)]


def test_lesson_names_match_markdown_files():
    paths = PACKAGE_DIRECTORY.glob("study/lessons/*.md")
    assert sorted(lessons.NAMES) == sorted(path.stem for path in paths)


def test_every_exercise_refers_to_existing_lesson():
    assert {exercise.lesson for exercise in ASSIGNMENT.exercises} <= set(lessons.NAMES)


def test_every_slide_function_is_listed_verbatim(lesson):
    listed_sources = {
        listing.full_code + "\n"
        for name in lessons.NAMES
        for listing in filter_blocks(lesson(name), CodeListing)
    }
    for path in PACKAGE_DIRECTORY.glob("slides/*.py"):
        if path.stem not in ("__init__", "checks", "precision"):
            module = import_module(f"purelr.slides.{path.stem}")
            for name, function in inspect.getmembers(module, inspect.isfunction):
                if function.__module__ == module.__name__:
                    assert inspect.getsource(function) in listed_sources, f"{path.stem}.{name}"


@for_every_lesson
def test_lesson_has_required_blocks_and_headings(lesson, name):
    for block_type in (Formula, CodeListing, ReplTranscript):
        assert filter_blocks(lesson(name), block_type)
    headings = [heading.text for heading in filter_blocks(lesson(name), Heading)]
    assert headings[-1] == "Try it"
    assert any(heading.startswith("Trap: ") for heading in headings)


@for_every_lesson
def test_transcripts_match_interactive_console(lesson, name, capsys, monkeypatch):
    monkeypatch.setattr("sys.excepthook", sys.__excepthook__)
    console = code.InteractiveConsole()
    for example in filter_blocks(lesson(name), ReplTranscript):
        for source, output in example.steps:
            needs_more_input = [console.push(line) for line in source.split("\n")][-1]
            assert not needs_more_input
            stdout, stderr = capsys.readouterr()
            assert output == (stderr.splitlines()[-1] if stderr else stdout.rstrip("\n"))


@pytest.mark.parametrize(
    "term",
    ["gradient descent", "cross-entropy", "softmax", "least squares", "loss", "regularisation"],
)
def test_standard_term_occurs_in_some_lesson_title(term):
    assert any(term in lessons.read_lesson_file(name).title.lower() for name in lessons.NAMES)


@for_every_lesson
def test_paragraphs_have_no_unparsed_markup_or_broken_links(lesson, name):
    text = " ".join(paragraph.text for paragraph in filter_blocks(lesson(name), Paragraph))
    assert not re.search(r"\{\{|\}\}|```|\$\$|##", text)
    assert set(re.findall(r"purelr lesson ([a-z][\w-]*)", text)) <= set(lessons.NAMES)


@for_every_lesson
def test_blocks_other_than_code_fit_in_80_columns(lesson, name):
    blocks = [
        block
        for block in lesson(name).blocks
        if not isinstance(block, CodeListing | ReplTranscript)
    ]
    assert max(map(len, render_blocks(blocks).split("\n"))) <= 80


@pytest.mark.parametrize("name", ["gradient", "learning"])
def test_animation_axes_are_constant(lesson, name):
    [animation] = filter_blocks(lesson(name), Animation)
    axis_ranges = {
        tuple((axis.low, axis.high) for figure in frame.figures for axis in figure.build_axes())
        for frame in animation.frames
    }
    assert len(axis_ranges) == 1


def test_run_example_requires_raises_comment_on_exactly_the_failing_statements():
    [(_, output)] = parser.run_example("int('x')  # raises", {}).steps
    assert output.startswith("ValueError: invalid")
    for mislabelled_code in ("int('x')", "int('1')  # raises"):
        with pytest.raises(RuntimeError):
            parser.run_example(mislabelled_code, {})
