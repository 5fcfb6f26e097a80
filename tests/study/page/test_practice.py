"""Exercises, examples, storage and workbook files, in Chromium."""

import csv
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from purelr.course import ASSIGNMENT
from purelr.grading.authoring import workbook
from purelr.grading.authoring.build import build_spec
from purelr.study.page import pyodide

SPEC = build_spec(ASSIGNMENT)
SECTIONS = workbook.build_sections(ASSIGNMENT, SPEC)
HYPOTHESIS_ANSWER = "def line_hypothesis(theta0, theta1, x):\n    return theta0 + theta1 * x"
COST_ANSWER = """def line_cost(theta0, theta1, xs, ys):
    total = 0
    for x, y in zip(xs, ys):
        total += (line_hypothesis(theta0, theta1, x) - y) ** 2
    return total / (2 * len(xs))"""
STUB_BODY = "raise NotImplementedError"

# What a released page wrote to localStorage. Students' browsers hold this format: never edit it.
RELEASED_STORAGE = {
    "purelr:code:(top)": "import math\nSCALE = 2",
    "purelr:code:line_hypothesis": "def line_hypothesis(a, b, x):\n    return a + b * x",
    "purelr:status:line_hypothesis": (
        "passed\0def line_hypothesis(a, b, x):\n    return a + b * x\0import math\nSCALE = 2"
    ),
    "purelr:code:line_cost": "def line_cost(a, b, xs, ys):\n    return line_hypothesis(a, b, 0)",
    "purelr:status:line_cost": (
        "failed\0def line_cost(a, b, xs, ys):\n    return line_hypothesis(a, b, 0)"
        "\0def line_hypothesis(a, b, x):\n    return a + b * x\0import math\nSCALE = 2"
    ),
    "purelr:code:dot": "def dot(a, b):\n    return 1",
    "purelr:status:dot": "failed\0def dot(a, b):\n    return 0\0import math\nSCALE = 2",
    "purelr:example:gradient:# Write Python here, as in the examples.\n": "print(20)",
    "purelr:reading": "gradient",
}


def open_page(context, path, fragment=""):
    """Open the HTML file `path` in a new tab, at the element with the id `fragment`."""
    page = context.new_page()
    page.goto(f"{path.as_uri()}#{fragment}")
    return page


def navigate_to(page, element_id):
    """Set the URL's fragment to `element_id`, and return a locator for that element."""
    page.evaluate("id => { location.hash = id }", element_id)
    return page.locator(f"#{element_id}")


def click_button(root, label):
    root.get_by_role("button", name=label, exact=True).first.click()


def write_answer(page, name, code):
    """Put `code` in the editor of the exercise `name`, and return the exercise's card."""
    card = navigate_to(page, f"exercise-{name}")
    card.locator("textarea").fill(code)
    return card


def check_answer(page, name, code):
    """Write `code` as the answer to the exercise `name`, click Check, and return the status."""
    click_button(write_answer(page, name, code), "Check")
    page.locator(f"#exercise-{name}[data-status]").wait_for()
    return get_status(page, name)


def get_status(page, name):
    """Return the status on the card of the exercise `name`, or None if it has none."""
    return page.locator(f"#exercise-{name}").get_attribute("data-status")


def get_answer(page, name):
    return page.locator(f"#exercise-{name} textarea").input_value()


def get_verdict_text(page, name):
    return page.locator(f"#exercise-{name} .verdict").inner_text()


def get_progress_text(page):
    return page.locator("#contents .total").inner_text()


def download_file(page, root, button_label, directory="."):
    """Click a download button under `root`, save the file in `directory`, and return its path."""
    with page.expect_download() as download:
        click_button(root, button_label)
    path = Path(directory, download.value.suggested_filename)
    download.value.save_as(path)
    return path


def download_workbook(page, directory="."):
    """Save the page's workbook.py in `directory`, and return its path."""
    return download_file(page, navigate_to(page, "workbook"), "Download workbook.py", directory)


def upload_workbook(page, content, file_name="workbook.py"):
    """Load a file with `content`, which is str or bytes, and return the page's message."""
    navigate_to(page, "workbook")
    page.evaluate("document.querySelector('#workbook-report').replaceChildren()")
    data = content.encode() if isinstance(content, str) else content
    file = {"name": file_name, "mimeType": "text/plain", "buffer": data}
    page.set_input_files("#workbook-file", file)
    return page.locator("#workbook-report:not(:empty)").inner_text()


def run_check_command(purelr, path):
    """Run `purelr check` on `path`, and return the status of each exercise by name."""
    report = json.loads(purelr("check", path, "--json").out)
    return {exercise["name"]: exercise["status"] for exercise in report["exercises"]}


def test_reference_solutions_pass_offline_and_download_gets_full_score(
    context, packed_page, purelr
):
    requested_urls = []
    context.on("request", lambda request: requested_urls.append(request.url))
    page = open_page(context, packed_page)
    for section in SECTIONS:
        status = check_answer(page, section.name, section.signature + section.solution_body)
        assert status == "passed", section.name
    assert get_progress_text(page) == f"{len(SECTIONS)} of {len(SECTIONS)} passed"
    assert not [url for url in requested_urls if url.startswith("http")]

    path = download_workbook(page, "class/ada")
    assert set(run_check_command(purelr, path).values()) == {"passed"}
    assert purelr("grade", "class", "--out", "graded").status == 0
    [row] = csv.DictReader(Path("graded/grades.csv").read_text(encoding="utf-8-sig").splitlines())
    scores = [float(row[exercise.name]) for exercise in SPEC.exercises]
    assert scores == [exercise.points for exercise in ASSIGNMENT.exercises]


def test_page_statuses_match_check_command_on_download(context, packed_page, purelr):
    page = open_page(context, packed_page)
    preamble = "import math\n\ndef twice(a):\n    return 2 * a"
    navigate_to(page, "top").locator("textarea").fill(preamble)
    cases = {
        "quiz_eigenvalues": ("failed", "def quiz_eigenvalues():\n    return [3, 2, 1]"),
        "half_space_slack": ("error", 'def half_space_slack(a, b, t):\n    """never closed'),
        "line_hypothesis": ("passed", HYPOTHESIS_ANSWER.replace("    ", "\t")),
        "line_cost": ("passed", COST_ANSWER.replace("2 * len(xs)", "twice(len(xs))")),
        "line_gradient": ("error", "def line_gradient(a, b, xs, ys):\n    return xs * 0.5"),
        "line_step": ("not-attempted", get_answer(page, "line_step")),
        "dot": ("error", "def dot(a, b):\n    return dot(a, b)"),
        "transpose": ("error", "def transpose(A)\n    return A"),
        "sigmoid": ("passed", "from math import exp\ndef sigmoid(u):\n  return 1 / (1 + exp(-u))"),
    }
    statuses = {name: check_answer(page, name, code) for name, (_, code) in cases.items()}
    assert statuses == {name: expected for name, (expected, _) in cases.items()}
    assert "RecursionError" in page.locator("#exercise-dot .verdict").text_content()
    path = download_workbook(page)
    assert statuses.items() <= run_check_command(purelr, path).items()

    # With empty storage, as in another browser, the uploaded file gets the same statuses.
    page.evaluate("localStorage.clear()")
    page.reload()
    upload_workbook(page, path.read_bytes())
    click_button(page, "Check all my answers")
    page.get_by_text("Done. Answers checked: 8. Passed: 3.").wait_for()


def test_feedback_and_statuses_follow_edits_and_survive_reload(context, packed_page):
    """The scenarios share one page, because Pyodide takes seconds to start."""
    page = open_page(context, packed_page)
    card = page.locator("#exercise-line_cost")

    # A wrong answer gets its faulty line, then hints that end with the repair, then a trace.
    check_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)
    assert check_answer(page, "line_cost", COST_ANSWER.replace("total +=", "total =")) == "failed"
    assert card.locator(".found").inner_text().strip().startswith("total = (line_hypothesis")
    assert "line 4 of line_cost" in get_verdict_text(page, "line_cost")
    assert "total +=" not in card.inner_text()
    while card.locator('[data-do="hint"]').inner_text() != "No more hints":
        card.locator('[data-do="hint"]').click()
    assert "total +=" in card.locator(".hints li").last.inner_text()
    click_button(card, "Show my variables, step by step")
    card.get_by_text("Step by step, for line_cost(").wait_for()

    # An edit clears the line's highlight and the status.
    write_answer(page, "line_cost", COST_ANSWER)
    assert card.locator(".found").count() == 0 and get_status(page, "line_cost") is None

    # Checking a dependency also checks its dependent, whose verdict links to the dependency.
    assert check_answer(page, "line_cost", COST_ANSWER) == "passed"
    check_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER.replace("+", "-"))
    page.locator('#exercise-line_cost[data-status="failed"]').wait_for()
    assert card.get_by_role("link", name="Go to line_hypothesis").is_visible()
    check_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)
    page.locator('#exercise-line_cost[data-status="passed"]').wait_for()

    # A status is valid only while the preamble and the dependencies are unchanged.
    for element_id in ("top", "exercise-line_hypothesis"):
        textarea = navigate_to(page, element_id).locator("textarea")
        original_code = textarea.input_value()
        textarea.fill(original_code + "\nlen = None")
        assert get_status(page, "line_cost") is None
        assert page.locator('#contents [data-mark="line_cost"][data-state="begun"]').count() == 1
        textarea.fill(original_code)
        assert get_status(page, "line_cost") == "passed"

    # Line 4 raises, but the fault is in line 3, which is highlighted and reported first.
    off_by_one_answer = (
        "def dot(a, b):\n    total = 0\n    for i in range(len(a) + 1):\n"
        "        total += a[i] * b[i]\n    return total"
    )
    assert check_answer(page, "dot", off_by_one_answer) == "error"
    assert "range(" in page.locator("#exercise-dot .found").inner_text()
    assert re.findall(r"line (\d)", get_verdict_text(page, "dot")) == ["3", "4"]
    assert "N - 1." in page.locator("#exercise-dot .verdict .whole").all_inner_texts()

    # The output of a top-level call is shown.
    printing_answer = "def dot(a, b):\n    return line_hypothesis(1, 2, 3)\nprint(dot(0, 0))"
    check_answer(page, "dot", printing_answer)
    assert page.locator("#exercise-dot samp").inner_text() == "7"

    # An answer outside its function gets the expected signature.
    assert check_answer(page, "quiz_eigenvalues", "[1, 2, 3]") == "not-attempted"
    assert "def quiz_eigenvalues():" in get_verdict_text(page, "quiz_eigenvalues")

    # Markup in an exception message is shown as text.
    markup = "<img src=x onerror=alert(1)></textarea>"
    check_answer(page, "sigmoid", f"def sigmoid(u):\n    raise ValueError('{markup}')")
    assert markup in get_verdict_text(page, "sigmoid") and page.locator("img").count() == 0

    page.reload()
    assert get_answer(page, "line_cost") == COST_ANSWER
    assert get_status(page, "line_cost") == "passed"
    assert get_progress_text(page) == f"2 of {len(SECTIONS)} passed"


def test_nonterminating_answers_time_out_and_next_check_passes(context, packed_page):
    page = open_page(context, packed_page)
    # The checker aborts the loop. Only the page's watchdog can abort the exponentiation.
    for body in ("while True:\n        pass", "return 10**10**10"):
        card = write_answer(page, "sigmoid", f"def sigmoid(u):\n    {body}")
        click_button(card, "Check")
        card.get_by_text("Running…").wait_for()
        write_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)  # the page stays responsive
        page.locator('#exercise-sigmoid[data-status="timeout"]').wait_for(state="attached")
        assert check_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER) == "passed", body


def test_example_runs_with_variables_of_edited_earlier_example(context, packed_page):
    page = open_page(context, packed_page, "gradient")
    first_example = page.locator("#gradient .example").first
    click_button(first_example, "Edit and run")
    textarea = first_example.locator("textarea")
    textarea.fill(textarea.input_value() + "\nmine = 20\n1 / 0")
    click_button(first_example, "Run")
    assert "ZeroDivisionError" in first_example.locator(".output .run").inner_text()

    page.reload()
    last_example = page.locator("#gradient .example").last
    last_example.locator("textarea").fill("mine + univariate.hypothesis(1, 2, 3)\nprint('<b>')")
    last_example.locator("textarea").press("Control+Enter")
    last_example.locator(".output samp").first.wait_for()
    assert last_example.locator(".output samp").all_inner_texts() == ["27", "<b>"]


@pytest.mark.usefixtures("purelr")
def test_pyodide_download_is_lazy_and_failure_offers_runnable_command(
    context, plain_page, pyodide_directory
):
    requested_urls, network_state = [], "offline"

    def handle_route(route):
        """Respond as the CDN would in the current `network_state`."""
        requested_urls.append(route.request.url)
        if network_state == "offline":
            return route.abort()
        if network_state == "captive portal":
            body = b"<html>Please sign in to the network"
        else:
            body = (
                pyodide_directory / route.request.url.removeprefix(pyodide.CDN_URL)
            ).read_bytes()
        return route.fulfill(body=body, headers={"Access-Control-Allow-Origin": "*"})

    context.route(re.compile("^http"), handle_route)
    page = open_page(context, plain_page)
    card = write_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)
    card.locator('[data-do="hint"]').click()
    assert card.locator(".hints li").inner_text() == SPEC.get_exercise("line_hypothesis").hints[0]
    assert requested_urls == []

    click_button(card, "Check")
    card.get_by_text("Python could not be loaded").wait_for()
    assert get_status(page, "line_hypothesis") is None
    download_file(page, card, "Download purelr.pyz")
    download_file(page, card, "your workbook.py")
    _, *arguments = card.locator(".commands").inner_text().split()
    process = subprocess.run([sys.executable, "-I", *arguments], capture_output=True)
    assert process.returncode == 0 and b"1 of 1 passed" in process.stdout

    network_state = "captive portal"
    click_button(card, "Check")
    card.get_by_text("a file arrived damaged").wait_for()
    network_state = "online"
    assert check_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER) == "passed"
    assert set(requested_urls) == {pyodide.CDN_URL + name for name in pyodide.DIGESTS_BY_FILE_NAME}


def test_unmodified_download_equals_handout(context, plain_page, purelr):
    purelr("handout", "handout")
    path = download_workbook(open_page(context, plain_page))
    assert path.read_bytes() == Path("handout/workbook.py").read_bytes()


def test_uploaded_workbook_round_trips(context, plain_page, purelr):
    purelr("handout", "solved", "--solutions")
    text = Path("solved/workbook.py").read_text(encoding="utf-8")
    text = text.replace("import math\n", 'import math\n\nSTUDENT_ID = "s17"  # é\n', 1)
    helper = "def helper():\n    return '''\ndef sigmoid(u):\n    an old draft $& $1\n'''\n"
    text = text.replace("\n\n# 11. ", f"\n\n{helper}\n\n# 11. ", 1) + "\n\nprint(dot([1], [2]))\n"
    page = open_page(context, plain_page)
    message = upload_workbook(page, text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert f"{len(SECTIONS)} new answers" in message
    assert "an old draft" not in get_answer(page, "sigmoid")
    assert download_workbook(page).read_text(encoding="utf-8") == text


@pytest.mark.usefixtures("purelr")
def test_reordered_workbook_keeps_every_line(context, plain_page):
    cost_code = f"# about cost\n@staticmethod\n{COST_ANSWER}\nx = 1"
    text = (
        f'"""My notes."""\nfrom math import exp\n{cost_code}\n'
        f"def line_hypothesis(a, b, c):\n    return 'first try'\n{HYPOTHESIS_ANSWER}\n"
    )
    page = open_page(context, plain_page)
    upload_workbook(page, text)
    assert get_answer(page, "line_cost") == cost_code
    assert get_answer(page, "line_hypothesis").endswith(f"'first try'\n\n\n{HYPOTHESIS_ANSWER}")
    downloaded_text = download_workbook(page).read_text(encoding="utf-8")
    assert set(text.splitlines()) <= set(downloaded_text.splitlines())


def test_upload_and_reset_require_confirmation_to_replace_answers(context, plain_page, purelr):
    purelr("handout", "handout")
    handout = Path("handout/workbook.py").read_bytes()
    page = open_page(context, plain_page)
    dialog_messages, should_accept = [], False

    def handle_dialog(dialog):
        dialog_messages.append(dialog.message)
        if should_accept:
            dialog.accept()
        else:
            dialog.dismiss()

    page.on("dialog", handle_dialog)
    click_button(write_answer(page, "line_cost", "mine"), "Reset")
    click_button(navigate_to(page, "workbook"), "Reset everything")
    assert upload_workbook(page, COST_ANSWER) == "Nothing was changed."
    assert "line_cost" in dialog_messages[2]
    # Stubs replace nothing and open no dialog, even if their docstrings differ.
    upload_workbook(page, handout)
    upload_workbook(page, handout.replace(b'"""Return', b'"""Give'))
    assert (len(dialog_messages), get_answer(page, "line_cost")) == (3, "mine")

    should_accept = True
    upload_workbook(page, COST_ANSWER)
    assert get_answer(page, "line_cost") == COST_ANSWER
    click_button(navigate_to(page, "workbook"), "Reset everything")
    page.reload()
    assert get_answer(page, "line_cost").endswith(STUB_BODY)


def test_upload_rejects_invalid_files(context, plain_page):
    page = open_page(context, plain_page)
    assert "not UTF-8" in upload_workbook(page, COST_ANSWER.encode("utf-16"))
    assert "larger than 1 MB" in upload_workbook(page, COST_ANSWER + "\n" * 2**20)
    message = upload_workbook(page, "a,b\n1,2\n", "<b>.csv")
    assert message.startswith("<b>.csv was not loaded: none of this")
    assert get_answer(page, "line_cost").endswith(STUB_BODY)


def test_two_tabs_synchronize_answers(context, plain_page):
    answers = {"line_cost": COST_ANSWER, "line_hypothesis": HYPOTHESIS_ANSWER}
    tabs = [open_page(context, plain_page) for _ in answers]
    for tab, (name, code) in zip(tabs, answers.items(), strict=True):
        write_answer(tab, name, code)
    for tab in tabs:
        for name, code in answers.items():
            tab.locator(f"#exercise-{name}.begun").wait_for(state="attached")
            assert get_answer(tab, name) == code


def test_released_storage_format_restores_answers_and_progress(context, plain_page):
    page = open_page(context, plain_page)
    page.evaluate("items => { Object.assign(localStorage, items) }", RELEASED_STORAGE)
    page.reload()
    assert page.locator("#begin").get_attribute("href") == "#gradient"
    assert page.locator("#top textarea").input_value() == RELEASED_STORAGE["purelr:code:(top)"]
    assert page.locator("#gradient .example textarea").last.input_value() == "print(20)"
    for name, status, label, dot_state in [
        ("line_hypothesis", "passed", "Passed", "passed"),
        ("line_cost", "failed", "Not right yet", "begun"),
        ("dot", None, "Needs a new check", "begun"),  # it was edited after its check
    ]:
        assert get_answer(page, name) == RELEASED_STORAGE[f"purelr:code:{name}"]
        assert get_status(page, name) == status
        assert page.locator(f"#exercise-{name} .state").text_content() == label
        dot = page.locator(f'#contents [data-mark="{name}"]')
        assert dot.get_attribute("data-state") == dot_state
    assert get_progress_text(page) == f"1 of {len(SECTIONS)} passed"
    assert page.evaluate("({ ...localStorage })") == RELEASED_STORAGE


@pytest.mark.usefixtures("purelr")
def test_answer_to_removed_exercise_stays_in_download(context, plain_page):
    """The first version of the page has `old_cost` where the second has `line_cost`."""
    path, html = Path("lessons.html").resolve(), plain_page.read_bytes()
    path.write_bytes(html.replace(b"line_cost", b"old_cost"))
    page = open_page(context, path)
    write_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)
    write_answer(page, "old_cost", "def old_cost():\n    return 'kept'")
    path.write_bytes(html)
    page.reload()
    assert get_answer(page, "line_hypothesis") == HYPOTHESIS_ANSWER
    assert get_answer(page, "line_cost").endswith(STUB_BODY)
    assert download_workbook(page).read_text(encoding="utf-8").endswith("return 'kept'\n")


@pytest.mark.parametrize(
    "fault_script",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }",
    ],
    ids=["disabled", "full"],
)
def test_storage_failure_shows_alert_with_valid_download(context, plain_page, purelr, fault_script):
    context.add_init_script(fault_script)
    page = open_page(context, plain_page, "line")
    assert not page.get_by_role("alert").is_visible()
    write_answer(page, "line_hypothesis", HYPOTHESIS_ANSWER)
    path = download_file(page, page.get_by_role("alert"), "download your work")
    assert run_check_command(purelr, path)["line_hypothesis"] == "passed"


def test_editor_handles_scrolling_indentation_undo_and_focus(context, plain_page):
    page = open_page(context, plain_page)
    textarea = write_answer(page, "dot", "").locator("textarea")

    def press_keys(*keys):
        """Press `keys` in order, and return the editor's text."""
        for key in keys:
            page.keyboard.press(key)
        return textarea.input_value()

    def has_focus():
        return textarea.evaluate("element => element === document.activeElement")

    page.keyboard.insert_text("x" * 199)
    press_keys("x")
    assert textarea.evaluate("element => element.scrollLeft") == 0
    assert textarea.evaluate("element => element.parentElement.scrollLeft") > 0
    press_keys("Enter")
    assert textarea.evaluate("element => element.parentElement.scrollLeft") == 0

    textarea.fill("")
    page.keyboard.type("def f():\nif x:  # why\na\n")
    assert press_keys("Backspace", "b") == "def f():\n    if x:  # why\n        a\n    b"
    assert press_keys("Shift+Tab").endswith("a\nb")
    indented_text = press_keys("Control+a", "Tab")
    assert indented_text == "    def f():\n        if x:  # why\n            a\n    b"
    text = press_keys("Control+z")
    assert text.startswith("def f():") and page.locator("#exercise-dot .copy > div").count() == 4

    assert press_keys("Escape", "Tab") == text and not has_focus()
    assert press_keys("Shift+Tab") == text and has_focus()
    assert press_keys("Tab") == text and not has_focus()  # focus that arrived by Tab leaves by Tab
