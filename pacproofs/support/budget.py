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
        self.files: set[str] = set()
        self.lines, self.allowed = 0, CASE * LINES_PER_TURN

    @contextmanager
    def watching(self, code: Iterable[Any]) -> Iterator[None]:
        files, before = set(self.files), sys.gettrace()
        for part in code:
            with suppress(TypeError):  # it is not written in Python
                part = inspect.unwrap(getattr(part, "func", part))
                files.add(inspect.getfile(part if inspect.isroutine(part) or inspect.isclass(part) else part.__call__))
        outer, self.files = self.files, files
        sys.settrace(self._call if files else before)
        try:
            yield
        finally:
            sys.settrace(before)
            self.files, self.lines = outer, 0

    def allow(self, fuel: int) -> None:
        """Start on a case that has this much fuel."""
        self.lines, self.allowed = 0, max(fuel, CASE) * LINES_PER_TURN

    def charge(self, fuel: int) -> int:
        """What is left of this fuel, once it has paid for the lines so far."""
        turns, self.lines = divmod(self.lines, LINES_PER_TURN)
        self.allowed = max(fuel - turns, CASE) * LINES_PER_TURN
        return max(0, fuel - turns)

    def _call(self, frame: FrameType, event: str, arg: object) -> Any:
        if frame.f_code.co_filename not in self.files:
            called_by_user = frame.f_back and frame.f_back.f_trace
            if not called_by_user or str(frame.f_globals.get("__name__")).partition(".")[0] in LIBRARIES:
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
        sys.setprofile(None)
        sys.settrace(self._call)
        for running, _ in traceback.walk_stack(frame):
            running.f_trace = running.f_trace or self._call(running, event, arg)


METER = _Meter()
