import pytest

from caching import load_cached_lesson


@pytest.fixture(scope="session")
def lesson():
    """A function that returns the lesson with a given name. Tests must not modify the result."""
    return load_cached_lesson
