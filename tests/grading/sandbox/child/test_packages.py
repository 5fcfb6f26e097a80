"""An allowed package works whole in the sandbox, plots included."""

import random

import pytest

from grading.sample_assignment import SUCCESSOR, check_code, get_passed_names, get_verdict
from grading.sandbox.runner_helpers import get_outcome, load_code
from purelr.grading.sandbox import launcher
from purelr.grading.sandbox.runner import ExecutionAborted

PYPLOT = "import matplotlib.pyplot as plt\n"
PLOT_STATEMENTS = [
    "plt.plot([1, x]); plt.show()",
    "plt.figure(); plt.scatter([1, 2], [x, 4]); plt.title(r'$\\theta_0^2$', family='serif')",
    "figure, (left, right) = plt.subplots(1, 2); left.bar([1], [x]); figure.tight_layout()",
    "plt.plot([x], label='a'); plt.legend(); plt.savefig('plot.png', bbox_inches='tight')",
    "plt.figure(); plt.imshow([[1, x]]); plt.colorbar(); plt.savefig('plots/image.pdf')",
    "plt.figure().add_subplot(projection='3d').plot([1], [2], [x]); plt.pause(600)",
    "assert list(plt.hist([1, 1, x], bins=2)[0]) == [2, 1]",
    "plt.style.use('ggplot'); plt.xlabel('x', fontname='Arial'); plt.tight_layout()",
]


def make_answer(imports, statement):
    return f"{imports}\ndef double(x):\n    {statement}\n    return 2 * x"


def get_values(code, packages, case_count=1, timeout_seconds=5, **spec_fields):
    """Return the values of `double(3)`, called `case_count` times within one timeout."""
    for package in packages:
        pytest.importorskip(package)
    with load_code(code, allowed_imports=packages, **spec_fields) as (runner, _, answers):
        outcomes = runner.call_answer(answers["double"], [[3]] * case_count, timeout_seconds)
    return [outcome.get("value", outcome) for outcome in outcomes]


@pytest.mark.parametrize("seed", range(2))
def test_any_sequence_of_plots_leaves_the_result_unchanged(seed):
    statements = random.Random(seed).sample(PLOT_STATEMENTS, len(PLOT_STATEMENTS))
    code = make_answer(PYPLOT, "; plt.close(); ".join(statements))
    assert get_values(code, ["matplotlib"], case_count=2) == [6, 6]


def test_time_spent_plotting_does_not_count_toward_the_timeout():
    code = make_answer(PYPLOT, "plt.subplots(2, 2)")
    assert get_values(code, ["matplotlib"], case_count=30, timeout_seconds=0.2) == [6] * 30


def test_endless_loop_of_plots_leaves_only_that_exercise_to_a_person(monkeypatch):
    pytest.importorskip("matplotlib")
    setup = "; sys.modules['purelr.grading.sandbox.child.watchdog'].MAX_EXEMPT_SECONDS = 1; main()"
    monkeypatch.setattr(launcher, "STARTUP_CODE", launcher.STARTUP_CODE.replace("; main()", setup))
    code = make_answer(PYPLOT, "while True: plt.clf(); plt.plot([x])")
    result = check_code(f"{code}\n{SUCCESSOR}", imports=["matplotlib"])
    verdict = get_verdict(result, "double")
    assert (verdict.kind, verdict.needs_review) == ("plotting", True)
    assert get_passed_names(result) == ["successor"]


def test_endless_loop_after_a_plot_still_times_out():
    code = make_answer(PYPLOT, "plt.plot([x])\n    while True: pass")
    abort = pytest.raises(ExecutionAborted, get_values, code, ["matplotlib"], 1, 0.1).value
    assert (abort.reason, abort.location) == ("timeout", "a.py, line 5")


@pytest.mark.parametrize(
    "package, statement",
    [
        ("numpy", "numpy.savetxt('a.txt', [x]); assert numpy.loadtxt('a.txt') == x"),
        ("numpy", "numpy.savez('a.npz', a=[x]); assert numpy.load('a.npz')['a'] == x"),
        ("pandas", "pandas.DataFrame({'a': [x]}).to_csv('a.csv'); pandas.read_csv('a.csv').a"),
        ("pandas", "str(pandas.DataFrame({'a': [1, x], 'b': [2, 1]}).corr(method='spearman'))"),
        ("pandas", "pandas.Series([1, x]).plot()"),
        ("pandas", "assert pandas.Timestamp('2020-01-01', tz='Europe/Paris').utcoffset().seconds"),
        ("scipy", "scipy.optimize.minimize(lambda w: (w[0] - x) ** 2, [0])"),
        (
            "sklearn",
            "from sklearn import cluster, datasets, ensemble;"
            "X, y = datasets.load_iris(return_X_y=True);"
            "ensemble.RandomForestClassifier(4, n_jobs=2).fit(X, y); cluster.KMeans(2).fit(X)",
        ),
    ],
)
def test_package_can_use_its_files_threads_and_dependencies(package, statement):
    pytest.importorskip("matplotlib")
    assert get_values(make_answer(f"import {package}", statement), [package]) == [6]


def test_plots_work_where_the_kernel_has_no_landlock_or_seccomp(monkeypatch):
    prelude = "import sys; sys.modules.update(ctypes=None); import os; os.geteuid = lambda: 1; "
    startup_code = launcher.STARTUP_CODE.replace("; main()", "; del sys.modules['ctypes']; main()")
    monkeypatch.setattr(launcher, "STARTUP_CODE", prelude + startup_code)
    assert get_values(make_answer(PYPLOT, PLOT_STATEMENTS[3]), ["matplotlib"]) == [6]


@pytest.mark.parametrize(
    "statement",
    ["os.listdir('/')", "os.sys.modules['ctypes'].CDLL(None)", "os.system('')", "open('a', 'w')"],
)
def test_allowing_a_package_gives_student_code_no_other_access(statement):
    pytest.importorskip("numpy")
    code = make_answer("import numpy, os", statement)
    assert get_outcome(code, allowed_imports=["numpy", "os"])["exception"]["cause"] == "refused"


def test_random_that_a_package_imports_on_first_use_is_deterministic(tmp_path, monkeypatch):
    source = "def draw():\n    import random\n    return random.Random().random()"
    (tmp_path / "dice.py").write_text(source)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.syspath_prepend(tmp_path)
    code = "import dice\ndef double(x): return dice.draw()"
    first, second = (get_outcome(code, allowed_imports=["dice"])["value"] for _ in range(2))
    assert first == second
