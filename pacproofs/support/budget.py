"""Limits on work. They count turns of a loop and not seconds, so that every run gives the same result."""

import inspect
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from pacproofs.errors import TooLarge

PREMISE = 3_000  # for one premise about numbers
CASE = 20_000  # for one of the many cases of a search
EXACT = 10_000_000  # for one case that was asked for: a witness, or a user's own distribution

LINES_PER_TURN = 20
LIBRARIES = frozenset({*sys.stdlib_module_names, "pacproofs"})


class _Meter:
    """Counts the lines that users' code runs. The case in hand pays for them, and a runaway loop is stopped."""

    def __init__(self) -> None:
        self.files: set[str] = set()  # those of the users' code
        self.lines = 0  # that have not been paid for
        self.allowed = CASE * LINES_PER_TURN

    @contextmanager
    def watching(self, code: Iterable[Any]) -> Iterator[None]:
        """Inside this block, count the lines of the files that these functions and classes are written in."""
        files_before, trace_before = self.files, sys.gettrace()
        files = set(files_before)
        for callable_ in code:
            with suppress(TypeError):  # it is not written in Python
                files.add(_file_of(callable_))
        self.files = files
        if files:
            sys.settrace(self._call)
        try:
            yield
        finally:
            sys.settrace(trace_before)
            self.files = files_before
            self.lines = 0

    def allow(self, fuel: int) -> None:
        """Start on a case that has this much fuel."""
        self.lines = 0
        self.allowed = max(fuel, CASE) * LINES_PER_TURN

    def charge(self, fuel: int) -> int:
        """Return what is left of this fuel, once it has paid for the lines so far."""
        turns, self.lines = divmod(self.lines, LINES_PER_TURN)
        self.allowed = max(fuel - turns, CASE) * LINES_PER_TURN
        return max(0, fuel - turns)

    def _call(self, frame: FrameType, event: str, arg: object) -> Any:
        """Trace a user's functions, and whatever they call that is neither ours nor in the standard library."""
        if frame.f_code.co_filename not in self.files:
            called_by_user = frame.f_back and frame.f_back.f_trace
            if not called_by_user:
                return None
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package in LIBRARIES:
                return None
        return self._line

    def _line(self, frame: FrameType, event: str, arg: object) -> Any:
        self.lines += 1
        if self.lines <= self.allowed or event != "line":
            return self._line
        sys.setprofile(self._resume)  # Python stops tracing when a trace function raises
        raise TooLarge(
            f"the model's code ran past the limit on work, at {frame.f_code.co_filename}, line {frame.f_lineno}"
        )

    def _resume(self, frame: FrameType, event: str, arg: object) -> None:
        """Start tracing again, so that code which catches the error is still stopped."""
        sys.setprofile(None)
        sys.settrace(self._call)
        for running, _ in traceback.walk_stack(frame):
            running.f_trace = running.f_trace or self._call(running, event, arg)


def _file_of(callable_: Any) -> str:
    """Look through a partial and through decorators. For an instance, take the file of its `__call__`."""
    inner = inspect.unwrap(getattr(callable_, "func", callable_))
    if inspect.isroutine(inner) or inspect.isclass(inner):
        return inspect.getfile(inner)
    return inspect.getfile(inner.__call__)


METER = _Meter()
