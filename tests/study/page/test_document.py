"""The HTML source of the generated page."""

import base64
import gzip
import json
import re
from html import unescape

from purelr.study.page import document, pyodide


def extract_embedded_json(html, element_id):
    pattern = f'<script type="application/json" id="{element_id}">(.*?)</'
    return json.loads(re.search(pattern, html)[1])


def test_page_links_resolve_and_no_external_resource_is_loaded(plain_page):
    html = re.sub(r"(?s)<script.*?</script>", "", plain_page.read_text(encoding="utf-8"))
    ids = re.findall(r' id="(.*?)"', html)
    assert len(ids) == len(set(ids))
    links = set(re.findall(r'(?:href|src)="(.*?)"', html))
    assert links - {f"#{element_id}" for element_id in ids} == {"data:,", pyodide.SOURCE_URL}
    assert not re.search(r"url\(|@import", html)


def test_embedded_json_cannot_close_its_script_element():
    text = "</script><!-- <script>"
    html = document.render_json_script("x", text)
    assert html.count("<") == 2 and extract_embedded_json(html, "x") == text


def test_pinned_pyodide_version_matches_npm_package(pyodide_directory):
    package = json.loads((pyodide_directory / "package.json").read_bytes())
    assert (package["version"], package["license"]) == (pyodide.VERSION, "MPL-2.0")


def test_offline_page_embeds_pyodide_unchanged_with_licence(packed_page, pyodide_directory):
    html = packed_page.read_text(encoding="utf-8")
    embedded_files = {
        entry["name"]: entry["packed"] for entry in extract_embedded_json(html, "pyodide")
    }
    assert (
        embedded_files.keys() == pyodide.DIGESTS_BY_FILE_NAME.keys() and pyodide.CDN_URL not in html
    )
    for name, encoded_content in embedded_files.items():
        content = gzip.decompress(base64.b64decode(encoded_content))
        assert content == (pyodide_directory / name).read_bytes()
    assert "Mozilla Public License Version 2.0" in html and pyodide.SOURCE_URL in html
    assert '"Copyright (c) 2001 Python Software Foundation' in unescape(html)
