"""The docstrings and the manual say what the code does."""

import doctest
import inspect
import re
import shlex
from importlib import import_module
from pathlib import Path

import pytest

from purelr.cli import COMMANDS, ArgumentParser
from purelr.course import ASSIGNMENT
from purelr.study.lessons import NAMES
from support import ROOT, list_modules, read_shell_commands

MANUAL = ["README.md", "purelr/README.md", "purelr/slides/README.md"]
PAGES = [
    *MANUAL,
    "purelr/CHANGELOG.md",
    "tests/README.md",
    "purelr/data/sets/README.md",
    "exercises/instructors/README.md",
]
RUN_BY_CI = ("python3 -m venv", "python3 -m pip install")


def read_page(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_docstring_examples_pass():
    modules = [import_module(name) for name in list_modules("") if "windows" not in name]
    results = [doctest.testmod(module) for module in modules if ">>>" in inspect.getsource(module)]
    assert sum(item.attempted for item in results) > 50
    assert sum(item.failed for item in results) == 0


@pytest.mark.parametrize("page", MANUAL)
def test_manual_python_examples_pass(page):
    text = read_page(page).replace("```", "")
    example = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


@pytest.mark.parametrize("page", MANUAL[:2])
def test_manual_commands_succeed_in_order(purelr, page):
    for line in read_shell_commands(page):
        if not line.startswith(RUN_BY_CI):
            arguments = re.fullmatch(r"(?:python3 -m )?purelr(.*)", line)[1]
            result = purelr(*shlex.split(arguments))
            assert result.status == arguments.startswith(" check"), (line, result.err)


def test_console_examples_match_output(purelr):
    Path("workbook.py").write_text(re.search(r"(?s)```python\n(.*?)```", read_page("README.md"))[1])
    shown = re.findall(
        r"(?s)```console\n\$ purelr (.*?)\n(.*?)```", "".join(map(read_page, MANUAL))
    )
    assert shown
    for command, output in shown:
        assert output in purelr(*shlex.split(command)).out


def test_readme_picture_matches_its_command(purelr):
    picture, command = re.search(
        r"\]\((.*?\.svg)\)\s+`purelr (.*?)`", read_page("README.md")
    ).groups()
    arguments = shlex.split(command)
    purelr(*arguments)
    assert Path(arguments[-1]).read_text(encoding="utf-8") == read_page(picture)


@pytest.mark.parametrize("command", COMMANDS)
def test_reference_lists_every_option(command):
    parser = ArgumentParser(add_help=False)
    import_module(f"purelr.cli.{command}").add_arguments(parser)
    for name in [f"purelr {command}", *re.findall(r"--[\w-]+", parser.format_usage())]:
        assert re.search(rf"`[^`\n]*{name}\b", read_page("purelr/README.md")), name


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for path, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read_page(page)):
        target = (ROOT / page).parent / path if path else ROOT / page
        assert target.exists(), path
        if heading:
            assert re.search(rf"(?im)^#+ {heading.replace('-', ' ')}$", read_page(target)), heading


def test_slides_map_is_complete():
    rows = [
        line.split("|")[1:-1] for line in read_page(MANUAL[2]).splitlines() if line.count("|") == 6
    ]
    mapped = [[re.findall(r"`(.*?)`", cell) for cell in row[2:]] for row in rows]
    functions, exercises, lessons = (set().union(*column) for column in zip(*mapped, strict=True))
    defined = {
        f"{name.split('.')[-1]}.{function.__name__}"
        for name in set(list_modules("slides"))
        - {"purelr.slides.checks", "purelr.slides.precision"}
        for _, function in inspect.getmembers(import_module(name), inspect.isfunction)
        if function.__module__ == name
    }
    assert functions == defined
    assert exercises == {item.name for item in ASSIGNMENT.exercises}
    assert lessons <= set(NAMES)
    for item in ASSIGNMENT.exercises:
        assert any(
            item.name in names and item.lesson in lesson_names for _, names, lesson_names in mapped
        )


def test_readme_is_under_1000_words():
    assert len(read_page("README.md").split()) < 1000
