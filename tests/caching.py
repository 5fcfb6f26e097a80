"""Session-wide caches for slow functions whose result depends only on the repository's files.

Each distinct input is still computed once, by the real function. Tests must not mutate a result.
"""

from functools import cache
from pathlib import Path

from purelr.cli import assignments, bundle
from purelr.grading.authoring import handout, zipapp
from purelr.study import lessons
from purelr.study.page import document
from support import ROOT

load_cached_lesson = cache(lessons.load_lesson)
load_cached_assignment = cache(assignments.load_assignment)
build_cached_zipapp = cache(zipapp.build_zipapp)


def install_caches(monkeypatch):
    """Make the commands use the caches."""
    load_assignment, render_page, pages = assignments.load_assignment, document.render_page, {}

    def load_repository_assignment(path):
        is_in_repository = path is None or Path(path).is_relative_to(ROOT)
        return load_cached_assignment(path) if is_in_repository else load_assignment(path)

    def render_cached_page(all_lessons, workbook, archive, pyodide_files):
        key = tuple(map(id, all_lessons)), archive, tuple((pyodide_files or {}).items())
        if key not in pages:
            pages[key] = render_page(all_lessons, workbook, archive, pyodide_files)
        return pages[key]

    monkeypatch.setattr(lessons, "load_lesson", load_cached_lesson)
    monkeypatch.setattr(assignments, "load_assignment", load_repository_assignment)
    monkeypatch.setattr(document, "render_page", render_cached_page)
    monkeypatch.setattr(zipapp, "read_package_files", cache(zipapp.read_package_files))
    for module in (zipapp, bundle, handout):
        monkeypatch.setattr(module, "build_zipapp", lambda files: build_cached_zipapp(tuple(files)))
