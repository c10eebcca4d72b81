"""Ctrl-C must not be lost. Z3's wrapper can turn it into another error, and Python drops it inside a finaliser."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


def uninterrupted(function: Callable[P, T]) -> Callable[P, T]:
    """Hold Ctrl-C back until the function has returned, and its objects are freed."""

    @wraps(function)
    def wrapper(*args: P.args, **options: P.kwargs) -> T:
        if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
            return function(*args, **options)
        pressed: list[int] = []
        before = signal.signal(signal.SIGINT, lambda number, frame: pressed.append(number))
        try:
            return function(*args, **options)
        finally:
            signal.signal(signal.SIGINT, before)
            if pressed:
                signal.raise_signal(signal.SIGINT)

    return wrapper


@contextmanager
def insistent() -> Iterator[None]:
    """Press Ctrl-C again, a moment later, whenever Python has had to drop one inside a finaliser."""

    def dropped(event: Any) -> None:
        if issubclass(event.exc_type, KeyboardInterrupt):
            threading.Timer(0.01, _thread.interrupt_main).start()
        else:
            before(event)

    before = sys.unraisablehook
    sys.unraisablehook = dropped
    try:
        yield
    finally:
        sys.unraisablehook = before
