"""Timing whole processes and single calls, and printing each figure beside its target."""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

missed = []


def process(*command, cwd=None):
    """Seconds on the clock, and the peak of the memory of all its processes together, in MB."""
    start, peak = time.perf_counter(), 0
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=cwd) as running:
        while running.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in [running, *running.children(recursive=True)]))
            with suppress(psutil.TimeoutExpired):
                running.wait(0.1)
        status = running.wait()
    if status:
        sys.exit(f"{command} exited with {status}")
    return time.perf_counter() - start, peak / 1e6


def pacproofs(*args):
    return process(sys.executable, "-m", "pacproofs", *args)


def report(work, figure, target, met):
    print(f"{work:<58}{figure:<46}{target:<22}{'met' if met else 'MISSED'}", flush=True)
    if not met:
        missed.append(work)
