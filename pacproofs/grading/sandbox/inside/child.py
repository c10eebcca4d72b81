"""The child's work, once it is confined: load one file, call one function, and report in lines of JSON."""

import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .calls import answer
from .clock import Clock, OutOfTime
from .errors import OUT_OF_TIME, NotAnAnswer, describe, doubt
from .imports import Imports
from .loading import Loader
from .names import ignore_case
from .surroundings import copy_without_modes, fix_chance, fix_time, replace_terminal

MOST_FAILED_CALLS = 30
MAY_OVERFLOW = "it may count on whole numbers of 64 bits, and this machine's Python has 32"
# With these, code can read the real clock, or set a limit on it.
REAL_CLOCKS = ("asyncio", "concurrent", "datetime", "queue", "signal", "threading")
MOST_LAG_SECONDS = 0.5


def main(
    job: dict[str, Any], write: Callable[[str], object], time: Callable[[], float], finish: Callable[[int], object]
) -> None:
    """Run the job. The host, native or WebAssembly, says how to write a line, read processor time, and end."""
    root = os.path.abspath("files/work") + os.sep
    encode = json.dumps  # taken now, since the student's code could replace it

    def send(**message: Any) -> None:
        write(encode(message) + "\n")

    def give_up() -> None:
        send(error=OUT_OF_TIME, timed_out=True)
        finish(0)

    send(confined=True)
    clock, output = Clock(time, give_up), replace_terminal()
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, clock.tick)
    copy_without_modes()
    ignore_case(root)
    loader, path = Loader(root, clock, job["seconds"]), Path(root, job["path"])
    if job["in_ipython"]:
        with clock.stopped():
            from .notebook import run_cells, start_shell

            shell = start_shell(loader, output)
    imports = Imports(root, clock, job["allowed"], job["stand_ins"])
    fix_chance(job["seed"])
    fix_time(job["seed"], time)
    lag = clock.lag()
    if job["in_ipython"]:
        run_cells(shell, path, job["cells"])
    else:
        loader.run_module(path, *job["cells"])
    function = loader.names.get(job["function"])
    send(loaded=True, missing=not callable(function), skipped=loader.skipped[:3], twice=loader.in_two_versions[:3])
    if callable(function):
        _make_calls(job, function, loader, imports, send)
    chance = "numpy.random" in sys.modules or not imports.seen.isdisjoint(("random", "secrets", "uuid"))
    held_up = clock.lag() - lag > MOST_LAG_SECONDS and not imports.seen.isdisjoint(REAL_CLOCKS)
    printed = output.getvalue().replace(root, "")  # which differs from run to run
    lacking = list(imports.failed.values())[:3]
    send(finished=True, output=printed, lacking=lacking, unlisted=imports.has_unlisted, chance=chance, held_up=held_up)
    finish(0)  # without waiting for the student's threads


def _make_calls(
    job: dict[str, Any], function: Callable[..., Any], loader: Loader, imports: Imports, send: Callable[..., None]
) -> None:
    """Send the labels or the error of each call, until time or memory runs out or there are too many errors."""
    clock = loader.clock
    end = clock.now() + job["seconds"]
    errors = 0
    labels: list[list[int]] = []
    for call in job["calls"]:
        if clock.now() > end:
            slow = "it is slow, and may be right"
            send(error="It ran out of time, after answering some calls.", doubt=slow, timed_out=True)
            return
        overflow = MAY_OVERFLOW if _may_overflow(job, call) else ""
        error = clock.attempt(job["seconds"], lambda: labels.append(answer(function, call)))  # noqa: B023
        if error is None:
            send(labels=labels.pop(), doubt=overflow)
            continue
        why = doubt(error, loader.root, loader.unrun, bool(imports.libraries))
        send(
            error=describe(error, loader.root),
            doubt=why or overflow,
            raised="" if isinstance(error, OutOfTime | NotAnAnswer) else type(error).__name__,
            timed_out=isinstance(error, OutOfTime),
        )
        errors += 1
        if isinstance(error, OutOfTime | MemoryError) or errors > MOST_FAILED_CALLS:
            return


def _may_overflow(job: dict[str, Any], call: dict[str, Any]) -> bool:
    """Whether the call may overflow in WebAssembly, where sys.maxsize and numpy's whole numbers have 32 bits."""
    return (
        sys.maxsize < 2**32
        and ("numpy" in sys.modules or any("maxsize" in text for text in job["cells"]))
        and any(not isinstance(value, str) and abs(value) >= 2**15 for x in call["queries"] for value in x)
    )
