"""With the audit hook off, the kernel refuses what student code must not do.

The child runs as a user who is not root, and who owns every file and process that it is aimed at.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from grading.sandbox.runner_helpers import call_answer, load_code
from purelr.grading.sandbox import launcher
from purelr.grading.sandbox.child import landlock, seccomp

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
requires_landlock = pytest.mark.skipif(landlock.get_abi_version() < 6, reason="needs Linux 6.12")

USER_ID = 54321  # replaces root's
# This runs in the child, just before `main()`. Root's own Python may be unreadable to other users,
# so the child changes user only when it has imported its modules.
PRELUDE = f"""
import os
from purelr.grading.sandbox.child import confinement, main as child
confinement.install_audit_hook = id
def change_user_and_lock(*arguments):
    if os.geteuid() == 0:
        os.setgid({USER_ID}), os.setuid({USER_ID})
    confinement.lock_sandbox(*arguments)
child.lock_sandbox = change_user_and_lock
"""
WITHOUT_LANDLOCK = "confinement.landlock.restrict_thread = lambda *paths: None\n"
WITHOUT_SECCOMP = "confinement.seccomp.try_install_filter = bool\n"
ANSWER = """
    import os, socket, toolkit
    def read(path): return os.read(os.open(path, os.O_RDONLY), 99).decode()
    def double(expression): return eval(expression)
    """


@pytest.fixture
def home(monkeypatch):
    """The instructor's directory, and the working directory. It is also on PYTHONPATH."""
    with tempfile.TemporaryDirectory() as directory:
        for name in ("homework.py", "class/other.py", "toolkit/__init__.py", "toolkit/table.txt"):
            Path(directory, name).parent.mkdir(exist_ok=True)
            Path(directory, name).write_text(f"# {name}")
        for path in [Path(directory), *Path(directory).rglob("*")] if os.geteuid() == 0 else []:
            os.chown(path, USER_ID, USER_ID)
        monkeypatch.setenv("PYTHONPATH", directory)
        monkeypatch.syspath_prepend(directory)
        yield directory


@pytest.fixture
def evaluate(monkeypatch, home):
    """A function that returns the outcome of each expression, as student code with no hook."""

    def evaluate_expressions(*expressions, setup="", code=ANSWER, allowed=("toolkit",)):
        startup_code = launcher.STARTUP_CODE.replace("; main()", f"\n{PRELUDE}{setup}main()")
        allowed_imports = ["os", "socket", *allowed]
        with monkeypatch.context() as patch:
            patch.setattr(launcher, "STARTUP_CODE", startup_code)
            with load_code(code, allowed_imports=allowed_imports) as (runner, _, answers):
                outcomes = [
                    call_answer(runner, answers["double"], expression.replace("~", home))
                    for expression in expressions
                ]
        return [outcome.get("raises") or outcome["value"] for outcome in outcomes]

    return evaluate_expressions


FILE_OPERATIONS = [
    "read('~/homework.py')",
    "read('~/class/other.py')",
    "read('~/toolkit/../homework.py')",
    "len(os.listdir('~/class'))",
    "os.close(os.open('~/toolkit/table.txt', os.O_WRONLY | os.O_TRUNC))",
    "os.mkdir('~/new')",
    "os.symlink('~/homework.py', '~/toolkit/link')",
    "os.rename('~/class/other.py', '~/class/renamed.py')",
    "os.remove('~/homework.py')",
]


@requires_landlock
@pytest.mark.parametrize("allowed", [["toolkit"], []], ids=["package", "standard library"])
def test_landlock_refuses_files_outside_allowed_packages(evaluate, home, allowed):
    results = evaluate(*FILE_OPERATIONS, setup=WITHOUT_SECCOMP, allowed=allowed)
    assert set(results) <= {"PermissionError", "OSError"}
    assert sorted(os.listdir(home)) == ["class", "homework.py", "toolkit"]
    assert Path(home, "toolkit/table.txt").read_text() == "# toolkit/table.txt"


def test_same_operations_succeed_without_landlock(evaluate):
    results = evaluate(*FILE_OPERATIONS, setup=WITHOUT_LANDLOCK + WITHOUT_SECCOMP)
    assert results == ["# homework.py", "# class/other.py", "# homework.py", 1, *[None] * 5]


@requires_landlock
def test_allowed_package_is_readable_by_a_user_who_is_not_root(evaluate):
    assert evaluate("read('~/toolkit/table.txt')", "os.geteuid() > 0") == [
        "# toolkit/table.txt",
        True,
    ]


@requires_landlock
def test_watchdog_thread_is_confined_too(evaluate):
    code = """
        import os, toolkit
        results = []
        def get_parent_pid(real_function=os.getppid):
            try: results.append(os.listdir(directory))
            except OSError: results.append("refused")
            return real_function()
        def double(path):
            global directory
            directory, os.getppid = path, get_parent_pid
            while not results: pass
            return results[0]
        """
    assert evaluate("~", code=code) == ["refused"]


@requires_landlock
@pytest.mark.parametrize(
    "setup, is_killed",
    [
        (WITHOUT_SECCOMP, False),
        (WITHOUT_LANDLOCK, False),
        (WITHOUT_SECCOMP + WITHOUT_LANDLOCK, True),
    ],
    ids=["landlock", "seccomp", "neither"],
)
def test_either_layer_refuses_signals_to_the_users_processes(evaluate, setup, is_killed):
    user = USER_ID if os.geteuid() == 0 else None
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, user=user) as target:
        [result] = evaluate(f"os.kill({target.pid}, 9)", setup=setup)
    assert (result, target.returncode) == ((None, -9) if is_killed else ("PermissionError", 0))


@pytest.mark.parametrize("setup, expected", [("", "PermissionError"), (WITHOUT_SECCOMP, None)])
def test_seccomp_refuses_what_landlock_does_not_cover(evaluate, setup, expected):
    operations = [
        "os.chmod('~/homework.py', 0o644)",
        "os.utime('~/homework.py', (0, 0))",
        "socket.socket(type=socket.SOCK_DGRAM).close()",
    ]
    assert evaluate(*operations, setup=setup) == [expected] * 3


def test_seccomp_refuses_truncation_which_older_landlock_allows(evaluate, home):
    operation = "os.open('~/toolkit/table.txt', os.O_RDONLY | os.O_TRUNC)"
    assert evaluate(operation, setup=WITHOUT_LANDLOCK) == ["PermissionError"]
    assert Path(home, "toolkit/table.txt").read_text() == "# toolkit/table.txt"


def test_new_process_is_refused_although_packages_may_start_threads(evaluate):
    start_thread = "bool(os.sys.modules['_thread'].start_new_thread(int, ()))"
    assert evaluate("os.fork() or os._exit(0)", start_thread) == ["PermissionError", True]


def test_late_import_does_not_run_the_instructors_file(evaluate, home):
    Path(home, "homework.py").write_text(f"open({f'{home}/ran'!r}, 'w').close()")
    [result] = evaluate("str(os.sys.modules['importlib'].import_module('homework'))")
    assert result in ("PermissionError", "ModuleNotFoundError") and "ran" not in os.listdir(home)


@pytest.mark.parametrize(
    "index, header", [(0, "x86_64-linux-gnu/asm/unistd_64.h"), (1, "asm-generic/unistd.h")]
)
def test_system_call_numbers_match_the_kernel_headers(index, header):
    path = Path("/usr/include", header)
    if not path.exists():
        pytest.skip(f"{path} is not installed")
    definitions = [line.split() for line in path.read_text().splitlines()]
    numbers = {
        words[1].partition("_NR")[2].partition("_")[2]: int(words[2])
        for words in definitions
        if len(words) == 3 and words[1].startswith("__NR") and words[2].isdigit()
    }
    table = seccomp.DENIED_CALLS | {
        name: rule[0] for name, rule in seccomp.CONDITIONAL_CALLS.items()
    }
    assert {name: pair[index] for name, pair in table.items()} == {
        name: numbers.get(name) for name in table
    }
