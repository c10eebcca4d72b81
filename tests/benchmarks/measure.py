"""Timing whole processes, and printing each figure beside its target."""

import os
import resource
import subprocess
import sys
import time
from contextlib import suppress
from statistics import median
from typing import NamedTuple

import psutil

# Another checkout of this project, to time in the same run.
BEFORE = os.environ.get("PACPROOFS_BEFORE")

missed = []


class Cost(NamedTuple):
    seconds: float  # on the clock
    megabytes: float  # the peak of all its processes together
    processor: float  # seconds, of all its processes together


def process(*command, cwd=None, allowed=(0,)):
    """Run a command, which must end with one of the allowed statuses."""
    start, processor_before, peak = time.perf_counter(), _processor_time_of_children(), 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=cwd) as running:
        while running.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(running.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
            with suppress(subprocess.TimeoutExpired):
                running.wait(0.05)
    if running.returncode not in allowed:
        sys.exit(f"{command} exited with {running.returncode}")
    return Cost(time.perf_counter() - start, peak / 1e6, _processor_time_of_children() - processor_before)


def _processor_time_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def pacproofs(*args, cwd=None, allowed=(0,)):
    """Run our command. With `cwd=BEFORE`, it is that checkout's."""
    return process(sys.executable, "-m", "pacproofs", *args, cwd=cwd, allowed=allowed)


def spread(values, unit="s", worst=max):
    return f"median {median(values):.2f} {unit}, worst {worst(values):.2f}"


def report(work, figure, target, met):
    print(f"{work:<58}{figure:<46}{target:<22}{'met' if met else 'MISSED'}", flush=True)
    if not met:
        missed.append(work)


def compare(work, ours, theirs, times):
    """Report how many times faster this checkout is than the other, which was timed in turn with it."""
    ratio = median(theirs) / median(ours)
    report(f"{work}, in the other checkout", f"{spread(theirs)}: {ratio:.1f} times", f"{times} times", ratio >= times)
