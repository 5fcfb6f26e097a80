"""Random numbers and clocks that are the same in every run, so that scores are reproducible."""

from __future__ import annotations

import _random
import os
import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .access_policy import Patch

START_TIME_NS = 1_700_000_000 * 10**9  # 14 November 2023
CLOCK_STEP_NS = 10_000  # each read advances the clock, so that a busy-wait loop terminates
CLOCK_NAMES = ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime")


class DeterministicEnvironment:
    """A seeded entropy source and a simulated clock, which replace the operating system's."""

    def __init__(self) -> None:
        self.entropy_source = _random.Random()
        self.time_ns = START_TIME_NS

    def reset(self) -> None:
        """Reset the clock, the entropy source, and the global generators of `random` and NumPy."""
        self.entropy_source.seed(1)
        self.time_ns = START_TIME_NS
        for module_name in ("random", "numpy.random"):
            if module_name in sys.modules:
                sys.modules[module_name].seed(0)

    def make_patches(self) -> list[Patch]:
        """Return patches that make `os.urandom` and default seeds use the entropy source.

        SystemRandom, uuid and NumPy's generators all get their entropy from `os.urandom`.
        """
        patches: list[Patch] = [(os, "urandom", self.generate_bytes)]
        if random := sys.modules.get("random"):
            real_seed = random.Random.seed

            def seed_generator(generator: Any, a: Any = None, version: int = 2) -> None:
                """Seed as `random.seed` does, but by default from the entropy source."""
                real_seed(
                    generator, self.entropy_source.getrandbits(64) if a is None else a, version
                )

            patches += [
                (random, "_urandom", self.generate_bytes),
                (random.Random, "seed", seed_generator),
                (random, "seed", seed_generator.__get__(random.seed.__self__)),
            ]
        return patches

    def generate_bytes(self, size: int) -> bytes:
        """Return `size` pseudorandom bytes from the entropy source. This replaces `os.urandom`."""
        return self.entropy_source.getrandbits(8 * size).to_bytes(size, "little")

    def read_clock_ns(self, *clock_id: object) -> int:
        """Advance the simulated clock by one step, and return its time in nanoseconds."""
        self.time_ns += CLOCK_STEP_NS
        return self.time_ns

    def read_clock(self, *clock_id: object) -> float:
        """Advance the simulated clock by one step, and return its time in seconds."""
        return self.read_clock_ns() / 10**9

    def advance_clock(self, seconds: float) -> None:
        self.time_ns += int(seconds * 10**9)

    def make_time_module(self, real_module: ModuleType) -> ModuleType:
        """Return a copy of `time` that uses the simulated clock, and whose `sleep` never waits."""

        def get_utc_time(seconds: float | None = None) -> Any:
            """Return `seconds`, or by default the simulated time, as a UTC `struct_time`."""
            return real_module.gmtime(self.read_clock() if seconds is None else seconds)

        return copy_module(
            real_module,
            **dict.fromkeys(CLOCK_NAMES, self.read_clock),
            **{f"{name}_ns": self.read_clock_ns for name in CLOCK_NAMES},
            sleep=self.advance_clock,
            gmtime=get_utc_time,
            localtime=get_utc_time,
            ctime=lambda seconds=None: real_module.asctime(get_utc_time(seconds)),
            asctime=lambda time=None: real_module.asctime(time or get_utc_time()),
            strftime=lambda format, time=None: real_module.strftime(format, time or get_utc_time()),
        )

    def make_datetime_module(self, real_module: ModuleType) -> ModuleType:
        """Return a copy of `datetime` whose `now` and `today` use the simulated clock."""

        def get_current_datetime(cls: Any, tz: Any = None) -> Any:
            """Return the simulated time in the time zone `tz`, or by default as naive UTC."""
            current = cls.fromtimestamp(self.read_clock(), tz or real_module.UTC)
            return current if tz else current.replace(tzinfo=None)

        def get_current_date(cls: Any) -> Any:
            """Return the simulated date in UTC, as an instance of `cls`."""
            return cls.fromordinal(get_current_datetime(real_module.datetime).toordinal())

        class ProxyMeta(type):
            """Makes `isinstance` treat a subclass as its base class."""

            def __instancecheck__(cls, value: object) -> bool:
                return isinstance(value, cls.__mro__[1])

        methods = dict.fromkeys(["now", "utcnow", "today"], classmethod(get_current_datetime))
        return copy_module(
            real_module,
            datetime=ProxyMeta("datetime", (real_module.datetime,), methods),
            date=ProxyMeta("date", (real_module.date,), {"today": classmethod(get_current_date)}),
        )


def copy_module(module: ModuleType, **overrides: Any) -> ModuleType:
    """Return a shallow copy of `module`, with the attributes in `overrides` replaced."""
    copy = ModuleType(module.__name__)
    vars(copy).update(vars(module), **overrides)
    return copy
