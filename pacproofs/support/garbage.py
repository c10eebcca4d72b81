"""Collecting garbage less often. Most of our objects live as long as the process, so looking for dead ones is waste."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

OBJECTS_BETWEEN_COLLECTIONS = 50_000


def collect_less() -> None:
    """Do so from now on. This is for a process of our own."""
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 100)
    atexit.register(gc.freeze)


@contextmanager
def collecting_less() -> Iterator[None]:
    """Collect none while our modules load, and leave the caller's process as it was."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)
    try:
        yield
    finally:
        if not gc.get_freeze_count():
            # This moves what was made to the oldest generation, or the next collection would go through all of it.
            gc.freeze()
            gc.unfreeze()
        gc.set_threshold(*thresholds)
