"""The Runner protocol, which ProcessRunner and LocalRunner must implement identically."""

import textwrap
from dataclasses import replace

import pytest

from grading.sample_assignment import DOUBLE, SUCCESSOR, get_default_spec
from grading.sandbox.runner_helpers import (
    call_answer,
    get_outcome,
    get_return_value,
    load_code,
    summarize_diagnostics,
    with_both_runners,
)
from purelr.grading.sandbox import job
from purelr.grading.sandbox.local import LocalRunner
from purelr.grading.sandbox.process import ProcessRunner
from purelr.grading.sandbox.runner import AbortReason, ExecutionAborted, LoadResult
from purelr.grading.serialization import pack_value

DOUBLES = "def doubles(xs):\n    return [double(x) for x in xs]\n"
DOUBLE_OVERRIDE = {"double": "def double(x):\n    return 2 * x\n"}


@pytest.mark.parametrize(
    "body",
    [
        "return (item for item in [x, {x: {1, 2}}])",
        "print('x is', x); return object()",
        "return [1, 2][x]",
        "return sum(double(x) for _ in [1])",
        "import os",
        "return input()",
        "return open('a.py').read()",
        "exit()",
        "return third()",
        "import random; random.seed(); return random.random(), random.SystemRandom().random()",
    ],
)
def test_both_runners_return_equal_load_results_and_outcomes(body):
    code = f"import numpy\nprint(1 / 0)\noops(\ndef double(x):\n    {body}\ndef third(): pass"
    results = []
    for runner_factory in (ProcessRunner, LocalRunner):
        with load_code(code, runner_factory) as (runner, load_result, answers):
            outcomes = runner.call_answer(answers["double"], [[3], [0]], 5)
        for outcome in outcomes:  # the frame that overflows depends on the depth of the caller
            if outcome.get("raises") == "RecursionError":
                del outcome["exception"]["frames"], outcome["exception"]["message"]
        results.append((load_result, outcomes))
    assert results[0] == results[1]
    kinds = [diagnostic.kind for diagnostic in load_result.diagnostics]
    assert kinds == ["raised", "raised", "syntax-error"]


@with_both_runners
def test_load_without_files_returns_empty_result(runner_factory):
    with load_code({}, runner_factory) as (_, load_result, _):
        assert load_result == LoadResult()


@with_both_runners
@pytest.mark.parametrize(
    "loop, line_number",
    [
        ("while x == 3:\n    try:\n        abs(x)\n    except BaseException:\n        pass", 2),
        ("try:\n    while x == 3: pass\nexcept BaseException:\n    pass", 3),
        ("import itertools\nany(x != 3 for _ in itertools.count())", 3),
    ],
)
def test_infinite_loop_aborts_one_call_and_next_call_succeeds(runner_factory, loop, line_number):
    code = f"def double(x):\n{textwrap.indent(loop, '    ')}\n    return 2 * x\n"
    with load_code(code, runner_factory) as (runner, _, answers):
        with pytest.raises(ExecutionAborted) as abort:
            runner.call_answer(answers["double"], [[1], [3], [4]], 0.05)
        assert abort.value == ExecutionAborted(
            AbortReason.TIMEOUT, f"a.py, line {line_number}", case_index=1, timeout_seconds=0.05
        )
        assert call_answer(runner, answers["double"], 4) == {"value": 8}


@with_both_runners
def test_top_level_infinite_loop_is_skipped_with_diagnostic(runner_factory):
    code = f"while True: pass\n{DOUBLE}"
    with load_code(code, runner_factory, timeout_seconds=0.1) as (runner, load_result, answers):
        assert call_answer(runner, answers["double"], 4) == {"value": 8}
    assert summarize_diagnostics(load_result.diagnostics) == [("stopped", "a.py, line 1")]
    assert "out of time after 0.1 s." in load_result.diagnostics[0].text


@with_both_runners
def test_exceeding_output_limit_aborts_with_location(runner_factory):
    code = "def double(x):\n    while True: print(x)"
    with pytest.raises(ExecutionAborted) as abort:
        get_outcome(code, runner_factory=runner_factory, output_mb=0.01)
    assert (abort.value.reason, abort.value.location) == (AbortReason.OUTPUT, "a.py, line 2")


@with_both_runners
def test_answer_has_file_student_id_dependencies_and_parameters(runner_factory):
    code = "STUDENT_ID = 'S1'\ndef helper(v): return double(v)\ndef doubles(ys): return helper(ys)"
    with load_code({"b.py": SUCCESSOR, "work/a.py": code}, runner_factory) as (_, _, answers):
        answer = answers["doubles"]
    assert (answer.file_name, answer.student_id) == ("work/a.py", "s1")
    assert (answer.dependencies, answer.parameters) == (("double",), ("ys",))


@with_both_runners
def test_call_preserves_argument_types(runner_factory):
    arguments = [[(1, 2)], {3}, frozenset([4]), {(5, 6): "a", 7: None}]
    code = "def double(*arguments): return repr(list(arguments))"
    actual = get_return_value(code, *pack_value(arguments), runner_factory=runner_factory)
    assert actual == repr(arguments)


@with_both_runners
@pytest.mark.parametrize(
    "exercise_fields, expected",
    [
        ({}, {"value": 2, "mutates_arguments": True}),
        ({"in_place": True}, {"value": 2}),
        ({"in_place": True, "compares_arguments": True}, {"value": [[1, 2]]}),
    ],
)
def test_argument_mutation_follows_exercise_options(runner_factory, exercise_fields, expected):
    exercises = [replace(get_default_spec().exercises[0], **exercise_fields)]
    code = "def double(xs):\n    xs.sort()\n    return len(xs)"
    assert get_outcome(code, [2, 1], runner_factory=runner_factory, exercises=exercises) == expected


@with_both_runners
def test_line_breaks_in_file_names_and_exceptions_are_escaped(runner_factory):
    forged_line = "\n✓ passed\r\u2028"
    code = f"1 / 0\ndef double(x):\n    raise ValueError({forged_line!r})"
    files = {f"a{forged_line}.py": code, f"b{forged_line}.ipynb": "{"}
    with load_code(files, runner_factory) as (runner, load_result, answers):
        exception = call_answer(runner, answers["double"], 1)["exception"]
    texts = [diagnostic.text for diagnostic in load_result.diagnostics]
    texts += [exception["text"], exception["message"], exception["location"]]
    texts += [exception["frames"][0]["file"], answers["double"].file_name]
    assert all(r"\n✓ passed\r\u2028" in text and text.isprintable() for text in texts)


@with_both_runners
@pytest.mark.parametrize("definition", ["def double(x): return -x\n", "def double(x): pass\n", ""])
def test_reference_override_replaces_function_and_its_aliases(runner_factory, definition):
    code = f"{definition}twice = double\ndef doubles(xs): return [twice(xs[0]), double(xs[1])]"
    with load_code(code, runner_factory) as (runner, _, answers):
        outcomes = runner.call_answer(answers["doubles"], [[[1, 2]]], 5, DOUBLE_OVERRIDE)
    assert outcomes == [{"value": [2, 4]}]


@with_both_runners
def test_reference_override_leaks_into_neither_outcome_nor_later_calls(runner_factory):
    code = """
        saved = []
        def double(x): return saved[0](x) if saved else 0
        def successor(n): return double(n)
        def doubles(xs):
            saved.append(double)
            print(double.__code__.co_consts)
            raise ValueError(double.__code__.co_consts)
        """
    with load_code(code, runner_factory) as (runner, _, answers):
        outcomes = runner.call_answer(answers["doubles"], [[[1]]], 5, DOUBLE_OVERRIDE)
        assert outcomes == [{"raises": "ValueError"}]
        assert call_answer(runner, answers["double"], 5) == {"value": 0}
        other_override = {"third": "def third(): return 1"}
        assert runner.call_answer(answers["successor"], [[5]], 5, other_override) == [{"value": 0}]


@pytest.fixture
def eval_tool(tmp_path, monkeypatch):
    """The name of a tool that evaluates its request as a Python expression."""
    source = "def run_tool(program, answer, request):\n    return eval(request)\n"
    (tmp_path / "eval_tool.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(job, "find_package_directories", lambda package_names: [str(tmp_path)])
    return "eval_tool"


@with_both_runners
def test_tool_inspects_program_without_affecting_later_calls(runner_factory, eval_tool):
    with load_code(f"# one\n{DOUBLE}{DOUBLES}", runner_factory) as (runner, _, answers):

        def evaluate_in_tool(expression):
            return runner.run_tool(eval_tool, answers["doubles"], expression, 5)

        function = "program.get_function(answer)"
        definition = f"program.find_definition({function})"
        assert evaluate_in_tool(f"[{definition}.line, len({definition}.node.body)]") == [4, 1]
        assert evaluate_in_tool("program.get_line('a.py', 3)") == "    return x + x"
        evaluate_in_tool("program.files[0].namespace.update(double=abs)")
        outcome = evaluate_in_tool(f"program.call_function('doubles', {function}, [[1]])")
        assert outcome == {"value": [1]}
        assert call_answer(runner, answers["doubles"], [1]) == {"value": [2]}


@with_both_runners
@pytest.mark.parametrize(
    "expression, reason",
    [("1 / 0", AbortReason.TOOL), ("program.get_function(answer)()", AbortReason.TIMEOUT)],
)
def test_failing_tool_raises_execution_aborted(runner_factory, eval_tool, expression, reason):
    with (
        load_code("def double():\n    while True: pass", runner_factory) as (runner, _, answers),
        pytest.raises(ExecutionAborted) as abort,
    ):
        runner.run_tool(eval_tool, answers["double"], expression, 0.05)
    assert abort.value.reason == reason


def test_tool_cpu_time_is_not_charged_to_later_calls(eval_tool):
    with load_code(DOUBLE, LocalRunner) as (runner, _, answers):
        runner.tool_cpu_seconds = 2 * runner.max_cpu_seconds
        with pytest.raises(ExecutionAborted) as abort:
            runner.run_tool(eval_tool, answers["double"], "1", 5)
        assert abort.value.reason == AbortReason.TOOL
        assert "processor time in all" in abort.value.location
        assert call_answer(runner, answers["double"], 3) == {"value": 6}
