"""Layout, widgets, navigation and search, in Chromium."""

import math
import re

import pytest
from pytest import approx

from purelr.slides import logistic, univariate
from purelr.study import lessons
from purelr.study.blocks import Animation

# The data of the sigmoid lesson's widget: hours of study, and whether the student passed.
STUDY_X, STUDY_Y = [[1, hours] for hours in range(1, 7)], [0, 0, 1, 0, 1, 1]
HALF_LAPTOP_VIEWPORT = {"width": 683, "height": 650}
PHONE_VIEWPORT = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def shared_tab(chromium, plain_page):
    """The open page, and a list that collects its console messages, errors and requests."""
    page, events = chromium.new_page(offline=True), []
    page.set_default_timeout(120_000)  # reached only if a test hangs
    for event_name in ("console", "pageerror", "request"):
        page.on(event_name, events.append)
    page.goto(plain_page.as_uri())
    assert events.pop(0).url == plain_page.as_uri()
    return page, events


@pytest.fixture
def page(shared_tab):
    """The shared page with default media. A console message, error or request fails the test."""
    page, events = shared_tab
    page.set_viewport_size({"width": 1400, "height": 900})
    page.emulate_media(media="screen", color_scheme="light")
    yield page
    assert events == []


def open_view(page, name):
    """Navigate to the view `name`, and return its locator."""
    page.evaluate("name => { location.hash = name }", name)
    return wait_for_view(page, name)


def wait_for_view(page, name):
    """Wait until the view `name` is visible, and return its locator."""
    page.locator(f"#{name}:not([hidden])").wait_for()
    return page.locator(f"#{name}")


def set_sliders(widget, *values):
    """Set the widget's sliders to `values`, and return the cost in its caption."""
    for slider, value in zip(widget.locator("input").all(), values, strict=True):
        slider.fill(str(value))
    return float(widget.locator("output").inner_text().split()[-1])


def get_vertices(widget, path_index):
    """Return the pixel coordinates of the vertices of one of the widget's SVG paths."""
    commands = widget.locator(".layer path").nth(path_index).get_attribute("d")
    return [tuple(map(float, pair)) for pair in re.findall(r"[ML]([\d.]+) ([\d.]+)", commands)]


def get_lightness(page, selector, css_property):
    """Return the lightness of an element's computed colour, from 0 (black) to 1 (white)."""
    element = page.locator(selector).first
    colour = element.evaluate(f"element => getComputedStyle(element).{css_property}")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / (3 * 255)


def is_near_viewport_top(page, selector):
    return 0 <= page.locator(selector).bounding_box()["y"] < 200


@pytest.mark.parametrize("w", [(-4.25, 1.2), (3, -1), (10, 4), (0, 0)])
def test_sigmoid_widget_cost_and_curve_match_slides(page, w):
    widget = open_view(page, "sigmoid").locator(".toy")
    assert set_sliders(widget, *w) == approx(logistic.cost(w, STUDY_X, STUDY_Y), rel=1e-3)
    # The data points calibrate the pixels: (1, 0) and (2, 0) are the first two of class 0.
    (x_at_1, y_at_0), (x_at_2, _), _ = get_vertices(widget, 1)
    _, y_at_1 = get_vertices(widget, 2)[0]
    curve = get_vertices(widget, 0)
    assert len(curve) > 100
    for x, y in curve:
        expected = logistic.hypothesis(w, [1, 1 + (x - x_at_1) / (x_at_2 - x_at_1)])
        assert (y - y_at_0) / (y_at_1 - y_at_0) == approx(expected, abs=0.005)


@pytest.mark.parametrize("theta", [(0.5, 1.4), (-2, -1), (4, 3)])
def test_line_widget_cost_matches_slides(page, theta):
    expected = univariate.cost(*theta, [1, 2, 3, 4], [2, 3, 5, 6])
    widget = open_view(page, "line").locator(".toy")
    assert set_sliders(widget, *theta) == approx(expected, rel=1e-3)


def test_animation_slider_selects_recorded_frame(page, lesson):
    widget = open_view(page, "learning").locator(".toy")
    [animation] = [block for block in lesson("learning").blocks if isinstance(block, Animation)]
    assert set_sliders(widget, 0) == approx(math.log(2), rel=1e-3)
    assert get_vertices(widget, 2) == []
    data_points, boundaries = get_vertices(widget, 0), set()
    for frame_index in (1, 7, 40):
        caption, _ = animation.frames[frame_index]
        assert set_sliders(widget, frame_index) == float(caption.split()[-1])
        boundaries.add(tuple(get_vertices(widget, 2)))
    assert len(boundaries) == 3 and get_vertices(widget, 0) == data_points


def test_sliders_respond_to_keyboard(page):
    widget = open_view(page, "sigmoid").locator(".toy")
    set_sliders(widget, 0, 1)
    widget.get_by_role("slider", name="w0").focus()
    for key in ("ArrowLeft", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    assert widget.locator("output").inner_text().startswith("w₀ = -0.05, w₁ = 1.05,")


def test_fraction_is_stacked_and_left_of_source(page):
    section = open_view(page, "line").locator("section:has(mfrac)").first
    numerator, denominator = (
        element.bounding_box() for element in section.locator("mfrac > *").all()[:2]
    )
    source = section.locator(".source").first.bounding_box()
    assert numerator["y"] + numerator["height"] <= denominator["y"]
    assert denominator["x"] + denominator["width"] < source["x"]


@pytest.mark.parametrize("width", [320, 683, 1150, 1400])
def test_views_have_no_horizontal_overflow(page, width):
    page.set_viewport_size({"width": width, "height": 700})
    for name in ["start", *lessons.NAMES, "workbook"]:
        open_view(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name


@pytest.mark.parametrize(
    "media, scheme, background_lightness",
    [("screen", "light", 1), ("screen", "dark", 0), ("print", "dark", 1)],
)
def test_dark_theme_applies_only_to_dark_screen(page, media, scheme, background_lightness):
    open_view(page, "start")
    page.emulate_media(media=media, color_scheme=scheme)
    for selector, css_property, expected in [
        ("body", "backgroundColor", background_lightness),
        (".paper", "fill", background_lightness),
        ("h1", "color", 1 - background_lightness),
        (".plot text", "color", 1 - background_lightness),
    ]:
        assert get_lightness(page, selector, css_property) == approx(expected, abs=0.2), selector
    assert page.locator(".toy input").first.is_visible() == (media == "screen")


def test_line_outside_frame_shows_notice(page):
    widget = open_view(page, "line").locator(".toy")
    set_sliders(widget, -2, -1)
    assert widget.locator(".outside").inner_text() == "The line is below the picture."
    set_sliders(widget, 1, 1)
    assert widget.locator(".outside").inner_text() == ""


@pytest.mark.parametrize("width", [683, 1280, 1366])
def test_widgets_fit_laptop_viewport_height(page, width):
    page.set_viewport_size({"width": width, "height": 650})
    available_height = 650 - page.evaluate("document.querySelector('#bar').offsetHeight")
    names = page.locator("article:has(.toy)").evaluate_all("views => views.map(view => view.id)")
    assert {"line", "gradient", "sigmoid", "learning"} <= set(names)
    for name in names:
        for widget in open_view(page, name).locator(".toy").all():
            assert widget.bounding_box()["height"] <= available_height, name


def test_figure_text_is_legible_at_half_laptop_width(page):
    page.set_viewport_size(HALF_LAPTOP_VIEWPORT)
    for name in ("step-size", "learning"):
        font_sizes = open_view(page, name).evaluate(
            """lesson => [...lesson.querySelectorAll(".plot")].map(
                plot => parseFloat(getComputedStyle(plot).fontSize) * plot.getScreenCTM().a)"""
        )
        assert min(font_sizes) >= 11, name


def test_animation_slider_on_phone_is_between_figures_and_labelled_like_caption(page):
    page.set_viewport_size(PHONE_VIEWPORT)
    widget = open_view(page, "learning").locator(".toy")
    upper, lower = (figure.bounding_box() for figure in widget.locator(".plot").all())
    slider = widget.get_by_role("slider", name="Update").bounding_box()
    assert upper["y"] + upper["height"] <= slider["y"] <= lower["y"] - slider["height"]
    assert widget.locator("output").inner_text().startswith("Update ")


def test_output_on_phone_scrolls_tables_and_wraps_prose(page):
    page.set_viewport_size(PHONE_VIEWPORT)
    output = open_view(page, "report").locator("samp.lines").first
    table = output.locator(".columns.more", has_text="2.03e-42")
    notice = table.evaluate("element => getComputedStyle(element, '::before').content")
    assert "Scroll sideways" in notice
    assert output.evaluate("element => element.scrollWidth <= element.clientWidth")
    page.set_viewport_size(HALF_LAPTOP_VIEWPORT)
    output.locator(".scrolls").wait_for(state="detached")


def test_scroll_into_view_opens_lesson_and_history_restores_scroll(page):
    open_view(page, "start")
    page.evaluate("scrollTo(0, 300)")
    page.locator("#exercise-dot").evaluate("card => card.scrollIntoView()")
    assert page.url.endswith("#vectors") and is_near_viewport_top(page, "#exercise-dot")
    page.wait_for_function("history.state?.top === scrollY")
    page.go_back()
    wait_for_view(page, "start").locator("h1:focus").wait_for()
    assert page.evaluate("scrollY") == 300
    page.go_forward()
    wait_for_view(page, "vectors").locator("h1:focus").wait_for()
    assert is_near_viewport_top(page, "#exercise-dot")


def test_next_link_visits_every_lesson_and_updates_url_and_title(page, lesson):
    open_view(page, lessons.NAMES[0])
    for name in lessons.NAMES:
        view = wait_for_view(page, name)
        assert page.url.endswith(f"#{name}") and page.title() == f"{lesson(name).title} · purelr"
        assert page.locator("#contents [aria-current]").get_attribute("href") == f"#{name}"
        assert page.locator("article:not([hidden])").count() == 1
        view.locator('[rel="next"]').click()
    wait_for_view(page, "workbook")
    page.go_back()
    last_lesson = wait_for_view(page, lessons.NAMES[-1])
    last_lesson.locator("h1:focus").wait_for()
    assert page.evaluate("scrollY") > 0  # the restored position
    last_lesson.locator('[rel="prev"]').click()
    wait_for_view(page, lessons.NAMES[-2]).locator("h1:focus").wait_for()
    assert page.evaluate("scrollY") == 0


def test_find_in_page_opens_lesson_and_updates_url(page, lesson):
    open_view(page, "line")
    assert page.locator("#softmax").get_attribute("hidden") == "until-found"
    page.locator("#softmax").dispatch_event("beforematch")  # the event that find-in-page fires
    assert page.url.endswith("#softmax") and lesson("softmax").title in page.title()
    assert page.locator("#line").get_attribute("hidden") == "until-found"


def test_deep_link_opens_exercise_and_sets_continue_link(context, plain_page):
    page = context.new_page()
    page.goto(f"{plain_page.as_uri()}#exercise-dot")
    assert is_near_viewport_top(page, "#exercise-dot")
    page.goto("about:blank")
    page.goto(plain_page.as_uri())
    assert page.get_by_role("link", name="Continue").get_attribute("href") == "#vectors"


@pytest.mark.parametrize(
    "query, lesson_name",
    [
        ("gradient descent", "gradient"),
        ("cross entropy", "cross-entropy"),
        ("Softmax", "softmax"),
        ("least squares", "closed-form"),
        ("loss", "line"),
        ("regularisation", "separable"),
        ("regularization", "separable"),
        ("design_matrix", "vectors"),
    ],
)
def test_search_ranks_expected_lesson_in_top_five(page, query, lesson_name):
    page.get_by_role("searchbox").fill(query)
    result_lessons = page.locator("#results a").evaluate_all(
        "links => links.map(link => document.querySelector(link.hash).closest('article').id)"
    )
    page.get_by_role("searchbox").fill("")
    assert lesson_name in result_lessons[:5]


def test_contents_on_narrow_screen_open_from_bar_and_close_on_navigation(page):
    page.set_viewport_size(HALF_LAPTOP_VIEWPORT)
    open_view(page, "line").locator('[rel="next"]').scroll_into_view_if_needed()
    assert not page.locator("#contents").is_visible()
    assert page.locator("#bar").bounding_box()["y"] == 0
    page.get_by_role("button", name="Contents").click()
    page.locator('#contents [href="#sigmoid"]').click()
    wait_for_view(page, "sigmoid")
    assert not page.locator("#contents").is_visible()


def test_source_hides_guards_and_doctests_until_expanded(page):
    source = open_view(page, "line").locator(".source", has_text="def cost(")
    assert "# J(" in source.inner_text()
    assert not re.search(r"checks\.|>>>", source.inner_text())
    source.locator("summary").click()
    assert "checks." in source.inner_text() and ">>>" in source.inner_text()
    source.locator("summary").click()


def test_highlighter_ignores_keywords_inside_comments_and_identifiers(page):
    textarea = open_view(page, "vectors").locator("#exercise-dot textarea")
    textarea.fill("inside = x1 or 2  # if <b>")
    assert page.locator("#exercise-dot .copy > div").inner_html() == (
        'inside = x1 <span class="keyword">or</span> <span class="number">2</span>  '
        '<span class="comment"># if &lt;b&gt;</span>'
    )


def test_lessons_are_visible_without_javascript(chromium, plain_page):
    page = chromium.new_page(java_script_enabled=False, offline=True)
    page.goto(plain_page.as_uri())
    assert all(page.locator(f"#{name} h1").is_visible() for name in lessons.NAMES)
    page.close()
