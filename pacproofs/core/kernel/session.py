"""Running Z3 within limits.

Z3 counts its own work, so a busy machine gives the same answer. The clock and the limit on memory are only
backstops. What they stop has no answer at all, not even "unknown", so that nothing can remember one.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import z3

from pacproofs.errors import CutShort
from pacproofs.support.interrupts import uninterrupted

T = TypeVar("T")

BACKSTOP_SECONDS = 20
MOST_PAUSES = 2
MOST_MEGABYTES = 1000
OUT_OF_MEMORY = "Z3 ran out of memory"
SWITCHED_OFF = (
    "rewriter.push_to_real",  # so that f(n - 1) matches f(k) for a whole k
    # Z3 can spend minutes on these two ways with polynomials, and count none of it as work.
    "smt.arith.nl.grobner",
    "smt.arith.nl.horner",
)
# Once glibc has freed a block this large, it keeps each context's memory for the next, which halves a query's time.
bytes(30 << 20)


class Paused(CutShort):
    """The time for a question went on a pause, or on other programs, so it is worth asking again."""


class Session:
    """One question. It has a context of its own, so that no earlier one can change its answer."""

    def __init__(self) -> None:
        in_use = z3.Z3_get_estimated_alloc_size() >> 20  # Z3's limit also counts what others in this process hold
        self.most_megabytes = in_use + MOST_MEGABYTES
        self.context = z3.Context()
        self.started = time.process_time()

    @property
    def seconds_worked(self) -> float:
        return time.process_time() - self.started

    def check(self, solver: Any, effort: int, *assumptions: Any) -> Any:
        """Return Z3's answer. `unknown` means that it gave up, or did this much of its own work."""
        timeout = round(1000 * BACKSTOP_SECONDS)
        solver.set(rlimit=effort, timeout=timeout, max_memory=self.most_megabytes, ctrl_c=False)
        start = time.time()  # unlike the monotonic clock, it runs on under a closed lid, as Z3's may
        answer = _answer(solver, *assumptions)
        if answer != z3.unknown:
            return answer
        # Z3 gives the same reason for its clock as for its count of work.
        timed_out = time.time() - start >= 0.9 * BACKSTOP_SECONDS
        if timed_out or self.seconds_worked > BACKSTOP_SECONDS:
            reason = f"Z3 was stopped after {BACKSTOP_SECONDS} seconds on one question"
            raise CutShort(reason) if self.seconds_worked > BACKSTOP_SECONDS / 2 else Paused(reason)
        return answer


def _answer(solver: Any, *assumptions: Any) -> Any:
    """Run the solver. A limit makes Z3 say `unknown` or raise, according to where it was; both become `unknown`."""
    try:
        answer = solver.check(*assumptions)
    except z3.Z3Exception as error:
        if "canceled" in str(error) or "resource limit" in str(error):
            return z3.unknown
        raise
    if answer == z3.unknown and "mem" in solver.reason_unknown():
        raise CutShort(OUT_OF_MEMORY)
    return answer


def ask(question: Callable[[Session], T]) -> T:
    """Run a question in a session of its own, and again if its time went on a pause, or on other programs."""
    for _ in range(MOST_PAUSES):
        with suppress(Paused):
            return _ask_once(question)
    return _ask_once(question)


@uninterrupted
def _ask_once(question: Callable[[Session], T]) -> T:
    session = Session()
    try:
        with _our_settings():
            return question(session)
    except z3.Z3Exception as error:
        if "memory" not in str(error):
            raise
        raise CutShort(OUT_OF_MEMORY) from None


@contextmanager
def _our_settings() -> Iterator[None]:
    """Z3 keeps these for the whole process, so they are put back."""
    before = {setting: z3.get_param(setting) for setting in SWITCHED_OFF}
    z3.set_param(**dict.fromkeys(SWITCHED_OFF, False))
    try:
        yield
    finally:
        z3.set_param(**before)
