import pytest

from grading.classroom_fixtures import enable_assignment_cache


@pytest.fixture(autouse=True)
def assignment_cache(monkeypatch, tmp_path_factory):
    enable_assignment_cache(monkeypatch, tmp_path_factory)
