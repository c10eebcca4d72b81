"""What the questions that run code share."""

from collections.abc import Sequence
from typing import Any

from pacproofs.exact.reals import Rational
from pacproofs.grading.marks import Mark, wrong
from pacproofs.grading.sandbox.parent import Reply
from pacproofs.probability.distribution import Point

MOST_SHOWN = 12


def plain(point: Point) -> list[Any]:
    """Coordinates as the child gets them: an int, a float if that is exact, or else a fraction's text."""
    return [_plain(value) for value in point]


def _plain(value: Rational) -> int | float | str:
    if value.denominator == 1:
        return value.numerator
    return float(value) if float(value) == value else str(value)


def typed(points: Sequence[Point]) -> str:
    """As Python, to be pasted into a test."""
    shown = ", ".join(str(tuple(plain(x))) for x in points[:MOST_SHOWN])
    return f"[{shown}{f', ... and {len(points) - MOST_SHOWN} more' if len(points) > MOST_SHOWN else ''}]"


def not_found(function: str, reply: Reply) -> Mark:
    return wrong("the function is missing", with_context(f"No function called {function} was found.", reply))


def with_context(feedback: str, reply: Reply) -> str:
    parts = [feedback, *(f"This part of your file was skipped:\n{note}" for note in reply.notes)]
    return "\n".join(parts + ([f"Your code printed:\n{reply.output.rstrip()}"] if reply.output.strip() else []))


def crash(error: str) -> str:
    """The kind of a crash, without what the student's own text adds to it."""
    last = error.splitlines()[-1] if error.strip() else ""
    name = last.partition(":")[0]
    if name.isidentifier() and len(name) < 40:
        return f"it raises {name}"
    return "it runs out of time" if "time" in last else "it gives no valid answer"
