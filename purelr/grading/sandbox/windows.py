"""Enforce a child's limits from the parent on Windows, which has no CPU timers or rlimits."""

import ctypes
import math
import sys
from ctypes import Structure, byref, c_size_t, c_uint32, c_uint64, c_void_p, sizeof

from .runner import AbortReason

assert sys.platform == "win32"

kernel32 = ctypes.WinDLL("kernel32")
for function in (kernel32.CreateJobObjectW, kernel32.OpenProcess, kernel32.OpenThread):
    function.restype = c_void_p

PROCESS_ACCESS = 0x0511  # to terminate it, assign it to a job object, and read its memory usage
THREAD_ACCESS = 0x0040  # to read its CPU times
EXTENDED_LIMIT_INFORMATION = 9
LIMIT_PROCESS_MEMORY, KILL_ON_JOB_CLOSE = 0x0100, 0x2000
FILETIME_UNITS_PER_SECOND = 10**7


class JobLimits(Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the unused fields grouped into arrays."""

    _fields_ = [
        ("times", c_uint64 * 2),
        ("flags", c_uint32),
        ("working_set", c_size_t * 2),
        ("processes", c_uint32),
        ("affinity", c_size_t),
        ("classes", c_uint32 * 2),
        ("counters", c_uint64 * 6),
        ("process_memory", c_size_t),
        ("other_memory", c_size_t * 3),
    ]


class MemoryCounters(Structure):
    """PROCESS_MEMORY_COUNTERS, with the unused fields grouped into arrays."""

    _fields_ = [
        ("counts", c_uint32 * 2),
        ("peak_working_set", c_size_t),
        ("working_set", c_size_t),
        ("pools", c_size_t * 4),
        ("committed", c_size_t),
        ("peak_committed", c_size_t),
    ]


class ProcessLimits:
    """The limits of one child. Its job object makes Windows kill it whenever the parent exits."""

    def __init__(self, process_id: int) -> None:
        self.process_handle = c_void_p(kernel32.OpenProcess(PROCESS_ACCESS, False, process_id))
        self.job_handle = c_void_p(kernel32.CreateJobObjectW(None, None))
        self.thread_handle = c_void_p()
        self.deadline = self.max_memory_bytes = math.inf
        self.set_job_limits(JobLimits(flags=KILL_ON_JOB_CLOSE))
        kernel32.AssignProcessToJobObject(self.job_handle, self.process_handle)

    def set_job_limits(self, limits: JobLimits) -> None:
        kernel32.SetInformationJobObject(
            self.job_handle, EXTENDED_LIMIT_INFORMATION, byref(limits), sizeof(limits)
        )

    def set_deadline(self, thread_id: int, cpu_seconds: float) -> None:
        """Record `cpu_seconds` as the limit on the total CPU time of the thread `thread_id`.

        Only the first call's `thread_id` is used. `find_exceeded_limit` checks the limit.
        """
        if not self.thread_handle:
            self.thread_handle = c_void_p(kernel32.OpenThread(THREAD_ACCESS, False, thread_id))
        self.deadline = cpu_seconds

    def set_memory_limit(self, extra_bytes: int) -> None:
        """Set the memory limit to current usage plus `extra_bytes`."""
        usage = self.get_memory_counters()
        flags = KILL_ON_JOB_CLOSE | LIMIT_PROCESS_MEMORY
        self.set_job_limits(JobLimits(flags=flags, process_memory=usage.committed + extra_bytes))
        self.max_memory_bytes = usage.working_set + extra_bytes  # Wine ignores the job's limit

    def find_exceeded_limit(self) -> AbortReason | None:
        """Return the reason to kill the child, or None if it is within its limits."""
        if self.get_thread_cpu_seconds() > self.deadline:
            return AbortReason.TIMEOUT
        if self.get_memory_counters().working_set > self.max_memory_bytes:
            return AbortReason.MEMORY
        return None

    def get_thread_cpu_seconds(self) -> float:
        """Return the kernel and user CPU time of the thread that runs student code."""
        times = [c_uint64() for _ in range(4)]  # creation, exit, kernel and user
        kernel32.GetThreadTimes(self.thread_handle, *map(byref, times))
        _, _, kernel_time, user_time = times
        return (kernel_time.value + user_time.value) / FILETIME_UNITS_PER_SECOND

    def get_memory_counters(self) -> MemoryCounters:
        counters = MemoryCounters()
        kernel32.K32GetProcessMemoryInfo(self.process_handle, byref(counters), sizeof(counters))
        return counters

    def close(self) -> None:
        """Close the handles, which also kills the child if it is still running."""
        for handle in (self.thread_handle, self.process_handle, self.job_handle):
            if handle:
                kernel32.CloseHandle(handle)
                handle.value = None
