"""Named passes, and a count of what each one costs and achieves.

The prover and the search are each a list of passes. A pass that never succeeds should be deleted, and the
benchmarks print these counts to show which those are.

>>> guess = Pass("guess", "It helps when the answer is 42.", lambda: 42)
>>> with profiling() as profile:
...     with guess.counted() as tally:
...         tally.work += 1
...         tally.successes += guess.run() == 42
>>> profile["guess"].tries, profile["guess"].work, profile["guess"].successes
(1, 1, 1)
"""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Generic, TypeVar

Run = TypeVar("Run")


@dataclass
class Tally:
    """What the tries of one pass came to. A pass that runs inside another is counted in both."""

    tries: int = 0
    successes: int = 0
    work: int = 0  # in the caller's own units, which do not depend on the machine
    seconds: float = 0.0  # of processor time


Profile = defaultdict[str, Tally]
_profile: ContextVar[Profile | None] = ContextVar("profile", default=None)


@dataclass(frozen=True)
class Pass(Generic[Run]):
    """One way to make progress. The list that holds it decides what `run` takes and returns."""

    name: str
    helps: str  # a sentence that says when
    run: Run

    @contextmanager
    def counted(self) -> Iterator[Tally]:
        """Count one try and time it. The caller adds the work and any success to the tally."""
        profile = _profile.get()
        if profile is None:
            yield Tally()
            return
        tally = profile[self.name]
        tally.tries += 1
        started = time.process_time()
        try:
            yield tally
        finally:
            tally.seconds += time.process_time() - started


@contextmanager
def profiling() -> Iterator[Profile]:
    """Collect the tallies of all the passes that run inside this block, by name. Outside one, none are kept."""
    profile: Profile = defaultdict(Tally)
    token = _profile.set(profile)
    try:
        yield profile
    finally:
        _profile.reset(token)
