"""The page's Python side, called with JSON requests as the worker calls it."""

import json

import pytest

from purelr.study import lessons
from purelr.study.blocks import ReplTranscript
from purelr.study.page import in_browser

DOT_ANSWER = """def dot(a, b):
    total = 0
    for x, y in zip(a, b):
        total += x * y
    return total"""
PREDICTIONS_ANSWER = "def predictions(theta, X):\n    return [dot(theta, x) for x in X]"


def ignore_watchdog(seconds):
    pass


def send_request(request, set_watchdog=ignore_watchdog):
    """Return the decoded response of `dispatch_request` to `request`."""
    return json.loads(in_browser.dispatch_request(json.dumps(request), set_watchdog))


def check_exercise(name, set_watchdog=ignore_watchdog, **sources):
    """Return the CheckResponse for the exercise `name`. `sources` maps editor names to code."""
    request = in_browser.CheckRequest(
        action="check", exerciseName=name, sources=sources, trace=False
    )
    return send_request(request, set_watchdog)


def test_faulty_line_number_is_relative_to_its_editor():
    answer = DOT_ANSWER.replace("+=", "=")
    response = check_exercise("dot", preamble="import math\n" * 9, dot=answer)
    assert response["status"] == "failed"
    assert response["faultyLines"] == [{"editorName": "dot", "lineNumber": 4}]
    assert "+=" not in " ".join([response["message"], *response["advice"]])
    assert "+=" in response["hints"][-1]


def test_faulty_line_in_helper_is_located_in_helper_editor():
    preamble = "def times(x, y):\n    return x + y"
    answer = DOT_ANSWER.replace("x * y", "times(x, y)")
    response = check_exercise("dot", preamble=preamble, dot=answer)
    assert response["faultyLines"] == [{"editorName": "preamble", "lineNumber": 2}]


def test_wrong_dependency_is_blamed():
    wrong_dot = DOT_ANSWER.replace("*", "+")
    response = check_exercise("predictions", dot=wrong_dot, predictions=PREDICTIONS_ANSWER)
    assert (response["status"], response["blamedDependencies"]) == ("failed", ["dot"])
    response = check_exercise("predictions", dot=DOT_ANSWER, predictions=PREDICTIONS_ANSWER)
    assert response["status"] == "passed"


def test_syntax_error_in_other_editor_is_only_a_diagnostic():
    response = check_exercise("dot", sigmoid="def sigmoid(u)\n    return 1", dot=DOT_ANSWER)
    assert response["status"] == "passed"
    assert "sigmoid, line 1" in response["diagnostics"][0]


def test_answer_with_no_break_spaces_passes():
    answer = DOT_ANSWER.replace(" ", "\N{NO-BREAK SPACE}")
    assert check_exercise("dot", dot=answer)["status"] == "passed"


def test_output_is_requested_only_for_top_level_call_that_terminates():
    assert not check_exercise("dot", dot=DOT_ANSWER)["shouldShowOutput"]
    assert check_exercise("dot", dot=f"{DOT_ANSWER}\nprint(dot([1], [2]))")["shouldShowOutput"]
    infinite_loop = "print(1)\nwhile True:\n    print('again' * 999)"
    response = check_exercise("dot", dot=f"{DOT_ANSWER}\n{infinite_loop}")
    assert response["status"] == "passed" and not response["shouldShowOutput"]


def test_watchdog_exceeds_exercise_timeout_and_is_reset_after_check():
    timeouts = []
    check_exercise("dot", set_watchdog=timeouts.append, dot=DOT_ANSWER)
    assert timeouts[-2] > in_browser.get_course_spec().get_exercise("dot").timeout_seconds
    assert timeouts[-1] is None


def test_repair_search_does_not_shorten_watchdog():
    timeouts = []
    response = check_exercise("dot", timeouts.append, dot=DOT_ANSWER.replace("+=", "="))
    assert response["faultyLines"]
    assert timeouts[-2:] == [None, None]  # after loading the search's session, and after the search


@pytest.mark.parametrize("name", lessons.NAMES)
def test_rerun_example_reproduces_lesson_output(name, lesson):
    examples = [block for block in lesson(name).blocks if isinstance(block, ReplTranscript)]
    if not examples:
        return
    *setup_code, code = ["\n".join(source for source, _ in example.steps) for example in examples]
    response = send_request(in_browser.RunRequest(action="run", setupCode=setup_code, code=code))
    expected = [{"source": source, "output": output} for source, output in examples[-1].steps]
    assert response["statements"] == expected
