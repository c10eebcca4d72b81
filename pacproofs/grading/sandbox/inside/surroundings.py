"""What a student's code finds around it: the same chance and date on every run, no keyboard, and a short screen."""

import builtins
import io
import os
import random
import shutil
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any, NoReturn

MOST_OUTPUT_CHARACTERS = 1000
EPOCH = 1_700_000_000


class Output(io.StringIO):
    """Keeps the start of what is printed, and makes the rest cost nothing."""

    encoding = "utf-8"

    def __init__(self) -> None:
        super().__init__()
        self.buffer = open(os.devnull, "wb")  # type: ignore[misc]  # noqa: SIM115

    @property
    def full(self) -> bool:
        return self.tell() >= MOST_OUTPUT_CHARACTERS

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_OUTPUT_CHARACTERS - self.tell())])
        return len(text)

    def print(self, *args: Any, plain: Callable[..., None] = print, **options: Any) -> None:
        if not self.full or options.get("file") not in (None, self):
            plain(*args, **options)

    def close(self) -> None:
        pass

    def reconfigure(self, **options: Any) -> None:
        pass


def _leave(status: object = None) -> NoReturn:
    raise SystemExit(status)


def replace_terminal() -> Output:
    sys.stdin = io.StringIO()
    sys.stdout = sys.stderr = output = Output()
    vars(builtins).update(print=output.print, exit=_leave, quit=_leave, breakpoint=lambda: None)
    vars(os).update(_exit=_leave)
    return output


def copy_without_modes() -> None:
    """Make shutil copy no modes. A file's mode cannot be set here, which would stop every copy."""
    vars(shutil).update(dict.fromkeys(("copymode", "copystat"), lambda *args, **options: None))


def fix_chance(seed: int) -> None:
    """Make every random generator that is given no seed, numpy's too, take one that follows from this one."""
    source, plain_seed = random.Random(seed), random.Random.seed

    def seed_or_draw(self: random.Random, a: Any = None, version: int = 2) -> None:
        plain_seed(self, source.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed_or_draw  # type: ignore[method-assign]
    vars(random).update(_urandom=source.randbytes, seed=vars(random)["_inst"].seed)
    vars(os).update(urandom=source.randbytes)
    random.seed()


def fix_time(seed: int, processor_time: Callable[[], float]) -> None:
    """The date is the same on every run, and a stopwatch counts processor time. So neither shows a pause or load."""
    for name in ("threading", "queue"):  # which really wait, and so must take the real stopwatch first
        import_module(name)
    date, slept = float(EPOCH + 1000 * seed), 0.0

    def sleep(seconds: float) -> None:
        nonlocal date, slept
        date += seconds
        slept += seconds

    def now() -> float:
        nonlocal date
        date += 0.001
        return date

    def stopwatch() -> float:
        return processor_time() + slept

    def in_nanoseconds(read: Callable[[], float]) -> Callable[[], int]:
        return lambda: int(read() * 1e9)

    vars(time)["sleep"] = sleep
    for name, read in (("time", now), ("monotonic", stopwatch), ("perf_counter", stopwatch)):
        vars(time).update({name: read, f"{name}_ns": in_nanoseconds(read)})
