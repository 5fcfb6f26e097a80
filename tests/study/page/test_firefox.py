"""The page in Firefox, driven by Marionette. Skipped without marionette-driver or Firefox."""

import shutil

import pytest

ENTER_KEY = "\ue007"  # WebDriver's code point for the key
UNINDENTED_ANSWER = "def sigmoid(u):\nreturn 1 / (1 + math.exp(-u))"


@pytest.fixture
def firefox(tmp_path):
    driver = pytest.importorskip("marionette_driver.marionette")
    executable = shutil.which("firefox-esr") or shutil.which("firefox")
    if not executable:
        pytest.skip("Firefox is not on PATH")
    # Port 0 lets Firefox choose a free port. With DNS disabled, it cannot reach the network.
    browser = driver.Marionette(
        bin=executable,
        port=0,
        headless=True,
        gecko_log=str(tmp_path / "firefox.log"),
        prefs={"network.dns.disabled": True, "network.proxy.type": 0},
    )
    try:
        browser.start_session()
        browser.timeout.implicit = 120  # reached only if a test hangs
        yield browser
    finally:
        browser.cleanup()


def test_firefox_renders_lesson_and_checks_and_stores_answer(firefox, packed_page):
    def find_element(selector):
        return firefox.find_element("css selector", selector)

    firefox.navigate(f"{packed_page.as_uri()}#sigmoid")
    assert find_element("#sigmoid h1").text in firefox.title
    assert "def " in find_element("#sigmoid .bare").text
    numerator, denominator = (
        find_element(f"#sigmoid mfrac > :nth-child({n})").rect for n in (1, 2)
    )
    assert numerator["y"] + numerator["height"] <= denominator["y"]

    textarea = find_element("#exercise-sigmoid textarea")
    textarea.clear()
    textarea.send_keys(UNINDENTED_ANSWER.replace("\n", ENTER_KEY))
    find_element('#exercise-sigmoid [data-do="check"]').click()
    assert find_element("#exercise-sigmoid[data-status]").get_attribute("data-status") == "passed"

    firefox.refresh()
    stored_answer = find_element("#exercise-sigmoid textarea").get_property("value")
    assert stored_answer == UNINDENTED_ANSWER.replace("\n", "\n    ")  # the editor auto-indents
    assert find_element("#exercise-sigmoid").get_attribute("data-status") == "passed"
