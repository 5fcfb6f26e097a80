"""Random numbers and clocks are the same in every run."""

import pytest

from grading.sandbox.runner_helpers import call_answer, get_return_value, load_code


@pytest.mark.parametrize(
    "module_names, expressions",
    [
        (["random"], "random.random(), random.seed(), random.random(), random.Random().random()"),
        (["random", "secrets"], "random.SystemRandom().random(), secrets.token_hex()"),
        (["os", "uuid"], "os.urandom(8).hex(), str(uuid.uuid4())"),
        (["time"], "time.time(), time.perf_counter_ns(), time.process_time(), time.ctime()"),
        (["datetime"], "str(datetime.datetime.now()), str(datetime.date.today())"),
        (["math"], "list({'a', 'b', 'c', 'd', 'e', 'f'}), hash('a')"),
        (
            ["numpy"],
            "numpy.random.rand(), numpy.random.seed(), numpy.random.rand(), "
            "numpy.random.default_rng().random(), numpy.random.RandomState().rand()",
        ),
    ],
)
def test_random_and_clock_values_are_independent_of_process_and_history(module_names, expressions):
    pytest.importorskip(module_names[0])
    code = f"import {', '.join(module_names)}\ndef double(x): return {expressions}"
    with load_code(code, allowed_imports=module_names) as (runner, _, answers):
        runner.call_answer(answers["double"], [[1], [2]], 5)
        later_outcome = call_answer(runner, answers["double"], 3)
    assert later_outcome["value"] == get_return_value(code, allowed_imports=module_names)


def test_explicit_seed_gives_standard_sequence():
    code = "import random\ndef double(x): return random.seed(42), random.random()"
    assert get_return_value(code) == [None, 0.6394267984578837]


def test_sleep_advances_clock_without_waiting():
    code = """
        import time
        def double(x):
            start = time.monotonic()
            time.sleep(3600)
            return round(time.monotonic() - start)
        """
    assert get_return_value(code, allowed_imports=["time"]) == 3600
