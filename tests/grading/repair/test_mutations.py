"""Each kind of mistake is repaired at its line, with the matching hint."""

import textwrap

import pytest

from grading.repair.repair_fixtures import (
    GAPS,
    LARGEST_FIRST,
    POSITION,
    VARIANCE,
    assert_repairs_line,
    get_function_name,
    get_new_lines,
    get_status,
    repair_answer,
)
from purelr.grading.repair.mutations import (
    assignments,
    calls,
    conditions,
    copies,
    insertions,
    lists,
    loops,
    moves,
    operators,
    parentheses,
    terms,
    values,
)


@pytest.mark.parametrize(
    "correct_code, old, new, hint",
    [
        (VARIANCE, "- centre", "+ centre", operators.WRONG_SIGN),
        (VARIANCE, "sum(xs)/n", "sum(xs)//n", operators.FLOOR_DIVISION),
        (VARIANCE, "**2", "^2", operators.XOR_FOR_POWER),
        (VARIANCE, "**2", "*2", operators.WRONG_OPERATOR),
        (VARIANCE, "(xs[i] - centre)**2", "xs[i] - centre**2", parentheses.WRONG_GROUPING),
        (VARIANCE, "total/n", "n/total", operators.SWAPPED_VALUES),
        (VARIANCE, "total/n", "total", terms.MISSING_DIVISOR),
        (VARIANCE, "(xs[i] - centre)", "(xs[i])", terms.MISSING_TERM),
        (VARIANCE, "total/n", "round(total/n, 2)", terms.EXTRA_PART),
        (VARIANCE, "total/n", "total/(n - 1)", terms.OFF_BY_ONE),
        (VARIANCE, "total = 0", "total = 1", values.WRONG_NUMBER),
        (VARIANCE, "xs[i]", "xs[0]", values.WRONG_INDEX),
        (VARIANCE, "xs[i]", "xs", lists.MISSING_INDEX),
        (VARIANCE, "- centre", "- center", values.UNDEFINED_NAME),
        (VARIANCE, "range(n)", "range(1, n)", loops.WRONG_START),
        (VARIANCE, "range(n)", "n", loops.WRONG_ITERABLE),
        (VARIANCE, "total +=", "total =", assignments.OVERWRITES_VALUE),
        (VARIANCE, "return total/n", "print(total/n)", assignments.PRINTS_RESULT),
        (POSITION, "<=", "<", conditions.WRONG_BOUNDARY),
        (GAPS, "[p - q for p, q in zip(a, b)]", "a - b", lists.LIST_ARITHMETIC),
        (GAPS, "for p, q in zip(a, b)", "for p in a for q in b", loops.MISSING_ZIP),
        (LARGEST_FIRST, ", reverse=True", "", calls.WRONG_SORT_ORDER),
        (LARGEST_FIRST, "sorted(xs, ", "xs.sort(", calls.METHOD_RETURNS_NONE),
    ],
)
def test_single_mistake_gets_matching_hint_and_passing_edit(correct_code, old, new, hint):
    assert_repairs_line(correct_code, old, new, hint)


@pytest.mark.parametrize(
    "code, line_number, hint, new_text",
    [
        (
            """
            def mean(xs):
                total = 0
                for x in xs:
                    total += x
                    return total/len(xs)
            """,
            5,
            moves.BELONGS_AFTER_LOOP,
            "        total += x\n    return total/len(xs)",
        ),
        (
            """
            def row_sums(rows):
              sums = []
              s = 0
              for row in rows:
                for v in row:
                  s += v
                sums.append(s)
              return sums
            """,
            3,
            moves.BELONGS_IN_LOOP,
            "  sums = []\n  for row in rows:\n    s = 0\n    for v in row:",
        ),
        (
            POSITION.replace("    return len(seq)\n", ""),
            4,
            insertions.MISSING_RETURN,
            "            return i\n    return len(seq)",
        ),
        (
            """
            def largest_first(xs):
                done = []
                while xs:
                    done.append(max(xs))
                    xs.remove(max(xs))
                return done
            """,
            5,
            copies.MUTATED_ARGUMENT,
            "def largest_first(xs):\n    xs = list(xs)\n    done = []",
        ),
        (
            """
            sums = []
            def row_sums(rows):
                for row in rows:
                    sums.append(sum(row))
                return sums
            """,
            1,
            copies.SHARED_GLOBAL,
            "def row_sums(rows):\n    sums = []\n    for row in rows:",
        ),
        (
            """
            def fibonacci(n):
                a, b = 0, 1
                for _ in range(n):
                    a = b
                    b = a + b
                return a
            """,
            5,
            assignments.READS_UPDATED_VALUE,
            "    for _ in range(n):\n        a, b = b, a + b\n    return a",
        ),
    ],
)
def test_moved_or_inserted_statement_is_shown_with_context(code, line_number, hint, new_text):
    (edit,) = repair_answer(get_function_name(code), code).line_edits
    assert (edit.line_number, edit.hint, edit.new_text) == (line_number, hint, new_text)


def test_missing_guard_clause_is_reported_at_raising_line():
    code = """
    def position(x, seq):
        count = 0
        if x > seq[-1]:
            return len(seq)
        while seq[count] < x:
            count += 1
        return count
    """
    (edit,) = repair_answer("position", code).line_edits
    assert (edit.line_number, edit.action) == (3, "add")
    assert "    if len(seq) == 0:\n        return 0\n" in edit.new_text


def test_repeated_mistake_counts_as_one_mutation():
    repair = repair_answer("variance", VARIANCE.replace("/n", "//n"))
    assert get_new_lines(repair) == {3: "centre = sum(xs) / n", 7: "return total / n"}
    assert repair.mutation_count == 1


def test_assignment_to_loop_variable_is_redirected_to_list_item():
    code = "def halve(xs):\n    for x in xs:\n        x = x / 2\n"
    (edit,) = repair_answer("halve", code).line_edits
    assert edit.line_number == 3
    assert (
        get_status("halve", "def halve(xs):\n" + edit.new_text.split("(xs):\n", 1)[1]) == "passed"
    )


def test_wrong_numpy_axis_is_replaced():
    pytest.importorskip("numpy")
    code = textwrap.dedent("""\
    import numpy as np
    def row_sums(rows):
        table = np.array(rows)
        return table.sum(axis=0)
    """)
    assert get_new_lines(repair_answer("row_sums", code, imports=["numpy"])) == {
        4: "return table.sum(axis=1)"
    }


def test_increment_after_loop_is_moved_instead_of_duplicated():
    code = """
    def mean(xs):
        total = i = 0
        while i < len(xs):
            total += xs[i]
        i += 1
        return total/len(xs)
    """
    (edit,) = repair_answer("mean", code).line_edits
    assert (edit.line_number, edit.hint) == (5, moves.BELONGS_IN_LOOP)


def test_missing_negation_is_inserted_at_return():
    code = "def mean(xs):\n    t = 0\n    for x in xs:\n        t += -x\n    return t/len(xs)\n"
    assert set(get_new_lines(repair_answer("mean", code))) == {5}


def test_failing_plot_calls_are_deleted_instead_of_bypassed():
    code = "def mean(xs):\n    plt.plot(xs)\n    plt.show()\n    return sum(xs) / len(xs)\n"
    assert [(edit.line_number, edit.action) for edit in repair_answer("mean", code).line_edits] == [
        (2, "delete"),
        (3, "delete"),
    ]


def test_loop_over_empty_tuple_does_not_abort_search():
    code = """
    def mean(xs):
        total = 0
        for x in ():
            total = 0
        return sum(xs) * len(xs) + total
    """
    assert get_new_lines(repair_answer("mean", code)) == {5: "return sum(xs) / len(xs) + total"}
