from purelr.study.repl import MAX_OUTPUT_LENGTH, run_statements


def get_outputs(code):
    return [output for _, output, _ in run_statements(code, {})]


def test_statements_share_namespace_and_expression_values_are_printed():
    assert get_outputs("x = 3\nx / 2\nz") == ["", "1.5", "NameError: name 'z' is not defined"]


def test_syntax_error_reports_its_line_and_runs_nothing():
    [(source, output, raised)] = run_statements("print(1)\nx = = 2", {})
    assert raised and source == "x = = 2"
    assert output.endswith("invalid syntax (line 2)")


def test_exception_or_exit_does_not_prevent_next_statement():
    division_output, exit_output, last_output = get_outputs("1 / 0\nraise SystemExit\n'a'")
    assert "ZeroDivisionError" in division_output
    assert "SystemExit" in exit_output
    assert last_output == "'a'"


def test_compound_statement_includes_decorator_and_ends_with_blank_line():
    results = run_statements("@staticmethod\ndef f():\n    pass\nx = 1", {})
    assert [source for source, *_ in results] == ["@staticmethod\ndef f():\n    pass\n", "x = 1"]


def test_unbounded_output_aborts_loop_that_catches_exception():
    code = "while True:\n    try:\n        print('x')\n    except Exception:\n        pass"
    [output] = get_outputs(code)
    assert len(output) < MAX_OUTPUT_LENGTH + 200
    assert output.endswith("a loop that never ends?")
