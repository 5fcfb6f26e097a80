"""Fixtures: the page, built once per session, and Chromium. A test skips if a tool is missing.

Pyodide is the npm package, located through NODE_PATH. No test uses the network.
"""

import contextlib
import io
import os
import shutil
from pathlib import Path

import pytest

from purelr.cli import main

OFFLINE_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


def build_page(tmp_path_factory, *options):
    """Run `purelr lesson --html` with `options`, and return the path of the page."""
    path = tmp_path_factory.mktemp("page") / "lessons.html"
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        assert main(["lesson", "--html", str(path), *map(str, options)]) == 0
    return path


@pytest.fixture(scope="session")
def pyodide_directory():
    """The directory of the npm package."""
    for directory in os.environ.get("NODE_PATH", "").split(os.pathsep):
        if Path(directory, "pyodide", "pyodide.mjs").is_file():
            return Path(directory, "pyodide").resolve()
    pytest.skip("pyodide is not on NODE_PATH")


@pytest.fixture(scope="session")
def plain_page(tmp_path_factory):
    """The path of a page that downloads Pyodide when it first runs code."""
    return build_page(tmp_path_factory)


@pytest.fixture(scope="session")
def packed_page(tmp_path_factory, pyodide_directory):
    """The path of a page that embeds Pyodide."""
    return build_page(tmp_path_factory, "--pyodide", pyodide_directory)


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    executable = shutil.which("chromium") or pytest.skip("chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=executable, args=OFFLINE_FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def context(chromium):
    """A new offline browser context. An uncaught JavaScript error in it fails the test."""
    context = chromium.new_context(offline=True, viewport={"width": 1400, "height": 900})
    context.set_default_timeout(120_000)  # reached only if a test hangs
    errors = []
    context.on("weberror", lambda event: errors.append(event.error))
    yield context
    context.close()
    assert errors == []
