"""Pin the version of Pyodide (CPython for browsers) that the page downloads or embeds.

To upgrade, change VERSION and the five digests, and run the browser tests.
"""

import base64
import gzip
import hashlib
from html import escape
from pathlib import Path
from typing import TypedDict

VERSION = "314.0.8"
CDN_URL = f"https://cdn.jsdelivr.net/npm/pyodide@{VERSION}/"
SOURCE_URL = f"https://github.com/pyodide/pyodide/tree/{VERSION}"
# The files of the npm package that the page needs, each with its SHA-256 digest in Base64.
DIGESTS_BY_FILE_NAME = {
    "pyodide.mjs": "G7jMFPlAWqp81OAMEu3QqFOd6cwCZhjW7lqWY/Nn3HA=",
    "pyodide.asm.mjs": "IlFLi+aYDiigLIsdY4fOjf5mb8Tt+NVHz/Xc4p/02XI=",
    "pyodide.asm.wasm": "4U1JzsqbSg4nTqkY86iY3i04gLblVzps/hoiZ+zHAyk=",
    "python_stdlib.zip": "K9M5ShRb+75bvJ2darkTaru5hsb+9sFCs6KWIieqXCg=",
    "pyodide-lock.json": "XcL8EZEIvBSMdFfchudnW1yH4cr9QgucNMHq73s2wBA=",
}


class RemoteFile(TypedDict):
    """A Pyodide file that the page downloads."""

    name: str
    url: str
    sha256: str


class EmbeddedFile(TypedDict):
    """A Pyodide file that the page contains."""

    name: str
    packed: str  # the content, gzipped and then encoded in Base64


def read_pyodide_files(directory: str) -> dict[str, bytes]:
    """Return the content of each file of DIGESTS_BY_FILE_NAME in `directory`, by name.

    Raise ValueError if a file is missing, or if its digest is not that of the pinned version.
    """
    suggestion = f'Run "npm install pyodide@{VERSION}", and then use --pyodide node_modules/pyodide'
    contents = {}
    for name, expected_digest in DIGESTS_BY_FILE_NAME.items():
        path = Path(directory, name)
        if not path.is_file():
            raise ValueError(
                f"{directory} is not a copy of Pyodide: it has no {name}. {suggestion}"
            )
        contents[name] = path.read_bytes()
        if base64.b64encode(hashlib.sha256(contents[name]).digest()).decode() != expected_digest:
            raise ValueError(f"{path} is damaged, or is not from Pyodide {VERSION}. {suggestion}")
    return contents


def build_manifest(contents: dict[str, bytes] | None) -> list[RemoteFile] | list[EmbeddedFile]:
    """Return the list of Pyodide files for `scripts/python.js` to load.

    Each entry embeds a file of `contents` or, if `contents` is None, has a file's URL and digest.
    """
    if contents is None:
        return [
            RemoteFile(name=name, url=CDN_URL + name, sha256=digest)
            for name, digest in DIGESTS_BY_FILE_NAME.items()
        ]
    return [
        EmbeddedFile(
            name=name, packed=base64.b64encode(gzip.compress(content, 6, mtime=0)).decode()
        )
        for name, content in contents.items()
    ]


def render_pyodide_notice(is_embedded: bool, licences: str) -> str:
    """Return the HTML that says where the page gets Pyodide, with `licences` if it is embedded."""
    link = f'<a href="{SOURCE_URL}">Pyodide {VERSION}</a>'
    if not is_embedded:
        return (
            "<p>Reading needs no network. The first time that you run some code, the page fetches "
            f"Python from cdn.jsdelivr.net. It is {link}, and up to 14 MB. Your code runs on your "
            "own device, and is never sent anywhere.</p>"
        )
    return (
        f"<p>This page needs no network: it holds an unchanged copy of {link}, which is Python for "
        "a browser. That link leads to its source code. Your code runs on your own device, and is "
        "never sent anywhere.</p><details><summary>The licences of Pyodide and Python</summary>"
        f"<pre>{escape(licences)}</pre></details>"
    )
